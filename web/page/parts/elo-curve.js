// Elo through training, with its 95% interval as a band.

import { axis, colour, plot, WHOLE_STEPS } from "../lib/chart.js";
import { segments } from "../lib/controls.js";
import { fill, html, svg } from "../lib/dom.js";
import { current, remember } from "../lib/router.js";
import { successiveSignals } from "../lib/timing.js";
import { grouped, joined, signed } from "../lib/words.js";
import uPlot from "../vendor/uplot/uPlot.esm.js";

/**
 * @typedef {object} Point
 * @property {number} generation
 * @property {number | null} [seconds]
 * @property {number} elo
 * @property {number} low
 * @property {number} high
 * @property {"lower" | "upper"} [bound] Set if a score of 100% or 0% makes it only a bound.
 */
/** @typedef {{name: string, points: Point[]}} Curve */
/** @typedef {{label: string, of: (point: Point) => number}} Scale */

const STYLES = [
  { ink: "accent", dash: [] },
  { ink: "indigo", dash: [9, 5] },
  { ink: "moss", dash: [2, 4] },
  { ink: "faint", dash: [12, 4, 2, 4] },
];

/** @type {Record<string, Scale>} */
const SCALES = {
  generation: { label: "Generation", of: (point) => point.generation },
  time: { label: "CPU minutes", of: (point) => (point.seconds ?? 0) / 60 },
};

const BOUNDS = {
  lower: {
    direction: -1,
    words: "An arrow up marks a lower bound: every game was won, so the true Elo may be far higher.",
  },
  upper: { direction: 1, words: "An arrow down marks an upper bound: every game was lost." },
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
  const points = curves.flatMap((curve) => curve.points);
  const hasTimes = points.every(({ seconds }) => typeof seconds === "number");
  const chosen = hasTimes && current().params.get("scale") === "time" ? "time" : "generation";

  const box = html("div", { class: "chart" });
  const legend = html("ul", { class: "legend" });
  const nextSignal = successiveSignals(signal);
  draw(box, legend, curves, SCALES[chosen], nextSignal());

  const options = Object.entries(SCALES).map(([value, { label }]) => ({ value, label }));
  const chooser = segments("Scale", options, chosen, (scale) => {
    remember({ scale });
    draw(box, legend, curves, SCALES[scale], nextSignal());
  });
  const bounds = new Set(points.map(({ bound }) => bound && BOUNDS[bound].words));
  return html(
    "section",
    { class: "card elo-curve" },
    html("div", { class: "heading" }, html("h2", {}, "Elo through training"), hasTimes && chooser),
    box,
    legend,
    html("p", { class: "notes" }, joined([about, "The bands are 95% intervals.", ...bounds], " ")),
  );
}

/** @type {(box: HTMLElement, legend: HTMLElement, curves: Curve[], scale: Scale, signal: AbortSignal) => void} */
function draw(box, legend, curves, scale, signal) {
  /** @param {number | undefined} x */
  const explain = (x) => {
    const entries = curves.map(({ name, points }, place) => {
      const point = points.find((point) => scale.of(point) === x);
      return legendEntry(name, place, point);
    });
    fill(legend, ...entries);
  };
  /** @type {Parameters<typeof plot>[1]} */
  const options = {
    scales: { x: { time: false } },
    series: [{}, ...curves.flatMap((_, place) => seriesOf(place))],
    bands: curves.map((_, place) => bandOf(place)),
    axes: [
      axis({ label: scale.label, size: 26, labelSize: 18, ...(scale === SCALES.generation && { incrs: WHOLE_STEPS }) }),
      axis({ size: 52, values: (_, ticks) => ticks.map(signed) }),
    ],
    hooks: {
      setCursor: [(chart) => explain(chart.data[0][chart.cursor.idx ?? -1])],
      draw: [(chart) => drawBounds(chart, curves, scale)],
    },
  };
  plot(box, options, uPlot.join(curves.map((curve) => columnsOf(curve, scale))), signal);
  explain(undefined);
}

/**
 * A curve is three series: its Elo, then the upper and the lower edge of its band.
 * @type {(curve: Curve, scale: Scale) => uPlot.AlignedData}
 */
function columnsOf({ points }, scale) {
  const sorted = points.toSorted((a, b) => scale.of(a) - scale.of(b));
  const elo = sorted.map((point) => point.elo);
  const high = sorted.map((point) => point.high);
  const low = sorted.map((point) => point.low);
  return [sorted.map(scale.of), elo, high, low];
}

/** @type {(place: number) => uPlot.Series[]} */
function seriesOf(place) {
  const { ink, dash } = styleAt(place);
  const stroke = () => colour(ink);
  const edge = { width: 0, spanGaps: true, stroke: "#0000", points: { show: false } };
  return [{ stroke, dash, width: 2, spanGaps: true, points: { size: 7, fill: stroke } }, edge, edge];
}

/** @type {(place: number) => uPlot.Band} */
function bandOf(place) {
  return { series: [3 * place + 2, 3 * place + 3], fill: () => `${colour(styleAt(place).ink)}26` };
}

/** @type {(chart: uPlot, curves: Curve[], scale: Scale) => void} */
function drawBounds(chart, curves, scale) {
  const { ctx } = chart;
  for (const [place, { points }] of curves.entries()) {
    for (const point of points) {
      if (!point.bound) continue;
      ctx.save();
      ctx.translate(chart.valToPos(scale.of(point), "x", true), chart.valToPos(point.elo, "y", true));
      ctx.scale(devicePixelRatio, devicePixelRatio * BOUNDS[point.bound].direction);
      ctx.setLineDash([]);
      ctx.lineWidth = 2;
      ctx.strokeStyle = colour(styleAt(place).ink);
      ctx.stroke(new Path2D("M0 0V18M-5 12 0 18 5 12"));
      ctx.restore();
    }
  }
}

/** @type {(name: string, place: number, point: Point | undefined) => HTMLElement} */
function legendEntry(name, place, point) {
  const { ink, dash } = styleAt(place);
  const line = svg("path", { d: "M0 4h28", "stroke-width": 2, "stroke-dasharray": dash.join(" ") });
  line.style.stroke = `var(--${ink})`;
  const reading = point && html("strong", {}, `${eloWords(point)} at generation ${grouped(point.generation)}`);
  return html("li", {}, svg("svg", { width: 28, height: 8 }, line), name, reading);
}

/** @param {Point} point */
function eloWords({ elo, low, high, bound }) {
  if (bound === "lower") return `at least ${signed(low)}`;
  if (bound === "upper") return `at most ${signed(high)}`;
  return `${signed(elo)} (${signed(low)} to ${signed(high)})`;
}
