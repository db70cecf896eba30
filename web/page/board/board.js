// The board: squares, pieces, and layers of marks and arrows. It redraws only the squares that change.

/** @import { Move, Rules, Side } from "../types.js" */
/** @import { Mark } from "./marks.js" */
import { html, svg } from "../lib/dom.js";
import { drawArrow, drawMark, gridPath } from "./marks.js";
import { drawPiece } from "./piece.js";

const UNIT = 100;
const GLIDE_MS = 170;

export class Board {
  /** @type {Side} */
  bottom = "b";
  /** @type {(square: number) => void} */
  onClick = () => {};
  /** @type {(square: number | null) => void} */
  onPoint = () => {};
  #ground = svg("g");
  #pieces = svg("g");
  #squares = svg("g", { class: "squares" });
  #layers = { tints: svg("g"), chosen: svg("g"), targets: svg("g"), preview: svg("g") };
  #arrows = { under: svg("g"), over: svg("g") };
  /** @type {({piece: number, node: SVGGElement} | undefined)[]} */
  #shown = [];

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    /** The rim holds the coordinates, so on a large board it is wider than on a small one. */
    this.rim = 22 + 1.6 * Math.max(rules.files, rules.ranks);
    const width = rules.files * UNIT + 2 * this.rim;
    const height = rules.ranks * UNIT + 2 * this.rim;
    const { tints, chosen, targets, preview } = this.#layers;
    this.picture = svg(
      "svg",
      {
        class: "board",
        viewBox: `${-this.rim} ${-this.rim} ${width} ${height}`,
        role: "img",
        "aria-label": "The board",
      },
      svg("rect", { class: "wood", x: -this.rim, y: -this.rim, width, height, rx: this.rim / 3 }),
      tints,
      this.#ground,
      this.#arrows.under,
      this.#pieces,
      this.#arrows.over,
      chosen,
      targets,
      preview,
      this.#squares,
    );
    this.element = html("div", { class: "board-box" }, this.picture);
    this.picture.addEventListener("pointerleave", () => this.onPoint(null));
    this.turnTo("b");
  }

  /**
   * @param {number} square
   * @returns {[number, number]}
   */
  centre(square) {
    const { files, squares } = this.rules;
    const seen = this.bottom === "b" ? square : squares.length - 1 - square;
    const column = seen % files;
    const row = Math.floor(seen / files);
    return [(column + 0.5) * UNIT, (row + 0.5) * UNIT];
  }

  /**
   * Puts a side at the bottom. Pieces, marks and arrows must then be shown again.
   * @param {Side} side
   */
  turnTo(side) {
    this.bottom = side;
    this.#shown = [];
    this.#pieces.replaceChildren();
    this.#ground.replaceChildren(this.#lines(), ...this.#stars(), ...this.#coordinates());

    const targets = this.rules.squares.map((name, square) => {
      const [x, y] = this.centre(square).map((at) => at - UNIT / 2);
      const events = { click: () => this.onClick(square), pointerenter: () => this.onPoint(square) };
      return svg("rect", { x, y, width: UNIT, height: UNIT, "data-square": name, ...events });
    });
    this.#squares.replaceChildren(...targets);
  }

  #lines() {
    return svg("path", { class: "lines", d: gridPath(this.rules.files, this.rules.ranks, UNIT) });
  }

  /** The dots at the corners of the promotion zones. */
  #stars() {
    const { files, ranks, zone } = this.rules;
    if (zone === 0 || 2 * zone >= Math.min(files, ranks)) return [];
    const stars = [];
    for (const x of [zone, files - zone]) {
      for (const y of [zone, ranks - zone])
        stars.push(svg("circle", { class: "star", cx: x * UNIT, cy: y * UNIT, r: 6 }));
    }
    return stars;
  }

  #coordinates() {
    const { files, squares } = this.rules;
    /** @type {(x: number, y: number, text: string) => SVGElement} */
    const label = (x, y, text) => svg("text", { class: "coordinate", x, y, "font-size": 0.6 * this.rim }, text);
    const labels = [];
    for (const [square, name] of squares.entries()) {
      const [x, y] = this.centre(square);
      if (square < files) labels.push(label(x, -this.rim / 2, name.replace(/\D+/, "")));
      if (square % files === 0) labels.push(label(files * UNIT + this.rim / 2, y, name.replace(/\d+/, "")));
    }
    return labels;
  }

  /** @param {number[]} board */
  show(board) {
    for (const [square, piece] of board.entries()) {
      if ((this.#shown[square]?.piece ?? 0) === piece) continue;
      this.#shown[square]?.node.remove();
      this.#shown[square] = piece ? { piece, node: this.#place(square, piece) } : undefined;
    }
  }

  /** @type {(square: number, piece: number) => SVGGElement} */
  #place(square, piece) {
    const { id } = this.rules.pieces[Math.abs(piece) - 1];
    const attributes = { "data-at": this.rules.squares[square], "data-piece": piece > 0 ? id : id.toLowerCase() };
    const node = svg("g", attributes, drawPiece(this.rules, piece, this.bottom));
    node.style.transform = this.#shift(square);
    return this.#pieces.appendChild(node);
  }

  /** @param {number} square */
  #shift(square) {
    const [x, y] = this.centre(square);
    return `translate(${x}px, ${y}px)`;
  }

  /**
   * Slides the piece that has just moved along its way.
   * @param {Move} move
   */
  glide({ path }) {
    const node = this.#shown[path[path.length - 1]]?.node;
    if (!node || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const frames = path.map((square) => ({ transform: this.#shift(square) }));
    // It passes over the other pieces.
    this.#pieces.append(node);
    node.animate(frames, { duration: GLIDE_MS * (path.length - 1), easing: "ease-out" });
  }

  /**
   * @param {"tints" | "chosen" | "targets" | "preview"} layer
   * @param {Mark[]} marks
   */
  mark(layer, marks) {
    const drawn = marks.map(({ square, name }) => drawMark(name, this.centre(square), this.rules.squares[square]));
    this.#layers[layer].replaceChildren(...drawn);
  }

  /**
   * @param {"under" | "over"} layer Under the pieces, or over them.
   * @param {{path: number[], width: number, name: string}[]} arrows
   */
  showArrows(layer, arrows) {
    const boldness = Math.sqrt(Math.max(this.rules.files / 12, 1));
    const drawn = [];
    for (const { path, width, name } of arrows) {
      const points = path.map((square) => this.centre(square));
      if (points.length > 1) drawn.push(drawArrow(points, boldness * width, name));
    }
    this.#arrows[layer].replaceChildren(...drawn);
  }

  /**
   * Scrolls a zoomed board until a square is in sight.
   * @param {number} square
   * @param {ScrollLogicalPosition} where
   */
  reveal(square, where) {
    if (!this.element.classList.contains("zoomed")) return;
    this.#squares.children[square].scrollIntoView({ block: where, inline: where });
  }
}
