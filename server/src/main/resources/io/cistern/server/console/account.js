// An account: who it is, its bills, and the charts of each of its meters.

import { get, path } from "./api.js";
import { card, h, heading, table } from "./dom.js";
import { billLink, COLUMNS } from "./bills.js";
import { sensorLink } from "./find.js";
import { inZone, moment, period } from "./format.js";
import { accountCharts } from "./sensor.js";

const linkEnd = (text) => (text?.endsWith("Z") ? moment(text) : text);

export async function accountPage(id) {
  const [account, bills] = await Promise.all([
    get(path`api/accounts/${id}`),
    get(path`api/accounts/${id}/bills`),
  ]);
  const facts = Object.entries({
    Email: account.billing_email,
    Tariff: account.tariff,
    Class: account.class,
    ...account.attributes,
  })
    .filter(([, value]) => value)
    .map(([name, value]) => h("div.field", h("span", name), value));
  const meterColumns = [
    ["Sensor", (meter) => sensorLink(meter.sensor_id)],
    ["Kind", (meter) => meter.kind ?? "interval"],
    ["From", (meter) => linkEnd(meter.from)],
    ["Until", (meter) => linkEnd(meter.to)],
  ];
  const billColumns = [
    ["Period", (bill) => billLink(bill, period(bill.period))],
    COLUMNS.status,
    COLUMNS.water,
    COLUMNS.adjustment,
    COLUMNS.total,
  ];
  const latest = bills.at(-1);
  return [
    heading(
      account.billing_name || id,
      [account.billing_name && id, account.billing_address].filter(Boolean).join(" · "),
    ),
    latest?.status === "held" &&
      h("p.notice.held", `Held for ${period(latest.period)}. ${inZone(latest.reason)}`),
    h(
      "div.pair",
      card(
        "Service",
        h("div.facts", facts),
        table(meterColumns, account.meters, "No meter is linked."),
      ),
      card("Bills", table(billColumns, bills.toReversed(), "Nothing is billed yet.")),
    ),
    accountCharts(account),
  ];
}
