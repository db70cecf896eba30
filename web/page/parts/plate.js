// A player's name, with what the other side has lost.

/** @import { Side } from "../types.js" */
/** @import { Line } from "../game/line.js" */
import { pieceIcon, sideIcon } from "../board/piece.js";
import { kindOf, sideOf } from "../game/moves.js";
import { nameLabel } from "../lib/controls.js";
import { html } from "../lib/dom.js";
import { joined, SIDE_NAMES } from "../lib/words.js";

const MAX_CAPTURES_SHOWN = 7;

/**
 * @param {Line} line
 * @param {Side} side
 * @param {string | undefined} name
 * @param {number[]} captured The pieces that have left the board.
 * @param {boolean} isToMove
 */
export function plate({ rules }, side, name, captured, isToMove) {
  const taken = captured.filter((piece) => sideOf(piece) !== side);
  const best = [...new Set(taken)].sort((a, b) => kindOf(rules, b).worth - kindOf(rules, a).worth);
  const captures = best.slice(0, MAX_CAPTURES_SHOWN).map((piece) => {
    const count = taken.filter((other) => other === piece).length;
    return html("span", { title: `${kindOf(rules, piece).name} ×${count}` }, pieceIcon(rules, piece));
  });
  return html(
    "div",
    { class: `plate ${side}`, "aria-current": isToMove && "true" },
    html(
      "div",
      { class: "who" },
      sideIcon(side),
      html("strong", {}, nameLabel(name || SIDE_NAMES[side])),
      html("small", {}, joined([name && SIDE_NAMES[side], isToMove && "to move"], " ")),
    ),
    html("div", { class: "captures" }, ...captures, html("small", {}, `${taken.length || "nothing"} taken`)),
  );
}
