// Charts that share a range of time: a meter's usage, then each datastream, then the annotations.

import { annotationList } from "./annotate.js";
import { get, path } from "./api.js";
import { button, fill, h, problem } from "./dom.js";
import { moment, zone } from "./format.js";
import { streamPanel, usagePanel } from "./panels.js";

const DAY = 864e5;
const PRESETS = { Day: DAY, Week: 7 * DAY, Month: 31 * DAY, Year: 366 * DAY };
const CHARTS_AT_FIRST = 6;

const iso = (time) => new Date(time).toISOString();

/**
 * @param ids the datastreams to chart
 * @param asked the range to start with, as `from` and `to`; without them, the last year of readings
 * @param meter the sensor whose bills read the first datastream, if there is one
 */
export async function explorer(ids, asked, meter) {
  const extent = ids.length ? await get(path`api/datastreams/${ids[0]}/extent`) : {};
  if (!extent.from) {
    return h("p.notice", "There are no numbers to chart yet.");
  }
  const all = [extent.from, extent.to].map(Date.parse);
  const first =
    asked.from && asked.to
      ? [asked.from, asked.to].map(Date.parse)
      : [Math.max(all[0], all[1] - PRESETS.Year), all[1]];
  let [from, to] = first;
  let loads = 0;

  const label = h("span.faint");
  const notes = h("div");
  const charts = h("div.stack");
  const usage = meter && usagePanel(zoom);
  const panels = [];
  const more = button("Chart more columns", () => addPanels(), ".more");

  function addPanels() {
    for (const id of ids.slice(panels.length, panels.length + CHARTS_AT_FIRST)) {
      const billed = Boolean(meter) && id === ids[0];
      panels.push(streamPanel(id, { billed, zoom, range: () => [from, to], changed: load }));
    }
    more.hidden = panels.length === ids.length;
    fill(
      charts,
      usage?.element,
      panels.map((each) => each.element),
    );
    return load();
  }

  function zoom(start, end) {
    [from, to] = [Math.round(start), Math.round(Math.max(end, start + 10))];
    return load();
  }

  async function load() {
    const turn = ++loads;
    // An answer for a range that the user has left behind is never shown.
    const current = (request) => request.finally(() => turn !== loads && new Promise(() => {}));
    const range = { from: iso(from), to: iso(to) };
    label.textContent = `${moment(from)} to ${moment(to)}, ${zone}. Drag to zoom.`;
    charts.classList.add("loading");
    const measured = meter && current(get(path`api/sensors/${meter}/usage`, { ...range, zone }));
    const flags = measured?.then((result) => result.flags).catch(() => []);
    const chartOf = async (id) => ({
      ...(await get(path`api/datastreams/${id}/chart`, {
        ...range,
        width: Math.min(innerWidth, 2000),
      })),
      flags: (id === ids[0] && (await flags)) || [],
    });
    await Promise.all([
      usage?.load(measured),
      ...panels.map((each, index) => each.load(current(chartOf(ids[index])))),
      current(annotationList(ids.slice(0, panels.length), { zoom, changed: load }))
        .catch(problem)
        .then((list) => fill(notes, list)),
    ]);
    charts.classList.remove("loading");
  }

  const move = (text, title, start, end) =>
    h(
      "button",
      {
        title,
        ariaLabel: title,
        onclick: () => void zoom(from + start * (to - from), to + end * (to - from)),
      },
      text,
    );
  const preset = (name) =>
    h(
      "button",
      { onclick: () => void zoom(Math.min(to, all[1]) - PRESETS[name], Math.min(to, all[1])) },
      name,
    );
  const bar = h(
    "div.bar",
    label,
    move("‹", "Earlier", -0.5, -0.5),
    move("›", "Later", 0.5, 0.5),
    move("−", "Zoom out", -1, 1),
    Object.keys(PRESETS).map(preset),
    h("button", { onclick: () => void zoom(...all) }, "All"),
  );
  charts.ondblclick = (event) => event.target.closest(".chart") && zoom(...first);
  addPanels();
  return h("div.stack", bar, charts, more, notes);
}
