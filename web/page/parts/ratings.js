// Ratings, each with its 95% interval as a bar.

/** @import { Standing } from "../types.js" */
import { html, svg } from "../lib/dom.js";
import { grouped, percent, signed } from "../lib/words.js";

/** @param {Standing[]} players Best first. */
export function ratingsCard(players) {
  const rated = players.filter(({ games }) => games > 0);
  const least = Math.min(0, ...rated.map(({ elo_low }) => elo_low));
  const most = Math.max(1, ...rated.map(({ elo_high }) => elo_high));
  /** @param {number} elo */
  const at = (elo) => `${3 + (94 * (elo - least)) / (most - least)}%`;
  /** @param {Standing} player */
  const bar = ({ elo, elo_low, elo_high, bounded }) =>
    svg(
      "svg",
      { class: "interval", "aria-hidden": "true" },
      svg("line", { class: "zero", x1: at(0), x2: at(0), y1: 0, y2: "100%" }),
      svg("line", { x1: at(elo_low), x2: at(elo_high), y1: "50%", y2: "50%", "stroke-dasharray": !bounded && "2 7" }),
      svg("circle", { cx: at(elo), cy: "50%", r: 5 }),
    );
  const rows = players.map((player, place) =>
    html(
      "tr",
      {},
      html("td", {}, place + 1),
      html("th", { scope: "row" }, player.name),
      html("td", { class: "elo" }, player.games ? signed(player.elo) : "–"),
      html("td", {}, intervalWords(player)),
      html("td", { class: "bar" }, player.games > 0 && bar(player)),
      html("td", {}, grouped(player.games)),
      html("td", {}, player.games > 0 && percent(player.points / player.games)),
    ),
  );
  const headings = ["#", "Player", "Elo", "95% interval", "", "Games", "Score"].map((text) =>
    html("th", { scope: "col" }, text),
  );
  const notes = [
    rated.some(({ bounded }) => !bounded) &&
      "* Only results of 100% link it to the anchor, so the true gap may be any amount wider.",
    new Set(rated.map(({ anchor }) => anchor)).size > 1 &&
      "Groups of players never met, so each has a scale of its own.",
  ];
  return html(
    "section",
    { class: "card ratings" },
    html("h2", {}, "Ratings"),
    html(
      "div",
      { class: "scroller" },
      html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...rows)),
    ),
    html("p", { class: "notes" }, notes.filter(Boolean).join(" ")),
  );
}

/** @param {Standing} player */
function intervalWords({ name, anchor, games, bounded, elo_low, elo_high }) {
  if (games === 0) return "no games";
  return name === anchor ? "anchor" : `${bounded ? "" : "* "}${signed(elo_low)} to ${signed(elo_high)}`;
}
