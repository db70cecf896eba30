// Keyboard shortcuts.

/** Only these keep the keys for themselves. A button or a menu has the focus merely because it was last clicked. */
const KEY_OWNERS = "input, dialog[open]";

/**
 * Binds keys until `signal` fires.
 * @param {Record<string, () => unknown>} actions By `event.key`, with letters in lower case.
 * @param {AbortSignal} signal
 */
export function bindKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!Object.hasOwn(actions, key) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof Element && event.target.closest(KEY_OWNERS)) return;
    event.preventDefault();
    actions[key]();
  };
  addEventListener("keydown", press, { signal });
}
