// Ratings, each with its 95% interval as a bar.

/** @import { Standing } from "../types.js" */
import { dataTable, nameLabel } from "../lib/controls.js";
import { html, svg } from "../lib/dom.js";
import { grouped, joined, percent, signed } from "../lib/words.js";

/** @typedef {{least: number, most: number}} Span The Elo at the two ends of the bars. */

/** @param {Standing[]} players Best first. */
export function ratingsCard(players) {
  const rated = players.filter(({ games }) => games > 0);
  const span = {
    least: Math.min(0, ...rated.map(({ elo_low }) => elo_low)),
    most: Math.max(1, ...rated.map(({ elo_high }) => elo_high)),
  };
  const rows = players.map((player, place) => row(player, place, span));

  const hasSweeps = rated.some(({ bounded }) => !bounded);
  const anchors = new Set(rated.map(({ anchor }) => anchor));
  const notes = [
    hasSweeps && "* Only results of 100% link it to the anchor, so the true gap may be any amount wider.",
    anchors.size > 1 && "Groups of players have not met, so each has a scale of its own.",
  ];
  return html(
    "section",
    { class: "card ratings" },
    html("h2", {}, "Ratings"),
    dataTable(["#", "Player", "Elo", "95% interval", "", "Games", "Score"], html("tbody", {}, ...rows)),
    html("p", { class: "notes" }, joined(notes, " ")),
  );
}

/** @type {(player: Standing, place: number, span: Span) => HTMLElement} */
function row(player, place, span) {
  const hasPlayed = player.games > 0;
  return html(
    "tr",
    {},
    html("td", {}, place + 1),
    html("th", { scope: "row" }, nameLabel(player.name)),
    html("td", { class: "elo" }, hasPlayed ? signed(player.elo) : "–"),
    html("td", {}, intervalWords(player)),
    html("td", { class: "bar" }, hasPlayed && bar(player, span)),
    html("td", {}, grouped(player.games)),
    html("td", {}, hasPlayed && percent(player.points / player.games)),
  );
}

/** @type {(player: Standing, span: Span) => SVGElement} */
function bar({ elo, elo_low, elo_high, bounded }, { least, most }) {
  /** @param {number} value */
  const at = (value) => `${3 + (94 * (value - least)) / (most - least)}%`;
  return svg(
    "svg",
    { class: "interval", "aria-hidden": "true" },
    svg("line", { class: "zero", x1: at(0), x2: at(0), y1: 0, y2: "100%" }),
    svg("line", { x1: at(elo_low), x2: at(elo_high), y1: "50%", y2: "50%", "stroke-dasharray": !bounded && "2 7" }),
    svg("circle", { cx: at(elo), cy: "50%", r: 5 }),
  );
}

/** @param {Standing} player */
function intervalWords({ name, anchor, games, bounded, elo_low, elo_high }) {
  if (games === 0) return "no games";
  if (name === anchor) return "anchor";
  return `${bounded ? "" : "* "}${signed(elo_low)} to ${signed(elo_high)}`;
}
