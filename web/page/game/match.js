// A game against an agent: whose turn it is, and what is being waited for.

/** @import { Ending, Move, Side } from "../types.js" */
/** @import { Line } from "./line.js" */
import { api } from "../lib/api.js";
import { opponent } from "../lib/words.js";
import { readMoves } from "./moves.js";

/** An instant reply would hide the user's own move. */
const LEAST_THOUGHT_MS = 450;

/**
 * @typedef {object} Listener
 * @property {(move?: Move) => void} moved The position has changed.
 * @property {() => void} informed Its moves and its ending are known.
 * @property {(error: unknown) => void} failed
 */

export class Match {
  /** @type {Move[]} */
  legal = [];
  /**
   * The moves that the side not to move would have.
   * @type {Move[]}
   */
  threats = [];
  /** @type {Ending | null} */
  ending = null;
  /** @type {"loading" | "human" | "agent" | "over"} */
  state = "loading";
  #position = 0;
  #listener;
  #signal;

  /**
   * @param {Line} line
   * @param {Side | "both"} human
   * @param {{player: string, level: string}} agent
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(line, human, agent, listener, signal) {
    this.line = line;
    this.human = human;
    this.agent = agent;
    this.#listener = listener;
    this.#signal = signal;
  }

  /** A test of whether an answer still concerns the position in which it was asked for. */
  guard() {
    const position = this.#position;
    return () => position === this.#position && !this.#signal.aborted;
  }

  /** @param {Move} move */
  play(move) {
    this.line.push(move);
    this.resume(move);
  }

  /** The ply before the user's last move, or a negative number if there is none. */
  undoPly() {
    const { line, human } = this;
    return line.ply - (human === "both" || line.turn() !== human ? 1 : 2);
  }

  undo() {
    if (this.undoPly() < 0) return;
    this.line.cut(this.undoPly());
    this.resume();
  }

  resign() {
    this.#position++;
    this.#end({ result: opponent(this.human === "both" ? this.line.turn() : this.human), reason: "resignation" });
  }

  /**
   * Goes on from the line's position, dropping any answer still to come about another.
   * @param {Move} [moved]
   */
  resume(moved) {
    this.#position++;
    [this.state, this.ending, this.legal, this.threats] = ["loading", null, [], []];
    this.#listener.moved(moved);
    const isCurrent = this.guard();
    this.#takeTurn(isCurrent).catch((error) => isCurrent() && this.#listener.failed(error));
  }

  /** @param {Ending} ending */
  #end(ending) {
    [this.state, this.ending, this.legal, this.threats] = ["over", ending, [], []];
    this.#listener.informed();
  }

  /** @param {() => boolean} isCurrent */
  async #takeTurn(isCurrent) {
    const { line, human, agent } = this;
    const { ending, legal, waiting } = await api.moves(line.record());
    if (!isCurrent()) return;
    if (ending) return this.#end(ending);
    [this.legal, this.threats] = [legal, waiting].map((table) => readMoves(line.rules, line.board, table));
    this.state = human === "both" || human === line.turn() ? "human" : "agent";
    this.#listener.informed();
    if (this.state === "human") return;
    const pause = new Promise((done) => setTimeout(done, LEAST_THOUGHT_MS));
    const [opinion] = await Promise.all([api.think(line.record(), agent.player, agent.level, 1), pause]);
    const reply = this.legal.find((move) => move.text === opinion.moves[0].move);
    if (reply && isCurrent()) this.play(reply);
  }
}
