// Buttons, menus and other small controls.

import { html, svg } from "./dom.js";

const ICONS = {
  first: "M6 5v14M18 6l-7 6 7 6",
  previous: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M18 5v14M6 6l7 6-7 6",
  play: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  flip: "M8 19V5L4 9m4-4 4 4M16 5v14l-4-4m4 4 4-4",
  zoom: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20M8 10.5h5M10.5 8v5",
};

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} click
 */
export function iconButton(name, label, click) {
  return html("button", { type: "button", class: "square", title: label, "aria-label": label, click }, icon(name));
}

/** @typedef {{value: string, label: string, group?: string | null}} Option */

/**
 * @param {string} label
 * @param {Option[]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export function menu(label, options, chosen, change) {
  /** @type {HTMLSelectElement} */
  const select = html("select", { "aria-label": label, change: () => change(select.value) });
  /** @type {HTMLOptGroupElement | undefined} */
  let optgroup;
  for (const { value, label: text, group } of options) {
    if (group && optgroup?.label !== group) optgroup = select.appendChild(html("optgroup", { label: group }));
    ((group && optgroup) || select).append(html("option", { value, selected: value === chosen }, text));
  }
  return select;
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {Option[]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export function segments(label, options, chosen, change) {
  const buttons = options.map(({ value, label: text }, index) => {
    const press = () => {
      for (const [other, each] of buttons.entries()) each.ariaPressed = String(other === index);
      change(value);
    };
    return button(text, press, { "aria-pressed": String(value === chosen) });
  });
  return html("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
}

/**
 * @param {string} label
 * @param {Node} control
 */
export function field(label, control) {
  return html("div", { class: "field" }, html("span", {}, label), control);
}

/**
 * The elements that keep a key for themselves, where those are not the usual ones.
 * @type {Record<string, string>}
 */
const OWNERS = { " ": "input, dialog, select, button", ArrowLeft: "input, dialog", ArrowRight: "input, dialog" };

/**
 * Binds keys until `signal` fires. Keys typed into a control, or over a dialog, are left alone.
 * @param {Record<string, () => unknown>} actions By `event.key`.
 * @param {AbortSignal} signal
 */
export function bindKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const target = /** @type {Element} */ (event.target);
    const isTaken = target.closest(OWNERS[event.key] ?? "input, dialog, select");
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  addEventListener("keydown", press, { signal });
}
