// The dialog that starts a game: rule set, side, options and position.

/** @import { GameEntry, Library } from "../types.js" */
import { findGame, gameOptions, USUAL_GAME } from "../game/library.js";
import { api } from "../lib/api.js";
import { button, faultLine, field, menu, segments } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { go, link } from "../lib/router.js";
import { messageOf } from "../lib/words.js";

const SIDES = [
  { value: "b", label: "Black" },
  { value: "w", label: "White" },
  { value: "both", label: "Both" },
];

/**
 * The record with which the game that an address asks for begins.
 * @param {URLSearchParams} params
 */
export function startingRecord(params) {
  return api.start(params.get("game") ?? USUAL_GAME, params.getAll("rule"), params.get("position") ?? "");
}

/** A named option: a box to tick, or for `KEY=N` a number to fill in. */
class RuleControl {
  #name;
  #input;

  /**
   * @param {GameEntry["options"][number]} option
   * @param {string[]} inForce
   */
  constructor([name, about], inForce) {
    if (name.endsWith("=N")) {
      this.#name = name.slice(0, -1);
      const rule = inForce.find((rule) => rule.startsWith(this.#name));
      this.#input = html("input", { type: "number", min: 0, value: rule?.slice(this.#name.length) });
    } else {
      this.#name = name;
      this.#input = html("input", { type: "checkbox", checked: inForce.includes(name) });
    }
    const words = html("span", {}, html("code", {}, name), ` ${about}`);
    this.element = html("label", { class: "rule" }, this.#input, words);
  }

  /** As `--rule` takes it, or empty if it is not chosen. */
  rule() {
    const { type, value, checked } = this.#input;
    if (type === "number") return value && this.#name + value;
    return checked ? this.#name : "";
  }
}

export class NewGameDialog {
  #position = html("input", { placeholder: "The usual start", "aria-label": "Position", spellcheck: "false" });
  #ruleBox = html("div");
  #fault = faultLine();
  /** @type {RuleControl[]} */
  #rules = [];
  #game = "";
  #library;
  #side;
  #inForce;
  #opponent;

  /**
   * @param {Library} library
   * @param {object} present The game in play, whose choices the dialog starts with.
   * @param {string} present.game
   * @param {string} present.side
   * @param {string[]} present.rules
   * @param {{player: string, level: string}} present.opponent It is read when the game starts.
   */
  constructor(library, { game, side, rules, opponent }) {
    this.#library = library;
    this.#side = side;
    this.#inForce = rules;
    this.#opponent = opponent;
    this.#chooseGame(game);

    const games = menu("Game", gameOptions(library.games), game, (id) => this.#chooseGame(id));
    const sides = segments("You play", SIDES, side, (chosen) => {
      this.#side = chosen;
    });
    const summary = html("summary", {}, "Position and rule options");
    const cancel = button("Cancel", () => this.element.close());
    const start = button("Start", () => this.#start(), { class: "primary" });
    /** @type {HTMLDialogElement} */
    this.element = html(
      "dialog",
      { class: "card" },
      html("h2", {}, "New game"),
      field("Game", games),
      field("You play", sides),
      html("details", {}, summary, field("Position", this.#position), this.#ruleBox),
      this.#fault,
      html("div", { class: "row" }, cancel, start),
    );
  }

  /** @param {string} id */
  #chooseGame(id) {
    this.#game = id;
    this.#rules = findGame(this.#library, id).options.map((option) => new RuleControl(option, this.#inForce));
    fill(this.#ruleBox, ...this.#rules.map((control) => control.element));
  }

  async #start() {
    const position = this.#position.value.trim();
    const rules = this.#rules.map((control) => control.rule()).filter(Boolean);
    try {
      await api.start(this.#game, rules, position);
    } catch (error) {
      fill(this.#fault, messageOf(error));
      return;
    }
    const choices = Object.entries({ game: this.#game, side: this.#side, ...this.#opponent, position });
    go(link("play", [...choices, ...rules.map((rule) => ["rule", rule])]));
  }
}
