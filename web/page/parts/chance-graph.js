// Black's chances through a game. The dark area is Black's share, and a click or a drag goes to a ply.

import { axis, colour, plot, WHOLE_STEPS } from "../lib/chart.js";
import { fill, html } from "../lib/dom.js";

export class ChanceGraph {
  #reading = html("strong");
  #source = html("small");
  #needle = html("div", { class: "needle" });
  #box = html("div", { class: "chart" });
  element = html(
    "section",
    { class: "card chances" },
    html("div", { class: "caption" }, html("span", {}, "Win chances"), this.#reading),
    this.#box,
    this.#source,
  );
  /** @type {[ply: number, chance: number][]} */
  #points = [];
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
    /** @type {(name: string, fillTo: number) => object} */
    const area = (name, fillTo) => ({ width: 0, fill: () => colour(name), fillTo, points: { show: false } });
    /** @type {Parameters<typeof plot>[1]} */
    const options = {
      scales: { x: { time: false, range: [0, this.#plies] }, y: { range: [0, 1] } },
      axes: [axis({ size: 20, gap: 3, incrs: WHOLE_STEPS, grid: { show: false } }), { show: false }],
      series: [{}, area("white-piece", 1), area("black-piece", 0)],
      padding: [0, 16, 0, 16],
      cursor: { points: { show: false } },
    };
    this.#chart = plot(this.#box, options, [[], [], []], signal);
    const { over } = this.#chart;
    over.append(this.#needle);
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      over.addEventListener(type, ({ buttons, clientX }) => {
        const { left, width } = over.getBoundingClientRect();
        if (buttons === 1) seek(Math.round(((clientX - left) / width) * this.#plies));
      });
    }
  }

  /**
   * @param {[ply: number, chance: number][]} points
   * @param {string} source Whose view they are.
   */
  show(points, source) {
    this.#points = points;
    const chances = points.map(([, chance]) => chance);
    this.#chart.setData([points.map(([ply]) => ply), chances, chances]);
    fill(this.#source, source);
    this.pointAt(this.#ply);
  }

  /** @param {number} ply */
  pointAt(ply) {
    this.#ply = ply;
    this.#needle.style.left = `${(100 * ply) / this.#plies}%`;
    const chance = this.#points.findLast(([at]) => at <= ply)?.[1];
    const black = Math.round(100 * (chance ?? 0));
    fill(this.#reading, chance !== undefined && `Black ${black}% · White ${100 - black}%`);
  }
}
