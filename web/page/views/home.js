// The front page: the games to play, and the files on show.

/** @import { GameEntry, Item, Screen } from "../types.js" */
import { api } from "../lib/api.js";
import { html, svg } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { counted } from "../lib/words.js";

/** @type {Record<string, [kanji: string, about: string]>} */
const INTRODUCTIONS = {
  chu: ["中将棋", "The classic. Its Lion moves twice in a turn."],
  dai: ["大将棋", "Chu’s larger, slower elder."],
  tenjiku: ["天竺将棋", "Fire Demons burn every enemy next to them."],
  daidai: ["大大将棋", "Hook movers turn corners, and capturing promotes."],
  tai: ["泰将棋", "The Emperor flies to any square."],
};

/** @type {[Item["kind"], string, (item: Item) => string][]} */
const SHELVES = [
  ["tournament", "Tournaments", ({ path }) => link("games", { path })],
  ["run", "Training runs", ({ path }) => link("run", { path })],
  ["checkpoint", "Checkpoints", ({ path, game }) => link("play", { game: game ?? "chu", player: `file:${path}` })],
  ["records", "Records", ({ path }) => link("games", { path })],
];

/** @param {GameEntry} game */
function thumbnail({ files, ranks, board }) {
  /** @type {(sign: number, shape: string) => string} */
  const army = (sign, shape) =>
    board
      .map((piece, at) => (piece * sign > 0 ? `M${10 * (at % files)} ${10 * Math.floor(at / files)}${shape}` : ""))
      .join("");
  const columns = Array.from({ length: files + 1 }, (_, x) => `M${10 * x} 0V${10 * ranks}`);
  const rows = Array.from({ length: ranks + 1 }, (_, y) => `M0 ${10 * y}H${10 * files}`);
  return svg(
    "svg",
    { class: "thumbnail", viewBox: `0 0 ${10 * files} ${10 * ranks}`, "aria-hidden": "true" },
    svg("path", { class: "lines", d: [...columns, ...rows].join("") }),
    svg("path", { class: "b", d: army(1, "m5 1 3 1.2 .9 6.8h-7.8l.9-6.8z") }),
    svg("path", { class: "w", d: army(-1, "m5 9 3-1.2 .9-6.8h-7.8l.9 6.8z") }),
  );
}

/**
 * @param {GameEntry} game
 * @param {GameEntry | undefined} twin The same game under its other rule set.
 */
function gameCard(game, twin) {
  const [kanji, about] = INTRODUCTIONS[game.id] ?? ["", game.id.replace(/^file:/, "From ")];
  const army = game.board.filter((piece) => piece > 0);
  const href = link("play", { game: game.id });
  return html(
    "article",
    { class: "card game-card" },
    html("a", { href, tabindex: -1, "aria-hidden": "true" }, thumbnail(game)),
    html("h2", {}, game.title, html("span", { class: "kanji", lang: "ja" }, kanji)),
    html(
      "small",
      {},
      `${game.files}×${game.ranks} · ${counted(army.length, "piece")} of ${counted(new Set(army).size, "kind")}`,
    ),
    html(
      "p",
      {},
      about,
      " ",
      twin && html("a", { href: link("play", { game: twin.id }), title: twin.title }, "Standard variant"),
    ),
    html(
      "div",
      { class: "row" },
      html("a", { class: "button primary", href, "aria-label": `Play ${game.title}` }, "Play"),
      html("a", { class: "button", href: link("pieces", { game: game.id }) }, "Pieces"),
    ),
  );
}

/** @returns {Promise<Screen>} */
export async function homeView() {
  const { games, items } = await api.library();
  const cards = games
    .filter(({ id }) => !id.endsWith("-standard") || id.startsWith("file:"))
    .map((game) =>
      gameCard(
        game,
        games.find(({ id }) => id === `${game.id}-standard`),
      ),
    );
  const shelves = SHELVES.map(([kind, title, address]) => {
    const rows = items
      .filter((item) => item.kind === kind)
      .map((item) => {
        const about = item.fault ?? games.find(({ id }) => id === item.game)?.title;
        return html("li", {}, html("a", { href: address(item) }, item.path), html("small", {}, about));
      });
    return rows.length > 0 && html("section", { class: "card shelf" }, html("h2", {}, title), html("ul", {}, ...rows));
  });
  const dropZone = html(
    "label",
    { class: "drop-zone", for: "file" },
    html("strong", {}, "Drop a KIF, USI or funjin record here"),
    html("span", {}, "To see runs and tournaments, name their folders: ", html("code", {}, "funjin serve runs ladder")),
  );
  const title = "The large shogi games";
  const nodes = [
    html(
      "h1",
      {},
      title,
      html("small", {}, "You need not know the pieces: point at one, and it shows you how it moves."),
    ),
    html("div", { class: "game-cards" }, ...cards),
    html("div", { class: "shelves" }, ...shelves, dropZone),
  ];
  return { title, nodes };
}
