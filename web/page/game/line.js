// A game's moves and a place among them. Stepping needs no server, however long the game is.

/** @import { GameRecord, Move, OpenGame, Rules, Side } from "../types.js" */
import { opponent } from "../lib/words.js";
import { destinationOf, isBurned, isPass, kindOf, readMove, victimsOf } from "./moves.js";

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
    while (this.ply < Math.min(ply, this.moves.length)) {
      make(this.moves[this.ply], this.board);
      this.ply++;
    }
    while (this.ply > Math.max(ply, 0)) {
      this.ply--;
      unmake(this.moves[this.ply], this.board);
    }
  }

  /** @param {number} ply */
  boardAt(ply) {
    const here = this.ply;
    this.seek(ply);
    const board = [...this.board];
    this.seek(here);
    return board;
  }

  /**
   * The game up to a ply, with no names and no ending.
   * @param {number} [ply]
   * @returns {GameRecord}
   */
  record(ply = this.ply) {
    const { format, game, rules, definition, start } = this.heading;
    const moves = this.moves.slice(0, ply).map((move) => move.text);
    return { format, game, rules, definition, start, moves };
  }

  /** The pieces that have left the board so far. */
  captured() {
    return this.moves.slice(0, this.ply).flatMap(lostIn);
  }

  /** A rough guess at Black's chances before each move and after the last, from material alone. */
  materialChances() {
    const balance = new MaterialBalance(this.rules);
    for (const piece of this.boardAt(0)) balance.add(piece, 1);

    const chances = [balance.chance()];
    for (const move of this.moves) {
      for (const { piece } of victimsOf(move)) balance.add(piece, -1);
      balance.add(move.mover, -1);
      balance.add(move.arrives, 1);
      chances.push(balance.chance());
    }
    return chances;
  }
}

class MaterialBalance {
  #blackLead = 0;
  #total = 0;
  #rules;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /**
   * @param {number} piece
   * @param {number} count
   */
  add(piece, count) {
    if (!piece) return;
    const worth = count * kindOf(this.#rules, piece).worth;
    this.#blackLead += Math.sign(piece) * worth;
    this.#total += worth;
  }

  chance() {
    const share = this.#blackLead / Math.max(this.#total, 1);
    return 1 / (1 + Math.exp(-MATERIAL_STEEPNESS * share));
  }
}

/** @type {(move: Move, board: number[]) => void} */
function make(move, board) {
  if (isPass(move)) return;
  for (const { square } of victimsOf(move)) board[square] = 0;
  board[move.path[0]] = 0;
  board[destinationOf(move)] = move.arrives;
}

/** @type {(move: Move, board: number[]) => void} */
function unmake(move, board) {
  if (isPass(move)) return;
  board[destinationOf(move)] = 0;
  board[move.path[0]] = move.mover;
  for (const { square, piece } of victimsOf(move)) board[square] = piece;
}

/** @param {Move} move */
function lostIn(move) {
  const pieces = victimsOf(move).map(({ piece }) => piece);
  if (isBurned(move)) pieces.push(move.mover);
  return pieces;
}
