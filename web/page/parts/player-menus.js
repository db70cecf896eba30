// Choosing a player, and how hard it searches.

/** @import { PlayerEntry, PlayerList } from "../types.js" */
import { setOptions } from "../lib/controls.js";
import { counted } from "../lib/words.js";

const LEVEL_NAMES = ["Gentle", "Fair", "Strong", "Hardest"];
export const USUAL_LEVEL = "2";

/**
 * A player by its id, or a run's newest checkpoint by the run's.
 * @param {PlayerList} list
 * @param {string | null} id
 */
export function findPlayer({ players }, id) {
  return players.find((player) => player.id === id || (player.run && `file:${player.run}` === id));
}

/**
 * @param {string} id A player that an address names, but that is not on offer.
 * @param {string} substitute
 */
export function substitutionWords(id, substitute) {
  return `${id.replace(/^file:/, "")} is no longer on offer for this game, so ${substitute} takes its place.`;
}

/**
 * The level that an address asks for, or else the usual one.
 * @param {PlayerList} list
 * @param {URLSearchParams} params
 */
export function levelIn({ levels }, params) {
  const level = Number(params.get("level"));
  return levels[level - 1] ? String(level) : USUAL_LEVEL;
}

/** @param {PlayerEntry[]} players */
export function playerOptions(players) {
  return players.map(({ id, name, run }) => ({ value: id, label: name, group: run }));
}

/**
 * Fills a menu with the levels as they apply to a player.
 * @param {HTMLSelectElement} select
 * @param {PlayerList} list
 * @param {PlayerEntry | undefined} player
 * @param {string} chosen
 */
export function showLevels(select, { levels }, player, chosen) {
  const options = levels.map(({ sims, depth }, index) => {
    const effort = player?.id === "material" ? `depth ${depth}` : counted(sims, "sim");
    return { value: String(index + 1), label: `${LEVEL_NAMES[index]}: ${effort}` };
  });
  setOptions(select, options, chosen);
  select.disabled = !player || player.id === "random";
}
