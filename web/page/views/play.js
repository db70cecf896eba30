// Playing against an agent, or both sides of a game.

/** @import { GameEntry, Move, OpenGame, Roster, Screen, Visit } from "../types.js" */
import { Line } from "../game/line.js";
import { Match } from "../game/match.js";
import { moveWords } from "../game/moves.js";
import { api } from "../lib/api.js";
import { bindKeys, button, field, menu } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { go, keptRecord, link, messageOf, remember } from "../lib/router.js";
import { opponent, reasonWords, resultWords, SIDE_NAMES } from "../lib/words.js";
import { downloadButtons } from "../parts/download.js";
import { Hand } from "../parts/hand.js";
import { freshRecord, newGameDialog } from "../parts/new-game.js";
import { findPlayer, levelMenu, playerOptions, USUAL_LEVEL } from "../parts/player-menus.js";
import { Table } from "../parts/table.js";

/**
 * @param {Visit} visit
 * @returns {Promise<Screen>}
 */
export async function playView(visit) {
  const { games } = await api.library();
  const record = keptRecord() ?? freshRecord(games, visit.params);
  const [game, roster] = await Promise.all([api.open(record), api.players({ ...record, moves: [], ending: null })]);
  visit.signal.throwIfAborted();
  return new Play(game, roster, visit).screen(games, visit.params);
}

