// Every piece of a game, with its moves and its promotion.

/** @import { GameEntry, HistoryState, Rules, Screen, Visit } from "../types.js" */
import { diagramKey } from "../board/diagram.js";
import { scriptChooser } from "../board/piece.js";
import { findGame, gameOf, gameOptions, USUAL_GAME } from "../game/library.js";
import { api } from "../lib/api.js";
import { menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { current, go, historyState, link, shownScreen } from "../lib/router.js";
import { counted } from "../lib/words.js";
import { pieceCard } from "../parts/piece-card.js";

/**
 * Follows the header's link, to the pieces of the game on the board. A game in play can be gone back to.
 * @param {MouseEvent} event
 */
export function openPieces(event) {
  const { view, params } = current();
  const game = params.get("game");
  const href = link("pieces", { game });
  if (event.currentTarget instanceof HTMLAnchorElement) event.currentTarget.href = href;

  const record = shownScreen()?.game;
  if (!record || !isPlainClick(event)) return;
  event.preventDefault();
  const inPlay = { game: game ?? USUAL_GAME, address: location.hash, record: historyState().record };
  go(href, { record, suspended: view === "play" ? inPlay : undefined });
}

/**
 * Any other opens the link in another tab.
 * @param {Event} event
 */
function isPlainClick(event) {
  return event instanceof MouseEvent && !event.ctrlKey && !event.metaKey && !event.shiftKey;
}

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function piecesView({ params }) {
  const library = await api.library();
  const { record, suspended } = historyState();
  const game = record ? gameOf(library, record) : findGame(library, params.get("game") ?? USUAL_GAME);
  const { rules } = await api.open(record ?? game.record);

  const pieces = startingPieces(rules);
  const gallery = html("div", { class: "gallery" });
  const search = html("input", { type: "search", placeholder: "Find a piece", "aria-label": "Find a piece" });
  const draw = () => {
    const found = pieces.filter((index) => matches(rules, index, search.value));
    const cards = found.map((index) => pieceCard(rules, -index - 1, { withKey: false }));
    fill(gallery, ...cards.map((card) => html("div", { class: "card" }, card)));
  };
  search.addEventListener("input", draw);
  draw();

  const title = `The pieces of ${rules.title}`;
  const about = `${counted(pieces.length, "kind")}: the royals, then the strongest first. Forward is up.`;
  const games = menu("Game", gameOptions(library.games), game.id, (id) =>
    go(link("pieces", { game: id }), { suspended }),
  );
  const resumable = record || suspended?.game === game.id ? suspended : undefined;
  const tools = html("div", { class: "filters" }, games, search, scriptChooser(draw), playLink(game, resumable));
  const heading = html("div", { class: "heading" }, html("h1", {}, title, html("small", {}, about)), tools);
  return { title, nodes: [heading, diagramKey(rules.pieces), gallery] };
}

/**
 * The indices of the unpromoted kinds: the royals, then the strongest first.
 * @param {Rules} rules
 */
function startingPieces({ pieces }) {
  const unpromoted = [...pieces.keys()].filter((index) => /^[A-Z]+$/.test(pieces[index].id));
  return unpromoted.sort(
    (a, b) => Number(pieces[b].royal) - Number(pieces[a].royal) || pieces[b].worth - pieces[a].worth,
  );
}

/** @type {(rules: Rules, index: number, sought: string) => boolean} */
function matches({ pieces }, index, sought) {
  const kind = pieces[index];
  const promoted = pieces[kind.promotes_to ?? index];
  const words = [kind, promoted].map(({ id, name, kanji }) => `${id} ${name} ${kanji}`.toLowerCase());
  return words.some((text) => text.includes(sought.trim().toLowerCase()));
}

/**
 * @param {GameEntry} game
 * @param {HistoryState["suspended"]} suspended
 */
function playLink(game, suspended) {
  if (!suspended) return html("a", { class: "button primary", href: link("play", { game: game.id }) }, "Play");
  /** @param {Event} event */
  const click = (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(suspended.address, { record: suspended.record });
  };
  return html("a", { class: "button primary", href: suspended.address, title: "Go on with your game", click }, "Play");
}
