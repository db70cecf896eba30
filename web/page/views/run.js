// A training run: how strong it has become, its self-play games and its checkpoints.

/** @import { GameEntry, Metrics, Run, Screen, Visit } from "../types.js" */
/** @import { Curve, Point } from "../parts/elo-curve.js" */
import { api } from "../lib/api.js";
import { faultLine } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { follow, successiveSignals } from "../lib/timing.js";
import { counted, grouped, joined } from "../lib/words.js";
import { eloCurveCard } from "../parts/elo-curve.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function runView({ params, signal }) {
  const path = params.get("path") ?? "";
  const [run, library] = await Promise.all([api.run(path), api.library()]);
  const item = library.items.find((item) => item.path === path);
  const game = library.games.find(({ id }) => id === item?.game);

  const facts = html("small");
  const cards = html("div", { class: "cards" });
  const fault = faultLine();
  const nextSignal = successiveSignals(signal);
  /** @param {Run} latest */
  const show = (latest) => {
    fill(facts, factWords(latest, game));
    fill(cards, evaluationCard(latest, nextSignal()), gamesCard(latest), checkpointsCard(latest, game));
  };
  show(run);
  follow({ shown: run, load: () => api.run(path), show, fault }, signal);
  return { title: path, nodes: [html("h1", {}, path, facts), fault, cards] };
}

/** @type {(run: Run, game: GameEntry | undefined) => string} */
function factWords({ latest }, game) {
  const facts = [
    "Training run",
    game?.title,
    latest && counted(latest.generation, "generation"),
    latest?.total_games && counted(latest.total_games, "self-play game"),
    latest?.total_cpu_seconds && counted(Math.ceil(latest.total_cpu_seconds / 60), "CPU minute"),
  ];
  return joined(facts, " · ");
}

/** @type {(run: Run, signal: AbortSignal) => HTMLElement} */
function evaluationCard(run, signal) {
  if (run.evaluated.length === 0) {
    const why = html("p", { class: "notes" }, noCurveWords(run));
    return html("section", { class: "card elo-curve" }, html("h2", {}, "Elo through training"), why);
  }
  const about = "From the run’s own short, adjudicated matches. A tournament with --checkpoints gives a finer curve.";
  const chained = chainedCurve(run.evaluated);
  return eloCurveCard(chained.points.length > 0 ? [chained] : curvesOf(run.evaluated), about, signal);
}

/** @param {Run} run */
function noCurveWords({ evaluation_every: every, latest }) {
  if (every === null) return "There is no curve, since the folder has no record of evaluation matches.";
  if (every === 0) return "There is no curve, since the run plays no evaluation matches: its evaluation.every is 0.";
  const first = (Math.floor((latest?.generation ?? 0) / every) + 1) * every;
  return `There is no curve yet. The first evaluation matches come after generation ${grouped(first)}.`;
}

/** @type {(evaluated: Metrics[]) => Curve} */
function chainedCurve(evaluated) {
  /** @type {Point[]} */
  const points = [];
  for (const { generation, total_cpu_seconds: seconds, elo, elo_low: low, elo_high: high, evaluation } of evaluated) {
    if (elo === undefined || low === undefined || high === undefined) continue;
    const bound = evaluation?.previous && boundOf(evaluation.previous.score.value);
    points.push({ generation, seconds, elo, low, high, bound });
  }
  return { name: "on the run’s own scale", points };
}

/**
 * A curve for each opponent, since a run from 0.1.0 has no scale of its own.
 * @param {Metrics[]} evaluated
 */
function curvesOf(evaluated) {
  /** @type {Map<string, Curve>} */
  const curves = new Map();
  for (const { generation, total_cpu_seconds: seconds, evaluation = {} } of evaluated) {
    for (const [opponent, { score, elo }] of Object.entries(evaluation)) {
      if (!elo) continue;
      const curve = curves.get(opponent) ?? { name: `against ${opponent}`, points: [] };
      curve.points.push({
        generation,
        seconds,
        elo: elo.value,
        low: elo.low,
        high: elo.high,
        bound: boundOf(score.value),
      });
      curves.set(opponent, curve);
    }
  }
  return [...curves.values()];
}

/** @type {(score: number) => Point["bound"]} */
function boundOf(score) {
  if (score === 1) return "lower";
  return score === 0 ? "upper" : undefined;
}

/** @param {Run} run */
function gamesCard({ games }) {
  const links = games.map((path) => {
    const name = path.replace(/^.*\/0*(.+)\.jsonl$/s, "$1");
    return html("a", { href: link("games", { path }) }, /^\d+$/.test(name) ? `Generation ${name}` : name);
  });
  return linkCard("Self-play games", "Each file has the agent’s chances and preferred moves.", links);
}

/** @type {(run: Run, game: GameEntry | undefined) => HTMLElement} */
function checkpointsCard({ checkpoints }, game) {
  const links = checkpoints.map(([generation, path]) =>
    html("a", { href: link("play", { game: game?.id, player: `file:${path}` }) }, grouped(generation)),
  );
  return linkCard("Play a checkpoint", "By generation, newest first.", game ? links : []);
}

/** @type {(title: string, about: string, oldestFirst: HTMLElement[]) => HTMLElement} */
function linkCard(title, about, oldestFirst) {
  return html(
    "section",
    { class: "card" },
    html("h2", {}, title),
    html("div", { class: "chips" }, ...oldestFirst.toReversed()),
    html("p", { class: "notes" }, oldestFirst.length > 0 ? about : "None yet."),
  );
}
