// A tournament's ratings, cross-table, Elo curves and games.

/** @import { GameIndex, Screen, Shelf, Standing, Standings, Visit } from "../types.js" */
/** @import { Curve } from "../parts/elo-curve.js" */
import { html } from "../lib/dom.js";
import { counted, signed } from "../lib/words.js";
import { crossTableCard } from "../parts/cross-table.js";
import { eloCurveCard } from "../parts/elo-curve.js";
import { GameList } from "../parts/game-list.js";
import { ratingsCard } from "../parts/ratings.js";

/**
 * A run's checkpoints are entered as `RUN@GENERATION`.
 * @param {Standing[]} players
 */
function curvesOf(players) {
  /** @type {Map<string, Curve>} */
  const curves = new Map();
  for (const { name, games, elo, elo_low, elo_high, total_cpu_seconds } of players) {
    const [, run, generation] = name.match(/^(.*)@(\d+)$/s) ?? [];
    if (!generation || games === 0) continue;
    const curve = curves.get(run) ?? { name: run, points: [] };
    curve.points.push({
      generation: Number(generation),
      seconds: total_cpu_seconds,
      elo,
      low: elo_low,
      high: elo_high,
    });
    curves.set(run, curve);
  }
  return [...curves.values()].filter(({ points }) => points.length > 1);
}

/** @param {NonNullable<Standings["sprt"]>} test */
function testWords({ elo0, elo1, llr, verdict }) {
  const finding = verdict ? `accepts ${signed(verdict === "H1" ? elo1 : elo0)}` : "is undecided";
  return `The SPRT of ${signed(elo0)} against ${signed(elo1)} Elo ${finding} (LLR ${llr.toFixed(2)})`;
}

/**
 * @param {Shelf} shelf
 * @param {Standings} standings
 * @param {GameIndex} index
 * @param {Visit} visit
 * @returns {Screen}
 */
export function tournamentScreen(shelf, { players, pairings, sprt }, index, { params, signal }) {
  const ranked = players.toSorted((a, b) => Number(a.anchor > b.anchor) - Number(a.anchor < b.anchor) || b.elo - a.elo);
  // A player may have been renamed since some of its games.
  const renamed = index.players.map((player) => players.find(({ id }) => id === player.id) ?? player);
  const list = new GameList(shelf, { ...index, players: renamed }, params);
  const curves = curvesOf(players);
  const facts = [counted(players.length, "player"), counted(index.games.length, "game"), sprt && testWords(sprt)];
  const nodes = [
    html(
      "h1",
      {},
      shelf.name,
      html("small", {}, [`Tournament of ${index.game || "no games yet"}`, ...facts].filter(Boolean).join(" · ")),
    ),
    html(
      "div",
      { class: "cards" },
      ratingsCard(ranked),
      curves.length > 0 && eloCurveCard(curves, "Each point is a checkpoint, rated in this tournament.", signal),
      crossTableCard(ranked, pairings, (player, against) => list.showPairing(player, against)),
      list.element,
    ),
  ];
  return { title: shelf.name, nodes };
}
