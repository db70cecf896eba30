// Every piece of a game, with its moves and its promotion.

/** @import { Screen, Visit } from "../types.js" */
import { diagramKey } from "../board/diagram.js";
import { scriptChooser } from "../board/piece.js";
import { api } from "../lib/api.js";
import { menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { go, link } from "../lib/router.js";
import { counted } from "../lib/words.js";
import { findGame, gameOptions } from "../parts/new-game.js";
import { pieceCard } from "../parts/piece-card.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function piecesView({ params }) {
  const { games } = await api.library();
  const game = findGame(games, params.get("game"));
  const { rules } = await api.open(game.record);
  const kinds = [...rules.pieces.entries()].filter(([, { id }]) => /^[A-Z]+$/.test(id));
  kinds.sort(([, a], [, b]) => Number(b.royal) - Number(a.royal) || b.worth - a.worth);
  const gallery = html("div", { class: "gallery" });
  const search = html("input", { type: "search", placeholder: "Find a piece", "aria-label": "Find a piece" });
  const draw = () => {
    const sought = search.value.trim().toLowerCase();
    const found = kinds.filter(([, kind]) => {
      const forms = [kind, rules.pieces[kind.promotes_to ?? -1] ?? kind];
      return forms.some(({ id, name, kanji }) => `${id} ${name} ${kanji}`.toLowerCase().includes(sought));
    });
    fill(gallery, ...found.map(([index]) => html("div", { class: "card" }, pieceCard(rules, -index - 1, false))));
  };
  search.addEventListener("input", draw);
  draw();
  const title = `The pieces of ${game.title}`;
  const tools = html(
    "div",
    { class: "filters" },
    menu("Game", gameOptions(games), game.id, (id) => go(link("pieces", { game: id }))),
    search,
    scriptChooser(draw),
    html("a", { class: "button primary", href: link("play", { game: game.id }) }, "Play"),
  );
  const heading = html(
    "h1",
    {},
    title,
    html("small", {}, `${counted(kinds.length, "kind")}: the royals, then the strongest first. Forward is up.`),
  );
  return { title, nodes: [html("div", { class: "heading" }, heading, tools), diagramKey(rules.pieces), gallery] };
}
