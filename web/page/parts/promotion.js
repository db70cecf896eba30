// The question whether to promote.

/** @import { Move, Rules } from "../types.js" */
import { diagram } from "../board/diagram.js";
import { pieceIcon } from "../board/piece.js";
import { kindOf } from "../game/moves.js";
import { setAvailable } from "../lib/controls.js";
import { html } from "../lib/dom.js";

/** The question opens under the pointer, so a click that comes sooner is the rest of a double click. */
const DEAF_MS = 500;

/**
 * @param {Rules} rules
 * @param {Move[]} moves One move, with and without promotion.
 * @param {(move: Move | undefined) => void} answer It gets no move if the user thinks again.
 */
export function promotionQuestion(rules, moves, answer) {
  let isDeaf = true;
  /** @type {(move: Move | undefined) => (event: Event) => void} */
  const answerWith = (move) => (event) => {
    const clicks = event instanceof UIEvent ? event.detail : 0;
    const isByKeyboard = clicks === 0;
    if (isByKeyboard || (clicks === 1 && !isDeaf)) answer(move);
  };

  const promotingFirst = moves.toSorted((a, b) => b.text.length - a.text.length);
  const choices = promotingFirst.map((move) => choice(rules, move, answerWith(move)));
  const cancel = html("button", { type: "button", class: "cancel", click: answerWith(undefined) }, "Cancel");
  const buttons = [...choices, cancel];
  for (const each of buttons) setAvailable(each, false);
  setTimeout(() => {
    isDeaf = false;
    for (const each of buttons) setAvailable(each, true);
  }, DEAF_MS);
  return html("div", { class: "promotion card", role: "dialog", "aria-label": "Promotion" }, ...buttons);
}

/** @type {(rules: Rules, move: Move, click: (event: Event) => void) => HTMLElement} */
function choice(rules, move, click) {
  const piece = move.arrives || move.mover;
  const kind = kindOf(rules, piece);
  const verb = html("strong", {}, move.text.endsWith("+") ? "Promote" : "Decline");
  return html("button", { type: "button", click }, verb, pieceIcon(rules, piece), kind.name, diagram(kind));
}
