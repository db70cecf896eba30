// Views by the address after `#`, so that Back, reloading and links all work.

/** @import { GameRecord, Screen, Visit } from "../types.js" */
import { fill, find, html } from "./dom.js";

/**
 * @param {string} view
 * @param {Record<string, string> | string[][]} [params]
 */
export function link(view, params = {}) {
  const query = new URLSearchParams(params).toString();
  return `#/${view}${query && `?${query}`}`;
}

/**
 * Goes to a view, even the same one.
 * @param {string} address
 * @param {GameRecord} [record] A game that is in no file. It is kept in the browser's history.
 */
export function go(address, record) {
  history.pushState(record ?? null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @returns {GameRecord | null} */
export function keptRecord() {
  return history.state;
}

/**
 * Notes changes in the address without showing the view again.
 * @param {Record<string, string>} changes An empty value removes its parameter.
 * @param {GameRecord | null} [record]
 */
export function remember(changes, record = keptRecord()) {
  const { view, params } = current();
  for (const [key, value] of Object.entries(changes)) {
    if (value) params.set(key, value);
    else params.delete(key);
  }
  history.replaceState(record, "", link(view, [...params]));
}

export function current() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, params: new URLSearchParams(query) };
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {unknown} error
 * @param {...Node} remedies
 * @returns {Screen}
 */
export function faultScreen(error, ...remedies) {
  const message = html("p", { class: "fault", role: "alert" }, messageOf(error));
  const title = "This cannot be shown";
  const back = html("p", {}, html("a", { href: link("") }, "Back to the start"));
  return { title, nodes: [html("h1", {}, title), message, ...remedies, back] };
}

/** @param {Record<string, (visit: Visit) => Promise<Screen>>} views */
export function startRouter(views) {
  let visit = new AbortController();
  const show = async () => {
    visit.abort();
    visit = new AbortController();
    const [{ view, params }, { signal }] = [current(), visit];
    document.body.ariaBusy = "true";
    const screen = Object.hasOwn(views, view)
      ? await views[view]({ params, signal }).catch(faultScreen)
      : faultScreen(`There is no page “${view}”.`);
    if (signal.aborted) return;
    document.title = `${screen.title} · funjin`;
    document.body.classList.toggle("at-table", Boolean(screen.isTable));
    document.body.ariaBusy = "false";
    fill(find("main"), ...screen.nodes);
    scrollTo(0, 0);
  };
  addEventListener("popstate", show);
  show();
}
