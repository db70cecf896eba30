// Stepping through a game. This much needs no server, so a report has it too.

/** @import { Assessment, GameFile, Move, OpenGame, Visit } from "../types.js" */
import { Line } from "../game/line.js";
import { moveWords } from "../game/moves.js";
import { icon, iconButton } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { bindKeys } from "../lib/keys.js";
import { remember } from "../lib/router.js";
import { throttled } from "../lib/timing.js";
import { endingWords, grouped } from "../lib/words.js";
import { ChanceGraph } from "../parts/chance-graph.js";
import { listAddress } from "../parts/game-list.js";
import { GameView } from "../parts/game-view.js";
import { preferenceRows } from "../parts/preferences.js";
import { betterWords, markBadge, TurningPoints } from "../parts/turning-points.js";

/** @typedef {{file: GameFile, number: number}} Origin Where a game comes from. */

const SCORES = { b: 1, w: 0, draw: 0.5, truncated: undefined };
const AUTOPLAY_MS = 450;
/** Browsers refuse to rewrite the address as often as a held key repeats. */
const REWRITE_MS = 120;
const STEPS = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -10,
  ArrowDown: 10,
  PageUp: -100,
  PageDown: 100,
  Home: -Infinity,
  End: Infinity,
};

export class ReplayView {
  /** Called after each step. */
  onStep = () => {};
  #status = html("div", { class: "status", role: "status" });
  #preferences = html("ol", { class: "preferences", "aria-label": "Preferred moves" });
  #autoplayButton = iconButton("play", "Play through (Space)", () => this.#toggleAutoplay());
  #autoplayTimer = 0;
  /** @type {Assessment} */
  #assessment = { source: "", chances: [], opinions: {}, moves: [] };
  #recorded;
  #graph;
  #turningPoints;
  #rememberPly;

