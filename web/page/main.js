// The viewer as `funjin serve` shows it.

import { find } from "./lib/dom.js";
import { startRouter } from "./lib/router.js";
import { homeView } from "./views/home.js";
import { openPieces, piecesView } from "./views/pieces.js";
import { playView } from "./views/play.js";
import { gamesView, openFile, replayView } from "./views/records.js";
import { runView } from "./views/run.js";

function listenToFileChooser() {
  const chooser = /** @type {HTMLInputElement} */ (find("#file"));
  find("#open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) openFile(file);
    chooser.value = "";
  });
}

/** @param {DragEvent} event */
function followDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");

  const [file] = event.dataTransfer.files;
  if (event.type === "drop" && file) openFile(file);
}

listenToFileChooser();
addEventListener("dragover", followDrag);
addEventListener("dragleave", followDrag);
addEventListener("drop", followDrag);
find("#pieces").addEventListener("click", openPieces);

startRouter({ "": homeView, play: playView, pieces: piecesView, games: gamesView, replay: replayView, run: runView });
