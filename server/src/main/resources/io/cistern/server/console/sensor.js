import { get, path } from "./api.js";
import { card, h, heading, table } from "./dom.js";
import { explorer } from "./explorer.js";
import { accountLink, spaced } from "./find.js";
import { moment } from "./format.js";

export async function sensorPage(id, range) {
  const sensor = await get(path`api/sensors/${id}`);
  const served = sensor.accounts.map((account) => [
    accountLink(account.account_id),
    ` ${account.billing_name}`,
  ]);
  const subtitle = served.length ? ["Serves ", spaced(served)] : "Linked to no account";
  return [heading(`Sensor ${sensor.sensor_id}`, subtitle), await sensorCharts(sensor, range)];
}

export function sensorCharts(sensor, range) {
  const streams = [sensor.billed_datastream, ...sensor.other_datastreams].filter(Boolean);
  return explorer(streams, range, sensor.billed_datastream && sensor.sensor_id);
}

export async function datastreamPage(id, range) {
  const stream = await get(path`api/datastreams/${id}`);
  const sources = [
    ["Source", ({ source }) => source.container ?? `${source.table} in ${source.store}`],
    ["Column", ({ source }) => source.column],
    ["From", (config) => moment(config.begins_at)],
    ["Until", (config) => moment(config.ends_before)],
    ["Formula", (config) => config.evaluate && h("code", config.evaluate)],
  ];
  return [
    heading(stream.id, [stream.description, stream.station].filter(Boolean).join(" · ")),
    await explorer([stream.id], range),
    stream.configs && card("Sources", table(sources, stream.configs)),
  ];
}
