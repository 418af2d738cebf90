// Charts that share a range of time: a meter's usage, then each datastream, then the annotations.

import { annotate, annotationList } from "./annotate.js";
import { get, path } from "./api.js";
import { button, fill, h, problem } from "./dom.js";
import { moment, number, zone } from "./format.js";
import { draw, key } from "./plot.js";

const DAY = 864e5;
const PRESETS = { Day: DAY, Week: 7 * DAY, Month: 31 * DAY, Year: 366 * DAY };
const CHARTS_AT_FIRST = 6;

const iso = (time) => new Date(time).toISOString();
const titleOf = (id) => id.slice(id.indexOf("#") + 1);
const TITLES = { liters: "Readings (liters)", psi: "Pressure (psi)" };

/** A card with a chart, which is drawn again when its width changes. */
function panel(title, options, ...actions) {
  const [place, legend, caption, trouble] = [h("div.chart"), h("div.key"), h("span.faint"), h("div.stack")];
  const element = h("section.card", h("div.bar", h("h2", title, " ", caption), actions), trouble, place, legend);
  let plot, chart;
  function redraw() {
    plot?.destroy();
    plot = chart && place.clientWidth ? draw(place, chart, options) : null;
  }
  new ResizeObserver(() => plot?.width !== place.clientWidth && redraw()).observe(place);
  place.style.height = `${options.height}px`;
  return {
    element,
    redraw,
    show(next, text, notices = []) {
      chart = next;
      caption.textContent = text;
      fill(trouble, notices).hidden = notices.length === 0;
      fill(legend, chart && key(chart, options.tone));
      redraw();
    },
  };
}

function usagePanel(onSpan) {
  const view = panel("Usage", { tone: "water", height: 150, onSpan, bars: true });
  return {
    element: view.element,
    async load(request) {
      try {
        const usage = await request;
        const times = usage.bars.map((bar) => (Date.parse(bar.from) + Date.parse(bar.to)) / 2);
        const corrected = { times, values: usage.bars.map((bar) => bar.liters) };
        const notices = usage.problems.slice(-2).map((text) => h("p.notice.estimated", text));
        view.show({ ...usage, unit: "L", corrected, flags: [] }, `litres per ${usage.per}, as measured for bills`, notices);
      } catch (error) {
        view.show(null, "", [problem(error)]);
      }
    },
  };
}

function streamPanel(id, { billed, zoom, range, changed }) {
  const hint = h("p.notice", { hidden: true }, "Drag across the readings to choose a span, or ");
  const pick = button("Annotate", () => setPicking(hint.hidden));
  const raw = h("input", { type: "checkbox", checked: true, onchange: () => view.redraw() });
  const rawChoice = h("label.faint", { hidden: true }, raw, " Show raw");
  const options = { tone: billed ? "water" : "pressure", height: billed ? 240 : 190, showRaw: () => raw.checked };
  options.onSpan = (from, to) => (hint.hidden ? zoom(from, to) : ask(from, to));
  const view = panel(TITLES[titleOf(id)] ?? titleOf(id), options, rawChoice, pick);
  view.element.dataset.datastream = id;
  view.element.firstChild.after(hint);
  hint.append(button("type its times", () => ask(...range())));

  function setPicking(on) {
    hint.hidden = !on;
    pick.ariaPressed = String(on);
    view.element.classList.toggle("picking", on);
  }
  function ask(from, to) {
    setPicking(false);
    annotate({ id, from, to, billed }, changed);
  }
  return {
    element: view.element,
    async load(request) {
      try {
        const chart = await request;
        rawChoice.hidden = !chart.raw;
        const left = chart.raw ? chart.raw.readings - chart.corrected.readings : 0;
        view.show(chart, `${number(chart.corrected.readings)} readings${left > 0 ? `, ${number(left)} left out` : ""}`);
      } catch (error) {
        view.show(null, "", [problem(error)]);
      }
    },
  };
}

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
  const first = asked.from && asked.to ? [asked.from, asked.to].map(Date.parse) : [Math.max(all[0], all[1] - PRESETS.Year), all[1]];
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
    fill(charts, usage?.element, panels.map((each) => each.element));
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
    label.textContent = `${moment(from)} to ${moment(to)}, ${zone}. Drag across a chart to zoom in.`;
    charts.classList.add("loading");
    const measured = meter && current(get(path`api/sensors/${meter}/usage`, { ...range, zone }));
    const flags = measured?.then((result) => result.flags).catch(() => []);
    const chartOf = async (id) => ({
      ...(await get(path`api/datastreams/${id}/chart`, { ...range, width: Math.min(innerWidth, 2000) })),
      flags: (id === ids[0] && (await flags)) || [],
    });
    await Promise.all([
      usage?.load(measured),
      ...panels.map((each, index) => each.load(current(chartOf(ids[index])))),
      current(annotationList(ids.slice(0, panels.length), { zoom, changed: load })).catch(problem).then((list) => fill(notes, list)),
    ]);
    charts.classList.remove("loading");
  }

  const move = (text, title, start, end) =>
    h("button", { title, ariaLabel: title, onclick: () => void zoom(from + start * (to - from), to + end * (to - from)) }, text);
  const preset = (name) =>
    h("button", { onclick: () => void zoom(Math.min(to, all[1]) - PRESETS[name], Math.min(to, all[1])) }, name);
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
