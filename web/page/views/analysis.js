// What a server adds to a replay: an analyst's review of the game, any piece's moves, and ways onward.

/** @import { Library, PlayerList, Visit } from "../types.js" */
/** @import { ReplayView } from "./replay.js" */
import { gameOf } from "../game/library.js";
import { readMoves } from "../game/moves.js";
import { api } from "../lib/api.js";
import { button, faultLine, field, menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { current, go, link, remember } from "../lib/router.js";
import { successiveSignals } from "../lib/timing.js";
import { messageOf } from "../lib/words.js";
import { downloadButtons } from "../parts/download.js";
import { MoveInput } from "../parts/move-input.js";
import { findPlayer, levelIn, playerOptions, showLevels, substitutionWords } from "../parts/player-menus.js";
import { GameReview } from "./review.js";

const RECORDED = "recorded";
const NOBODY = "nobody";

export class Analysis {
  #fault = faultLine();
  #strength = menu("Strength", [], "", (level) => this.#choose(this.#analyst, level));
  #analyst = NOBODY;
  #level = "";
  /** @type {GameReview | undefined} */
  #review;
  #replay;
  #players;
  #nextSignal;

  /**
   * @param {ReplayView} replay
   * @param {PlayerList} players
   * @param {Visit} visit
   */
  constructor(replay, players, { params, signal }) {
    this.#replay = replay;
    this.#players = players;
    this.#nextSignal = successiveSignals(signal);

    const input = new MoveInput(replay.view, signal);
    replay.view.board.onClick = (square) => this.#pickUp(input, square).catch((error) => this.#complain(error));
    replay.onStep = () => {
      input.clear();
      this.#review?.lookAtThisPly();
    };

    const options = this.#options();
    const asked = params.get("analyst");
    const id = findPlayer(players, asked)?.id ?? asked;
    const found = options.find(({ value }) => value === id);
    this.#start((found ?? options[0]).value, levelIn(players, params));
    if (asked && asked !== RECORDED && !found) fill(this.#fault, substitutionWords(asked, options[0].label));
  }

  /**
   * @param {Library} library
   * @param {string[]} formats
   */
  controls(library, formats) {
    const analysts = menu("Analyst", this.#options(), this.#analyst, (id) => this.#choose(id, this.#level));
    const playOn = button("Play on", () => this.#playOn(library), { title: "Play from this position" });
    return html(
      "section",
      { class: "settings" },
      this.#fault,
      field("Analyst", analysts),
      field("Strength", this.#strength),
      ...downloadButtons(formats, () => this.#replay.line.heading),
      playOn,
    );
  }

  /** The analysts on offer, the default first. */
  #options() {
    const options = playerOptions(this.#players.players.filter(({ id }) => id !== "random"));
    if (this.#replay.recordedAssessment()) options.unshift({ value: RECORDED, label: "as recorded", group: null });
    options.push({ value: NOBODY, label: "nobody", group: null });
    return options;
  }

  /** @type {(analyst: string, level: string) => void} */
  #choose(analyst, level) {
    fill(this.#fault);
    remember({ analyst, level });
    this.#start(analyst, level);
  }

  /** @type {(analyst: string, level: string) => void} */
  #start(analyst, level) {
    const replay = this.#replay;
    const player = findPlayer(this.#players, analyst);
    const signal = this.#nextSignal();
    this.#analyst = analyst;
    this.#level = level;
    showLevels(this.#strength, this.#players, player, level);

    this.#review = player && new GameReview(replay, player, level, (error) => this.#complain(error), signal);
    if (player) return;
    const recorded = analyst === RECORDED ? replay.recordedAssessment() : undefined;
    replay.showAssessment(recorded ?? replay.materialAssessment());
  }

  /** @param {Library} library */
  #playOn(library) {
    const { line } = this.#replay;
    const { params } = current();
    const address = link("play", {
      game: gameOf(library, line.heading).id,
      side: line.turn(),
      player: findPlayer(this.#players, this.#analyst)?.id,
      level: params.get("level"),
      bottom: params.get("bottom"),
      analyst: params.get("analyst"),
    });
    go(address, { record: line.record() });
  }

  /**
   * @param {MoveInput} input
   * @param {number} square
   */
  async #pickUp(input, square) {
    const { line } = this.#replay;
    const { ply } = line;
    input.click(square);
    if (!line.board[square]) return;

    const { legal, waiting } = await api.moves(line.record());
    if (line.ply !== ply) return;
    input.offer([legal, waiting].flatMap((table) => readMoves(line.rules, line.board, table)));
  }

  /** @param {unknown} error */
  #complain(error) {
    fill(this.#fault, messageOf(error));
  }
}
