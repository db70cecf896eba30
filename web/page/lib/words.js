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
  if (!ending) return "";
  return REASONS[ending.reason] ?? ending.reason.replaceAll("-", " ");
}

/**
 * Such as `Black wins: resignation`.
 * @param {Ending | null | undefined} ending
 */
export function endingWords(ending) {
  return joined([resultWords(ending), reasonWords(ending)], ": ");
}

/**
 * Joins the parts that are there.
 * @param {unknown[]} parts
 * @param {string} separator
 */
export function joined(parts, separator) {
  return parts.filter(Boolean).join(separator);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} value */
export function signed(value) {
  const whole = Math.round(value);
  if (whole === 0) return "0";
  return whole < 0 ? `−${-whole}` : `+${whole}`;
}

/** @param {number} value */
export function grouped(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