class Play {
  #status = html("div", { class: "status", role: "status" });
  #strength = html("div");
  #buttons = {
    undo: button("Undo", () => this.match.undo(), { title: "Take back your last move (U)" }),
    pass: button("Pass", () => this.#playText("pass"), { title: "Step to an empty square and back (P)" }),
    hint: button("Hint", () => this.#hint().catch((error) => this.#complain(error)), { title: "Show good moves (H)" }),
    resign: button("Resign", () => this.match.resign()),
  };

  /**
   * @param {OpenGame} game
   * @param {Roster} roster
   * @param {Visit} visit
   */
  constructor(game, roster, { params, signal }) {
    const asked = params.get("side");
    const human = asked === "w" || asked === "both" ? asked : "b";
    const level = roster.levels[Number(params.get("level")) - 1] ? String(params.get("level")) : USUAL_LEVEL;
    this.roster = roster;
    this.line = new Line(game);
    this.table = new Table(this.line, signal);
    this.hand = new Hand(this.table, signal);
    const listener = {
      moved: (/** @type {Move | undefined} */ move) => this.#moved(move),
      informed: () => this.#informed(),
      failed: (/** @type {unknown} */ error) => this.#complain(error),
    };
    /** @type {Match} */
    this.match = new Match(this.line, human, { player: "", level }, listener, signal);
    if (human === "w") this.table.turnTo("w");
    this.#seat(params.get("player"));
    this.match.resume();
    if (game.replay.record.ending?.reason === "resignation") this.match.resign();
    const { undo, pass, hint } = this.#buttons;
    bindKeys({ u: () => undo.click(), p: () => pass.click(), h: () => hint.click() }, signal);
  }

  /**
   * @param {GameEntry[]} games
   * @param {URLSearchParams} params
   */
  screen(games, params) {
    const { line, match, roster, table } = this;
    const dialog = newGameDialog(games, () => match.agent, params);
    /** @param {string} player */
    const changePlayer = (player) => {
      this.#seat(player);
      remember({ player });
      if (match.state !== "over") match.resume();
    };
    const typed = html("input", { placeholder: "such as 7i7h", "aria-label": "Type a move", spellcheck: "false" });
    typed.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.#playText(typed.value.trim().toLowerCase())) typed.value = "";
    });
    return table.screen(
      line.rules.title,
      html("h1", {}, line.rules.title, html("small", {}, line.heading.rules?.join(", "))),
      table.plates,
      html("section", { class: "card turn" }, this.#status, this.hand.element),
      html("div", { class: "row" }, ...Object.values(this.#buttons)),
      html(
        "section",
        { class: "settings" },
        field(
          match.human === "both" ? "Hints by" : "Opponent",
          menu("Opponent", playerOptions(roster.players), match.agent.player, changePlayer),
        ),
        field("Strength", this.#strength),
        field("Type a move", typed),
        downloadButtons(
          line.rules,
          () => this.#record(),
          (error) => this.#complain(error),
        ),
      ),
      html(
        "div",
        { class: "row" },
        button("New game…", () => dialog.showModal(), { class: "primary" }),
        button("Review", () => go(link("replay", { side: table.board.bottom }), this.#record())),
      ),
      dialog,
    );
  }

  /** @param {string | null} id */
  #seat(id) {
    const [{ agent, human }, player] = [this.match, findPlayer(this.roster, id)];
    agent.player = player.id;
    if (human !== "both") this.table.names = { [human]: "You", [opponent(human)]: player.name };
    /** @param {string} level */
    const changeLevel = (level) => {
      agent.level = level;
      remember({ level });
    };
    fill(this.#strength, levelMenu(this.roster, player, agent.level, changeLevel));
    this.table.showPlates();
  }

  #record() {
    const { b = "", w = "" } = this.table.names;
    return { ...this.line.record(), black: { name: b }, white: { name: w }, ending: this.match.ending };
  }

  /** @param {Move} [move] */
  #moved(move) {
    this.table.isOver = false;
    this.hand.clear();
    this.table.show(move);
    this.#refresh(false);
  }

  #informed() {
    const { match, table } = this;
    table.isOver = match.state === "over";
    table.showPlates();
    this.hand.offer(
      [...match.legal, ...match.threats],
      match.state === "human" ? (move) => match.play(move) : undefined,
    );
    this.#refresh(table.showChecks(match.threats));
  }

  /** @param {boolean} isInCheck */
  #refresh(isInCheck) {
    const { line, match } = this;
    const { undo, pass, hint, resign } = this.#buttons;
    undo.disabled = match.undoPly() < 0;
    hint.disabled = match.state !== "human";
    pass.disabled = hint.disabled || !match.legal.some((move) => !move.mover);
    resign.disabled = match.state === "over";
    const whose = match.human === "both" ? `${SIDE_NAMES[line.turn()]}’s move` : "Your move";
    const headline = {
      loading: match.human === "both" || match.human === line.turn() ? whose : "Thinking",
      human: isInCheck ? `${whose}: check!` : whose,
      agent: "Thinking",
      over: `${resultWords(match.ending)}: ${reasonWords(match.ending)}`,
    }[match.state];
    const last = line.lastMove();
    const recap = last && moveWords(line.rules, last);
    this.#status.dataset.state = match.state;
    fill(
      this.#status,
      html("h2", {}, headline),
      html("p", {}, recap ?? "Point at a piece to meet it, and click it to see its moves."),
    );
    if (line.ply > 0 || match.ending || keptRecord()) remember({}, this.#record());
  }

  /** @param {string} text */
  #playText(text) {
    const { match } = this;
    const move = match.state === "human" && match.legal.find((move) => move.text === text);
    if (move) match.play(move);
    else fill(this.hand.element, html("p", { class: "fault" }, `“${text}” is not one of your legal moves.`));
    return Boolean(move);
  }

  async #hint() {
    const [{ agent }, isCurrent] = [this.match, this.match.guard()];
    const adviser = ["random", "untrained"].includes(agent.player) ? this.roster.players[0].id : agent.player;
    const opinion = await api.think(this.line.record(), adviser, USUAL_LEVEL, 3);
    if (isCurrent()) this.table.showOpinion(opinion);
  }

  /** @param {unknown} error */
  #complain(error) {
    this.#status.dataset.state = "failed";
    const retry = this.match.state !== "over" && button("Try again", () => this.match.resume());
    fill(this.#status, html("p", { class: "fault" }, messageOf(error)), retry);
  }
}
