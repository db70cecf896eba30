// A game's moves and a place among them. Stepping needs no server, however long the game is.

/** @import { GameRecord, Move, OpenGame, Side } from "../types.js" */
import { opponent } from "../lib/words.js";
import { isBurned, kindOf, readMove, victimsOf } from "./moves.js";

/** A side with 1.25 times the other's material, at which tournaments adjudicate, is given about 90%. */
const MATERIAL_STEEPNESS = 20;

export class Line {
  /** @type {Move[]} */
  moves = [];
  /** How many of the moves have been played on `board`. */
  ply = 0;

  /** @param {OpenGame} game */
  constructor({ rules, replay }) {
    this.rules = rules;
    this.board = [...replay.board];
    this.heading = replay.record;
    this.firstTurn = replay.turn;
    for (const [ply, text] of replay.record.moves.entries()) {
      this.push(readMove(rules, this.board, text, replay.effects[ply]));
    }
  }

  /**
   * The side to move.
   * @param {number} [ply]
   * @returns {Side}
   */
  turn(ply = this.ply) {
    return ply % 2 ? opponent(this.firstTurn) : this.firstTurn;
  }

  /** @returns {Move | undefined} */
  lastMove() {
    return this.moves[this.ply - 1];
  }

  /**
   * Plays a move in place of any that followed.
   * @param {Move} move
   */
  push(move) {
    this.moves.length = this.ply;
    this.moves.push(move);
    this.seek(this.ply + 1);
  }

  /**
   * Goes back to a ply, and forgets what followed.
   * @param {number} ply
   */
  cut(ply) {
    this.seek(ply);
    this.moves.length = this.ply;
  }

  /** @param {number} ply */
  seek(ply) {
    const { board, moves } = this;
    while (this.ply < Math.min(ply, moves.length)) {
      const move = moves[this.ply++];
      for (const { square } of victimsOf(move)) board[square] = 0;
      if (!move.mover) continue;
      board[move.path[0]] = 0;
      board[move.path[move.path.length - 1]] = move.arrives;
    }
    while (this.ply > Math.max(ply, 0)) {
      const move = moves[--this.ply];
      if (!move.mover) continue;
      board[move.path[move.path.length - 1]] = 0;
      board[move.path[0]] = move.mover;
      for (const { square, piece } of victimsOf(move)) board[square] = piece;
    }
  }

  /**
   * The game up to a ply, with no names and no ending.
   * @param {number} [ply]
   * @returns {GameRecord}
   */
  record(ply = this.ply) {
    const { format, game, rules, definition, start } = this.heading;
    return { format, game, rules, definition, start, moves: this.moves.slice(0, ply).map((move) => move.text) };
  }

  /** The pieces that have left the board so far. */
  fallen() {
    return this.moves.slice(0, this.ply).flatMap(lostIn);
  }

  /** A rough guess at Black's chances before each move and after the last, from material alone. */
  materialChances() {
    let [lead, total] = [0, 0];
    /** @type {(piece: number, count: number) => void} */
    const add = (piece, count) => {
      const worth = piece && count * kindOf(this.rules, piece).worth;
      [lead, total] = [lead + Math.sign(piece) * worth, total + worth];
    };
    const chance = () => 1 / (1 + Math.exp((-MATERIAL_STEEPNESS * lead) / Math.max(total, 1)));
    const here = this.ply;
    this.seek(0);
    for (const piece of this.board) add(piece, 1);
    this.seek(here);
    const chances = [chance()];
    for (const move of this.moves) {
      for (const piece of [move.mover, ...victimsOf(move).map((victim) => victim.piece)]) add(piece, -1);
      add(move.arrives, 1);
      chances.push(chance());
    }
    return chances;
  }
}

/** @param {Move} move */
function lostIn(move) {
  return [...victimsOf(move).map(({ piece }) => piece), ...(isBurned(move) ? [move.mover] : [])];
}
