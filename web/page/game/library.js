// Finding games in the server's library.

/** @import { GameEntry, GameRecord, Library } from "../types.js" */

export const USUAL_GAME = "chu";

/**
 * @param {Library} library
 * @param {string} id
 */
export function findGame({ games, items }, id) {
  const item = items.find(({ path }) => `file:${path}` === id);
  const game = games.find((game) => game.id === (item?.game ?? id));
  if (!game) throw new Error(item?.fault ?? `There is no game “${id}” here.`);
  return game;
}

/**
 * The game that a record is of, named options apart.
 * @param {Library} library
 * @param {GameRecord} record
 */
export function gameOf({ games }, record) {
  const namesakes = games.filter((game) => game.record.game === record.game);
  const exact = namesakes.find((game) => game.record.definition === record.definition);
  return exact ?? namesakes.at(-1) ?? games[0];
}

/** @param {GameEntry[]} games */
export function gameOptions(games) {
  return games.map(({ id, title }) => ({ value: id, label: title }));
}
