// Asking the server. `src/routes.rs` is the other end.

/** @import { Choices, GameRecord, Library, OpenGame, Opinion, Roster, Run, Shelf, Standings } from "../types.js" */

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @param {Blob | GameRecord} [sent]
 * @returns {Promise<T>}
 */
async function ask(route, query = {}, sent = undefined) {
  const body = sent instanceof Blob ? sent : JSON.stringify(sent);
  const response = await fetch(`api/${route}?${new URLSearchParams(query)}`, sent && { method: "POST", body }).catch(
    () => {
      const tooLarge = sent instanceof Blob ? " A very large file must be given to it as a PATH." : "";
      throw new Error(`The server does not answer. Is funjin serve still running?${tooLarge}`);
    },
  );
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
  /** @type {(record: GameRecord) => Promise<OpenGame>} */
  open: (record) => ask("game", {}, record),
  /** @type {(record: GameRecord) => Promise<Choices>} */
  moves: (record) => ask("moves", {}, record),
  /** @type {(record: GameRecord) => Promise<Roster>} */
  players: (record) => ask("players", {}, record),
  /** @type {(record: GameRecord, player: string, level: string, lines: number) => Promise<Opinion>} */
  think: (record, player, level, lines) => ask("think", { player, level, lines: String(lines) }, record),
  /** @type {(record: GameRecord, player: string) => Promise<[ply: number, chance: number][]>} */
  chances: (record, player) => ask("chances", { player }, record),
  /** @type {(record: GameRecord, format: string) => Promise<{text: string}>} */
  export: (record, format) => ask("export", { format }, record),
};

/**
 * The games in one of the server's files, or in one that the user dropped.
 * @param {Record<string, string>} address
 * @param {File} [file]
 * @returns {Shelf}
 */
export function shelfAt(address, file) {
  const name = file?.name ?? address.path;
  return {
    name,
    address,
    index: () => ask("games", { ...address, name }, file),
    game: (number) => ask("game", { ...address, name, number: String(number) }, file),
  };
}