  /**
   * @param {OpenGame} game
   * @param {Visit} visit
   */
  constructor(game, visit) {
    const { params, signal } = visit;
    /** @type {(ply: number) => void} */
    const seek = (ply) => this.seek(ply);
    this.line = new Line(game);
    this.line.seek(Math.floor(Number(params.get("ply"))) || 0);
    this.view = new GameView(this.line, visit, seek);
    this.view.names = { b: game.replay.record.black?.name, w: game.replay.record.white?.name };
    this.#recorded = game.replay;
    this.#graph = new ChanceGraph(this.line.moves.length, seek, signal);
    this.#turningPoints = new TurningPoints(this.line, seek);
    this.#rememberPly = throttled(() => remember({ ply: String(this.line.ply) }), REWRITE_MS, signal);

    this.#showPosition();
    this.showAssessment(this.recordedAssessment() ?? this.materialAssessment());
    this.#bindKeys(signal);
    signal.addEventListener("abort", () => clearInterval(this.#autoplayTimer));
  }

  /**
   * @param {Origin | undefined} origin
   * @param {...Node} more Controls that need a server.
   */
  screen(origin, ...more) {
    const { line, view } = this;
    const { ending, note, rules } = line.heading;
    const from = origin && html("a", { href: listAddress(origin.file) }, `${origin.file.name}, game ${origin.number}`);
    const transport = html(
      "div",
      { class: "row transport actions" },
      iconButton("first", "Start (Home)", () => this.seek(0)),
      iconButton("previous", "Back (←)", () => this.seek(line.ply - 1)),
      this.#autoplayButton,
      iconButton("next", "Forward (→)", () => this.seek(line.ply + 1)),
      iconButton("last", "End (End)", () => this.seek(Infinity)),
    );
    const controls = [
      html("h1", {}, line.rules.title, html("small", {}, rules?.join(", ")), html("small", {}, from)),
      view.plates,
      html("p", { class: "result" }, html("strong", {}, endingWords(ending)), note && ` ${note}`),
      this.#graph.element,
      transport,
      html("section", { class: "card step" }, this.#status, this.#preferences),
      ...more,
    ];
    return view.screen(origin?.file.name ?? line.rules.title, controls, [this.#turningPoints.element]);
  }

  /**
   * What the record's own search targets say, if it has any.
   * @returns {Assessment | undefined}
   */
  recordedAssessment() {
    const { opinions, is_calibrated } = this.#recorded;
    if (Object.keys(opinions).length === 0) return undefined;
    const chances = this.line.moves.map((_, ply) => opinions[ply]?.chance);
    const source = is_calibrated ? "As the agent saw them during the game" : "The agent’s raw values, not calibrated";
    return { source, chances, opinions, moves: [] };
  }

  /** @returns {Assessment} */
  materialAssessment() {
    const chances = this.line.materialChances();
    return { source: "A rough guess, from material alone", chances, opinions: {}, moves: [] };
  }

  /** @param {Assessment} assessment The game's result, if it has one, replaces its last chance. */
  showAssessment(assessment) {
    const { heading, moves } = this.line;
    const chances = [...assessment.chances];
    if (heading.ending) chances[moves.length] = SCORES[heading.ending.result] ?? chances[moves.length];

    this.#assessment = { ...assessment, chances };
    this.#graph.show(this.#assessment);
    this.#turningPoints.show(assessment.moves);
    this.view.moveList.showReview(assessment.moves);
    this.#showReadings();
  }

  /** @param {number} ply */
  seek(ply) {
    const before = this.line.ply;
    this.line.seek(ply);
    if (this.line.ply === before) return;

    const isOneStep = this.line.ply === before + 1;
    this.#showPosition(isOneStep ? this.line.lastMove() : undefined);
    this.#showReadings();
    this.#rememberPly();
    this.onStep();
  }

  /** @param {AbortSignal} signal */
  #bindKeys(signal) {
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.#toggleAutoplay(),
      n: () => this.#turningPoints.goToNext(),
      p: () => this.#turningPoints.goToPrevious(),
    };
    for (const [key, plies] of Object.entries(STEPS)) actions[key] = () => this.seek(this.line.ply + plies);
    bindKeys(actions, signal);
  }

  /** @param {Move} [moved] A move to animate. */
  #showPosition(moved) {
    const { line, view } = this;
    view.isOver = line.ply === line.moves.length && Boolean(line.heading.ending);
    view.show(moved);
  }

  /** Shows what the assessment says of this ply. */
  #showReadings() {
    const { line, view } = this;
    const { opinions, moves } = this.#assessment;
    const opinion = view.isOver ? undefined : opinions[line.ply];
    view.showOpinion(opinion);
    fill(this.#preferences, ...preferenceRows(line, opinion, moves[line.ply]));
    this.#graph.pointAt(line.ply);
    this.#turningPoints.showPlace();

    const place = html("h2", {}, `Ply ${grouped(line.ply)} of ${grouped(line.moves.length)}`);
    fill(this.#status, place, ...this.#recap());
  }

  /** The last move, and the better one if it was a mistake. */
  #recap() {
    const { line } = this;
    const last = line.lastMove();
    if (!last) return [html("p", {}, "Step with the arrow keys.")];

    const words = moveWords(line.rules, last);
    const reviewed = this.#assessment.moves[line.ply - 1];
    if (!reviewed?.mark) return [html("p", { title: words }, words)];
    const better = html(
      "p",
      { class: "better" },
      markBadge(reviewed.mark),
      " ",
      betterWords(line, line.ply - 1, reviewed),
    );
    return [html("p", { class: "one-line", title: words }, words), better];
  }

  #toggleAutoplay() {
    const wasPlaying = this.#autoplayTimer !== 0;
    clearInterval(this.#autoplayTimer);
    this.#autoplayTimer = wasPlaying ? 0 : setInterval(() => this.#autoplayStep(), AUTOPLAY_MS);
    fill(this.#autoplayButton, icon(wasPlaying ? "play" : "pause"));
  }

  #autoplayStep() {
    if (this.line.ply < this.line.moves.length) this.seek(this.line.ply + 1);
    else this.#toggleAutoplay();
  }
}
