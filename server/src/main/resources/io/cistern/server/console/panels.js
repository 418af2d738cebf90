// The cards that hold charts. Each has an `element`, and a `load` that takes a request for its data.

import { annotate } from "./annotate.js";
import { button, fill, h, problem } from "./dom.js";
import { number } from "./format.js";
import { draw, key } from "./plot.js";

const titleOf = (id) => id.slice(id.indexOf("#") + 1);
const TITLES = { liters: "Readings (liters)", psi: "Pressure (psi)" };

/** A card with a chart, which is drawn again when its width changes. */
function panel(title, options, ...actions) {
  const [place, legend, caption, trouble] = [
    h("div.chart"),
    h("div.key"),
    h("span.faint"),
    h("div.stack"),
  ];
  const element = h(
    "section.card",
    h("div.bar", h("h2", title, " ", caption), actions),
    trouble,
    place,
    legend,
  );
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

export function usagePanel(onSpan) {
  const view = panel("Usage", { tone: "water", height: 150, onSpan, bars: true });
  return {
    element: view.element,
    async load(request) {
      try {
        const usage = await request;
        const times = usage.bars.map((bar) => (Date.parse(bar.from) + Date.parse(bar.to)) / 2);
        const corrected = { times, values: usage.bars.map((bar) => bar.liters + bar.estimated) };
        const estimated = usage.bars.some((bar) => bar.estimated > 0);
        const notices = usage.problems.slice(-2).map((text) => h("p.notice.estimated", text));
        view.show(
          { ...usage, unit: "L", corrected, flags: [] },
          `litres per ${usage.per}, as measured${estimated ? " or estimated" : ""} for bills`,
          notices,
        );
      } catch (error) {
        view.show(null, "", [problem(error)]);
      }
    },
  };
}

export function streamPanel(id, { billed, zoom, range, changed }) {
  const hint = h("p.notice", { hidden: true }, "Drag across the readings to choose a span, or ");
  const pick = button("Annotate", () => setPicking(hint.hidden));
  const raw = h("input", { type: "checkbox", checked: true, onchange: () => view.redraw() });
  const rawChoice = h("label.faint", { hidden: true }, raw, " Show raw");
  const options = {
    tone: billed ? "water" : "pressure",
    height: billed ? 240 : 190,
    showRaw: () => raw.checked,
  };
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
        view.show(
          chart,
          `${number(chart.corrected.readings)} readings${left > 0 ? `, ${number(left)} left out` : ""}`,
        );
      } catch (error) {
        view.show(null, "", [problem(error)]);
      }
    },
  };
}
