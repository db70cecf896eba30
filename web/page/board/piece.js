// Drawing a piece, centred in a square of 100 units.

/** @import { Kind, Rules, Side } from "../types.js" */
import { kindOf, sideOf } from "../game/moves.js";
import { segments } from "../lib/controls.js";
import { svg } from "../lib/dom.js";
import { readSetting, writeSetting } from "../lib/storage.js";
import { joined } from "../lib/words.js";
import { mnemonic } from "./diagram.js";

const OUTLINE = "M0-47 35-37 44 45H-44L-35-37z";
const SCRIPTS = [
  { value: "kanji", label: "Kanji" },
  { value: "letters", label: "Letters" },
  { value: "moves", label: "Moves" },
];
const SCRIPT_KEY = "funjin.script";

let script = savedScript();

function savedScript() {
  const saved = readSetting("localStorage", SCRIPT_KEY);
  return SCRIPTS.find(({ value }) => value === saved)?.value ?? "kanji";
}

/**
 * The control that chooses how pieces are written.
 * @param {() => void} redraw
 */
export function scriptChooser(redraw) {
  return segments("Pieces", SCRIPTS, script, (value) => {
    script = value;
    writeSetting("localStorage", SCRIPT_KEY, value);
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
 * What is written on a piece, in the chosen script.
 * @param {Kind} kind
 * @param {boolean} isTurned
 */
function label(kind, isTurned) {
  if (script === "moves") return mnemonic(kind);
  const hasKanji = /\P{ASCII}/u.test(kind.kanji);
  return script === "kanji" && hasKanji ? kanji(kind) : letters(kind, isTurned);
}

/**
 * A piece points at its enemy, so that the sides differ in more than colour.
 * @param {Rules} rules
 * @param {number} piece
 * @param {Side} bottom The side whose pieces point up.
 */
export function drawPiece(rules, piece, bottom) {
  const kind = kindOf(rules, piece);
  const side = sideOf(piece);
  const isTurned = side !== bottom;
  const isPromoted = kind.id.startsWith("+");
  return svg(
    "g",
    {
      class: joined(["piece", side, isPromoted && "promoted", kind.royal && "royal"], " "),
      transform: isTurned && "rotate(180)",
    },
    svg("path", { class: "face", d: OUTLINE }),
    isPromoted && svg("path", { class: "bar", d: "M-36 41h72" }),
    kind.id.endsWith("*") && svg("circle", { class: "armed", cx: 31, cy: 31, r: 6 }),
    ...label(kind, isTurned),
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
 * A blank piece that stands for a side. It lies on a square of the board, since on a dark page Black's would look hollow.
 * @param {Side} side
 */
export function sideIcon(side) {
  const attributes = { class: `side-icon ${side}`, viewBox: "-66 -66 132 132", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: OUTLINE, transform: side === "w" && "rotate(180)" }));
}
