// A tournament's ratings, cross-table, Elo curves and games.

/** @import { GameFile, GameIndex, Screen, Standing, Standings, Visit } from "../types.js" */
/** @import { Curve, Point } from "../parts/elo-curve.js" */
import { faultLine } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { successiveSignals } from "../lib/timing.js";
import { counted, grouped, joined, signed } from "../lib/words.js";
import { crossTableCard } from "../parts/cross-table.js";
import { eloCurveCard } from "../parts/elo-curve.js";
import { GameList } from "../parts/game-list.js";
import { ratingsCard } from "../parts/ratings.js";

export class TournamentView {
  fault = faultLine();
  #facts = html("small");
  #unrated = html("p", { class: "notes unrated" });
  #results = html("div", { class: "cards" });
  #name;
  #list;
  #nextSignal;

  /**
   * @param {GameFile} file
   * @param {Standings} standings
   * @param {GameIndex} index
   * @param {Visit} visit
   */
  constructor(file, standings, index, { params, signal }) {
    this.#name = file.name;
    this.#list = new GameList(file, forList(index, standings), params);
    this.#nextSignal = successiveSignals(signal);
    this.#showResults(standings, index);
  }

  /** @returns {Screen} */
  screen() {
    const heading = html("h1", {}, this.#name, this.#facts);
    return { title: this.#name, nodes: [heading, this.fault, this.#unrated, this.#results, this.#list.element] };
  }

  /** @type {(standings: Standings, index: GameIndex) => void} */
  update(standings, index) {
    this.#list.update(forList(index, standings));
    this.#showResults(standings, index);
  }

  /** @type {(standings: Standings, index: GameIndex) => void} */
  #showResults(standings, index) {
    const { players, pairings, sprt } = standings;
    const facts = [
      index.game ? `Tournament of ${index.game}` : "Tournament",
      players.length > 0 && counted(players.length, "player"),
      progressWords(standings),
      sprt && testWords(sprt),
    ];
    fill(this.#facts, joined(facts, " · "));
    fill(this.#unrated, unratedWords(index.games.length - ratedGames(standings), standings));

    const ranked = players.toSorted(byScaleThenElo);
    const curves = curvesOf(players);
    const signal = this.#nextSignal();
    fill(
      this.#results,
      players.length > 0 && ratingsCard(ranked),
      curves.length > 0 && eloCurveCard(curves, "Each point is a checkpoint, rated in this tournament.", signal),
      players.length > 0 &&
        crossTableCard(ranked, pairings, (player, against) => this.#list.showPairing(player, against)),
    );
  }
}

/**
 * A player may have been renamed since some of its games, and a game that is cut short will be played again.
 * @type {(index: GameIndex, standings: Standings) => GameIndex}
 */
function forList(index, standings) {
  const players = index.players.map((player) => standings.players.find(({ id }) => id === player.id) ?? player);
  return { ...index, players, is_cut_short: false };
}

/** @type {(a: Standing, b: Standing) => number} */
function byScaleThenElo(a, b) {
  return a.anchor.localeCompare(b.anchor) || b.elo - a.elo;
}

/** @param {Standings} standings */
function ratedGames({ players }) {
  return players.reduce((seats, { games }) => seats + games, 0) / 2;
}

/** @param {Standings} standings */
function progressWords(standings) {
  const rated = ratedGames(standings);
  const total = standings.total_games ?? rated;
  if (rated < total && !standings.sprt?.verdict) return `unfinished, ${grouped(rated)} of ${counted(total, "game")}`;
  return rated > 0 ? counted(rated, "game") : "no games yet";
}

/** @type {(count: number, standings: Standings) => string} */
function unratedWords(count, { sprt }) {
  if (count <= 0) return "";
  const reason = sprt?.verdict
    ? "came after the test was decided, or from an earlier schedule"
    : "came from an earlier schedule, with other players or more rounds";
  return `The list has ${counted(count, "more game")}, not rated here, which ${reason}. funjin rate counts them all.`;
}

/** @param {NonNullable<Standings["sprt"]>} test */
function testWords({ elo0, elo1, llr, verdict }) {
  const finding = verdict ? `accepts ${signed(verdict === "H1" ? elo1 : elo0)}` : "is undecided";
  return `The SPRT of ${signed(elo0)} against ${signed(elo1)} Elo ${finding} (LLR ${llr.toFixed(2)})`;
}

/**
 * A curve for each `--checkpoints`. Its players stand together, newest first, as `RUN@GENERATION`; a name that is
 * taken has `#2` after it.
 * @param {Standing[]} players In the order in which they were entered.
 */
function curvesOf(players) {
  /** @type {(Curve & {run: string, oldest: number})[]} */
  const curves = [];
  for (const player of players) {
    const [, run, digits] = player.name.match(/^(.*)@(\d+)(?:#\d+)?$/s) ?? [];
    if (!digits) continue;
    const generation = Number(digits);
    const entries = curves.filter((curve) => curve.run === run);
    let curve = entries.at(-1);
    if (!curve || generation >= curve.oldest) {
      const name = entries.length > 0 ? `${run} #${entries.length + 1}` : run;
      curve = { name, run, oldest: generation, points: [] };
      curves.push(curve);
    }
    curve.oldest = generation;
    if (player.games > 0) curve.points.push(pointOf(player, generation));
  }
  return curves.filter(({ points }) => points.length > 1);
}

/** @type {(player: Standing, generation: number) => Point} */
function pointOf({ elo, elo_low, elo_high, bounded, total_cpu_seconds }, generation) {
  /** @type {Point} */
  const point = { generation, seconds: total_cpu_seconds, elo, low: elo_low, high: elo_high };
  if (!bounded) point.bound = elo > 0 ? "lower" : "upper";
  return point;
}
