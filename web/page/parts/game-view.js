// What playing and replaying share: the board, the players, the piece card and the move list.

/** @import { Move, Opinion, Rules, Screen, Side, Visit } from "../types.js" */
/** @import { Line } from "../game/line.js" */
/** @import { Mark } from "../board/marks.js" */
import { Board } from "../board/board.js";
import { scriptChooser } from "../board/piece.js";
import { destinationOf, isBurned, isPass, kindOf, pathOf, victimsOf } from "../game/moves.js";
import { iconButton } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { bindKeys } from "../lib/keys.js";
import { remember } from "../lib/router.js";
import { opponent } from "../lib/words.js";
import { MoveList } from "./move-list.js";
import { pieceCard } from "./piece-card.js";
import { plate } from "./plate.js";

export class GameView {
  /** @type {Partial<Record<Side, string>>} */
  names = {};
  isOver = false;
  /** Called when the board has been drawn anew, for whoever has marks of their own on it. */
  onRedraw = () => {};
  /** @type {(square: number | null) => void} */
  onPoint = () => {};
  plates = html("div", { class: "plates" });
  /** What stands over the board, such as the choice to promote. */
  overlay = html("div", { class: "overlay" });
  #card = html("section", { class: "card piece-slot" });
  #cardPiece = 0;
  /** @type {Opinion | undefined} */
  #opinion;
  /** @type {number[]} */
  #checked = [];
  #zoomButton = iconButton("zoom", "Zoom (Z)", () => this.#zoom());

  /**
   * @param {Line} line
   * @param {Visit} visit Its `bottom`, or else its `side`, is the side at the bottom of the board.
   * @param {(ply: number) => void} [seek] What a click on a move does.
   */
  constructor(line, { params, signal }, seek) {
    this.line = line;
    this.moveList = new MoveList(line, seek, signal);
    this.board = new Board(line.rules);
    this.board.onPoint = (square) => {
      if (square !== null) this.showCard(line.board[square]);
      this.onPoint(square);
    };

    this.showCard(strongestPiece(line.rules));
    if ((params.get("bottom") ?? params.get("side")) === "w") this.board.turnTo("w");
    bindKeys({ f: () => this.#flip(), z: () => this.#zoom() }, signal);
  }

  /**
   * @param {string} title
   * @param {Node[]} controls What stands to the left of the board.
   * @param {Node[]} [overMoves] What stands over the move list.
   * @returns {Screen}
   */
  screen(title, controls, overMoves = []) {
    const tools = html(
      "div",
      { class: "row tools" },
      scriptChooser(() => this.#turnTo(this.board.bottom)),
      iconButton("flip", "Turn the board (F)", () => this.#flip()),
      this.#zoomButton,
    );
    const nodes = [
      html("div", { class: "column left" }, ...controls),
      html("div", { class: "middle" }, this.board.element, this.overlay),
      html("div", { class: "column right" }, tools, this.#card, ...overMoves, this.moveList.element),
    ];
    return { title, nodes, game: this.line.record(0) };
  }

  /** @param {number} piece */
  showCard(piece) {
    if (!piece || piece === this.#cardPiece) return;
    this.#cardPiece = piece;
    this.#drawCard();
  }

  /**
   * Shows the line's position, without arrows.
   * @param {Move} [moved] A move to animate.
   */
  show(moved) {
    this.#opinion = undefined;
    this.#checked = [];
    this.#draw();
    this.moveList.show();
    if (!moved || isPass(moved)) return;
    this.board.reveal(destinationOf(moved), "nearest");
    this.board.glide(moved);
  }

  /**
   * Draws a player's preferred moves as arrows, the likelier the thicker.
   * @param {Opinion | undefined} opinion
   */
  showOpinion(opinion) {
    this.#opinion = opinion;
    const arrows = [];
    for (const [place, { move, share }] of opinion?.moves.entries() ?? []) {
      const [origin, ...legs] = pathOf(this.line.rules, move);
      // A capture in place points at its victim: an arrow back would look like the victim's move.
      const path = [origin, ...legs.filter((square) => square !== origin)];
      const weight = share ?? 0.7 / (1 + place) ** 2;
      arrows.push({ path, width: 10 + 16 * weight, name: place === 0 ? "preferred best" : "preferred" });
    }
    this.board.showArrows("over", arrows.reverse());
  }

  /**
   * Marks the royals that these moves would take, and says whether there are any.
   * @param {Move[]} threats
   */
  showChecks(threats) {
    const royals = threats.flatMap(victimsOf).filter(({ piece }) => kindOf(this.line.rules, piece).royal);
    this.#checked = [...new Set(royals.map(({ square }) => square))];
    this.#tint();
    return royals.length > 0;
  }

  showPlates() {
    const { line, board } = this;
    const captured = line.captured();
    /** @param {Side} side */
    const draw = (side) => plate(line, side, this.names[side], captured, !this.isOver && line.turn() === side);
    fill(this.plates, draw(opponent(board.bottom)), draw(board.bottom));
  }

  /** @param {Side} side */
  #turnTo(side) {
    this.board.turnTo(side);
    this.#drawCard();
    this.#draw();
    this.onRedraw();
  }

  #drawCard() {
    fill(this.#card, pieceCard(this.line.rules, this.#cardPiece, { withKey: true }));
  }

  #draw() {
    this.board.show(this.line.board);
    this.#tint();
    this.showOpinion(this.#opinion);
    this.showPlates();
  }

  #tint() {
    const move = this.line.lastMove();
    const marks = move && !isPass(move) ? traces(move) : [];
    for (const square of this.#checked) marks.push({ square, name: "check" });
    this.board.mark("tints", marks);
    this.board.showArrows("under", [{ path: move?.path ?? [], width: 9, name: "last" }]);
  }

  #flip() {
    const bottom = opponent(this.board.bottom);
    this.#turnTo(bottom);
    remember({ bottom });
  }

  #zoom() {
    const { board, line } = this;
    const isZoomed = board.element.classList.toggle("zoomed");
    this.#zoomButton.ariaPressed = String(isZoomed);

    const middleOfRank = Math.floor(line.rules.files / 2);
    const home = board.bottom === "b" ? line.board.length - line.rules.files + middleOfRank : middleOfRank;
    board.reveal(line.lastMove()?.path.at(-1) ?? home, "center");
  }
}

/**
 * The piece whose card is shown at first.
 * @param {Rules} rules
 */
function strongestPiece({ pieces }) {
  const worths = pieces.map(({ id, royal, worth }) => (royal || id.startsWith("+") ? -1 : worth));
  return worths.indexOf(Math.max(...worths)) + 1;
}

/**
 * The marks that a move leaves on the board.
 * @param {Move} move
 */
function traces(move) {
  /** @type {Mark[]} */
  const marks = move.path.slice(0, -1).map((square) => ({ square, name: "left" }));
  marks.push({ square: destinationOf(move), name: "landed" });
  for (const { square } of move.sweeps) marks.push({ square, name: "left" });
  for (const { square } of move.burns) marks.push({ square, name: "burned" });
  if (isBurned(move)) marks.push({ square: destinationOf(move), name: "burned" });
  return marks;
}
