// The moves of a game. Only the rows in sight exist, so thousands of plies cost nothing.

/** @import { ReviewedMoves } from "../types.js" */
/** @import { Line } from "../game/line.js" */
import { sideIcon } from "../board/piece.js";
import { moverWords, moveWords, routeWords } from "../game/moves.js";
import { fill, html } from "../lib/dom.js";
import { joined, percent, SIDE_NAMES } from "../lib/words.js";
import { costWords, markBadge } from "./turning-points.js";

const ROW_PIXELS = 26;
/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 4;

export class MoveList {
  #rows = html("ol", { "aria-label": "Moves" });
  #scroller = html("div", { class: "move-list", scroll: () => this.#draw() }, this.#rows);
  #heading = html("small", { hidden: true }, "The mover’s chance before it, and its cost");
  element = html("section", { class: "card moves" }, this.#heading, this.#scroller);
  /** @type {ReviewedMoves} */
  #review = [];
  #line;
  #seek;

  /**
   * @param {Line} line
   * @param {((ply: number) => void) | undefined} seek What a click on a move does.
   * @param {AbortSignal} signal
   */
  constructor(line, seek, signal) {
    this.#line = line;
    this.#seek = seek;
    const fit = new ResizeObserver(() => this.show());
    fit.observe(this.#scroller);
    signal.addEventListener("abort", () => fit.disconnect());
  }

  /** Brings the line's last move into sight, with a row above it and two below. */
  show() {
    const box = this.#scroller;
    this.#rows.style.height = `${this.#line.moves.length * ROW_PIXELS}px`;

    const top = (this.#line.ply - 1) * ROW_PIXELS;
    const least = top + 3 * ROW_PIXELS - box.clientHeight;
    const most = top - ROW_PIXELS;
    box.scrollTop = Math.max(least, Math.min(box.scrollTop, most));
    this.#draw();
  }

  /** @param {ReviewedMoves} review */
  showReview(review) {
    this.#review = review;
    this.#heading.hidden = review.length === 0;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS, 0);
    const end = Math.min(Math.ceil((scrollTop + clientHeight) / ROW_PIXELS) + SPARE_ROWS, this.#line.moves.length);
    const rows = [];
    for (let ply = first; ply < end; ply++) rows.push(this.#row(ply));
    fill(this.#rows, ...rows);
  }

  /** @param {number} ply The one before the move. */
  #row(ply) {
    const line = this.#line;
    const seek = this.#seek;
    const move = line.moves[ply];
    const side = line.turn(ply);
    const reviewed = this.#review.at(ply);
    const verdict =
      reviewed && `${SIDE_NAMES[side]} had ${percent(reviewed.chance)}, and gave away ${percent(reviewed.cost)}`;

    const row = html(
      "li",
      {
        class: seek ? "move link" : "move",
        "aria-current": ply + 1 === line.ply && "step",
        title: joined([moveWords(line.rules, move), verdict], ". "),
        pointerdown: seek && (() => seek(ply + 1)),
      },
      html("span", { class: "ply" }, ply + 1),
      sideIcon(side),
      html("span", { class: "mover" }, moverWords(line.rules, move)),
      move.burns.length > 0 && html("span", { class: "burns" }, `burns ${move.burns.length}`),
      move.sweeps.length > 0 && html("span", { class: "burns" }, `sweeps ${move.sweeps.length}`),
      html("span", { class: "route" }, routeWords(line.rules, move)),
      markBadge(reviewed?.mark),
      reviewed && html("span", { class: "chance" }, percent(reviewed.chance)),
      reviewed && html("span", { class: "cost" }, costWords(reviewed.cost)),
    );
    row.style.top = `${ply * ROW_PIXELS}px`;
    return row;
  }
}
