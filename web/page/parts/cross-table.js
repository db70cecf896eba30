// Each player's score against each other.

/** @import { Pairing, Standing } from "../types.js" */
import { nameLabel } from "../lib/controls.js";
import { html } from "../lib/dom.js";
import { joined, percent } from "../lib/words.js";

const MAX_PLAYERS = 60;

/**
 * @param {Pairing} pairing
 * @returns {Pairing}
 */
function reversed(pairing) {
  const { a, b, wins, losses, score, score_low, score_high } = pairing;
  return {
    ...pairing,
    a: b,
    b: a,
    wins: losses,
    losses: wins,
    score: 1 - score,
    score_low: 1 - score_high,
    score_high: 1 - score_low,
  };
}

/**
 * The pairings that have had a game, each from both sides.
 * @param {Pairing[]} pairings
 */
function byNames(pairings) {
  /** @type {Map<string, Pairing>} */
  const met = new Map();
  for (const pairing of pairings) {
    if (pairing.wins + pairing.draws + pairing.losses + pairing.truncated === 0) continue;
    met.set(keyOf(pairing.a, pairing.b), pairing);
    met.set(keyOf(pairing.b, pairing.a), reversed(pairing));
  }
  return met;
}

/** @type {(player: string, against: string) => string} */
function keyOf(player, against) {
  return JSON.stringify([player, against]);
}

/**
 * @param {Pairing | undefined} pairing
 * @param {() => void} click
 */
function cell(pairing, click) {
  if (!pairing) return html("td", { class: "unmet" });
  const { a, b, wins, draws, losses, truncated, score, score_low, score_high, adjudicated } = pairing;
  const title =
    `${a} against ${b}: ${percent(score)} (${percent(score_low)} to ${percent(score_high)}). ` +
    `${wins} won, ${draws} drawn, ${losses} lost, ${truncated} stopped; ${adjudicated} decided on material.`;
  const counts = `${wins}–${draws}–${losses}${truncated ? ` (${truncated})` : ""}`;
  const attributes = { type: "button", class: score < 0.5 ? "behind" : "ahead", title, click };
  const button = html("button", attributes, html("strong", {}, percent(score)), html("small", {}, counts));
  button.style.setProperty("--lean", percent(Math.abs(score - 0.5)));
  return html("td", {}, button);
}

/**
 * @param {Standing[]} players Best first.
 * @param {Pairing[]} pairings
 * @param {(player: string, against: string) => void} open
 */
export function crossTableCard(players, pairings, open) {
  const shown = players.slice(0, MAX_PLAYERS);
  const met = byNames(pairings);
  const rows = shown.map((player, place) => {
    const heading = html("th", { scope: "row" }, html("small", {}, place + 1), nameLabel(player.name));
    const cells = shown.map((other) => cell(met.get(keyOf(player.name, other.name)), () => open(player.id, other.id)));
    return html("tr", {}, heading, ...cells);
  });
  const headings = shown.map(({ name }, place) =>
    html("th", { scope: "col", title: name }, html("small", {}, place + 1), shown.length < 9 && name),
  );
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...rows),
  );
  table.style.setProperty("--players", String(shown.length));

  const notes = [
    "The row’s score, then won–drawn–lost, with games stopped unfinished in brackets. Click a cell for its games.",
    players.length > shown.length && `Only the best ${MAX_PLAYERS} players are shown; the list of games has them all.`,
    pairings.some(({ duplicates }) => duplicates > 0) && "Some games are duplicates, so the intervals are too narrow.",
  ];
  return html(
    "section",
    { class: "card cross-table" },
    html("h2", {}, "Cross-table"),
    html("div", { class: "scroller" }, table),
    html("p", { class: "notes" }, joined(notes, " ")),
  );
}
