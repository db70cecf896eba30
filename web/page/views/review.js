// One analyst's review of a game at one strength, shown as it comes.

/** @import { Assessment, Opinion, PlayerEntry, Review } from "../types.js" */
/** @import { ReplayView } from "./replay.js" */
import { api } from "../lib/api.js";
import { sleep } from "../lib/timing.js";
import { grouped } from "../lib/words.js";

const SHOWN_MOVES = 3;
/** Positions that are only passed through are not searched. */
const LINGER_MS = 150;

export class GameReview {
  /** @type {Review} */
  #review;
  /**
   * Opinions of plies that the user looked at before the review had reached them.
   * @type {Record<number, Opinion>}
   */
  #ahead = {};
  #isLooking = false;
  #replay;
  #player;
  #level;
  #complain;
  #signal;

  /**
   * @param {ReplayView} replay
   * @param {PlayerEntry} player
   * @param {string} level
   * @param {(error: unknown) => void} complain
   * @param {AbortSignal} signal
   */
  constructor(replay, player, level, complain, signal) {
    this.#replay = replay;
    this.#review = { opinions: {}, moves: [], remaining: replay.line.moves.length };
    this.#player = player;
    this.#level = level;
    this.#signal = signal;
    this.#complain = (/** @type {unknown} */ error) => {
      if (!signal.aborted) complain(error);
    };
    this.#show();
    this.#reviewAll().catch(this.#complain);
    this.lookAtThisPly();
  }

  /** Gets the opinion of the ply on the board, if the review has not come so far. */
  async lookAtThisPly() {
    if (this.#isLooking) return;
    this.#isLooking = true;
    await this.#followTheBoard().catch(this.#complain);
    this.#isLooking = false;
  }

  async #followTheBoard() {
    const { line } = this.#replay;
    while (this.#lacksOpinion()) {
      const { ply } = line;
      await sleep(LINGER_MS);
      if (line.ply !== ply || !this.#lacksOpinion()) continue;
      this.#ahead[ply] = await api.think(line.record(), this.#player.id, this.#level, SHOWN_MOVES);
      this.#show();
    }
  }

  #lacksOpinion() {
    const { line, view } = this.#replay;
    const isKnown = line.ply in this.#review.opinions || line.ply in this.#ahead;
    return !isKnown && !view.isOver && !this.#signal.aborted;
  }

  async #reviewAll() {
    const record = this.#replay.line.heading;
    while (this.#review.remaining > 0 && !this.#signal.aborted) {
      this.#review = await api.review(record, this.#player.id, this.#level);
      this.#show();
    }
  }

  #show() {
    if (!this.#signal.aborted) this.#replay.showAssessment(this.#assessment());
  }

  /**
   * For each ply the best that is known: the review's chance, else the search's, else a guess from material.
   * @returns {Assessment}
   */
  #assessment() {
    const { line } = this.#replay;
    const { moves, remaining } = this.#review;
    /** @type {Assessment["opinions"]} */
    const opinions = { ...this.#ahead, ...this.#review.opinions };
    const guess = this.#player.is_network ? undefined : this.#replay.materialAssessment();

    const chances = [];
    for (let ply = 0; ply <= line.moves.length; ply++) {
      const reviewed = moves.at(ply);
      if (reviewed) chances.push(line.turn(ply) === "b" ? reviewed.chance : 1 - reviewed.chance);
      else chances.push(opinions[ply]?.chance ?? guess?.chances[ply]);
    }

    const finished = `As ${this.#player.name} sees them`;
    const progress = `Reviewing back from the end: ${grouped(remaining)} plies to go…`;
    return { source: remaining > 0 ? progress : finished, chances, opinions, moves };
  }
}
