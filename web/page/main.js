// The viewer as `funjin serve` shows it.

import { find } from "./lib/dom.js";
import { current, link, startRouter } from "./lib/router.js";
import { homeView } from "./views/home.js";
import { piecesView } from "./views/pieces.js";
import { playView } from "./views/play.js";
import { gamesView, openFile, replayView } from "./views/records.js";
import { runView } from "./views/run.js";

find("#pieces").addEventListener("click", (event) => {
  const game = current().params.get("game");
  if (game && event.target instanceof HTMLAnchorElement) event.target.href = link("pieces", { game });
});

const chooser = /** @type {HTMLInputElement} */ (find("#file"));
find("#open").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  if (chooser.files?.[0]) openFile(chooser.files[0]);
  chooser.value = "";
});

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files[0]) openFile(event.dataTransfer.files[0]);
  });
}

startRouter({ "": homeView, play: playView, pieces: piecesView, games: gamesView, replay: replayView, run: runView });
