// A period as it stands over all its runs and cycles, and the way to the month's work.

import { get, getPage, path } from "./api.js";
import { billCards, billLink, during } from "./bills.js";
import { postingsButton, releaseAllButton } from "./decisions.js";
import { badge, button, card, fill, h, heading, later, link, table, tile } from "./dom.js";
import { draftButton, runUnderWay } from "./draft.js";
import { accountLink, sensorLink } from "./find.js";
import { change, count, liters, minute, moment, money, number, period, zoneOf } from "./format.js";
import { runName } from "./run.js";

/** Finding leaks reads every sensor's readings, so in a larger store it waits to be asked for. */
const MOST_SENSORS_UNASKED = 500;
const ENTRIES = 10;

export async function latestPeriodPage(asked) {
  const periods = await get("api/periods");
  if (periods.length > 0) {
    return periodPage(periods.at(-1).period, asked);
  }
  const advice = h(
    "p",
    "Nothing is billed yet. ",
    link("imports", "Import"),
    " readings and accounts, add a tariff with ",
    h("code", "cistern tariff add"),
    ", and start a draft.",
  );
  return [heading("Periods", "", draftButton()), await runUnderWay(), h("section.card", advice)];
}

export async function periodPage(name, asked) {
  const route = path`api/periods/${name}`;
  const [now, queues, periods, underWay] = await Promise.all([
    get(route),
    get(`${route}/queue`),
    get("api/periods"),
    runUnderWay(),
  ]);
  const key = now.period;
  const water = get(`${route}/unbilled`);
  const entries = later(ledger(route));
  const unbilledWater = later(water.then((found) => unbilled(found, now)));
  const leaksFound = later(
    water
      .then(
        (found) => found.sensors <= MOST_SENSORS_UNASKED,
        () => false,
      )
      .then((isSmall) => (isSmall ? leaks(now) : onDemand("Look for leaks", () => leaks(now)))),
  );
  const [queue, bills] = await billCards({
    route: `${route}/bills`,
    queues,
    asked,
    names: [["Account", (bill) => billLink(bill, bill.account_id), "", "account_id"]],
    title: "Bills",
    file: `bills-${key.slice(0, 10)}.csv`,
    action: (each) => releaseAllButton(key, each),
  });
  return [
    heading(
      `Bills for ${period(key)}`,
      `Over all its runs and cycles, in ${zoneOf(key)}`,
      picker(periods, key),
      postingsButton(),
      draftButton(key),
    ),
    underWay,
    now.drafts.map(draftNotice),
    h(
      "div.tiles",
      tile("Total", money(now.total), `for ${liters(now.liters)}`),
      tile("Billed as measured", number(now.billed), "with nothing missing"),
      tile("Partly estimated", number(now.estimated), `${liters(now.estimated_liters)} estimated`),
      tile("Held", number(now.held), `${liters(now.held_liters)} waiting`),
    ),
    h("div.pair", queue, card("Leaks", leaksFound)),
    bills,
    card("Water without an account", unbilledWater),
    card(
      "Days not billed",
      onDemand("Check every account", () => gaps(key)),
    ),
    card("Runs and decisions", entries),
  ];
}

function picker(periods, key) {
  const zones = new Set(periods.map((each) => zoneOf(each.period)));
  const option = ({ period: value }) =>
    h(
      "option",
      { value, selected: value === key },
      period(value),
      zones.size > 1 && `, ${zoneOf(value)}`,
    );
  const onchange = ({ target }) => (location.hash = path`#/periods/${target.value}`);
  return h(
    "select",
    { id: "period", ariaLabel: "Period", onchange },
    periods.toReversed().map(option),
  );
}

const draftNotice = (draft) =>
  h(
    "p.notice",
    link(`runs/${draft.number}`, `Draft ${draft.number}`),
    ` by ${draft.by} waits for approval, with ${count(draft.issued, "new bill")} and ` +
      `${count(draft.revised, "revision")}. It is not in the figures below.`,
  );

/** Returns a button that gives way to what it loads. */
function onDemand(label, load) {
  const place = h("div", { tabIndex: -1 });
  return fill(
    place,
    button(label, () => fill(place, later(load())).focus()),
  );
}

function unbilled({ cases, liters: total, largest }, range) {
  const columns = [
    ["Sensor", (water) => sensorLink(water.sensor_id, during(range))],
    ["From", (water) => moment(water.from), "wide"],
    ["Until", (water) => moment(water.to), "wide"],
    ["Note", (water) => water.note],
    ["Water", (water) => liters(water.liters), "number"],
  ];
  const cut = cases > largest.length && ` The largest ${number(largest.length)} are listed.`;
  return h(
    "div.stack.unbilled",
    cases > 0 &&
      h(
        "p",
        `${liters(total)} in ${count(cases, "case")}, by today's links.`,
        cut,
        " After you link a sensor, start a draft to bill its water.",
      ),
    table(columns, largest, "Every sensor with readings has an account."),
  );
}

async function leaks(range) {
  const { from, to } = range;
  const found = await get("api/leaks", { from, to, zone: zoneOf(range.period) });
  const columns = [
    ["Sensor", (leak) => sensorLink(leak.sensor_id, during(range))],
    ["Account", (leak) => leak.account_id && accountLink(leak.account_id, during(range))],
    [
      "Since",
      (leak) => [moment(leak.from).slice(0, 10), " ", leak.ongoing && badge("ongoing")],
      "wide",
    ],
    ["An hour", (leak) => liters(leak.liters_per_hour), "number"],
    ["Lost", (leak) => liters(leak.leaked_liters), "number"],
  ];
  return table(
    columns,
    found.sort((a, b) => b.leaked_liters - a.leaked_liters),
    "None found. Only a meter that is read at least hourly can show one.",
  );
}

async function gaps(key) {
  const columns = [
    ["Account", (gap) => accountLink(gap.account_id)],
    ["From", (gap) => gap.from],
    ["Why", (gap) => gap.reason.replaceAll("_", " ")],
    ["Days", (gap) => number(gap.days), "number"],
  ];
  const found = await get(path`api/periods/${key}/gaps`);
  return table(columns, found, "Every day of service has been billed.");
}

async function ledger(route) {
  const columns = [
    ["Entry", (entry) => link(`runs/${entry.run}`, runName(entry.kind, entry.run))],
    ["When", (entry) => minute(entry.at), "wide"],
    ["By", (entry) => entry.by],
    ["Reason", (entry) => entry.reason, "wide"],
    ["New", (entry) => number(entry.issued), "number"],
    ["Revised", (entry) => number(entry.revised), "number.wide"],
    ["Adjustments", (entry) => entry.revised > 0 && change(entry.adjustments), "number"],
  ];
  return table(columns, await getPage(`${route}/ledger`, { limit: ENTRIES }), "None.");
}
