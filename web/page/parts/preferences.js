// A player's preferred moves, as rows of a list.

/** @import { Opinion, Preference, ReviewedMove } from "../types.js" */
/** @import { Line } from "../game/line.js" */
import { moverWords, readMove, routeWords } from "../game/moves.js";
import { html } from "../lib/dom.js";
import { percent, signed } from "../lib/words.js";
import { markBadge } from "./turning-points.js";

/**
 * @param {Line} line
 * @param {Opinion | undefined} opinion Of the line's position.
 * @param {ReviewedMove | null | undefined} reviewed What became of the move that was played there.
 */
export function preferenceRows({ rules, board, moves, ply }, opinion, reviewed) {
  if (!opinion) return [];
  return opinion.moves.map((preference) => {
    const move = readMove(rules, board, preference.move);
    const isPlayed = moves[ply]?.text === preference.move;
    return html(
      "li",
      { class: "move" },
      html("span", { class: "mover" }, moverWords(rules, move)),
      isPlayed && html("small", {}, "played"),
      html("span", { class: "route" }, routeWords(rules, move)),
      isPlayed && markBadge(reviewed?.mark),
      merit(preference),
    );
  });
}

/** @param {Preference} preference */
function merit({ share, chance, lead, mate }) {
  if (mate) {
    const words = `${mate > 0 ? "wins" : "loses"} in ${Math.abs(mate)}`;
    return html("strong", { title: "Proven, in plies" }, words);
  }
  if (typeof chance === "number") {
    return html("strong", { title: "The mover’s chance after it" }, `${percent(chance)} chance`);
  }
  if (typeof share === "number") {
    return html("strong", { title: "Its share of the search" }, share < 0.005 ? "<1%" : percent(share));
  }
  return html("strong", { title: "The lead in material" }, signed(lead ?? 0));
}
