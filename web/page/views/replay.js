// Stepping through a game. This much needs no server, so a report has it too.

/** @import { OpenGame, Opinion, Preference, Shelf, Visit } from "../types.js" */
import { Line } from "../game/line.js";
import { moverWords, moveWords, readMove, routeWords } from "../game/moves.js";
import { bindKeys, icon, iconButton } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { link, remember } from "../lib/router.js";
import { grouped, percent, reasonWords, resultWords, signed } from "../lib/words.js";
import { ChanceGraph } from "../parts/chance-graph.js";
import { Table } from "../parts/table.js";

const SCORES = { b: 1, w: 0, draw: 0.5, truncated: null };
const AUTOPLAY_MS = 450;
/** Browsers refuse to rewrite the address as often as a held key repeats. */
const SETTLE_MS = 400;

export class ReplayView {
  /** Called after each step. */
  onStep = () => {};
  /** Whether the record's own search targets are shown. */
  isRecordedShown = true;
  opinionBox = html("ol", { class: "preferences", "aria-label": "Preferred moves" });
  #status = html("div", { class: "status", role: "status" });
  #autoplay = iconButton("play", "Play through (Space)", () => this.#toggleAutoplay());
  #timer = 0;
  #settle = 0;

  /**
   * @param {OpenGame} game
   * @param {Visit} visit
   */
  constructor(game, { params, signal }) {
    const { black, white } = game.replay.record;
    /** @type {Record<number, Opinion | undefined>} */
    this.recorded = game.replay.opinions;
    this.line = new Line(game);
    /** @type {Table} */
    this.table = new Table(this.line, signal, (ply) => this.seek(ply));
    /** @type {ChanceGraph} */
    this.graph = new ChanceGraph(this.line.moves.length, (ply) => this.seek(ply), signal);
    this.table.names = { b: black?.name, w: white?.name };
    this.line.seek(Math.floor(Number(params.get("ply"))) || 0);
    if (params.get("side") === "w") this.table.turnTo("w");
    this.showOwnChances();
    this.#show();
    /** @param {number} plies */
    const by = (plies) => () => this.seek(this.line.ply + plies);
    const keys = { ArrowLeft: by(-1), ArrowRight: by(1), ArrowUp: by(-10), ArrowDown: by(10) };
    const far = { PageUp: by(-100), PageDown: by(100), Home: by(-Infinity), End: by(Infinity) };
    bindKeys({ ...keys, ...far, " ": () => this.#toggleAutoplay() }, signal);
    signal.addEventListener("abort", () => {
      clearInterval(this.#timer);
      clearTimeout(this.#settle);
    });
  }

  /**
   * @param {{shelf: Shelf, number: number} | undefined} origin
   * @param {...Node} more Controls that need a server.
   */
  screen(origin, ...more) {
    const { line, table } = this;
    const { ending, note, rules } = line.heading;
    const from =
      origin && html("a", { href: link("games", origin.shelf.address) }, `${origin.shelf.name}, game ${origin.number}`);
    const result = [resultWords(ending), reasonWords(ending)].filter(Boolean).join(": ");
    return table.screen(
      origin?.shelf.name ?? line.rules.title,
      html("h1", {}, line.rules.title, html("small", {}, rules?.join(", ")), html("small", {}, from)),
      table.plates,
      html("p", { class: "result" }, html("strong", {}, result), note && ` ${note}`),
      this.graph.element,
      html(
        "div",
        { class: "row transport" },
        iconButton("first", "Start (Home)", () => this.seek(0)),
        iconButton("previous", "Back (←)", () => this.seek(line.ply - 1)),
        this.#autoplay,
        iconButton("next", "Forward (→)", () => this.seek(line.ply + 1)),
        iconButton("last", "End (End)", () => this.seek(Infinity)),
      ),
      html("section", { class: "card step" }, this.#status, this.opinionBox),
      ...more,
    );
  }

  hasRecordedOpinions() {
    return Object.keys(this.recorded).length > 0;
  }

  /** Graphs the chances that the record holds, or else a guess from material. */
  showOwnChances() {
    if (this.isRecordedShown && this.hasRecordedOpinions()) {
      const points = Object.entries(this.recorded).map(([ply, opinion]) => [Number(ply), opinion?.chance ?? 0.5]);
      this.showChances(/** @type {[number, number][]} */ (points), "As the agent saw them during the game");
    } else {
      this.showChances([...this.line.materialChances().entries()], "A rough guess, from material alone");
    }
  }

  /**
   * @param {[ply: number, chance: number][]} points The game's result, if it has one, replaces the last.
   * @param {string} source
   */
  showChances(points, source) {
    const { heading, moves } = this.line;
    const score = heading.ending ? SCORES[heading.ending.result] : null;
    const before = points.filter(([ply]) => ply < moves.length);
    this.graph.show(score === null ? points : [...before, [moves.length, score]], source);
  }

  /** @param {number} ply */
  seek(ply) {
    const [{ line }, before] = [this, this.line.ply];
    line.seek(ply);
    if (line.ply === before) return;
    this.#show(line.ply === before + 1);
    this.onStep();
    clearTimeout(this.#settle);
    this.#settle = setTimeout(() => remember({ ply: String(line.ply) }), SETTLE_MS);
  }

  /** @param {Opinion | undefined} opinion */
  showOpinion(opinion) {
    const { rules, board, moves, ply } = this.line;
    const rows = opinion?.moves.map((preference) => {
      const move = readMove(rules, board, preference.move);
      const route = routeWords(rules, move) + (preference.move.endsWith("+") ? "+" : "");
      const isPlayed = moves[ply]?.text === preference.move;
      return html(
        "li",
        {},
        html("span", { class: "mover" }, moverWords(rules, move)),
        isPlayed && html("small", {}, "played"),
        html("span", { class: "route" }, route),
        html("strong", {}, merit(preference)),
      );
    });
    fill(this.opinionBox, ...(rows ?? []));
    this.table.showOpinion(opinion);
  }

  #show(isOneStep = false) {
    const { line, table } = this;
    const last = line.lastMove();
    table.isOver = line.ply === line.moves.length && Boolean(line.heading.ending);
    table.show(isOneStep ? last : undefined);
    this.graph.pointAt(line.ply);
    this.showOpinion(this.isRecordedShown ? this.recorded[line.ply] : undefined);
    const recap = last && moveWords(line.rules, last);
    const place = html("h2", {}, `Ply ${grouped(line.ply)} of ${grouped(line.moves.length)}`);
    fill(this.#status, place, html("p", { title: recap }, recap ?? "Step with the arrow keys."));
  }

  #toggleAutoplay() {
    const step = () => (this.line.ply < this.line.moves.length ? this.seek(this.line.ply + 1) : this.#toggleAutoplay());
    clearInterval(this.#timer);
    this.#timer = this.#timer ? 0 : setInterval(step, AUTOPLAY_MS);
    fill(this.#autoplay, icon(this.#timer ? "pause" : "play"));
  }
}

/** @param {Preference} preference */
function merit({ share, lead, mate }) {
  if (mate) return `${mate > 0 ? "wins" : "loses"} in ${Math.abs(mate)}`;
  if (typeof share !== "number") return signed(lead ?? 0);
  return share < 0.005 ? "<1%" : percent(share);
}
