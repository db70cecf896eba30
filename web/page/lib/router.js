// Views by the address after `#`, so that Back, reloading and links all work.

/** @import { HistoryState, Screen, Visit } from "../types.js" */
import { fill, find, html } from "./dom.js";
import { readSetting, writeSetting } from "./storage.js";
import { successiveSignals } from "./timing.js";
import { messageOf } from "./words.js";

/**
 * What is on the page, with the address at which it was last seen. Unset while the next view loads.
 * @type {{address: string, screen: Screen} | undefined}
 */
let shown;

/**
 * @param {string} view
 * @param {Record<string, string | null | undefined> | string[][]} [params] Those with no value are left out.
 */
export function link(view, params = {}) {
  const query = new URLSearchParams();
  for (const [key, value] of Array.isArray(params) ? params : Object.entries(params)) {
    if (value) query.append(key, value);
  }
  return query.size > 0 ? `#/${view}?${query}` : `#/${view}`;
}

/**
 * Goes to a view, even the same one.
 * @param {string} address
 * @param {HistoryState} [state]
 */
export function go(address, state = {}) {
  history.pushState(state, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @returns {HistoryState} */
export function historyState() {
  return history.state ?? {};
}

/**
 * Notes changes in the address without showing the view again.
 * @param {Record<string, string>} changes An empty value removes its parameter.
 * @param {HistoryState} [state]
 */
export function remember(changes, state = historyState()) {
  const { view, params } = current();
  for (const [key, value] of Object.entries(changes)) params.set(key, value);
  history.replaceState(state, "", link(view, [...params]));
  if (shown) shown.address = location.hash;
}

export function current() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, params: new URLSearchParams(query) };
}

export function shownScreen() {
  return shown?.screen;
}

/**
 * @param {unknown} error
 * @param {...Node} remedies
 * @returns {Screen}
 */
export function faultScreen(error, ...remedies) {
  const title = "This cannot be shown";
  const message = html("p", { class: "fault", role: "alert" }, messageOf(error));
  const back = html("p", {}, html("a", { href: link("") }, "Back to the start"));
  return { title, nodes: [html("h1", {}, title), message, ...remedies, back] };
}

/** @param {Record<string, (visit: Visit) => Promise<Screen>>} views */
export function startRouter(views) {
  const nextSignal = successiveSignals(new AbortController().signal);
  const navigate = async () => {
    const signal = nextSignal();
    saveScroll();
    shown = undefined;
    document.body.ariaBusy = "true";

    const { view, params } = current();
    const screen = Object.hasOwn(views, view)
      ? await views[view]({ params, signal }).catch(faultScreen)
      : faultScreen(`There is no page “${view}”.`);
    if (!signal.aborted) show(screen);
  };
  // The browser would restore the scroll position before the view is there.
  history.scrollRestoration = "manual";
  addEventListener("pagehide", saveScroll);
  addEventListener("popstate", navigate);
  navigate();
}

/** @param {Screen} screen */
function show(screen) {
  shown = { address: location.hash, screen };
  document.title = `${screen.title} · funjin`;
  document.body.classList.toggle("with-board", Boolean(screen.game));
  document.body.ariaBusy = "false";
  fill(find("main"), ...screen.nodes);
  scrollTo(0, Number(readSetting("sessionStorage", scrollKey(shown.address))));
}

/** A view with a board always opens at the board. */
function saveScroll() {
  if (shown && !shown.screen.game) writeSetting("sessionStorage", scrollKey(shown.address), String(scrollY));
}

/** @param {string} address */
function scrollKey(address) {
  return `funjin.scroll ${location.pathname}${address || link("")}`;
}
