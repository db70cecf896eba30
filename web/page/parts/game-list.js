// The games of a file, filtered and a page at a time.

/** @import { GameFile, GameIndex, GameSummary, Participant, Side } from "../types.js" */
import { sideIcon } from "../board/piece.js";
import { dataTable, iconButton, menu, nameLabel, setAvailable, setOptions } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { link, remember } from "../lib/router.js";
import { counted, grouped, joined, opponent, reasonWords, resultWords } from "../lib/words.js";

const PAGE_ROWS = 20;
const OWN_RESULTS = [
  { value: "won", label: "Won" },
  { value: "lost", label: "Lost" },
];
const RESULTS = [
  { value: "b", label: "Black wins" },
  { value: "w", label: "White wins" },
  { value: "draw", label: "Drawn" },
  { value: "truncated", label: "Stopped" },
];

/**
 * The address, filters and all, at which each file's list was last seen.
 * @type {Map<string, string>}
 */
const lastAddresses = new Map();

/**
 * The way back from a game to its list.
 * @param {GameFile} file
 */
export function listAddress(file) {
  return lastAddresses.get(keyOf(file)) ?? link("games", file.address);
}

/** @param {GameFile} file */
function keyOf(file) {
  return JSON.stringify(file.address);
}

/** @param {Participant} player */
function idOf({ id, name }) {
  return id ?? name;
}

