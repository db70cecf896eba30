// Saving a game in the formats that `funjin replay` reads.

/** @import { GameRecord, Rules } from "../types.js" */
import { api } from "../lib/api.js";
import { button, field } from "../lib/controls.js";
import { html } from "../lib/dom.js";

/**
 * @param {Rules} rules
 * @param {() => GameRecord} record
 * @param {(error: unknown) => void} complain
 */
export function downloadButtons(rules, record, complain) {
  /** @param {string} format */
  const save = async (format) => {
    const game = record();
    const href = URL.createObjectURL(new Blob([(await api.export(game, format)).text]));
    html("a", { href, download: `${game.game}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const formats = [...(rules.has_kif ? ["kif"] : []), "usi", "jsonl"];
  const buttons = formats.map((format) => button(format.toUpperCase(), () => save(format).catch(complain)));
  return field("Download", html("div", { class: "row" }, ...buttons));
}
