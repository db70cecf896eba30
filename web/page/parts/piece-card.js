// A piece's name, its move diagram, and what it becomes.

/** @import { Rules } from "../types.js" */
import { diagram, diagramKey } from "../board/diagram.js";
import { pieceIcon } from "../board/piece.js";
import { kindOf } from "../game/moves.js";
import { html } from "../lib/dom.js";
import { counted } from "../lib/words.js";

/**
 * @param {Rules} rules
 * @param {number} piece
 */
function promotionWords(rules, piece) {
  const kind = kindOf(rules, piece);
  const origin = rules.pieces.find((other) => other.promotes_to === Math.abs(piece) - 1);
  if (kind.promotes_to === null) return origin ? `A promoted ${origin.name}.` : "It does not promote.";
  const when = rules.zone ? `in the far ${counted(rules.zone, "rank")}` : "when it captures";
  return `It promotes to ${rules.pieces[kind.promotes_to].name} ${when}.`;
}

/**
 * @param {Rules} rules
 * @param {number} piece
 * @param {boolean} hasKey Whether to explain the diagrams' signs.
 */
export function pieceCard(rules, piece, hasKey) {
  const kind = kindOf(rules, piece);
  const forms = kind.promotes_to === null ? [kind] : [kind, rules.pieces[kind.promotes_to]];
  const figures = forms.map((form, index) =>
    html(
      "figure",
      {},
      diagram(form),
      html("figcaption", { class: index > 0 && "promoted" }, index ? `→ ${form.name}` : "Moves"),
    ),
  );
  const royal = kind.royal && "It is royal: a side loses with its last royal.";
  const notes = [promotionWords(rules, piece), ...kind.chart.notes, royal].filter(Boolean).join(" ");
  const kanji = kind.kanji !== kind.id && html("span", { class: "kanji", lang: "ja" }, kind.kanji);
  return html(
    "article",
    { class: "piece-card" },
    html(
      "div",
      { class: "piece-title" },
      pieceIcon(rules, piece),
      html("div", {}, html("h3", {}, kind.name), html("p", {}, kanji, html("code", {}, kind.id))),
    ),
    html("div", { class: "figures" }, ...figures),
    html("p", { class: "notes" }, notes),
    hasKey && diagramKey(forms),
  );
}
