// Asking the server. `src/routes.rs` is the other end.

/** @import { Choices, GameFile, GameRecord, Library, OpenGame, Opinion } from "../types.js" */
/** @import { PlayerList, Review, Run, Standings } from "../types.js" */
import { fill, find } from "./dom.js";
import { sleep } from "./timing.js";

const PROBE_EVERY_MS = 1000;

/** @type {Promise<void> | undefined} */
let outage;

function isServerUp() {
  return fetch("icon.svg").then(
    () => true,
    () => false,
  );
}

/** Says that the server is away for as long as it is. */
async function waitForServer() {
  const notice = find("#offline");
  while (!(await isServerUp())) {
    if (!notice.textContent)
      fill(notice, "The server does not answer. This page goes on when funjin serve runs again.");
    await sleep(PROBE_EVERY_MS);
  }
  fill(notice);
  outage = undefined;
}

/**
 * No request changes anything, so one that finds no server is sent again when it is back.
 * @param {string} url
 * @param {RequestInit} init
 */
async function fetchPatiently(url, init) {
  try {
    return await fetch(url, init);
  } catch {
    outage ??= waitForServer();
    await outage;
    return fetch(url, init);
  }
}

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @param {object} [sent] A `Blob`, or data to send as JSON.
 * @returns {Promise<T>}
 */
async function ask(route, query = {}, sent = undefined) {
  const body = sent instanceof Blob ? sent : JSON.stringify(sent);
  const method = sent ? "POST" : "GET";
  const response = await fetchPatiently(`api/${route}?${new URLSearchParams(query)}`, { method, body });
  if (response.headers.get("content-type") !== "application/json") throw new Error(await response.text());

  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const api = {
  /** @type {() => Promise<Library>} */
  library: () => ask("library"),
  /** @type {(path: string) => Promise<Standings>} */
  tournament: (path) => ask("tournament", { path }),
  /** @type {(path: string) => Promise<Run>} */
  run: (path) => ask("run", { path }),
  /** @type {(game: string, rules: string[], position: string) => Promise<GameRecord>} */
  start: (game, rules, position) => ask("start", { game }, { rules, position }),
  /** @type {(record: GameRecord) => Promise<OpenGame>} */
  open: (record) => ask("game", {}, record),
  /** @type {(record: GameRecord) => Promise<Choices>} */
  moves: (record) => ask("moves", {}, record),
  /** @type {(record: GameRecord, text: string) => Promise<{move: string}>} */
  move: (record, text) => ask("move", { text }, record),
  /** @type {(record: GameRecord) => Promise<PlayerList>} */
  players: (record) => ask("players", {}, { ...record, moves: [], ending: null }),
  /** @type {(record: GameRecord, player: string, level: string, lines: number) => Promise<Opinion>} */
  think: (record, player, level, lines) => ask("think", { player, level, lines: String(lines) }, record),
  /** @type {(record: GameRecord, player: string, level: string) => Promise<Review>} */
  review: (record, player, level) => ask("review", { player, level }, record),
  /** @type {(record: GameRecord, format: string) => Promise<{text: string}>} */
  export: (record, format) => ask("export", { format }, record),
};

/**
 * The games in one of the server's files, or in one that the user dropped.
 * @param {Record<string, string>} address
 * @param {File} [dropped]
 * @returns {GameFile & {readableAs(): Promise<string[]>}}
 */
export function gameFileAt(address, dropped) {
  const name = dropped?.name ?? address.path;
  const query = { ...address, name };
  return {
    name,
    address,
    index: () => ask("games", query, dropped),
    game: (number) => ask("game", { ...query, number: String(number) }, dropped),
    readableAs: () => ask("readable-as", query, dropped),
  };
}
