// What playing and replaying share: the board, the players, the piece card and the move list.

/** @import { Move, Opinion, Screen, Side } from "../types.js" */
/** @import { Line } from "../game/line.js" */
/** @import { Mark } from "../board/marks.js" */
import { Board } from "../board/board.js";
import { scriptChooser } from "../board/piece.js";
import { isBurned, kindOf, pathOf } from "../game/moves.js";
import { bindKeys, iconButton } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { opponent } from "../lib/words.js";
import { MoveList } from "./move-list.js";
import { pieceCard } from "./piece-card.js";
import { plate } from "./plate.js";

export class Table {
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
  #moveList;
  #zoomButton = iconButton("zoom", "Zoom (Z)", () => this.#zoom());

  /**
   * @param {Line} line
   * @param {AbortSignal} signal
   * @param {(ply: number) => void} [seek]
   */
  constructor(line, signal, seek) {
    this.line = line;
    this.board = new Board(line.rules);
    this.#moveList = new MoveList(line, seek, signal);
    this.board.onPoint = (square) => {
      if (square !== null) this.showCard(line.board[square]);
      this.onPoint(square);
    };
    const worths = line.rules.pieces.map(({ id, royal, worth }) => (royal || id.startsWith("+") ? -1 : worth));
    this.showCard(worths.indexOf(Math.max(...worths)) + 1);
    bindKeys({ f: () => this.#flip(), z: () => this.#zoom() }, signal);
  }

  /**
   * @param {string} title
   * @param {...Node} controls What stands to the left of the board.
   * @returns {Screen}
   */
  screen(title, ...controls) {
    const tools = html(
      "div",
      { class: "row" },
      scriptChooser(() => this.turnTo(this.board.bottom)),
      iconButton("flip", "Turn the board (F)", () => this.#flip()),
      this.#zoomButton,
    );
    const nodes = [
      html("div", { class: "column left" }, ...controls),
      html("div", { class: "middle" }, this.board.element, this.overlay),
      html(
        "div",
        { class: "column right" },
        tools,
        this.#card,
        html("section", { class: "card moves" }, this.#moveList.element),
      ),
    ];
    return { title, nodes, isTable: true };
  }

  /** @param {number} piece */
  showCard(piece) {
    if (!piece || piece === this.#cardPiece) return;
    this.#cardPiece = piece;
    fill(this.#card, pieceCard(this.line.rules, piece, true));
  }

  /**
   * Shows the line's position, without arrows.
   * @param {Move} [moved] A move to animate.
   */
  show(moved) {
    [this.#opinion, this.#checked] = [undefined, []];
    this.#draw();
    this.#moveList.show();
    if (!moved?.mover) return;
    this.board.reveal(moved.path[moved.path.length - 1], "nearest");
    this.board.glide(moved);
  }

  /**
   * Draws a player's preferred moves as arrows, the likelier the thicker.
   * @param {Opinion | undefined} opinion
   */
  showOpinion(opinion) {
    this.#opinion = opinion;
    const { rules } = this.line;
    const preferred = (opinion?.moves ?? []).map(({ move, share }, place) => ({
      // A capture in place points at its victim: an arrow back would look like the victim's move.
      path: pathOf(rules, move).filter((square, leg, [origin]) => leg === 0 || square !== origin),
      width: 10 + 16 * (share ?? 0.7 / (1 + place) ** 2),
      name: place ? "preferred" : "preferred best",
    }));
    this.board.showArrows("over", preferred.reverse());
  }

  /**
   * Marks the royals that these moves would take.
   * @param {Move[]} threats
   */
  showChecks(threats) {
    const victims = threats.flatMap((move) => [...move.captures, ...move.burns]);
    const royals = victims.filter(({ piece }) => kindOf(this.line.rules, piece).royal);
    this.#checked = [...new Set(royals.map(({ square }) => square))];
    this.#tint();
    return royals.length > 0;
  }

  showPlates() {
    const [{ line }, { bottom }, fallen] = [this, this.board, this.line.fallen()];
    /** @param {Side} side */
    const draw = (side) => plate(line, side, this.names[side], fallen, !this.isOver && line.turn() === side);
    fill(this.plates, draw(opponent(bottom)), draw(bottom));
  }

  /** @param {Side} side */
  turnTo(side) {
    const piece = this.#cardPiece;
    this.board.turnTo(side);
    this.#cardPiece = 0;
    this.showCard(piece);
    this.#draw();
    this.onRedraw();
  }

  #draw() {
    this.board.show(this.line.board);
    this.#tint();
    this.showOpinion(this.#opinion);
    this.showPlates();
  }

  #tint() {
    const move = this.line.lastMove();
    /** @type {(name: Mark["name"], squares?: number[]) => Mark[]} */
    const marks = (name, squares = []) => squares.map((square) => ({ square, name }));
    this.board.showArrows("under", [{ path: move?.path ?? [], width: 9, name: "last" }]);
    this.board.mark("tints", [
      ...marks("left", move?.path.slice(0, -1)),
      ...marks("landed", move?.path.slice(-1)),
      ...marks(
        "burned",
        move && [...move.burns.map(({ square }) => square), ...(isBurned(move) ? move.path.slice(-1) : [])],
      ),
      ...marks("check", this.#checked),
    ]);
  }

  #flip() {
    this.turnTo(opponent(this.board.bottom));
  }

  #zoom() {
    const { board, line } = this;
    this.#zoomButton.ariaPressed = String(board.element.classList.toggle("zoomed"));
    const home = board.bottom === "b" ? line.board.length - Math.ceil(line.rules.files / 2) : line.rules.files >> 1;
    board.reveal(line.lastMove()?.path.at(-1) ?? home, "center");
  }
}
