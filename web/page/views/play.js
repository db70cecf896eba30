// Playing against an agent, or both sides of a game.

/** @import { Library, Move, OpenGame, PlayerEntry, PlayerList, Screen, Visit } from "../types.js" */
import { gameOf } from "../game/library.js";
import { Line } from "../game/line.js";
import { Match } from "../game/match.js";
import { isPass, moveWords } from "../game/moves.js";
import { api } from "../lib/api.js";
import { button, faultLine, field, menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { bindKeys } from "../lib/keys.js";
import { current, go, historyState, link, remember } from "../lib/router.js";
import { endingWords, messageOf, opponent, SIDE_NAMES } from "../lib/words.js";
import { downloadButtons } from "../parts/download.js";
import { GameView } from "../parts/game-view.js";
import { MoveInput } from "../parts/move-input.js";
import { NewGameDialog, startingRecord } from "../parts/new-game.js";
import {
  findPlayer,
  levelIn,
  playerOptions,
  showLevels,
  substitutionWords,
  USUAL_LEVEL,
} from "../parts/player-menus.js";

const HINT_MOVES = 3;

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function playView(visit) {
  const record = historyState().record ?? (await startingRecord(visit.params));
  const [library, game, players] = await Promise.all([api.library(), api.open(record), api.players(record)]);
  visit.signal.throwIfAborted();
  return new PlayView(game, players, visit).screen(library, game.formats ?? []);
}

class PlayView {
  #status = html("div", { class: "status", role: "status" });
  #notice = faultLine();
  #strength = menu("Strength", [], "", (level) => this.#changeLevel(level));
  #typed = html("input", { placeholder: "such as 7i7h", "aria-label": "Type a move", spellcheck: "false" });
  #confirmation = html("dialog", { class: "card" });
  #buttons = {
    undo: button("Undo", () => this.#match.undo(), { title: "Take back your last move (U)" }),
    pass: button("Pass", () => this.#pass(), { title: "Step to an empty square and back (P)" }),
    hint: button("Hint", () => this.#hint(), { title: "Show good moves (H)" }),
    resign: button("Resign", () => this.#askToResign()),
  };
  #players;
  #line;
  #view;
  #input;
  /** @type {Match} */
  #match;

  /**
   * @param {OpenGame} game
   * @param {PlayerList} players
   * @param {Visit} visit
   */
  constructor(game, players, visit) {
    const { params, signal } = visit;
    this.#players = players;
    this.#line = new Line(game);
    this.#view = new GameView(this.#line, visit);
    this.#input = new MoveInput(this.#view, signal);

    const side = params.get("side");
    const human = side === "w" || side === "both" ? side : "b";
    const agent = { player: "", level: levelIn(players, params) };
    const listener = {
      moved: (/** @type {Move | undefined} */ move) => this.#moved(move),
      informed: () => this.#informed(),
      failed: (/** @type {unknown} */ error) => this.#showFailure(error),
    };
    this.#match = new Match(this.#line, human, agent, listener, signal);
    this.#seatRequested(params.get("player"));

    const { undo, pass, hint } = this.#buttons;
    bindKeys({ u: () => undo.click(), p: () => pass.click(), h: () => hint.click() }, signal);
    this.#typed.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#playTyped();
    });

    const { ending } = game.replay.record;
    this.#view.show();
    if (ending) this.#match.end(ending);
    else this.#match.resume();
  }

  /**
   * @param {Library} library
   * @param {string[]} formats
   */
  screen(library, formats) {
    const { rules, heading } = this.#line;
    const { human, agent } = this.#match;
    const present = { game: gameOf(library, heading).id, side: human, rules: heading.rules ?? [], opponent: agent };
    const dialog = new NewGameDialog(library, present).element;

    const opponents = menu("Opponent", playerOptions(this.#players.players), agent.player, (id) =>
      this.#changePlayer(id),
    );
    const settings = html(
      "section",
      { class: "settings" },
      field(human === "both" ? "Hints by" : "Opponent", opponents),
      field("Strength", this.#strength),
      field("Type a move", this.#typed),
      ...downloadButtons(formats, () => this.#record()),
    );
    const onward = html(
      "div",
      { class: "row" },
      button("New game…", () => dialog.showModal(), { class: "primary" }),
      button("Review", () => this.#review()),
    );
    return this.#view.screen(rules.title, [
      html("h1", {}, rules.title, html("small", {}, heading.rules?.join(", "))),
      this.#view.plates,
      this.#notice,
      html("section", { class: "card turn" }, this.#status, this.#input.element),
      html("div", { class: "row actions" }, ...Object.values(this.#buttons)),
      settings,
      onward,
      dialog,
      this.#confirmation,
    ]);
  }

  /** @param {string | null} id The player that the address names, if any. */
  #seatRequested(id) {
    const found = findPlayer(this.#players, id);
    const player = found ?? this.#players.players[0];
    this.#seat(player);
    if (id && !found) fill(this.#notice, substitutionWords(id, player.name));
  }

  /** @param {PlayerEntry} player */
  #seat(player) {
    const { agent, human } = this.#match;
    agent.player = player.id;
    if (human !== "both") this.#view.names = { [human]: "You", [opponent(human)]: player.name };
    showLevels(this.#strength, this.#players, player, agent.level);
    this.#view.showPlates();
  }

  /** @param {string} player */
  #changePlayer(player) {
    fill(this.#notice);
    this.#seatRequested(player);
    remember({ player });
    if (this.#match.state !== "over") this.#match.resume();
  }

  /** @param {string} level */
  #changeLevel(level) {
    this.#match.agent.level = level;
    remember({ level });
  }

  #record() {
    const { b = "", w = "" } = this.#view.names;
    return { ...this.#line.record(), black: { name: b }, white: { name: w }, ending: this.#match.ending };
  }

  /** @param {Move} [move] */
  #moved(move) {
    this.#view.isOver = false;
    this.#input.clear();
    this.#view.show(move);
    this.#refresh({ isInCheck: false });
  }

  #informed() {
    const match = this.#match;
    this.#view.isOver = match.state === "over";
    this.#view.showPlates();

    const play = match.state === "human" ? (/** @type {Move} */ move) => match.play(move) : undefined;
    this.#input.offer([...match.legal, ...match.threats], play);
    this.#refresh({ isInCheck: this.#view.showChecks(match.threats) });
  }

  /** @param {{isInCheck: boolean}} position */
  #refresh({ isInCheck }) {
    const line = this.#line;
    const match = this.#match;
    const { undo, pass, hint, resign } = this.#buttons;
    undo.disabled = match.undoPly() < 0;
    hint.disabled = match.state !== "human";
    pass.disabled = match.state !== "human" || !match.legal.some(isPass);
    resign.disabled = match.state === "over";

    const last = line.lastMove();
    const recap = last ? moveWords(line.rules, last) : "Point at a piece to meet it, and click it to see its moves.";
    this.#status.dataset.state = match.state;
    fill(this.#status, html("h2", {}, this.#headline(isInCheck)), html("p", {}, recap));

    // A game that has not begun is not kept, so that a reload takes up changes to its game file.
    if (line.ply > 0 || match.ending || historyState().record) remember({}, { record: this.#record() });
  }

  /** @param {boolean} isInCheck */
  #headline(isInCheck) {
    const match = this.#match;
    if (match.state === "over") return endingWords(match.ending);
    if (!match.isHumansTurn()) return "Thinking";
    const whose = match.human === "both" ? `${SIDE_NAMES[this.#line.turn()]}’s move` : "Your move";
    return isInCheck ? `${whose}: check!` : whose;
  }

  #pass() {
    const pass = this.#match.legal.find(isPass);
    if (pass) this.#match.play(pass);
  }

  /** The server reads the text, so that every spelling that the command line takes will do. */
  async #playTyped() {
    const match = this.#match;
    const text = this.#typed.value.trim();
    if (!text) return;
    if (match.state !== "human") return this.#showInputFault("It is not your move.");

    const isCurrent = match.guard();
    try {
      const canonical = await api.move(this.#line.record(), text);
      const move = match.legal.find((move) => move.text === canonical.move);
      if (!move || !isCurrent()) return;
      this.#typed.value = "";
      match.play(move);
    } catch (error) {
      if (isCurrent()) this.#showInputFault(error);
    }
  }

  async #hint() {
    const { player } = this.#match.agent;
    const adviser = ["random", "untrained"].includes(player) ? this.#players.players[0].id : player;
    const isCurrent = this.#match.guard();
    try {
      const opinion = await api.think(this.#line.record(), adviser, USUAL_LEVEL, HINT_MOVES);
      if (isCurrent()) this.#view.showOpinion(opinion);
    } catch (error) {
      this.#showInputFault(error);
    }
  }

  #askToResign() {
    const dialog = this.#confirmation;
    const winner = SIDE_NAMES[opponent(this.#match.resigner())];
    const resign = () => {
      dialog.close();
      this.#match.resign();
    };
    const answers = [button("Play on", () => dialog.close()), button("Yes, resign", resign, { class: "primary" })];
    fill(
      dialog,
      html("h2", {}, "Resign?"),
      html("p", {}, `${winner} wins if you do.`),
      html("div", { class: "row" }, ...answers),
    );
    dialog.showModal();
  }

  #review() {
    const analyst = current().params.get("analyst");
    go(link("replay", { bottom: this.#view.board.bottom, analyst }), { record: this.#record() });
  }

  /** @param {unknown} error */
  #showInputFault(error) {
    fill(this.#input.element, html("p", { class: "fault" }, messageOf(error)));
  }

  /** @param {unknown} error Why the game cannot go on. */
  #showFailure(error) {
    this.#status.dataset.state = "failed";
    const retry = button("Try again", () => this.#match.resume());
    fill(this.#status, html("p", { class: "fault" }, messageOf(error)), retry);
  }
}
