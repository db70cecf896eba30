// A piece's name, its move diagram, its powers, and what it becomes.

/** @import { Kind, Rules } from "../types.js" */
import { diagram, diagramKey } from "../board/diagram.js";
import { pieceIcon } from "../board/piece.js";
import { kindOf } from "../game/moves.js";
import { html } from "../lib/dom.js";

/**
 * @param {Rules} rules
 * @param {number} piece
 * @param {{withKey: boolean}} options Whether to explain the diagrams' signs.
 */
export function pieceCard(rules, piece, { withKey }) {
  const kind = kindOf(rules, piece);
  const promoted = kind.promotes_to === null ? undefined : rules.pieces[kind.promotes_to];
  const figures = html(
    "div",
    { class: "figures" },
    html("figure", {}, diagram(kind), html("figcaption", {}, "Moves")),
    promoted && html("figure", {}, diagram(promoted), html("figcaption", { class: "promoted" }, `→ ${promoted.name}`)),
  );
  return html(
    "article",
    { class: "piece-card" },
    html("div", { class: "piece-title" }, pieceIcon(rules, piece), names(kind)),
    figures,
    html("p", { class: "notes" }, [...kind.powers, kind.promotion].join(" ")),
    promoted && promotedPowers(promoted),
    withKey && diagramKey(promoted ? [kind, promoted] : [kind]),
  );
}

/** @param {Kind} kind */
function names({ name, kanji, id }) {
  const written = kanji !== id && html("span", { class: "kanji", lang: "ja" }, kanji);
  return html("div", {}, html("h3", {}, name), html("p", {}, written, html("code", {}, id)));
}

/** @param {Kind} promoted */
function promotedPowers({ name, powers }) {
  if (powers.length === 0) return undefined;
  return html("p", { class: "notes" }, html("span", { class: "promoted" }, `As ${name}: `), powers.join(" "));
}