/** Its controls are made once and then updated, so that they keep the focus. */
export class GameList {
  #menus = {
    player: menu("Player", [], "", (player) => this.#change({ player, result: "", page: "" })),
    against: menu("Opponent", [], "", (against) => this.#change({ against, page: "" })),
    result: menu("Result", [], "", (result) => this.#change({ result, page: "" })),
  };
  #pageButtons = {
    first: iconButton("first", "The first page", () => this.#turnTo(1)),
    previous: iconButton("previous", "The previous page", () => this.#turnTo(this.#page - 1)),
    next: iconButton("next", "The next page", () => this.#turnTo(this.#page + 1)),
    last: iconButton("last", "The last page", () => this.#turnTo(this.#pages)),
  };
  #rows = html("tbody");
  #count = html("span");
  #notes = html("p", { class: "notes" });
  #page = 1;
  #pages = 1;
  #file;
  #index;
  #choices;

  /**
   * @param {GameFile} file
   * @param {GameIndex} index
   * @param {URLSearchParams} params
   */
  constructor(file, index, params) {
    this.#file = file;
    this.#index = index;
    this.#choices = {
      player: params.get("player") ?? "",
      against: params.get("against") ?? "",
      result: params.get("result") ?? "",
      page: params.get("page") ?? "",
    };
    const filters = html("div", { class: "filters" }, ...Object.values(this.#menus));
    this.element = html(
      "section",
      { class: "card games" },
      html("div", { class: "heading" }, html("h2", {}, "Games"), filters),
      dataTable(["Game", "Black", "White", "Result", "Plies"], this.#rows),
      html("div", { class: "pager" }, this.#count, ...Object.values(this.#pageButtons)),
      this.#notes,
    );
    this.#drawFilters();
    this.#drawRows();
  }

  /** @param {GameIndex} index The same file's, now that it has grown. */
  update(index) {
    const hasNewPlayers = JSON.stringify(index.players) !== JSON.stringify(this.#index.players);
    this.#index = index;
    // Drawing a menu again would close it.
    if (hasNewPlayers) this.#drawFilters();
    this.#drawRows();
  }

  /**
   * Shows the games between two players, each given by its id.
   * @param {string} player
   * @param {string} against
   */
  showPairing(player, against) {
    this.#change({ player, against, result: "", page: "" });
    this.element.scrollIntoView({ behavior: "smooth", block: "start" });
  }

  /** @param {number} page */
  #turnTo(page) {
    if (page >= 1 && page <= this.#pages) this.#change({ page: String(page) });
  }

  /** @param {Record<string, string>} changes */
  #change(changes) {
    Object.assign(this.#choices, changes);
    remember(this.#choices);
    this.#drawFilters();
    this.#drawRows();
  }

  #drawFilters() {
    const { player, against, result } = this.#choices;
    const named = this.#index.players.filter(({ name }) => name);
    const players = named.map((each) => ({ value: idOf(each), label: each.name }));
    const results = player ? [...OWN_RESULTS, ...RESULTS] : RESULTS;

    const menus = this.#menus;
    setOptions(menus.player, [{ value: "", label: "Any player" }, ...players], player);
    setOptions(menus.against, [{ value: "", label: "Any opponent" }, ...players], against);
    setOptions(menus.result, [{ value: "", label: "Any result" }, ...results], result);
    menus.player.hidden = named.length < 2;
    menus.against.hidden = named.length < 2;
  }

  /**
   * Whether a game passes the filters, with the chosen player on this side.
   * @param {GameSummary} game
   * @param {Side} side
   */
  #matches(game, side) {
    const { player, against, result } = this.#choices;
    const places = { b: game.black, w: game.white };
    if (player && idOf(this.#index.players[places[side]]) !== player) return false;
    if (against && idOf(this.#index.players[places[opponent(side)]]) !== against) return false;
    if (result === "won") return game.ending?.result === side;
    if (result === "lost") return game.ending?.result === opponent(side);
    return !result || game.ending?.result === result;
  }

  #drawRows() {
    const { games, has_more, is_cut_short } = this.#index;
    const numbers = [];
    for (const [place, game] of games.entries()) {
      if (this.#matches(game, "b") || this.#matches(game, "w")) numbers.push(place + 1);
    }
    this.#pages = Math.max(Math.ceil(numbers.length / PAGE_ROWS), 1);
    const asked = Math.floor(Number(this.#choices.page)) || 1;
    this.#page = Math.min(Math.max(asked, 1), this.#pages);

    const onPage = numbers.slice((this.#page - 1) * PAGE_ROWS, this.#page * PAGE_ROWS);
    fill(this.#rows, ...onPage.map((number) => this.#row(number)));
    this.#drawPager(numbers.length);

    const notes = [
      has_more && `Only the first ${counted(games.length, "game")} are listed.`,
      is_cut_short &&
        `Game ${grouped(games.length + 1)} is cut short, and left out: the file is damaged, or is still being written.`,
    ];
    fill(this.#notes, joined(notes, " "));
    this.#notes.classList.toggle("fault", is_cut_short);
    lastAddresses.set(keyOf(this.#file), location.hash || link(""));
  }

  /** @param {number} games */
  #drawPager(games) {
    const hasPages = this.#pages > 1;
    const place = hasPages && `page ${grouped(this.#page)} of ${grouped(this.#pages)}`;
    fill(this.#count, joined([counted(games, "game"), place], ", "));

    const { first, previous, next, last } = this.#pageButtons;
    for (const control of [first, previous]) setAvailable(control, this.#page > 1);
    for (const control of [next, last]) setAvailable(control, this.#page < this.#pages);
    for (const control of [first, previous, next, last]) control.hidden = !hasPages;
  }

  /** @param {number} number */
  #row(number) {
    const { games, players } = this.#index;
    const { black, white, ending, plies } = games[number - 1];
    const href = link("replay", { ...this.#file.address, number: String(number) });
    /** @param {Event} event */
    const click = (event) => {
      if (!(event.target instanceof HTMLAnchorElement)) location.assign(href);
    };
    /** @type {(side: Side, place: number) => HTMLElement} */
    const seat = (side, place) => {
      const name = nameLabel(players[place].name || "unnamed");
      return html("td", { class: ending?.result === side && "winner" }, sideIcon(side), name);
    };
    return html(
      "tr",
      { class: "link", click },
      html("td", {}, html("a", { href }, `Game ${number}`)),
      seat("b", black),
      seat("w", white),
      html("td", {}, resultWords(ending), " ", html("small", {}, reasonWords(ending))),
      html("td", {}, grouped(plies)),
    );
  }
}
