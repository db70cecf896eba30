// Drawing how a piece moves, from the signs of the server's chart. One square is 10 units.

/** @import { Kind } from "../types.js" */
import { html, svg } from "../lib/dom.js";
import { degrees } from "./marks.js";

const DIRECTIONS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y])).filter(([x, y]) => x || y);
const DOT = "M-2.2 0a2.2 2.2 0 1 0 4.4 0 2.2 2.2 0 1 0-4.4 0";
const RING = "M-2.9 0a2.9 2.9 0 1 0 5.8 0 2.9 2.9 0 1 0-5.8 0";
const DOT_WITHIN = "M-.5 0h1";

/**
 * The signs that are drawn on their square. Each has a shape of its own as well as a colour.
 * @type {Record<string, [name: string, shape: string]>}
 */
const SPOTS = {
  o: ["step", DOT],
  J: ["jump", RING],
  r: ["ride", RING + DOT_WITHIN],
  "!": ["passing", "M0-3.7 3.7 0 0 3.7-3.7 0z"],
  t: ["passing", "M-3.4-3 3.4-3 0 3.4z"],
  x: ["in-place", "M-2.5-2.5l5 5m0-5-5 5"],
  s: ["ski", "M0-3 3 2.4H-3z"],
  a: ["area", "M-2-2h4v4h-4z"],
  h: ["hook", "M-2 2.4V-2H2.4"],
  E: ["flight", "M0-3.4 1-1 3.4 0 1 1 0 3.4-1 1-3.4 0-1-1z"],
};

/**
 * The signs that run off the chart's edge, and are drawn as arrows.
 * @type {Record<string, string>}
 */
const RAYS = {
  "|": "slide",
  "-": "slide",
  "/": "slide",
  "\\": "slide",
  "#": "leaping-slide",
  v: "vault",
  "*": "sweep",
};

/** @param {Kind} kind */
function read({ chart: { rows } }) {
  const radius = (rows.length - 1) / 2;
  const cells = rows.flatMap((row, y) => [...row].map((sign, x) => ({ sign, x: x - radius, y: y - radius })));
  const spots = cells.filter(({ sign }) => sign in SPOTS);

  const rays = [];
  for (const [x, y] of DIRECTIONS) {
    const signAtEdge = rows[radius * (1 + y)][radius * (1 + x)];
    if (signAtEdge in RAYS) rays.push({ x, y, name: RAYS[signAtEdge] });
  }
  return { radius, spots, rays };
}

/** @type {(sign: string, x: number, y: number) => SVGElement} */
function spot(sign, x, y) {
  const [name, d] = SPOTS[sign];
  return svg("path", { class: `sign ${name}`, d, transform: `translate(${x} ${y})` });
}

/** @type {(name: string, angle: number, from: number, to: number) => SVGElement} */
function ray(name, angle, from, to) {
  return svg(
    "g",
    { class: `ray ${name}`, transform: `rotate(${angle})` },
    svg("path", { class: "shaft", d: `M${from} 0H${to}` }),
    svg("path", { d: `M${to - 3}-2.4l3 2.4-3 2.4` }),
  );
}

/** @param {Kind} kind */
export function diagram(kind) {
  const { radius, spots, rays } = read(kind);
  const edge = -10 * radius - 5;
  const size = 20 * radius + 10;
  const lines = Array.from({ length: 2 * radius }, (_, index) => edge + 10 * (index + 1));
  return svg(
    "svg",
    {
      class: "diagram",
      viewBox: `${edge} ${edge} ${size} ${size}`,
      role: "img",
      "aria-label": `How ${kind.name} moves`,
    },
    svg("path", { class: "grid", d: lines.map((at) => `M${at} ${edge}v${size}M${edge} ${at}h${size}`).join("") }),
    ...rays.map(({ x, y, name }) => ray(name, degrees(x, y), 6, (10 * radius + 3) * Math.hypot(x, y))),
    ...spots.map(({ sign, x, y }) => spot(sign, 10 * x, 10 * y)),
    svg("path", { class: "self", d: "M0-4.3 3.1-3.3 4 4.1H-4L-3.1-3.3z" }),
  );
}

/**
 * What the signs in some pieces' diagrams mean.
 * @param {Kind[]} kinds
 */
export function diagramKey(kinds) {
  const meanings = new Map(kinds.flatMap((kind) => kind.chart.key));
  const rows = [...meanings].map(([sign, meaning]) => {
    const shape = sign in RAYS ? ray(RAYS[sign], 0, -4.5, 4.5) : spot(sign, 0, 0);
    return html("li", {}, svg("svg", { viewBox: "-5 -5 10 10", "aria-hidden": "true" }, shape), meaning);
  });
  return html("ul", { class: "diagram-key" }, ...rows);
}

/**
 * The diagram in one ink, small enough to be written on the piece itself.
 * @param {Kind} kind
 */
export function mnemonic(kind) {
  const { spots, rays } = read(kind);
  const reach = Math.max(1, ...spots.map(({ x, y }) => Math.max(Math.abs(x), Math.abs(y))));
  const pitch = reach === 1 ? 20 : 27 / reach;
  const d = rays.map(({ x, y }) => `M0 0L${29 * x} ${(x ? 29 : 34) * y}`).join("");
  const dots = spots.map(({ sign, x, y }) => {
    const r = (sign === "h" || sign === "a" ? 0.25 : 0.38) * pitch;
    return svg("circle", { class: "Jr".includes(sign) && "hollow", cx: pitch * x, cy: pitch * y, r });
  });
  const isLeaping = rays.some(({ name }) => name !== "slide");
  const lines = svg("path", { d: d || "M0 0h0", "stroke-dasharray": isLeaping && "1 9" });
  return [svg("g", { class: "mnemonic", transform: "translate(0 4)" }, lines, ...dots)];
}
