// One bill: its amounts, its meters, how it was calculated, and its invoice.

import { get, getBlob, path, send } from "./api.js";
import {
  badge,
  button,
  card,
  download,
  fill,
  h,
  heading,
  later,
  link,
  table,
  tile,
} from "./dom.js";
import { accountLink, sensorLink } from "./find.js";
import { change, liters, moment, money, number, period } from "./format.js";

export const billLink = (bill, text) => link(path`bills/${bill.account_id}/${bill.period}`, text);

/** Returns the part of an address that opens charts on something's range. */
export const during = ({ from, to }) => `?${new URLSearchParams({ from, to })}`;

export const amountColumns = [
  ["Status", (bill) => badge(bill.status)],
  ["Found", (bill) => h("span.faint", bill.flags?.replaceAll(" ", ", ").replaceAll("_", " "))],
  ["Water", (bill) => liters(bill.liters), "number"],
  ["Adjustment", (bill) => bill.revision > 1 && change(bill.adjustment), "number"],
  ["Total", (bill) => money(bill.standing_total), "number"],
];

const routeOf = (id, key) => path`api/accounts/${id}/bills/${key}`;

export async function billPage(id, key) {
  const route = routeOf(id, key);
  const bill = await get(route);
  const held = bill.status === "held";
  const outcome = h("div", { hidden: true });
  async function billAgain() {
    if (
      confirm(
        `Bill ${id} for ${period(bill.period)} again? If an input has changed, this issues a bill or a revision.`,
      )
    ) {
      // The tariff and class matter only if the first run supplied them, for an account that names none.
      const run = await send("POST", "api/runs", {
        period: bill.period,
        accounts: [id],
        tariff: bill.tariff,
        class: bill.class,
      });
      fill(outcome, h("p.notice", "Nothing has changed, so the bill stands.")).hidden = Boolean(
        run.number,
      );
      if (run.number) {
        dispatchEvent(new Event("hashchange"));
      }
    }
  }
  const meterColumns = [
    ["Sensor", (use) => sensorLink(use.sensor_id, during(bill))],
    ["From", (use) => moment(use.from)],
    ["Until", (use) => moment(use.to)],
    ["Readings", (use) => number(use.readings), "number"],
    ["Measured", (use) => liters(use.liters), "number"],
    ["Estimated", (use) => use.estimated_liters > 0 && liters(use.estimated_liters), "number"],
  ];
  const history = [
    ["Readings up to", (each) => moment(each.as_of)],
    ["Revision", (each) => each.revision || ""],
    ...amountColumns,
  ];
  const explanation = getBlob(`${route}/explanation`).then(async (text) =>
    h("pre", await text.text()),
  );
  return [
    heading(
      `Bill of ${id}`,
      [period(bill.period), " · account ", accountLink(id, during(bill)), " ", badge(bill.status)],
      button("Bill again", billAgain),
      bill.revision > 0 &&
        h("a.button.primary", { href: path`#/invoices/${id}/${key}` }, "Invoice"),
    ),
    outcome,
    held
      ? [
          h("p.notice.held", bill.reason),
          bill.revision > 0 &&
            h(
              "div.tiles",
              tile("Total", money(bill.standing_total), `revision ${bill.revision} still stands`),
            ),
        ]
      : h(
          "div.tiles",
          tile("Total", money(bill.total)),
          tile(
            "Water",
            liters(bill.liters),
            bill.estimated_liters > 0 && `${liters(bill.estimated_liters)} of it estimated`,
          ),
          tile(
            "Revision",
            bill.revision,
            bill.revision > 1 && `${change(bill.adjustment)} since the one before`,
          ),
        ),
    card("Meters", table(meterColumns, bill.meters, "No meter served the account in this period.")),
    bill.revisions.length > 1 && card("History", table(history, bill.revisions)),
    card("From reads to total", later(explanation)),
  ];
}

export async function invoicePage(id, key) {
  const invoice = await getBlob(`${routeOf(id, key)}/invoice`);
  // The sandbox runs no script. It keeps this origin only so that the buttons can reach into it.
  const frame = h("iframe", {
    title: "Invoice",
    sandbox: "allow-same-origin allow-modals",
    srcdoc: await invoice.text(),
  });
  frame.onload = () =>
    (frame.style.height = `${frame.contentDocument.documentElement.scrollHeight + 2}px`);
  return [
    heading(
      `Invoice of ${id}`,
      billLink({ account_id: id, period: key }, "Back to the bill"),
      button("Download", () => download(invoice, `invoice-${id}-${key.slice(0, 10)}.html`)),
      button("Print", () => frame.contentWindow.print(), ".primary"),
    ),
    frame,
  ];
}
