// Numbers and results in plain words.

/** @import { Ending, Side } from "../types.js" */

export const SIDE_NAMES = { b: "Black", w: "White" };

/** @type {Record<string, string>} */
const REASONS = {
  "royals-lost": "last royal taken",
  "no-moves": "no legal move",
  "ply-cap": "at the ply cap",
  adjudication: "on material",
  time: "on time",
  "rules-differ": "the engine’s rules differ",
};

/**
 * @param {Side} side
 * @returns {Side}
 */
export function opponent(side) {
  return side === "b" ? "w" : "b";
}

/** @param {Ending | null | undefined} ending */
export function resultWords(ending) {
  if (!ending) return "Unfinished";
  return { b: "Black wins", w: "White wins", draw: "Draw", truncated: "Stopped" }[ending.result];
}

/** @param {Ending | null | undefined} ending */
export function reasonWords(ending) {
  return ending ? (REASONS[ending.reason] ?? ending.reason.replaceAll("-", " ")) : "";
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} value */
export function signed(value) {
  const whole = Math.round(value);
  return whole === 0 ? "0" : `${whole < 0 ? "−" : "+"}${Math.abs(whole)}`;
}

/** @param {number} value */
export function grouped(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}
