// The front page: the games to play, and the files on show.

/** @import { GameEntry, Item, Library, Screen } from "../types.js" */
import { gridPath } from "../board/marks.js";
import { api } from "../lib/api.js";
import { html, svg } from "../lib/dom.js";
import { link } from "../lib/router.js";
import { counted } from "../lib/words.js";

/** @type {Record<string, {kanji: string, about: string}>} */
const INTRODUCTIONS = {
  chu: { kanji: "中将棋", about: "The classic. Its Lion moves twice in a turn." },
  dai: { kanji: "大将棋", about: "Chu’s larger, slower elder." },
  tenjiku: { kanji: "天竺将棋", about: "Fire Demons burn every enemy next to them." },
  daidai: { kanji: "大大将棋", about: "The armies are lopsided, and capturing promotes." },
  tai: { kanji: "泰将棋", about: "The Emperor flies to any empty square." },
  maka: { kanji: "摩訶大大将棋", about: "Take a Deva or a Dark Spirit, and you become what it promotes to." },
  taikyoku: { kanji: "大局将棋", about: "The largest of all. Its generals sweep a whole line clear, friends too." },
};

/**
 * The other rule set of a built-in game, by the ending of its name.
 * @type {Record<string, string>}
 */
const VARIANTS = { standard: "Standard variant", tsa: "TSA variant" };

/** @type {{kind: Item["kind"], title: string, address: (item: Item) => string}[]} */
const SECTIONS = [
  { kind: "tournament", title: "Tournaments", address: ({ path }) => link("games", { path }) },
  { kind: "run", title: "Training runs", address: ({ path }) => link("run", { path }) },
  {
    kind: "checkpoint",
    title: "Checkpoints",
    address: ({ path, game }) => link("play", { game, player: `file:${path}` }),
  },
  { kind: "records", title: "Records", address: ({ path }) => link("games", { path }) },
  {
    kind: "game-file",
    title: "Game files",
    address: ({ path, game }) => link("play", { game: game ?? `file:${path}` }),
  },
];

/** @returns {Promise<Screen>} */
export async function homeView() {
  const library = await api.library();
  const { games } = library;
  const cards = [];
  for (const game of games) {
    const variant = games.find((other) => variantName(other, game));
    const isVariant = games.some((base) => variantName(game, base));
    if (!isVariant) cards.push(gameCard(game, variant));
  }

  const title = "The large shogi games";
  const welcome = html("small", {}, "You need not know the pieces: point at one, and it shows you how it moves.");
  const sections = SECTIONS.map((section) => fileSection(section, library));
  const nodes = [
    html("h1", {}, title, welcome),
    html("div", { class: "game-cards" }, ...cards),
    html("div", { class: "file-lists" }, ...sections, dropZone()),
  ];
  return { title, nodes };
}

/** @type {(game: GameEntry, base: GameEntry) => string | undefined} */
function variantName(game, base) {
  return Object.entries(VARIANTS).find(([ending]) => game.id === `${base.id}-${ending}`)?.[1];
}

/**
 * @param {GameEntry} game
 * @param {GameEntry | undefined} other The same game under its other rule set.
 */
function gameCard(game, other) {
  const { kanji, about } = INTRODUCTIONS[game.id] ?? { kanji: "", about: game.id.replace(/^file:/, "From ") };
  const army = game.board.filter((piece) => piece > 0);
  const size = `${game.files}×${game.ranks} · ${counted(army.length, "piece")} of ${counted(new Set(army).size, "kind")}`;
  const href = link("play", { game: game.id });
  const variant =
    other && html("a", { href: link("play", { game: other.id }), title: other.title }, variantName(other, game));
  return html(
    "article",
    { class: "card game-card" },
    html("a", { href, tabindex: -1, "aria-hidden": "true" }, thumbnail(game)),
    html("h2", {}, game.title, html("span", { class: "kanji", lang: "ja" }, kanji)),
    html("small", {}, size),
    html("p", {}, about, " ", variant),
    html(
      "div",
      { class: "row" },
      html("a", { class: "button primary", href, "aria-label": `Play ${game.title}` }, "Play"),
      html("a", { class: "button", href: link("pieces", { game: game.id }) }, "Pieces"),
    ),
  );
}

/** @param {GameEntry} game */
function thumbnail({ files, ranks, board }) {
  let black = "";
  let white = "";
  for (const [square, piece] of board.entries()) {
    const corner = `M${10 * (square % files)} ${10 * Math.floor(square / files)}`;
    if (piece > 0) black += `${corner}m5 1 3 1.2 .9 6.8h-7.8l.9-6.8z`;
    if (piece < 0) white += `${corner}m5 9 3-1.2 .9-6.8h-7.8l.9 6.8z`;
  }
  return svg(
    "svg",
    { class: "thumbnail", viewBox: `0 0 ${10 * files} ${10 * ranks}`, "aria-hidden": "true" },
    svg("path", { class: "lines", d: gridPath(files, ranks, 10) }),
    svg("path", { class: "b", d: black }),
    svg("path", { class: "w", d: white }),
  );
}

/**
 * The files of one kind, each with its game or its fault.
 * @param {(typeof SECTIONS)[number]} section
 * @param {Library} library
 */
function fileSection({ kind, title, address }, { games, items }) {
  const rows = [];
  for (const item of items.filter((item) => item.kind === kind)) {
    const game = games.find(({ id }) => id === item.game);
    const about = html("small", { class: item.fault && "fault" }, item.fault ?? game?.title);
    rows.push(html("li", {}, html("a", { href: address(item) }, item.path), about));
  }
  if (rows.length === 0) return undefined;
  return html("section", { class: "card file-list" }, html("h2", {}, title), html("ul", {}, ...rows));
}

function dropZone() {
  return html(
    "label",
    { class: "drop-zone", for: "file" },
    html("strong", {}, "Drop a game record here"),
    html("span", {}, "To see runs and tournaments, name their folders: ", html("code", {}, "funjin serve runs ladder")),
  );
}
