// Drawing a piece, centred in a square of 100 units.

/** @import { Kind, Rules, Side } from "../types.js" */
import { kindOf, sideOf } from "../game/moves.js";
import { segments } from "../lib/controls.js";
import { svg } from "../lib/dom.js";
import { mnemonic } from "./diagram.js";

export const OUTLINE = "M0-47 35-37 44 45H-44L-35-37z";
const SCRIPTS = [
  { value: "kanji", label: "Kanji" },
  { value: "letters", label: "Letters" },
  { value: "moves", label: "Moves" },
];
const SCRIPT_KEY = "funjin.script";

let script = savedScript() ?? "kanji";

/** A browser may refuse storage, above all to a report opened from a file. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

function savedScript() {
  return SCRIPTS.find(({ value }) => value === storage()?.getItem(SCRIPT_KEY))?.value;
}

/**
 * The control that chooses how pieces are written.
 * @param {() => void} redraw
 */
export function scriptChooser(redraw) {
  return segments("Pieces", SCRIPTS, script, (value) => {
    script = value;
    storage()?.setItem(SCRIPT_KEY, value);
    redraw();
  });
}

/** @param {Kind} kind */
function kanji(kind) {
  const [top, bottom] = [...kind.kanji];
  if (!bottom) return [svg("text", { class: "kanji", y: 24, "font-size": 54 }, top)];
  return [top, bottom].map((sign, row) => svg("text", { class: "kanji", y: 37 * row - 2, "font-size": 38 }, sign));
}

/**
 * @param {Kind} kind
 * @param {boolean} isTurned
 */
function letters({ id }, isTurned) {
  const size = [54, 44, 37, 32][id.length - 1] ?? 26;
  const fit = id.length > 2 ? { textLength: 68, lengthAdjust: "spacingAndGlyphs" } : {};
  const upright = isTurned ? "rotate(180 0 5)" : null;
  return [svg("text", { class: "letters", y: 5 + 0.36 * size, "font-size": size, transform: upright, ...fit }, id)];
}

/**
 * A piece points at its enemy, so that the sides differ in more than colour.
 * @param {Rules} rules
 * @param {number} piece
 * @param {Side} bottom The side whose pieces point up.
 */
export function drawPiece(rules, piece, bottom) {
  const [kind, side] = [kindOf(rules, piece), sideOf(piece)];
  const [isTurned, isPromoted] = [side !== bottom, kind.id.startsWith("+")];
  const hasKanji = /\P{ASCII}/u.test(kind.kanji);
  const label =
    script === "moves" ? mnemonic(kind) : script === "kanji" && hasKanji ? kanji(kind) : letters(kind, isTurned);
  return svg(
    "g",
    {
      class: ["piece", side, isPromoted && "promoted", kind.royal && "royal"].filter(Boolean).join(" "),
      transform: isTurned && "rotate(180)",
    },
    svg("path", { class: "face", d: OUTLINE }),
    isPromoted && svg("path", { class: "bar", d: "M-36 41h72" }),
    kind.id.endsWith("*") && svg("circle", { class: "armed", cx: 31, cy: 31, r: 6 }),
    ...label,
  );
}

/**
 * A piece on its own, upright.
 * @param {Rules} rules
 * @param {number} piece
 */
export function pieceIcon(rules, piece) {
  const attributes = { class: "piece-icon", viewBox: "-50 -50 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, drawPiece(rules, piece, sideOf(piece)));
}

/**
 * A blank piece that stands for a side: Black's is solid and points up, White's is hollow and points down.
 * @param {Side} side
 */
export function sideIcon(side) {
  const attributes = { class: `side-icon ${side}`, viewBox: "-55 -55 110 110", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: OUTLINE, transform: side === "w" && "rotate(180)" }));
}
