// Choosing a player, and how hard it searches.

/** @import { PlayerEntry, Roster } from "../types.js" */
import { menu } from "../lib/controls.js";
import { counted } from "../lib/words.js";

const LEVEL_NAMES = ["Gentle", "Fair", "Strong", "Hardest"];
export const USUAL_LEVEL = "2";

/**
 * A player by its id, or a run's newest checkpoint by the run's; else the game's default.
 * @param {Roster} roster
 * @param {string | null} id
 */
export function findPlayer({ players }, id) {
  return players.find((player) => player.id === id || (player.run && `file:${player.run}` === id)) ?? players[0];
}

/** @param {PlayerEntry[]} players */
export function playerOptions(players) {
  return players.map(({ id, name, run }) => ({ value: id, label: name, group: run }));
}

/**
 * @param {Roster} roster
 * @param {PlayerEntry} player
 * @param {string} level
 * @param {(level: string) => void} change
 */
export function levelMenu({ levels }, player, level, change) {
  const options = levels.map(({ sims, depth }, index) => ({
    value: String(index + 1),
    label: `${LEVEL_NAMES[index]}: ${player.is_network ? counted(sims, "sim") : `depth ${depth}`}`,
  }));
  const select = menu("Strength", options, level, change);
  select.disabled = player.id === "random";
  return select;
}
