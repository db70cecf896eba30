// The games of a file, filtered and a page at a time.

/** @import { GameIndex, GameSummary, Shelf } from "../types.js" */
import { sideIcon } from "../board/piece.js";
import { iconButton, menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { link, remember } from "../lib/router.js";
import { counted, grouped, reasonWords, resultWords } from "../lib/words.js";

const PAGE_ROWS = 20;

export class GameList {
  #filters = html("div", { class: "filters" });
  #rows = html("tbody");
  #pager = html("div", { class: "pager" });
  #shelf;
  #index;
  #state;

  /**
   * @param {Shelf} shelf
   * @param {GameIndex} index
   * @param {URLSearchParams} params
   */
  constructor(shelf, index, params) {
    this.#shelf = shelf;
    this.#index = index;
    const [player, against, result, page] = ["player", "against", "result", "page"].map((key) => params.get(key) ?? "");
    this.#state = { player, against, result, page };
    const headings = ["Game", "Black", "White", "Result", "Plies"].map((text) => html("th", { scope: "col" }, text));
    this.element = html(
      "section",
      { class: "card games" },
      html("div", { class: "heading" }, html("h2", {}, "Games"), this.#filters),
      html("div", { class: "scroller" }, html("table", {}, html("thead", {}, html("tr", {}, ...headings)), this.#rows)),
      this.#pager,
      index.has_more &&
        html("p", { class: "notes" }, `Only the first ${counted(index.games.length, "game")} are listed.`),
    );
    this.#drawFilters();
    this.#drawRows();
  }

  /**
   * Shows the games between two players, each given by its id.
   * @param {string} player
   * @param {string} against
   */
  showPairing(player, against) {
    this.#change({ player, against, result: "", page: "" });
    this.#drawFilters();
    this.element.scrollIntoView({ behavior: "smooth", block: "start" });
  }

  /** @param {Record<string, string>} changes */
  #change(changes) {
    remember(Object.assign(this.#state, changes));
    this.#drawRows();
  }

  #drawFilters() {
    const named = this.#index.players
      .filter(({ name }) => name)
      .map(({ id, name }) => ({ value: id ?? name, label: name }));
    const results = Object.entries({
      "": "Any result",
      ...(this.#state.player && { won: "Won", lost: "Lost" }),
      b: "Black wins",
      w: "White wins",
      draw: "Drawn",
      truncated: "Stopped",
    });
    /** @param {string} player */
    const changePlayer = (player) => {
      this.#change({ player, result: "", page: "" });
      this.#drawFilters();
    };
    const { player, against, result } = this.#state;
    fill(
      this.#filters,
      named.length > 1 && menu("Player", [{ value: "", label: "Any player" }, ...named], player, changePlayer),
      named.length > 1 &&
        menu("Opponent", [{ value: "", label: "Any opponent" }, ...named], against, (against) =>
          this.#change({ against, page: "" }),
        ),
      menu(
        "Result",
        results.map(([value, label]) => ({ value, label })),
        result,
        (result) => this.#change({ result, page: "" }),
      ),
    );
  }

  /** @param {GameSummary} game */
  #matches({ black, white, ending }) {
    const { player, against, result } = this.#state;
    const [b, w] = [black, white].map((place) => this.#index.players[place]).map(({ id, name }) => id ?? name);
    const seats = [
      { own: b, other: w, won: "b", lost: "w" },
      { own: w, other: b, won: "w", lost: "b" },
    ];
    return seats.some((seat) => {
      const wanted = result === "won" || result === "lost" ? seat[result] : result;
      return (
        (!player || seat.own === player) &&
        (!against || seat.other === against) &&
        (!wanted || ending?.result === wanted)
      );
    });
  }

  #drawRows() {
    const { games } = this.#index;
    const found = [...games.keys()].filter((place) => this.#matches(games[place]));
    const pages = Math.max(1, Math.ceil(found.length / PAGE_ROWS));
    const page = Math.min(Math.max(Math.floor(Number(this.#state.page)) || 1, 1), pages);
    fill(this.#rows, ...found.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((place) => this.#row(place + 1)));
    /** @type {(name: Parameters<typeof iconButton>[0], to: number) => HTMLElement} */
    const turn = (name, to) => {
      const control = iconButton(name, `The ${name} page`, () => this.#change({ page: String(to) }));
      return Object.assign(control, { disabled: to === page || to < 1 || to > pages });
    };
    const buttons = [turn("first", 1), turn("previous", page - 1), turn("next", page + 1), turn("last", pages)];
    const count = counted(found.length, "game") + (pages > 1 ? `, page ${grouped(page)} of ${grouped(pages)}` : "");
    fill(this.#pager, html("span", {}, count), ...(pages > 1 ? buttons : []));
  }

  /** @param {number} number */
  #row(number) {
    const { games, players } = this.#index;
    const { black, white, ending, plies } = games[number - 1];
    const href = link("replay", { ...this.#shelf.address, number: String(number) });
    /** @type {(side: "b" | "w", place: number) => HTMLElement} */
    const seat = (side, place) =>
      html("td", { class: ending?.result === side && "winner" }, sideIcon(side), players[place].name || "unnamed");
    return html(
      "tr",
      { class: "link", click: (event) => event.target instanceof HTMLAnchorElement || location.assign(href) },
      html("td", {}, html("a", { href }, `Game ${number}`)),
      seat("b", black),
      seat("w", white),
      html("td", {}, resultWords(ending), " ", html("small", {}, reasonWords(ending))),
      html("td", {}, grouped(plies)),
    );
  }
}
