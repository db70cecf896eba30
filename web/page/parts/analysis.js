// What a server adds to a replay: an agent's view of the game, any piece's moves, and ways onward.

/** @import { GameEntry, Opinion, Roster } from "../types.js" */
/** @import { ReplayView } from "../views/replay.js" */
import { readMoves } from "../game/moves.js";
import { api } from "../lib/api.js";
import { button, field, menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { go, link, messageOf } from "../lib/router.js";
import { downloadButtons } from "./download.js";
import { Hand } from "./hand.js";
import { playerOptions, USUAL_LEVEL } from "./player-menus.js";

const [RECORDED, NOBODY] = ["recorded", "nobody"];
/** Positions that are only passed through are not searched. */
const LINGER_MS = 150;

export class Analysis {
  /** @type {Map<string, Opinion>} */
  #opinions = new Map();
  #fault = html("p", { class: "fault", role: "alert" });
  #analyst = NOBODY;
  #isAsking = false;
  #timer = 0;
  #view;
  #roster;
  #signal;

  /**
   * @param {ReplayView} view
   * @param {Roster} roster
   * @param {AbortSignal} signal
   */
  constructor(view, roster, signal) {
    this.#view = view;
    this.#roster = roster;
    this.#signal = signal;
    const hand = new Hand(view.table, signal);
    view.table.board.onClick = (square) => this.#pickUp(hand, square).catch((error) => this.#complain(error));
    view.onStep = () => {
      hand.clear();
      this.#consult();
    };
    this.#choose(view.hasRecordedOpinions() ? RECORDED : roster.players[0].id);
  }

  /** @param {GameEntry[]} games */
  controls(games) {
    const { line } = this.#view;
    const options = [
      ...(this.#view.hasRecordedOpinions() ? [{ value: RECORDED, label: "as recorded" }] : []),
      ...playerOptions(this.#roster.players.filter(({ id }) => id !== "random")),
      { value: NOBODY, label: "nobody" },
    ];
    const game = games.find(({ record }) => record.game === line.heading.game)?.id ?? "chu";
    const playOn = () => go(link("play", { game, side: line.turn() }), line.record());
    const analysts = menu("Analyst", options, this.#analyst, (id) => this.#choose(id));
    return html(
      "section",
      { class: "settings" },
      this.#fault,
      field(
        "Analyst",
        html("div", { class: "row" }, analysts, button("Play on", playOn, { title: "Play from this position" })),
      ),
      downloadButtons(
        line.rules,
        () => line.heading,
        (error) => this.#complain(error),
      ),
    );
  }

  /** @param {string} id */
  #choose(id) {
    const view = this.#view;
    this.#analyst = id;
    fill(this.#fault);
    view.isRecordedShown = id === RECORDED;
    view.showOwnChances();
    view.showOpinion(view.isRecordedShown ? view.recorded[view.line.ply] : undefined);
    this.#consult();
    const network = this.#roster.players.find((player) => player.id === id && player.is_network);
    if (!network) return;
    api.chances(view.line.record(Infinity), id).then(
      (points) =>
        this.#analyst === id && !this.#signal.aborted && view.showChances(points, `As ${network.name} sees them`),
      (error) => this.#complain(error),
    );
  }

  /** Shows the analyst's moves for this ply, now or once they come. */
  #consult() {
    clearTimeout(this.#timer);
    const { line, table } = this.#view;
    if ([RECORDED, NOBODY].includes(this.#analyst) || table.isOver || this.#signal.aborted) return;
    const key = `${line.ply} ${this.#analyst}`;
    if (this.#opinions.has(key)) this.#view.showOpinion(this.#opinions.get(key));
    else if (!this.#isAsking) this.#timer = setTimeout(() => this.#ask(key), LINGER_MS);
  }

  /** @param {string} key */
  async #ask(key) {
    this.#isAsking = true;
    try {
      this.#opinions.set(key, await api.think(this.#view.line.record(), this.#analyst, USUAL_LEVEL, 3));
    } catch (error) {
      return this.#complain(error);
    } finally {
      this.#isAsking = false;
    }
    this.#consult();
  }

  /**
   * @param {Hand} hand
   * @param {number} square
   */
  async #pickUp(hand, square) {
    const { line } = this.#view;
    const { ply } = line;
    hand.click(square);
    if (!line.board[square]) return;
    const { legal, waiting } = await api.moves(line.record());
    if (line.ply === ply) hand.offer([legal, waiting].flatMap((table) => readMoves(line.rules, line.board, table)));
  }

  /** @param {unknown} error */
  #complain(error) {
    fill(this.#fault, messageOf(error));
  }
}
