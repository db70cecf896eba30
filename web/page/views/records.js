// Files of games, the server's or dropped on the page: their lists, and one game of them.

/** @import { GameEntry, Screen, Shelf, Visit } from "../types.js" */
import { api, shelfAt } from "../lib/api.js";
import { field, menu } from "../lib/controls.js";
import { html } from "../lib/dom.js";
import { faultScreen, go, keptRecord, link, messageOf } from "../lib/router.js";
import { Analysis } from "../parts/analysis.js";
import { GameList } from "../parts/game-list.js";
import { gameOptions } from "../parts/new-game.js";
import { ReplayView } from "./replay.js";
import { tournamentScreen } from "./tournament.js";

/** @type {Map<string, File>} */
const dropped = new Map();

/** @param {File} file */
export function openFile(file) {
  const key = Date.now().toString(36);
  dropped.set(key, file);
  go(link("games", { dropped: key }));
}

/** @param {URLSearchParams} params */
function shelfOf(params) {
  const address = Object.fromEntries([...params].filter(([key]) => ["path", "dropped", "game"].includes(key)));
  const file = dropped.get(address.dropped);
  if (!file && !address.path) throw new Error("A dropped file is forgotten when the page is reloaded. Drop it again.");
  return shelfAt(address, file);
}

/**
 * A list of moves does not say which game it is of, so the user is asked.
 * @param {unknown} error
 * @param {Shelf} shelf
 * @param {GameEntry[]} games
 */
function unreadable(error, { address }, games) {
  if (!/, line \d+: (move|bad position)/.test(messageOf(error))) return faultScreen(error);
  const choice = menu("Read as", gameOptions(games), address.game ?? "chu", (game) =>
    go(link("games", { ...address, game })),
  );
  return faultScreen(
    error,
    html("p", {}, "A plain list of moves does not name its game."),
    field("Read it as", choice),
  );
}

/**
 * A tournament, a list of games, or a file's only game.
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function gamesView(visit) {
  const [shelf, { games, items }] = [shelfOf(visit.params), await api.library()];
  if (items.some(({ path, kind }) => path === shelf.address.path && kind === "tournament")) {
    const index = await shelf.index();
    return tournamentScreen(shelf, await api.tournament(shelf.name), index, visit);
  }
  const index = await shelf.index().catch((error) => unreadable(error, shelf, games));
  if ("nodes" in index) return index;
  if (index.games.length <= 1) return replayView(visit);
  return { title: shelf.name, nodes: [html("h1", {}, shelf.name), new GameList(shelf, index, visit.params).element] };
}

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function replayView(visit) {
  const record = keptRecord();
  const origin = record ? undefined : { shelf: shelfOf(visit.params), number: Number(visit.params.get("number") ?? 1) };
  const game = await (origin
    ? origin.shelf.game(origin.number)
    : api.open(/** @type {NonNullable<typeof record>} */ (record)));
  const [roster, { games }] = await Promise.all([
    api.players({ ...game.replay.record, moves: [], ending: null }),
    api.library(),
  ]);
  visit.signal.throwIfAborted();
  const view = new ReplayView(game, visit);
  return view.screen(origin, new Analysis(view, roster, visit.signal).controls(games));
}
