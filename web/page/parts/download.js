// Saving a game in the formats that `funjin replay` reads.

/** @import { GameRecord } from "../types.js" */
import { api } from "../lib/api.js";
import { button, faultLine, field } from "../lib/controls.js";
import { fill, html } from "../lib/dom.js";
import { messageOf } from "../lib/words.js";

const KEEP_URL_MS = 60_000;

/**
 * @param {string[]} formats
 * @param {() => GameRecord} record
 */
export function downloadButtons(formats, record) {
  const fault = faultLine();
  /** @param {string} format */
  const click = (format) => {
    fill(fault);
    download(record(), format).catch((error) => fill(fault, messageOf(error)));
  };
  const buttons = formats.map((format) => button(format.toUpperCase(), () => click(format)));
  return [field("Download", html("div", { class: "row" }, ...buttons)), fault];
}

/**
 * @param {GameRecord} record
 * @param {string} format
 */
async function download(record, format) {
  const { text } = await api.export(record, format);
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: `${record.game}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
