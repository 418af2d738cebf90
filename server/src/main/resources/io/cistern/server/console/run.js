// A bill run: its totals, what needs attention, and its bills.

import { get, getBlob, getPage, path } from "./api.js";
import { amountColumns, billLink, during } from "./bill.js";
import { badge, button, card, download, h, heading, later, table, tile } from "./dom.js";
import { accountLink, sensorLink } from "./find.js";
import { change, liters, moment, money, number, period, zoneOf } from "./format.js";

const PAGE = 50;
const BILL_COLUMNS = [["Account", (bill) => billLink(bill, bill.account_id)], ...amountColumns];

export async function latestRunPage() {
  const runs = await get("api/runs");
  const latest = runs.findLast((run) => !run.chosen_accounts) ?? runs.at(-1);
  if (!latest) {
    const advice = h(
      "p",
      "Nothing is billed yet. Bill a month with ",
      h("code", "cistern bill --period YYYY-MM --zone ZONE"),
      ".",
    );
    return [heading("Bill runs"), h("section.card", advice)];
  }
  return runPage(latest.number);
}

export async function runPage(id) {
  const [run, runs] = await Promise.all([get(path`api/runs/${id}`), get("api/runs")]);
  const name = (each) =>
    `Run ${each.number}: ${period(each.period)}${each.chosen_accounts ? ", chosen accounts" : ""}`;
  const picker = h(
    "select",
    { ariaLabel: "Bill run", onchange: () => (location.hash = `#/runs/${picker.value}`) },
    runs
      .toReversed()
      .map((each) =>
        h("option", { value: each.number, selected: each.number === run.number }, name(each)),
      ),
  );
  const revisedSince = runs.some(
    (other) => other.number > run.number && other.period === run.period,
  );
  // The lists below show the period as it stands, so the money and the counts must too.
  const stale = revisedSince && !run.chosen_accounts;
  const now = stale ? await get(path`api/periods/${run.period}`) : { ...run, total: run.amount };
  return [
    heading(
      `Bills for ${period(run.period)}`,
      `Run ${run.number}, with the readings that had arrived by ${moment(run.as_of)}`,
      picker,
    ),
    h(
      "div.tiles",
      tile(
        "Total",
        money(now.total),
        run.revised && !stale
          ? `${change(run.adjustments)} in ${number(run.revised)} revised`
          : `${number(now.billed + now.estimated)} bills`,
      ),
      tile("Billed as measured", number(now.billed), "with nothing missing"),
      tile(
        "Partly estimated",
        number(now.estimated),
        !stale && liters(run.estimated_liters) + " estimated",
      ),
      tile("Held", number(now.held), !stale && liters(run.held_liters) + " waiting"),
      tile(
        "Water metered",
        liters(run.metered_liters),
        run.chosen_accounts
          ? "by the chosen accounts"
          : liters(run.unbilled_liters) + " without an account",
      ),
    ),
    run.chosen_accounts
      ? card(
          "Bills of this run",
          table(BILL_COLUMNS, await get(path`api/runs/${id}/bills`), "None."),
        )
      : [
          revisedSince &&
            h(
              "p.notice",
              "Later runs or decisions have changed this period. The water metered is this run's; the rest shows the bills as they stand now.",
            ),
          await ofPeriod(run),
        ],
  ];
}

async function ofPeriod(run) {
  const route = path`api/periods/${run.period}/bills`;
  const heldColumns = [BILL_COLUMNS[0], ["Why, and what to do", (bill) => bill.reason]];
  const held = getPage(route, { status: "held", limit: PAGE }).then((page) =>
    table(heldColumns, page, "No account is held."),
  );
  const unbilledColumns = [
    ["Sensor", (water) => sensorLink(water.sensor_id, during(run))],
    ["From", (water) => moment(water.from)],
    ["Until", (water) => moment(water.to)],
    ["Note", (water) => water.note],
    ["Water", (water) => liters(water.liters), "number"],
  ];
  const csv = async () =>
    download(await getBlob(route, { format: "csv" }), `bills-${run.period.slice(0, 10)}.csv`);
  return [
    h("div.pair", card("Held accounts", later(held)), card("Leaks", later(leaks(run)))),
    run.unbilled.length > 0 &&
      card("Water without an account", table(unbilledColumns, run.unbilled)),
    h(
      "section.card",
      h("div.bar", h("h2", "Bills"), button("Download CSV", csv)),
      table(BILL_COLUMNS, await getPage(route, { limit: PAGE }), "None."),
    ),
  ];
}

async function leaks(run) {
  const found = await get("api/leaks", { from: run.from, to: run.to, zone: zoneOf(run.period) });
  const columns = [
    ["Sensor", (leak) => sensorLink(leak.sensor_id, during(run))],
    ["Account", (leak) => leak.account_id && accountLink(leak.account_id, during(run))],
    ["Since", (leak) => [moment(leak.from).slice(0, 10), " ", leak.ongoing && badge("ongoing")]],
    ["An hour", (leak) => liters(leak.liters_per_hour), "number"],
    ["Lost", (leak) => liters(leak.leaked_liters), "number"],
  ];
  return table(
    columns,
    found.sort((a, b) => b.leaked_liters - a.leaked_liters),
    "None found.",
  );
}
