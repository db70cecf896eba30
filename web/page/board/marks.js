// Signs drawn on a square of 100 units, and arrows between squares.

import { svg } from "../lib/dom.js";

const SQUARE = "M-50-50h100v100h-100z";
const FRAME = "M-47-47h94v94h-94z";
const CORNERS = "M-46-22V-46H-22M22-46H46V-22M46 22V46H22M-22 46H-46V22";
const FLAME = "M2-34C6-18 24-10 24 10A24 24 0 0 1-24 10C-24 0-18-7-13-12-12-5-9-2-6-1-9-14-6-26 2-34z";

const SHAPES = {
  left: SQUARE,
  landed: SQUARE,
  chosen: FRAME,
  check: SQUARE,
  step: "M-15 0a15 15 0 1 0 30 0 15 15 0 1 0-30 0",
  capture: CORNERS,
  burning: FLAME,
  sweeping: "M0-22 22 0 0 22-22 0z",
  fatal: "M0-28 28 22H-28zM0-9V6M0 13v1",
  pointed: FRAME,
  taken: "M-26-34 0-8 26-34 34-26 8 0 34 26 26 34 0 8-26 34-34 26-8 0-34-26z",
  burned: FLAME,
};

/** @typedef {{square: number, name: keyof typeof SHAPES}} Mark */

/**
 * @param {Mark["name"]} name
 * @param {[number, number]} centre
 * @param {string} squareName
 */
export function drawMark(name, [x, y], squareName) {
  return svg("path", {
    class: `mark ${name}`,
    d: SHAPES[name],
    transform: `translate(${x} ${y})`,
    "data-on": squareName,
  });
}

/**
 * @param {[number, number][]} points The centres of two or more squares.
 * @param {number} width
 * @param {string} name
 */
export function drawArrow(points, width, name) {
  const [lastTurn, end] = points.slice(-2);
  const head = 18 + width;
  // An arrow starts and ends short of its squares' centres, so that the pieces there stay readable.
  const start = toward(points[0], points[1], 24);
  const point = toward(end, lastTurn, 10);
  const neck = toward(end, lastTurn, 10 + head);

  const tip = `translate(${point.join(" ")}) rotate(${degrees(end[0] - lastTurn[0], end[1] - lastTurn[1])})`;
  return svg(
    "g",
    { class: `arrow ${name}` },
    svg("polyline", { points: [start, ...points.slice(1, -1), neck].join(" "), "stroke-width": width }),
    svg("path", { d: `M6 0L${-head - 1} ${0.7 * head}V${-0.7 * head}z`, transform: tip }),
  );
}

/** @type {(from: number[], to: number[], distance: number) => number[]} */
function toward([x, y], [toX, toY], distance) {
  const share = distance / Math.hypot(toX - x, toY - y);
  return [x + share * (toX - x), y + share * (toY - y)];
}

/** @type {(x: number, y: number) => number} */
export function degrees(x, y) {
  return (Math.atan2(y, x) * 180) / Math.PI;
}

/** @type {(columns: number, rows: number, unit: number) => string} */
export function gridPath(columns, rows, unit) {
  let path = "";
  for (let column = 0; column <= columns; column++) path += `M${column * unit} 0V${rows * unit}`;
  for (let row = 0; row <= rows; row++) path += `M0 ${row * unit}H${columns * unit}`;
  return path;
}
