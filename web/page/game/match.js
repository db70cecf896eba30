// A game against an agent: whose turn it is, and what is being waited for.

/** @import { Ending, Move, Side } from "../types.js" */
/** @import { Line } from "./line.js" */
import { api } from "../lib/api.js";
import { sleep } from "../lib/timing.js";
import { opponent } from "../lib/words.js";
import { readMoves } from "./moves.js";

/** An instant reply would hide the user's own move. */
const MIN_THOUGHT_MS = 450;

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
  /** Goes up whenever the answers still to come lose their use. */
  #epoch = 0;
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
    const epoch = this.#epoch;
    return () => epoch === this.#epoch && !this.#signal.aborted;
  }

  /** @param {Move} move */
  play(move) {
    this.line.push(move);
    this.resume(move);
  }

  /** The ply before the user's last move, or a negative number if there is none. */
  undoPly() {
    const hasAgentReplied = this.human === this.line.turn();
    return this.line.ply - (hasAgentReplied ? 2 : 1);
  }

  isHumansTurn() {
    return this.human === "both" || this.human === this.line.turn();
  }

  undo() {
    if (this.undoPly() < 0) return;
    this.line.cut(this.undoPly());
    this.resume();
  }

  /** The side that would lose if the user resigned now. */
  resigner() {
    return this.human === "both" ? this.line.turn() : this.human;
  }

  resign() {
    if (this.state !== "over") this.end({ result: opponent(this.resigner()), reason: "resignation" });
  }

  /**
   * Goes on from the line's position, dropping any answer still to come about another.
   * @param {Move} [moved]
   */
  resume(moved) {
    this.#reset("loading", null);
    this.#listener.moved(moved);

    const isCurrent = this.guard();
    this.#takeTurn(isCurrent).catch((error) => {
      if (isCurrent()) this.#listener.failed(error);
    });
  }

  /** @param {Ending} ending */
  end(ending) {
    this.#reset("over", ending);
    this.#listener.informed();
  }

  /**
   * @param {Match["state"]} state
   * @param {Ending | null} ending
   */
  #reset(state, ending) {
    this.#epoch++;
    this.state = state;
    this.ending = ending;
    this.legal = [];
    this.threats = [];
  }

  /** @param {() => boolean} isCurrent */
  async #takeTurn(isCurrent) {
    const { line } = this;
    const { ending, legal, waiting } = await api.moves(line.record());
    if (!isCurrent()) return;
    if (ending) return this.end(ending);

    this.legal = readMoves(line.rules, line.board, legal);
    this.threats = readMoves(line.rules, line.board, waiting);
    this.state = this.isHumansTurn() ? "human" : "agent";
    this.#listener.informed();
    if (this.state === "agent") await this.#reply(isCurrent);
  }

  /** @param {() => boolean} isCurrent */
  async #reply(isCurrent) {
    const pause = sleep(MIN_THOUGHT_MS);
    const opinion = await api.think(this.line.record(), this.agent.player, this.agent.level, 1);
    await pause;

    const reply = this.legal.find((move) => move.text === opinion.moves[0].move);
    if (reply && isCurrent()) this.play(reply);
  }
}
