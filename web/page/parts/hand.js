// Picking up a piece, seeing its moves, and entering one leg by leg.

/** @import { Move } from "../types.js" */
/** @import { Mark } from "../board/marks.js" */
/** @import { Table } from "./table.js" */
import { diagram } from "../board/diagram.js";
import { pieceIcon } from "../board/piece.js";
import { Entry } from "../game/entry.js";
import { effectWords, isBurned, kindOf, moverWords, promotes, routeWords, sideOf } from "../game/moves.js";
import { bindKeys, button } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";

export class Hand {
  /** What the user can do next, or what the move pointed at would do. */
  element = html("div", { class: "prompt", "aria-live": "polite" });
  /** @type {Move[]} */
  #moves = [];
  /** @type {((move: Move) => void) | undefined} */
  #play;
  /** @type {Entry | undefined} */
  #entry;
  #table;

  /**
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.#table = table;
    table.board.onClick = (square) => this.click(square);
    table.onPoint = (square) => this.#preview(square);
    table.onRedraw = () => this.#hold(this.#entry);
    bindKeys({ Escape: () => this.#hold(undefined) }, signal);
  }

  /**
   * A piece that was picked up before its moves were known stays in hand.
   * @param {Move[]} moves Both sides' moves.
   * @param {(move: Move) => void} [play] Without this the moves are only shown.
   */
  offer(moves, play) {
    [this.#moves, this.#play] = [moves, play];
    this.#hold(this.#entry && new Entry(moves, this.#entry.path.slice(0, 1)));
  }

  /** Lets go, as the position is about to change. */
  clear() {
    [this.#moves, this.#play] = [[], undefined];
    this.#hold(undefined);
  }

  /** @param {number} square */
  click(square) {
    const [entry, { board }] = [this.#entry, this.#table.line];
    if (entry && this.#canPlay(entry) && entry.targets().includes(square)) {
      const next = entry.extended(square);
      this.#hold(next);
      if (next.targets().length === 0) this.#finish(next);
    } else if (entry?.head() === square && entry.endings().length > 0) {
      this.#finish(entry);
    } else {
      this.#table.showCard(board[square]);
      this.#hold(board[square] && entry?.path[0] !== square ? new Entry(this.#moves, [square]) : undefined);
    }
  }

  /** @param {Entry} entry */
  #canPlay(entry) {
    const { line } = this.#table;
    return Boolean(this.#play) && sideOf(line.board[entry.path[0]]) === line.turn();
  }

  /** @param {Entry} entry */
  #finish(entry) {
    const [moves, { line, overlay }] = [entry.endings(), this.#table];
    if (moves.length === 1) return this.#play?.(moves[0]);
    /** @param {Move} move */
    const option = (move) => {
      const piece = move.arrives || move.mover;
      const kind = kindOf(line.rules, piece);
      const verb = html("strong", {}, move.text.endsWith("+") ? "Promote" : "Decline");
      const click = () => this.#play?.(move);
      return html("button", { type: "button", click }, verb, pieceIcon(line.rules, piece), kind.name, diagram(kind));
    };
    const options = moves.toSorted((a, b) => b.text.length - a.text.length).map(option);
    fill(overlay, html("div", { class: "promotion card", role: "dialog", "aria-label": "Promotion" }, ...options));
    options[0].focus();
  }

  /** @param {Entry | undefined} entry */
  #hold(entry) {
    this.#entry = entry;
    const { board, line, overlay } = this.#table;
    const shown = [...line.board];
    if (entry && entry.path.length > 1) {
      for (const square of entry.path) shown[square] = 0;
      shown[entry.head()] = line.board[entry.path[0]];
    }
    board.show(shown);
    board.mark("chosen", entry?.path.map((square) => ({ square, name: "chosen" })) ?? []);
    board.mark("targets", entry?.targets().map((square) => target(entry, square, line.board)) ?? []);
    board.element.classList.toggle("looking", !entry || !this.#canPlay(entry));
    fill(overlay);
    this.#preview(null);
  }

  /** @param {number | null} square */
  #preview(square) {
    const [entry, { board, line }] = [this.#entry, this.#table];
    const isTarget = entry && square !== null && entry.targets().includes(square);
    const move = isTarget ? entry.extended(square).example() : undefined;
    board.mark("preview", move && square !== null ? [{ square, name: "pointed" }, ...consequences(move)] : []);
    if (move) {
      const what = `${moverWords(line.rules, move)} ${routeWords(line.rules, move)}`;
      const mayPromote = !promotes(line.rules, move) && entry?.moves.some(({ text }) => text === `${move.text}+`);
      const effects = [effectWords(line.rules, move), mayPromote && "may promote"].filter(Boolean).join("; ");
      fill(this.element, html("p", {}, html("strong", {}, what), html("br"), effects));
    } else {
      fill(this.element, ...(entry ? this.#advice(entry) : []));
    }
  }

  /** @param {Entry} entry */
  #advice(entry) {
    const { rules, board } = this.#table.line;
    const [origin] = entry.path;
    const { name } = kindOf(rules, board[origin]);
    if (entry.path.length === 1) {
      const what = this.#canPlay(entry) ? "Choose where it goes." : "It is shown with the squares that it could reach.";
      return [html("p", {}, html("strong", {}, name), html("br"), entry.moves.length ? what : "It has no move now.")];
    }
    const buttons = [
      entry.endings().length > 0 && button("Stop here", () => this.#finish(entry)),
      entry.targets().includes(origin) && button("Capture in place", () => this.click(origin)),
    ];
    const canGoOn = entry.targets().length > 0;
    return canGoOn ? [html("p", {}, `The ${name} can go on.`), html("div", { class: "row" }, ...buttons)] : [];
  }
}

/** @type {(entry: Entry, square: number, board: number[]) => Mark} */
function target(entry, square, board) {
  const move = entry.extended(square).example();
  if (isBurned(move)) return { square, name: "fatal" };
  if (board[square] && square !== entry.path[0]) return { square, name: "capture" };
  return { square, name: move.burns.length > 0 ? "burning" : "step" };
}

/** @type {(move: Move) => Mark[]} */
function consequences(move) {
  return [
    ...move.captures.map(({ square }) => /** @type {Mark} */ ({ square, name: "taken" })),
    ...move.burns.map(({ square }) => /** @type {Mark} */ ({ square, name: "burned" })),
  ];
}
