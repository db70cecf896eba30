// A move entered a square at a time, by narrowing down the server's list.

/** @import { Move } from "../types.js" */

export class PartialMove {
  /**
   * @param {Move[]} moves Any moves; those that do not begin with `path` are dropped.
   * @param {number[]} path The squares chosen so far, the origin first.
   */
  constructor(moves, path) {
    this.path = path;
    this.moves = moves.filter((move) => path.every((square, leg) => move.path[leg] === square));
  }

  /** The square chosen last. */
  head() {
    return this.path[this.path.length - 1];
  }

  /** The moves that stop here: two if promotion is a choice. */
  endings() {
    return this.moves.filter((move) => move.path.length === this.path.length);
  }

  /** The squares that may be chosen next. */
  targets() {
    const longer = this.moves.filter((move) => move.path.length > this.path.length);
    return [...new Set(longer.map((move) => move.path[this.path.length]))];
  }

  /** @param {number} square */
  extended(square) {
    return new PartialMove(this.moves, [...this.path, square]);
  }

  /** The move that best shows what the squares so far would do: the shortest, unpromoted unless promoting burns. */
  example() {
    return this.moves.toSorted(
      (a, b) => a.path.length - b.path.length || b.burns.length - a.burns.length || a.text.length - b.text.length,
    )[0];
  }
}
