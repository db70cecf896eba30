// The moves that a review has marked, each with the better move.

/** @import { ReviewedMove, ReviewedMoves } from "../types.js" */
/** @import { Line } from "../game/line.js" */
import { sideIcon } from "../board/piece.js";
import { moverWords, readMove, routeWords } from "../game/moves.js";
import { iconButton, setAvailable } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { joined } from "../lib/words.js";

export const MARKS = {
  "?!": { name: "inaccuracy", words: "An inaccuracy" },
  "?": { name: "mistake", words: "A mistake" },
  "??": { name: "blunder", words: "A blunder" },
};

/** @param {ReviewedMove["mark"] | undefined} mark */
export function markBadge(mark) {
  return mark && html("span", { class: `badge ${MARKS[mark].name}`, title: MARKS[mark].words }, mark);
}

/**
 * A cost in points of a hundred, such as `−12`. Empty if it rounds to none.
 * @param {number} cost
 */
export function costWords(cost) {
  const points = Math.round(100 * cost);
  return points > 0 ? `−${points}` : "";
}

/**
 * Such as `Better: Lion 7j×7i`.
 * @param {Line} line
 * @param {number} ply The one at which it could have been played.
 * @param {ReviewedMove} reviewed
 */
export function betterWords(line, ply, { better }) {
  if (!better) return "";
  const move = readMove(line.rules, line.boardAt(ply), better);
  return joined(["Better:", moverWords(line.rules, move), routeWords(line.rules, move)], " ");
}

export class TurningPoints {
  #list = html("ol", { "aria-label": "Turning points" });
  #previous = iconButton("previous", "Previous mistake (P)", () => this.goToPrevious());
  #next = iconButton("next", "Next mistake (N)", () => this.goToNext());
  element = html(
    "section",
    { class: "card turning-points", hidden: true },
    html("div", { class: "row" }, html("h2", {}, "Turning points"), this.#previous, this.#next),
    this.#list,
  );
  /**
   * Each marked move's row, by the move's number.
   * @type {Map<number, HTMLElement>}
   */
  #rows = new Map();
  /** @type {ReviewedMoves} */
  #moves = [];
  #line;
  #seek;

  /**
   * @param {Line} line
   * @param {(ply: number) => void} seek
   */
  constructor(line, seek) {
    this.#line = line;
    this.#seek = seek;
  }

  /** @param {ReviewedMoves} moves */
  show(moves) {
    if (moves === this.#moves) return;
    this.#moves = moves;
    this.#rows.clear();
    for (const [ply, reviewed] of moves.entries()) {
      if (reviewed?.mark) this.#rows.set(ply + 1, this.#row(ply, reviewed));
    }
    fill(this.#list, ...this.#rows.values());
    this.element.hidden = moves.length === 0;
    this.showPlace();
  }

  /** Marks the row of the line's last move. */
  showPlace() {
    for (const [number, row] of this.#rows) row.ariaCurrent = number === this.#line.ply ? "step" : null;
    setAvailable(this.#previous, this.#before() !== undefined);
    setAvailable(this.#next, this.#after() !== undefined);

    const row = this.#rows.get(this.#line.ply);
    const list = this.#list;
    if (row) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }

  goToPrevious() {
    this.#seek(this.#before() ?? this.#line.ply);
  }

  goToNext() {
    this.#seek(this.#after() ?? this.#line.ply);
  }

  #before() {
    return [...this.#rows.keys()].findLast((number) => number < this.#line.ply);
  }

  #after() {
    return [...this.#rows.keys()].find((number) => number > this.#line.ply);
  }

  /** @type {(ply: number, reviewed: ReviewedMove) => HTMLElement} */
  #row(ply, reviewed) {
    const line = this.#line;
    const move = line.moves[ply];
    const played = html(
      "div",
      { class: "move" },
      html("span", { class: "ply" }, ply + 1),
      sideIcon(line.turn(ply)),
      html("span", { class: "mover" }, moverWords(line.rules, move)),
      html("span", { class: "route" }, routeWords(line.rules, move)),
      markBadge(reviewed.mark),
      html("span", { class: "cost" }, costWords(reviewed.cost)),
    );
    const better = html("small", {}, betterWords(line, ply, reviewed));
    return html("li", { class: "link", click: () => this.#seek(ply + 1) }, played, better);
  }
}
