// Reading the server's moves. No rule is applied here: the text and the effects say all that happens.

/** @import { Effect, Move, MoveTable, Rules, Side, Victim } from "../types.js" */
import { joined } from "../lib/words.js";

/** @type {WeakMap<Rules, Map<string, number>>} */
const squareNumbers = new WeakMap();

/**
 * @param {Rules} rules
 * @param {number} piece
 */
export function kindOf(rules, piece) {
  return rules.pieces[Math.abs(piece) - 1];
}

/**
 * @param {number} piece
 * @returns {Side}
 */
export function sideOf(piece) {
  return piece > 0 ? "b" : "w";
}

/**
 * The squares that a move's text names.
 * @param {Rules} rules
 * @param {string} text
 */
export function pathOf(rules, text) {
  let numbers = squareNumbers.get(rules);
  if (!numbers) {
    numbers = new Map(rules.squares.map((name, square) => [name, square]));
    squareNumbers.set(rules, numbers);
  }
  const names = text.match(/\d+[a-z]+/g) ?? [];
  return names.flatMap((name) => numbers.get(name) ?? []);
}

/**
 * @param {Rules} rules
 * @param {number[]} board The board before the move.
 * @param {string} text
 * @param {Effect} [effect]
 * @returns {Move}
 */
export function readMove(rules, board, text, effect) {
  const path = pathOf(rules, text);
  const mover = board[path[0]] ?? 0;
  /** @param {number} square */
  const victim = (square) => ({ square, piece: board[square] });
  const captures = path.filter((square) => square !== path[0] && board[square]).map(victim);
  const burns = effect?.burns.map(victim) ?? [];
  const sweeps = effect?.sweeps.map(victim) ?? [];
  return { text, path, mover, arrives: effect?.arrives ?? mover, captures, burns, sweeps };
}

/**
 * @param {Rules} rules
 * @param {number[]} board
 * @param {MoveTable | null} table
 */
export function readMoves(rules, board, table) {
  if (!table) return [];
  return table.moves.map((text, index) => readMove(rules, board, text, table.effects[index]));
}

/**
 * The pieces that a move removes.
 * @param {Move} move
 */
export function victimsOf(move) {
  return [...move.captures, ...move.burns, ...move.sweeps];
}

/** @param {Move} move */
export function isPass(move) {
  return move.mover === 0;
}

/** @param {Move} move */
export function destinationOf(move) {
  return move.path[move.path.length - 1];
}

/** @param {Move} move */
export function isBurned(move) {
  return !isPass(move) && move.arrives === 0;
}

/**
 * @param {Rules} rules
 * @param {Move} move
 */
export function promotes(rules, move) {
  return move.arrives !== 0 && kindOf(rules, move.mover).promotes_to === Math.abs(move.arrives) - 1;
}

/**
 * Such as `7j×7i–6h+`.
 * @param {Rules} rules
 * @param {Move} move
 */
export function routeWords(rules, move) {
  const legs = move.path.map((square, leg) => {
    const sign = move.captures.some((victim) => victim.square === square) ? "×" : "–";
    return (leg ? sign : "") + rules.squares[square];
  });
  return legs.join("") + (move.text.endsWith("+") || promotes(rules, move) ? "+" : "");
}

/**
 * @param {Rules} rules
 * @param {Move} move
 */
export function moverWords(rules, move) {
  return isPass(move) ? "Pass" : kindOf(rules, move.mover).name;
}

/**
 * Such as `Lion, Pawn ×2`.
 * @param {Rules} rules
 * @param {Victim[]} victims
 */
function victimWords(rules, victims) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { piece } of victims) {
    const { name } = kindOf(rules, piece);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name)).join(", ");
}

/**
 * Such as `takes Pawn; burns Lion, Pawn ×2`. Empty for a quiet move.
 * @param {Rules} rules
 * @param {Move} move
 */
export function effectWords(rules, move) {
  const enemies = move.sweeps.filter(({ piece }) => sideOf(piece) !== sideOf(move.mover));
  const friends = move.sweeps.filter(({ piece }) => sideOf(piece) === sideOf(move.mover));
  const changes = move.arrives !== 0 && kindOf(rules, move.arrives).name !== kindOf(rules, move.mover).name;
  const parts = [
    move.captures.length > 0 && `takes ${victimWords(rules, move.captures)}`,
    move.burns.length > 0 && `burns ${victimWords(rules, move.burns)}`,
    enemies.length > 0 && `sweeps ${victimWords(rules, enemies)}`,
    friends.length > 0 && `sweeps its own ${victimWords(rules, friends)}`,
    (changes || promotes(rules, move)) && `becomes ${kindOf(rules, move.arrives).name}`,
    isBurned(move) && "is burned on arrival",
  ];
  return joined(parts, "; ");
}

/**
 * Such as `Lion 7j×7i takes Pawn`.
 * @param {Rules} rules
 * @param {Move} move
 */
export function moveWords(rules, move) {
  return joined([moverWords(rules, move), routeWords(rules, move), effectWords(rules, move)], " ");
}
