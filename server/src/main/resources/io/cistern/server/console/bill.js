// One bill: its amounts, its meters, how it was calculated, its revisions, and their invoices.

import { address, get, getBlob, path } from "./api.js";
import { billLink, COLUMNS, during } from "./bills.js";
import {
  adjustButton,
  billAgainButton,
  billRoute,
  cancelBillButton,
  releaseButton,
} from "./decisions.js";
import { badge, button, card, download, h, heading, later, link, table, tile } from "./dom.js";
import { accountLink, sensorLink } from "./find.js";
import { change, inZone, liters, moment, money, number, period } from "./format.js";

const invoiceAddress = (bill, run) =>
  address(path`invoices/${bill.account_id}/${bill.period}`, { run });

/** Shows the bill as it stands, or with `run` the revision, reversal or hold of that run. */
export async function billPage(id, key, { run }) {
  const route = billRoute({ account_id: id, period: key });
  const revisions = await get(`${route}/revisions`);
  const last = revisions.at(-1);
  if (!last) {
    const advice = "The account has no bill and no hold for this period.";
    return [heading(`Bill of ${id}`, ["Account ", accountLink(id)]), h("p.notice", advice)];
  }
  // A hold that was withdrawn is gone from the history, though its run still lists it.
  const asked = revisions.find((each) => each.run === Number(run)) ?? last;
  const bill = await get(route, { run: asked.run });
  const isLast = bill.run === last.run;
  const isCancelled = bill.status === "cancelled";
  const isHeld = bill.status === "held";
  // Behind a hold stands the last bill before it.
  const standing = isHeld
    ? bill.revision > 0 && revisions.findLast((each) => each.run < bill.run && each.bill_number)
    : bill;
  const subtitle = [
    link(path`periods/${bill.period}`, period(bill.period)),
    " · account ",
    accountLink(id, during(bill)),
    " ",
    badge(bill.status),
  ];
  const decisions = isLast && [
    billAgainButton(bill),
    !isCancelled && [isHeld ? releaseButton(bill) : adjustButton(bill), cancelBillButton(bill)],
  ];
  const invoice =
    standing &&
    h("a.button.primary", { href: `#/${invoiceAddress(bill, standing.run)}` }, "Invoice");
  return [
    heading(`Bill of ${id}`, subtitle, decisions, invoice),
    !isLast &&
      h("p.notice", "This has been replaced. ", billLink(bill, "See how it stands now"), "."),
    isHeld && h("p.notice.held", inZone(bill.reason)),
    isLast &&
      !isCancelled &&
      bill.account_changed &&
      h("p.notice", "The account has been edited since. ", advice(standing)),
    isCancelled
      ? h(
          "p.notice",
          `Reversed by ${change(bill.adjustment)}. The period's next run bills it anew.`,
        )
      : standing && tiles(standing, isHeld),
    !isCancelled && card("Meters", meters(bill)),
    revisions.length > 1 && card("History", history(revisions)),
    !isCancelled && card("From reads to total", later(explanation(route, bill))),
  ];
}

const advice = (standing) =>
  standing
    ? "The bill keeps the values that it was made with, unless you bill it again and choose today's."
    : "Bill it again to take the new values.";

const tiles = (bill, isBehindHold) =>
  h(
    "div.tiles",
    tile("Total", money(bill.total), isBehindHold && `revision ${bill.revision} still stands`),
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
  );

/** A hold bills no estimate, and a release makes one for the account, not for each of its meters. */
function usesOf({ meters, status, flags, estimated_liters }) {
  if (status !== "held" && !flags?.split(" ").includes("released")) {
    return meters;
  } else if (meters.length === 1) {
    return [{ ...meters[0], estimated_liters }];
  }
  const measured = meters.map((use) => ({ ...use, estimated_liters: 0 }));
  return estimated_liters > 0 ? [...measured, { estimated_liters }] : measured;
}

function meters(bill) {
  const columns = [
    ["Sensor", ({ sensor_id: id }) => (id ? sensorLink(id, during(bill)) : "All, as released")],
    ["From", (use) => moment(use.from), "wide"],
    ["Until", (use) => moment(use.to), "wide"],
    ["Readings", (use) => number(use.readings), "number.wide"],
    ["Measured", (use) => liters(use.liters), "number"],
    ["Estimated", (use) => use.estimated_liters > 0 && liters(use.estimated_liters), "number"],
  ];
  return table(columns, usesOf(bill), "No meter served the account in this period.");
}

function history(revisions) {
  const name = (each) =>
    ({ held: "Hold", cancelled: "Reversal" })[each.status] ?? `Revision ${each.revision}`;
  const columns = [
    ["Explanation", (each) => billLink(each, name(each), each.run)],
    [
      "Invoice",
      (each) => each.bill_number && link(invoiceAddress(each, each.run), each.bill_number),
    ],
    ["Made in", (each) => link(`runs/${each.run}`, `run ${each.run}`), "wide"],
    ["Status", (each) => badge(each.status), "wide"],
    COLUMNS.water,
    COLUMNS.adjustment,
    COLUMNS.total,
  ];
  return table(columns, revisions);
}

async function explanation(route, { run }) {
  const text = await (await getBlob(`${route}/explanation`, { run })).text();
  return h("pre", text.trimEnd().split("\n").map(hanging));
}

/** Where a line wraps, its rest stays below its beginning, so the outline survives on a phone. */
function hanging(line) {
  const element = h("div", line || " ");
  element.style.setProperty("--indent", `${Math.max(0, line.search(/\S/)) + 1}ch`);
  return element;
}

export async function invoicePage(id, key, { run }) {
  const bill = { account_id: id, period: key };
  const invoice = await getBlob(`${billRoute(bill)}/invoice`, { run });
  // The sandbox runs no script. It keeps this origin only so that the buttons can reach into it.
  const frame = h("iframe", {
    title: "Invoice",
    sandbox: "allow-same-origin allow-modals",
    srcdoc: await invoice.text(),
  });
  frame.onload = () => {
    const page = frame.contentDocument.documentElement;
    const fit = () => (frame.style.height = `${page.offsetHeight + 3}px`);
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
  };
  const file = ["invoice", run, id, key.slice(0, 10)].filter(Boolean).join("-");
  return [
    heading(
      `Invoice of ${id}`,
      billLink(bill, "Back to the bill", run),
      button("Download", () => download(invoice, `${file}.html`)),
      button("Print", () => frame.contentWindow.print(), ".primary"),
    ),
    frame,
  ];
}
