// The dialog that starts a game: rule set, side, options and position.

/** @import { GameEntry } from "../types.js" */
import { api } from "../lib/api.js";
import { button, field, menu, segments } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { go, link, messageOf } from "../lib/router.js";

const SIDES = [
  { value: "b", label: "Black" },
  { value: "w", label: "White" },
  { value: "both", label: "Both" },
];

/**
 * @param {GameEntry[]} games
 * @param {string | null} id
 */
export function findGame(games, id) {
  const game = games.find((game) => game.id === (id ?? "chu"));
  if (!game) throw new Error(`There is no game “${id}” here.`);
  return game;
}

/** @param {GameEntry[]} games */
export function gameOptions(games) {
  return games.map(({ id, title }) => ({ value: id, label: title }));
}

/**
 * The record, with no moves yet, that an address asks for.
 * @param {GameEntry[]} games
 * @param {URLSearchParams} params
 */
export function freshRecord(games, params) {
  const { record } = findGame(games, params.get("game"));
  const rules = [...(record.rules ?? []), ...params.getAll("rule")];
  return { ...record, rules, start: params.get("position") || record.start };
}

/**
 * A named option, with a way to read what was chosen.
 * @param {[string, string]} option
 * @param {string[]} inForce
 */
function ruleControl([name, about], inForce) {
  const key = name.replace(/N$/, "");
  const input = name.endsWith("=N")
    ? html("input", { type: "number", min: 0, value: inForce.find((rule) => rule.startsWith(key))?.slice(key.length) })
    : html("input", { type: "checkbox", checked: inForce.includes(name) });
  const chosen = () => (input.type === "number" ? input.value && key + input.value : input.checked && name);
  return {
    element: html("label", { class: "rule" }, input, html("span", {}, html("code", {}, name), ` ${about}`)),
    chosen,
  };
}

/**
 * @param {GameEntry[]} games
 * @param {() => Record<string, string>} opponent The parameters that keep the present opponent.
 * @param {URLSearchParams} params
 */
export function newGameDialog(games, opponent, params) {
  const choice = { game: params.get("game") ?? "chu", side: params.get("side") ?? "b" };
  const position = html("input", { placeholder: "The usual start", "aria-label": "Position", spellcheck: "false" });
  const [ruleBox, fault] = [html("div"), html("p", { class: "fault", role: "alert" })];
  /** @type {ReturnType<typeof ruleControl>[]} */
  let rules = [];
  /** @param {string} id */
  const chooseGame = (id) => {
    const { options, record } = findGame(games, id);
    rules = (record.definition ? [] : options).map((option) => ruleControl(option, params.getAll("rule")));
    choice.game = id;
    fill(ruleBox, ...rules.map((rule) => rule.element));
  };
  const start = async () => {
    const pairs = Object.entries({ ...choice, ...opponent(), position: position.value.trim() });
    const asked = [...pairs, ...rules.map((rule) => ["rule", rule.chosen() || ""])].filter(([, value]) => value);
    await api.moves(freshRecord(games, new URLSearchParams(asked)));
    go(link("play", asked));
  };
  chooseGame(choice.game);
  /** @type {HTMLDialogElement} */
  const dialog = html(
    "dialog",
    { class: "card" },
    html("h2", {}, "New game"),
    field("Game", menu("Game", gameOptions(games), choice.game, chooseGame)),
    field(
      "You play",
      segments("You play", SIDES, choice.side, (side) => Object.assign(choice, { side })),
    ),
    html("details", {}, html("summary", {}, "Position and rule options"), field("Position", position), ruleBox),
    fault,
    html(
      "div",
      { class: "row" },
      button("Cancel", () => dialog.close()),
      button("Start", () => start().catch((error) => fill(fault, messageOf(error))), { class: "primary" }),
    ),
  );
  return dialog;
}
