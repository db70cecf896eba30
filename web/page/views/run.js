// A training run: how strong it has become, its self-play games and its checkpoints.

/** @import { Metrics, Screen, Visit } from "../types.js" */
import { api } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { counted, grouped } from "../lib/words.js";
import { eloCurveCard } from "../parts/elo-curve.js";

/** @param {Metrics[]} evaluated */
function curvesOf(evaluated) {
  const opponents = new Set(evaluated.flatMap(({ evaluation }) => Object.keys(evaluation ?? {})));
  return [...opponents].map((opponent) => ({
    name: `against ${opponent}`,
    points: evaluated.flatMap(({ generation, total_cpu_seconds: seconds, evaluation }) => {
      const elo = evaluation?.[opponent]?.elo;
      return elo ? [{ generation, seconds, elo: elo.value, low: elo.low, high: elo.high }] : [];
    }),
  }));
}

/** @type {(title: string, about: string, links: HTMLElement[]) => HTMLElement} */
function linkCard(title, about, links) {
  const chips = html("div", { class: "chips" }, ...links.reverse());
  return html(
    "section",
    { class: "card" },
    html("h2", {}, title),
    chips,
    html("p", { class: "notes" }, links.length ? about : "None yet."),
  );
}

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function runView({ params, signal }) {
  const path = params.get("path") ?? "";
  const [{ latest, evaluated, checkpoints, games }, library] = await Promise.all([api.run(path), api.library()]);
  const game = library.games.find(({ id }) => id === library.items.find((item) => item.path === path)?.game);
  const facts = [
    "Training run",
    game?.title,
    latest && counted(latest.generation, "generation"),
    latest?.total_games && counted(latest.total_games, "self-play game"),
    latest?.total_cpu_seconds && counted(Math.ceil(latest.total_cpu_seconds / 60), "CPU minute"),
  ];
  const records = games.map((file) => {
    const name = file.replace(/^.*\/0*(.+)\.jsonl$/s, "$1");
    return html("a", { href: link("games", { path: file }) }, /^\d+$/.test(name) ? `Generation ${name}` : name);
  });
  const opponents = checkpoints.map(([generation, file]) =>
    html("a", { href: link("play", { game: game?.id ?? "chu", player: `file:${file}` }) }, grouped(generation)),
  );
  const about = "From the run’s own short, adjudicated matches. A tournament with --checkpoints gives a finer curve.";
  const nodes = [
    html("h1", {}, path, html("small", {}, facts.filter(Boolean).join(" · "))),
    html(
      "div",
      { class: "cards" },
      evaluated.length > 0 && eloCurveCard(curvesOf(evaluated), about, signal),
      linkCard("Self-play games", "Each file has the agent’s chances and preferred moves.", records),
      linkCard("Play a checkpoint", "By generation, newest first.", game ? opponents : []),
    ),
  ];
  return { title: path, nodes };
}
