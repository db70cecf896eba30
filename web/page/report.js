// A tournament's report.html, which carries its own data. `src/report.rs` writes it.

/** @import { GameIndex, Replay, Rules, Shelf, Standings, Visit } from "./types.js" */
import { find } from "./lib/dom.js";
import { startRouter } from "./lib/router.js";
import { ReplayView } from "./views/replay.js";
import { tournamentScreen } from "./views/tournament.js";

/** @type {{name: string, standings: Standings, rules: Rules, games: string, games_per_parcel: number, parcels: string[]}} */
const data = JSON.parse(find("#data").textContent ?? "");

/**
 * @template T
 * @param {string} packed JSON, in gzip, in base64.
 * @returns {Promise<T>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (sign) => sign.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @type {Promise<GameIndex>} */
const index = unpack(data.games);

/** @type {Shelf} */
const shelf = {
  name: data.name,
  address: {},
  index: () => index,
  async game(number) {
    const packed = data.parcels[Math.floor((number - 1) / data.games_per_parcel)];
    /** @type {Replay[]} */
    const parcel = packed ? await unpack(packed) : [];
    const replay = parcel[(number - 1) % data.games_per_parcel];
    if (!replay) throw new Error(`This report has no room for game ${number}. Give its folder to funjin serve.`);
    return { rules: data.rules, replay };
  },
};

/** @param {Visit} visit */
async function overview(visit) {
  return tournamentScreen(shelf, data.standings, await index, visit);
}

/** @param {Visit} visit */
async function replay(visit) {
  const number = Number(visit.params.get("number"));
  const game = await shelf.game(number);
  visit.signal.throwIfAborted();
  return new ReplayView(game, visit).screen({ shelf, number });
}

startRouter({ "": overview, games: overview, replay });
