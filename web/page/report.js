// A tournament's report.html, which carries its own data. `src/report.rs` writes it.

/** @import { GameIndex, Replay, Rules, GameFile, Standings, Visit } from "./types.js" */
import { find } from "./lib/dom.js";
import { startRouter } from "./lib/router.js";
import { ReplayView } from "./views/replay.js";
import { TournamentView } from "./views/tournament.js";

/** @type {{name: string, standings: Standings, rules: Rules, games: string, games_per_chunk: number, chunks: string[]}} */
const data = JSON.parse(find("#data").textContent ?? "");

/**
 * @template T
 * @param {string} packed JSON, in gzip, in base64.
 * @returns {Promise<T>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

/** @type {Promise<GameIndex>} */
const index = unpack(data.games);

/** @type {GameFile} */
const file = {
  name: data.name,
  address: {},
  index: () => index,
  async game(number) {
    const place = number - 1;
    const packed = data.chunks[Math.floor(place / data.games_per_chunk)];
    /** @type {Replay[]} */
    const chunk = packed ? await unpack(packed) : [];
    const replay = chunk[place % data.games_per_chunk];
    if (!replay) throw new Error(`This report has no room for game ${number}. Give its folder to funjin serve.`);
    return { rules: data.rules, replay };
  },
};

/** @param {Visit} visit */
async function overview(visit) {
  return new TournamentView(file, data.standings, await index, visit).screen();
}

/** @param {Visit} visit */
async function replay(visit) {
  const number = Number(visit.params.get("number"));
  const game = await file.game(number);
  visit.signal.throwIfAborted();
  return new ReplayView(game, visit).screen({ file, number });
}

startRouter({ "": overview, games: overview, replay });
