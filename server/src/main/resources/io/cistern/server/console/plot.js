// Draws one chart: raw values under corrected ones, over bands for gaps, flags and annotations.

import { h } from "./dom.js";
import { moment, number, zone } from "./format.js";
import uPlot from "./uplot.js";

const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// uPlot's mode in which a break in one line lasts until that line's own next point.
const WIDEN_BREAKS = 2;

const BANDS = [
  { list: "gaps", label: "No readings", tone: "faint", describe: () => "No readings" },
  {
    list: "annotations",
    label: "Annotated",
    tone: "note",
    describe: (span) => `Annotation: ${span.label}`,
  },
  {
    list: "flags",
    label: "Flagged",
    tone: "bad",
    strip: true,
    describe: (span) => `Flagged: ${span.label}`,
  },
];

// For each step between ticks in milliseconds: the label, and what is added when the year changes.
const TIME_LABELS = [
  [365 * 864e5, "{YYYY}", null, null, null, null, null, null, 1],
  [28 * 864e5, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [864e5, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [6e4, "{HH}:{mm}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [1e3, "{HH}:{mm}:{ss}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [1, "{ss}.{fff}", "\n{D} {MMM} {HH}:{mm}", null, null, null, "\n{HH}:{mm}", null, 1],
];

function drawBands(plot, chart) {
  const { ctx, bbox } = plot;
  const x = (time) =>
    Math.min(
      Math.max(plot.valToPos(Date.parse(time), "x", true), bbox.left),
      bbox.left + bbox.width,
    );
  ctx.save();
  for (const band of BANDS) {
    ctx.fillStyle = color(band.tone) + (band.strip ? "" : "2e");
    for (const span of chart[band.list] ?? []) {
      const width = Math.max(x(span.to) - x(span.from), 5 * devicePixelRatio);
      const left = (x(span.from) + x(span.to) - width) / 2;
      ctx.fillRect(left, bbox.top, width, band.strip ? 5 * devicePixelRatio : bbox.height);
    }
  }
  Object.assign(ctx, {
    strokeStyle: color("ink"),
    fillStyle: color("faint"),
    textAlign: "left",
    textBaseline: "top",
  });
  ctx.setLineDash([4, 4]);
  for (const seam of chart.seams ?? []) {
    ctx.stroke(new Path2D(`M${x(seam.from)} ${bbox.top}v${bbox.height}`));
    ctx.fillText(seam.label, x(seam.from) + 6, bbox.top + 8 * devicePixelRatio);
  }
  ctx.restore();
}

function describe(plot, chart) {
  const { idx, left } = plot.cursor;
  const [from, to] = [left - 3, left + 3].map((pixel) => plot.posToVal(pixel, "x"));
  const [time, raw, corrected] = plot.data.map((values) => values[idx]);
  const under = (span) => Date.parse(span.from) <= to && Date.parse(span.to) >= from;
  return [
    chart.bars ? moment(chart.bars[idx].from).replace(" 00:00", "") : moment(time),
    corrected != null && `${number(corrected)} ${chart.unit}`,
    raw != null && raw !== corrected && `Raw: ${number(raw)}`,
    ...BANDS.flatMap((band) =>
      (chart[band.list] ?? []).filter(under).slice(0, 3).map(band.describe),
    ),
  ]
    .filter(Boolean)
    .join("\n");
}

/** Returns the legend of what the chart holds. */
export function key(chart, tone) {
  const entry = (label, name) => {
    const swatch = h("i");
    swatch.style.background = color(name);
    return h("span", swatch, label);
  };
  return [
    chart.raw && [entry("Corrected", tone), entry("Raw", "raw")],
    BANDS.filter((band) => chart[band.list]?.length).map((band) => entry(band.label, band.tone)),
    chart.seams?.length > 0 && h("span", "┊ Change of source"),
  ];
}

/** Draws into `place`, at its width. Dragging calls `onSpan` with two times in epoch milliseconds. */
export function draw(place, chart, { tone, height, onSpan, bars, showRaw }) {
  const lines = [chart.raw && showRaw() ? chart.raw : { times: [], values: [] }, chart.corrected];
  const style = bars
    ? {
        fill: color(tone),
        width: 0,
        paths: uPlot.paths.bars({ size: [0.8, 60] }),
        points: { show: false },
      }
    : { width: 1.25 };
  const readout = h("div.readout", { hidden: true });
  const axis = {
    stroke: color("faint"),
    font: "12px system-ui",
    ticks: { show: false },
    grid: { stroke: color("line"), width: 1 },
  };
  function setSelect(plot) {
    const { left, width } = plot.select;
    plot.setSelect({ width: 0, height: 0 }, false);
    if (width >= 3) {
      onSpan(Math.floor(plot.posToVal(left, "x")), Math.ceil(plot.posToVal(left + width, "x")));
    }
  }
  function setCursor(plot) {
    const { idx, left } = plot.cursor;
    readout.hidden = idx == null;
    if (idx != null) {
      readout.textContent = describe(plot, chart);
      readout.style.left = `${left + (left > place.clientWidth / 2 ? -readout.offsetWidth - 12 : 12)}px`;
    }
  }
  const options = {
    width: place.clientWidth,
    height,
    ms: 1,
    tzDate: (time) => uPlot.tzDate(new Date(time), zone),
    legend: { show: false },
    cursor: { y: false, drag: { setScale: false } },
    scales: {
      x: { range: [chart.from, chart.to].map(Date.parse) },
      y: bars ? { range: (_, low, high) => [Math.min(low, 0), high * 1.1 || 1] } : {},
    },
    axes: [
      { ...axis, values: TIME_LABELS, space: 80, size: 40 },
      { ...axis, values: (_, ticks) => ticks.map(number), size: 68 },
    ],
    series: [{}, { stroke: color("raw"), width: 1 }, { stroke: color(tone), ...style }],
    hooks: {
      drawAxes: [(plot) => drawBands(plot, chart)],
      setSelect: [setSelect],
      setCursor: [setCursor],
    },
  };
  const data = uPlot.join(
    lines.map((line) => [line.times, line.values]),
    lines.map(() => [0, WIDEN_BREAKS]),
  );
  const plot = new uPlot(options, data, place);
  plot.over.append(readout);
  return plot;
}
