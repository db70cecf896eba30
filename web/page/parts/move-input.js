// Picking up a piece, seeing its moves, and entering one leg by leg.

/** @import { Move } from "../types.js" */
/** @import { Mark } from "../board/marks.js" */
/** @import { GameView } from "./game-view.js" */
import { effectWords, isBurned, kindOf, moverWords, promotes, routeWords, sideOf } from "../game/moves.js";
import { PartialMove } from "../game/partial-move.js";
import { button } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { bindKeys } from "../lib/keys.js";
import { joined } from "../lib/words.js";
import { promotionQuestion } from "./promotion.js";

export class MoveInput {
  /** What the user can do next, or what the move pointed at would do. */
  element = html("div", { class: "prompt", "aria-live": "polite" });
  /** @type {Move[]} */
  #moves = [];
  /** @type {((move: Move) => void) | undefined} */
  #play;
  /** @type {PartialMove | undefined} */
  #held;
  #view;

  /**
   * @param {GameView} view
   * @param {AbortSignal} signal
   */
  constructor(view, signal) {
    this.#view = view;
    view.board.onClick = (square) => this.click(square);
    view.onPoint = (square) => this.#preview(square);
    view.onRedraw = () => this.#draw();
    bindKeys({ Escape: () => this.#hold(undefined) }, signal);
  }

  /**
   * A piece that was picked up before its moves were known stays up.
   * @param {Move[]} moves Both sides' moves.
   * @param {(move: Move) => void} [play] Without this the moves are only shown.
   */
  offer(moves, play) {
    this.#moves = moves;
    this.#play = play;
    this.#hold(this.#held && new PartialMove(moves, this.#held.path.slice(0, 1)));
  }

  /** Lets go, as the position is about to change. */
  clear() {
    this.#moves = [];
    this.#play = undefined;
    this.#hold(undefined);
  }

  /** @param {number} square */
  click(square) {
    const held = this.#held;
    if (held && this.#canPlay(held) && held.targets().includes(square)) {
      const longer = held.extended(square);
      this.#hold(longer);
      if (longer.targets().length === 0) this.#finish(longer);
    } else if (held?.head() === square && held.endings().length > 0) {
      this.#finish(held);
    } else {
      const piece = this.#view.line.board[square];
      const isAnother = piece !== 0 && held?.path[0] !== square;
      this.#view.showCard(piece);
      this.#hold(isAnother ? new PartialMove(this.#moves, [square]) : undefined);
    }
  }

  /** @param {PartialMove} held */
  #canPlay(held) {
    const { line } = this.#view;
    return Boolean(this.#play) && sideOf(line.board[held.path[0]]) === line.turn();
  }

  /** @param {PartialMove} held */
  #finish(held) {
    const moves = held.endings();
    if (moves.length === 1) return this.#play?.(moves[0]);

    const question = promotionQuestion(this.#view.line.rules, moves, (move) => {
      if (move) this.#play?.(move);
      else this.#hold(undefined);
    });
    fill(this.#view.overlay, question);
    question.querySelector("button")?.focus();
  }

  /** @param {PartialMove | undefined} held */
  #hold(held) {
    this.#held = held;
    fill(this.#view.overlay);
    this.#draw();
  }

  #draw() {
    const held = this.#held;
    const { board, line } = this.#view;
    board.show(held ? boardDuring(held, line.board) : line.board);
    board.mark("chosen", held?.path.map((square) => ({ square, name: "chosen" })) ?? []);
    board.mark("targets", held?.targets().map((square) => targetMark(held, square, line.board)) ?? []);
    board.element.classList.toggle("looking", !held || !this.#canPlay(held));
    this.#preview(null);
  }

  /** @param {number | null} square The one pointed at. */
  #preview(square) {
    const held = this.#held;
    const { board } = this.#view;
    if (!held || square === null || !held.targets().includes(square)) {
      board.mark("preview", []);
      fill(this.element, ...(held ? this.#advice(held) : []));
      return;
    }
    const move = held.extended(square).example();
    board.mark("preview", [{ square, name: "pointed" }, ...consequences(move)]);
    fill(this.element, this.#describe(move, held));
  }

  /** @type {(move: Move, held: PartialMove) => HTMLElement} */
  #describe(move, held) {
    const { rules } = this.#view.line;
    const mayPromote = !promotes(rules, move) && held.moves.some(({ text }) => text === `${move.text}+`);
    const effects = joined([effectWords(rules, move), mayPromote && "may promote"], "; ");
    return headed(`${moverWords(rules, move)} ${routeWords(rules, move)}`, effects);
  }

  /** @param {PartialMove} held */
  #advice(held) {
    const { rules, board } = this.#view.line;
    const [origin] = held.path;
    const { name } = kindOf(rules, board[origin]);
    if (held.path.length === 1) {
      if (held.moves.length === 0) return [headed(name, "It has no move now.")];
      if (this.#canPlay(held)) return [headed(name, "Choose where it goes.")];
      return [headed(name, "It is shown with the squares that it could reach.")];
    }
    if (held.targets().length === 0) return [];

    const buttons = html(
      "div",
      { class: "row" },
      held.endings().length > 0 && button("Stop here", () => this.#finish(held)),
      held.targets().includes(origin) && button("Capture in place", () => this.click(origin)),
    );
    return [html("p", {}, `The ${name} can go on.`), buttons];
  }
}

/** @type {(heading: string, text: string) => HTMLElement} */
function headed(heading, text) {
  return html("p", {}, html("strong", {}, heading), html("br"), text);
}

/**
 * The board with the piece as far as it has been moved.
 * @type {(held: PartialMove, before: number[]) => number[]}
 */
function boardDuring(held, before) {
  const board = [...before];
  for (const square of held.path) board[square] = 0;
  board[held.head()] = before[held.path[0]];
  return board;
}

/** @type {(held: PartialMove, square: number, board: number[]) => Mark} */
function targetMark(held, square, board) {
  const move = held.extended(square).example();
  if (isBurned(move)) return { square, name: "fatal" };
  if (board[square] && square !== held.path[0]) return { square, name: "capture" };
  if (move.sweeps.length > 0) return { square, name: "sweeping" };
  return { square, name: move.burns.length > 0 ? "burning" : "step" };
}

/** @type {(move: Move) => Mark[]} */
function consequences(move) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { square } of [...move.captures, ...move.sweeps]) marks.push({ square, name: "taken" });
  for (const { square } of move.burns) marks.push({ square, name: "burned" });
  return marks;
}
