// Files of games, the server's or dropped on the page: their lists, and one game of them.

/** @import { Library, OpenGame, Screen, Visit } from "../types.js" */
/** @import { Origin } from "./replay.js" */
import { gameOptions, USUAL_GAME } from "../game/library.js";
import { api, gameFileAt } from "../lib/api.js";
import { field, menu } from "../lib/controls.js";
import { html } from "../lib/dom.js";
import { findDropped, keepDropped } from "../lib/dropped.js";
import { faultScreen, go, historyState, link } from "../lib/router.js";
import { follow } from "../lib/timing.js";
import { GameList } from "../parts/game-list.js";
import { Analysis } from "./analysis.js";
import { ReplayView } from "./replay.js";
import { TournamentView } from "./tournament.js";

/** @typedef {ReturnType<typeof gameFileAt>} ServedFile */

const ADDRESS_KEYS = ["path", "dropped", "game"];

/** @param {File} file */
export async function openFile(file) {
  go(link("games", { dropped: await keepDropped(file) }));
}

/** @param {URLSearchParams} params */
async function fileIn(params) {
  const address = Object.fromEntries([...params].filter(([key]) => ADDRESS_KEYS.includes(key)));
  if (address.dropped) return gameFileAt(address, await findDropped(address.dropped));
  if (!address.path) throw new Error("This address names no game. One that was played here stays in its own tab.");
  return gameFileAt(address);
}

/**
 * A tournament, a list of games, or a file's only game.
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function gamesView(visit) {
  const [file, library] = await Promise.all([fileIn(visit.params), api.library()]);
  const item = library.items.find(({ path }) => path === file.address.path);
  if (item?.kind === "tournament") return liveTournament(file, visit);

  let index;
  try {
    index = await file.index();
  } catch (error) {
    return unreadable(error, file, library);
  }
  visit.signal.throwIfAborted();
  if (index.games.length <= 1 && !index.is_cut_short) return replayView(visit);
  const list = new GameList(file, index, visit.params);
  return { title: file.name, nodes: [html("h1", {}, file.name), list.element] };
}

/** @type {(file: ServedFile, visit: Visit) => Promise<Screen>} */
async function liveTournament(file, visit) {
  const load = () => api.tournament(file.name);
  // The games come first, so that none of them is too new for the standings to count.
  const index = await file.index();
  const standings = await load();
  visit.signal.throwIfAborted();

  const view = new TournamentView(file, standings, index, visit);
  const show = async () => {
    const index = await file.index();
    const standings = await load();
    if (!visit.signal.aborted) view.update(standings, index);
  };
  follow({ shown: standings, load, show, fault: view.fault }, visit.signal);
  return view.screen();
}

/**
 * The cause. Some formats do not name their game, so any other as which the file can be read is offered.
 * @type {(error: unknown, file: ServedFile, library: Library) => Promise<Screen>}
 */
async function unreadable(error, file, { games }) {
  const others = await file.readableAs().catch(() => /** @type {string[]} */ ([]));
  if (others.length === 0) return faultScreen(error);

  const assumed = file.address.game ?? USUAL_GAME;
  const options = gameOptions(games.filter(({ id }) => id === assumed || others.includes(id)));
  const choice = menu("Read as", options, assumed, (game) => go(link("games", { ...file.address, game })));
  const why = html("p", {}, "This file does not name its game, and its moves fit another.");
  return faultScreen(error, why, field("Read it as", choice));
}

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function replayView(visit) {
  const { game, origin } = await openGame(visit.params);
  const [players, library] = await Promise.all([api.players(game.replay.record), api.library()]);
  visit.signal.throwIfAborted();

  const replay = new ReplayView(game, visit);
  const analysis = new Analysis(replay, players, visit);
  return replay.screen(origin, analysis.controls(library, game.formats ?? []));
}

/**
 * The game that the browser's history holds, or else the one in the file that the address names.
 * @param {URLSearchParams} params
 * @returns {Promise<{game: OpenGame, origin?: Origin}>}
 */
async function openGame(params) {
  const { record } = historyState();
  if (record) return { game: await api.open(record) };

  const file = await fileIn(params);
  const number = Number(params.get("number") ?? 1);
  return { game: await file.game(number), origin: { file, number } };
}
