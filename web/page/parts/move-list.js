// The moves of a game. Only the rows in sight exist, so thousands of plies cost nothing.

/** @import { Line } from "../game/line.js" */
import { sideIcon } from "../board/piece.js";
import { effectWords, moverWords, routeWords } from "../game/moves.js";
import { fill, html } from "../lib/dom.js";

const ROW_PIXELS = 26;

export class MoveList {
  #rows = html("ol", { "aria-label": "Moves" });
  element = html("div", { class: "move-list", scroll: () => this.#draw() }, this.#rows);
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
    fit.observe(this.element);
    signal.addEventListener("abort", () => fit.disconnect());
  }

  /** Brings the line's last move into sight. */
  show() {
    const [box, top] = [this.element, (this.#line.ply - 1) * ROW_PIXELS];
    this.#rows.style.height = `${this.#line.moves.length * ROW_PIXELS}px`;
    box.scrollTop = Math.max(top + 3 * ROW_PIXELS - box.clientHeight, Math.min(box.scrollTop, top - ROW_PIXELS));
    this.#draw();
  }

  #draw() {
    const [line, seek] = [this.#line, this.#seek];
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_PIXELS) - 4);
    const moves = line.moves.slice(first, first + Math.ceil(this.element.clientHeight / ROW_PIXELS) + 8);
    const rows = moves.map((move, offset) => {
      const ply = first + offset + 1;
      const row = html(
        "li",
        {
          class: seek && "link",
          "aria-current": ply === line.ply && "step",
          title: effectWords(line.rules, move) || null,
          pointerdown: seek && (() => seek(ply)),
        },
        html("span", { class: "ply" }, ply),
        sideIcon(line.turn(ply - 1)),
        html("span", { class: "mover" }, moverWords(line.rules, move)),
        move.burns.length > 0 && html("span", { class: "burns" }, `burns ${move.burns.length}`),
        html("span", { class: "route" }, routeWords(line.rules, move)),
      );
      row.style.top = `${(ply - 1) * ROW_PIXELS}px`;
      return row;
    });
    fill(this.#rows, ...rows);
  }
}
