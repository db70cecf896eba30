// A player's name, with what the other side has lost.

/** @import { Side } from "../types.js" */
/** @import { Line } from "../game/line.js" */
import { pieceIcon, sideIcon } from "../board/piece.js";
import { kindOf, sideOf } from "../game/moves.js";
import { html } from "../lib/dom.js";
import { SIDE_NAMES } from "../lib/words.js";

const MOST_TROPHIES = 7;

/**
 * @param {Line} line
 * @param {Side} side
 * @param {string | undefined} name
 * @param {number[]} fallen The pieces that have left the board.
 * @param {boolean} isToMove
 */
export function plate({ rules }, side, name, fallen, isToMove) {
  const taken = fallen.filter((piece) => sideOf(piece) !== side);
  const best = [...new Set(taken)].sort((a, b) => kindOf(rules, b).worth - kindOf(rules, a).worth);
  const trophies = best.slice(0, MOST_TROPHIES).map((piece) => {
    const title = `${kindOf(rules, piece).name} ×${taken.filter((other) => other === piece).length}`;
    return html("span", { title }, pieceIcon(rules, piece));
  });
  return html(
    "div",
    { class: `plate ${side}`, "aria-current": isToMove && "true" },
    html(
      "div",
      { class: "who" },
      sideIcon(side),
      html("strong", { title: name }, name || SIDE_NAMES[side]),
      html("small", {}, [name && SIDE_NAMES[side], isToMove && "to move"].filter(Boolean).join(" ")),
    ),
    html("div", { class: "trophies" }, ...trophies, html("small", {}, `${taken.length || "nothing"} taken`)),
  );
}
