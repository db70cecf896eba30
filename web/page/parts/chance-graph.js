// Black's chances through a game. The dark area is Black's share, and a click or a drag goes to a ply.

/** @import { Assessment } from "../types.js" */
import { axis, colour, plot, WHOLE_STEPS } from "../lib/chart.js";
import { fill, html } from "../lib/dom.js";
import { MARKS } from "./turning-points.js";

export class ChanceGraph {
  #reading = html("strong");
  #source = html("small");
  #needle = html("div", { class: "needle" });
  #dots = html("div");
  #box = html("div", { class: "chart" });
  element = html(
    "section",
    { class: "card chances" },
    html("div", { class: "caption" }, html("span", {}, "Win chances"), this.#reading),
    this.#box,
    this.#source,
  );
  /** @type {Assessment["chances"]} */
  #chances = [];
  #ply = 0;
  #plies;
  #chart;

  /**
   * @param {number} plies
   * @param {(ply: number) => void} seek
   * @param {AbortSignal} signal
   */
  constructor(plies, seek, signal) {
    this.#plies = Math.max(plies, 1);
    this.#chart = plot(this.#box, chartOptions(this.#plies), [[], [], []], signal);

    const { over } = this.#chart;
    /** @param {PointerEvent} event */
    const drag = ({ buttons, clientX }) => {
      const { left, width } = over.getBoundingClientRect();
      if (buttons === 1) seek(Math.round(((clientX - left) / width) * this.#plies));
    };
    over.append(this.#needle, this.#dots);
    over.addEventListener("pointerdown", drag);
    over.addEventListener("pointermove", drag);
  }

  /** @param {Assessment} assessment */
  show({ source, chances, moves }) {
    this.#chances = chances;
    const known = Array.from(chances, (chance) => chance ?? null);
    this.#chart.setData([[...known.keys()], known, known]);

    const dots = [];
    for (const [ply, reviewed] of moves.entries()) {
      if (reviewed?.mark) dots.push(this.#dot(ply + 1, MARKS[reviewed.mark].name));
    }
    fill(this.#dots, ...dots);
    fill(this.#source, source);
    this.#source.title = source;
    this.pointAt(this.#ply);
  }

  /** @param {number} ply */
  pointAt(ply) {
    this.#ply = ply;
    this.#needle.style.left = this.#across(ply);

    const chance = this.#chances[ply];
    if (typeof chance !== "number") return fill(this.#reading);
    const black = Math.round(100 * chance);
    fill(this.#reading, `Black ${black}% · White ${100 - black}%`);
  }

  /** @type {(ply: number, name: string) => HTMLElement} */
  #dot(ply, name) {
    const dot = html("div", { class: `dot ${name}`, "data-ply": ply });
    dot.style.left = this.#across(ply);
    dot.style.bottom = `${100 * (this.#chances[ply] ?? 0.5)}%`;
    return dot;
  }

  /** @param {number} ply */
  #across(ply) {
    return `${(100 * ply) / this.#plies}%`;
  }
}

/**
 * @param {number} plies
 * @returns {Parameters<typeof plot>[1]}
 */
function chartOptions(plies) {
  /** @type {(name: string, fillTo: number) => object} */
  const area = (name, fillTo) => ({ width: 0, fill: () => colour(name), fillTo, points: { show: false } });
  return {
    scales: { x: { time: false, range: [0, plies] }, y: { range: [0, 1] } },
    axes: [axis({ size: 20, gap: 3, incrs: WHOLE_STEPS, grid: { show: false } }), { show: false }],
    series: [{}, area("white-piece", 1), area("black-piece", 0)],
    padding: [0, 16, 0, 16],
    cursor: { points: { show: false } },
  };
}
