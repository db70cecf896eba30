// Elo through training, with its 95% interval as a band.

import { axis, colour, plot, WHOLE_STEPS } from "../lib/chart.js";
import { segments } from "../lib/controls.js";
import { fill, html, svg } from "../lib/dom.js";
import { grouped, signed } from "../lib/words.js";
import uPlot from "../vendor/uplot/uPlot.esm.js";

/** @typedef {{generation: number, seconds?: number | null, elo: number, low: number, high: number}} Point */
/** @typedef {{name: string, points: Point[]}} Curve */

const STYLES = [
  { ink: "accent", dash: [] },
  { ink: "indigo", dash: [9, 5] },
  { ink: "moss", dash: [2, 4] },
  { ink: "faint", dash: [12, 4, 2, 4] },
];

const SCALES = {
  generation: { label: "Generation", of: (/** @type {Point} */ point) => point.generation },
  time: { label: "CPU minutes", of: (/** @type {Point} */ point) => (point.seconds ?? 0) / 60 },
};

/** @param {number} place */
function styleAt(place) {
  return STYLES[place % STYLES.length];
}

/**
 * @param {Curve[]} curves
 * @param {string} about
 * @param {AbortSignal} signal
 */
export function eloCurveCard(curves, about, signal) {
  const [box, legend] = [html("div", { class: "chart" }), html("ul", { class: "legend" })];
  let drawing = new AbortController();
  /** @param {string} key */
  const redraw = (key) => {
    drawing.abort();
    drawing = new AbortController();
    draw(box, legend, curves, key === "time" ? SCALES.time : SCALES.generation, drawing.signal);
  };
  signal.addEventListener("abort", () => drawing.abort());
  redraw("generation");
  const hasTimes = curves.every(({ points }) => points.every(({ seconds }) => typeof seconds === "number"));
  const scales = Object.entries(SCALES).map(([value, { label }]) => ({ value, label }));
  return html(
    "section",
    { class: "card elo-curve" },
    html(
      "div",
      { class: "heading" },
      html("h2", {}, "Elo through training"),
      hasTimes && segments("Scale", scales, "generation", redraw),
    ),
    box,
    legend,
    html("p", { class: "notes" }, `${about} The bands are 95% intervals.`),
  );
}

/**
 * @param {HTMLElement} box
 * @param {HTMLElement} legend
 * @param {Curve[]} curves
 * @param {typeof SCALES.time} scale
 * @param {AbortSignal} signal
 */
function draw(box, legend, curves, scale, signal) {
  const tables = curves.map(({ points }) => {
    const sorted = points.toSorted((a, b) => scale.of(a) - scale.of(b));
    const columns = /** @type {const} */ (["elo", "high", "low"]).map((key) => sorted.map((point) => point[key]));
    return /** @type {uPlot.AlignedData} */ ([sorted.map(scale.of), ...columns]);
  });
  const series = curves.flatMap((_, place) => {
    const [{ ink, dash }, edge] = [
      styleAt(place),
      { width: 0, spanGaps: true, stroke: "#0000", points: { show: false } },
    ];
    const stroke = () => colour(ink);
    return [{ stroke, dash, width: 2, spanGaps: true, points: { size: 7, fill: stroke } }, edge, edge];
  });
  const bands = curves.map((_, place) => ({
    series: /** @type {[number, number]} */ ([3 * place + 2, 3 * place + 3]),
    fill: () => `${colour(styleAt(place).ink)}26`,
  }));
  /** @param {number | undefined} x */
  const explain = (x) =>
    fill(
      legend,
      ...curves.map((curve, place) =>
        legendEntry(
          curve,
          place,
          curve.points.find((point) => scale.of(point) === x),
        ),
      ),
    );
  const axes = [
    axis({ label: scale.label, size: 26, labelSize: 18, ...(scale === SCALES.generation && { incrs: WHOLE_STEPS }) }),
    axis({ size: 52, values: (_, ticks) => ticks.map(signed) }),
  ];
  const hooks = { setCursor: [(/** @type {uPlot} */ chart) => explain(chart.data[0][chart.cursor.idx ?? -1])] };
  plot(
    box,
    { scales: { x: { time: false } }, series: [{}, ...series], bands, axes, hooks },
    uPlot.join(tables),
    signal,
  );
  explain(undefined);
}

/** @type {(curve: Curve, place: number, point: Point | undefined) => HTMLElement} */
function legendEntry({ name }, place, point) {
  const { ink, dash } = styleAt(place);
  const line = svg("path", { d: "M0 4h28", "stroke-width": 2, "stroke-dasharray": dash.join(" ") });
  line.style.stroke = `var(--${ink})`;
  const reading =
    point &&
    `${signed(point.elo)} (${signed(point.low)} to ${signed(point.high)}) at generation ${grouped(point.generation)}`;
  return html("li", {}, svg("svg", { width: 28, height: 8 }, line), name, reading && html("strong", {}, reading));
}
