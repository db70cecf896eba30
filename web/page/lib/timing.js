// Waiting, repeating and cancelling.

import { fill } from "./dom.js";
import { messageOf } from "./words.js";

const POLL_EVERY_MS = 2000;
/** Polling takes no more than about this share of the server's time. */
const POLL_LOAD = 0.1;

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/**
 * Makes an action that runs at once, but no more often than `interval`. The last call is never lost.
 * @param {() => void} action
 * @param {number} interval In milliseconds.
 * @param {AbortSignal} signal
 */
export function throttled(action, interval, signal) {
  let isResting = false;
  let isOwed = false;
  const run = async () => {
    isOwed = true;
    if (isResting) return;
    isResting = true;
    while (isOwed && !signal.aborted) {
      isOwed = false;
      action();
      await sleep(interval);
    }
    isResting = false;
  };
  return run;
}

/**
 * Makes a source of signals, each of which fires when the next is taken, or when `parent` does.
 * @param {AbortSignal} parent
 */
export function successiveSignals(parent) {
  let latest = new AbortController();
  parent.addEventListener("abort", () => latest.abort());
  return () => {
    latest.abort();
    latest = new AbortController();
    if (parent.aborted) latest.abort();
    return latest.signal;
  };
}

/**
 * Loads some data again and again while the tab is in sight, and shows it whenever it has changed.
 * @template T
 * @param {object} how
 * @param {T} how.shown The data as it is on the page now.
 * @param {() => Promise<T>} how.load
 * @param {(data: T) => unknown} how.show
 * @param {HTMLElement} how.fault Where to say why it cannot be loaded.
 * @param {AbortSignal} signal
 */
export async function follow({ shown, load, show, fault }, signal) {
  let known = JSON.stringify(shown);
  let pause = POLL_EVERY_MS;
  for (await sleep(pause); !signal.aborted; await sleep(pause)) {
    if (document.hidden) continue;
    try {
      const started = performance.now();
      const data = await load();
      const elapsed = performance.now() - started;
      pause = Math.min(Math.max(elapsed / POLL_LOAD, POLL_EVERY_MS), 10 * POLL_EVERY_MS);

      const latest = JSON.stringify(data);
      if (latest !== known && !signal.aborted) await show(data);
      known = latest;
      fill(fault);
    } catch (error) {
      fill(fault, messageOf(error));
    }
  }
}
