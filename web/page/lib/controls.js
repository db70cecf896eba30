// Buttons, menus and other small controls.

import { html, svg } from "./dom.js";

const NAME_TAIL = 6;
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

/**
 * Greys a button out. Unlike `disabled` this leaves it the focus, so the button must ignore clicks itself.
 * @param {HTMLElement} control
 * @param {boolean} isAvailable
 */
export function setAvailable(control, isAvailable) {
  control.ariaDisabled = String(!isAvailable);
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
  setOptions(select, options, chosen);
  return select;
}

/**
 * @param {HTMLSelectElement} select
 * @param {Option[]} options
 * @param {string} chosen
 */
export function setOptions(select, options, chosen) {
  select.replaceChildren();
  /** @type {HTMLOptGroupElement | undefined} */
  let optgroup;
  for (const { value, label, group } of options) {
    if (!group) optgroup = undefined;
    else if (optgroup?.label !== group) optgroup = select.appendChild(html("optgroup", { label: group }));
    const parent = optgroup ?? select;
    parent.append(html("option", { value, selected: value === chosen }, label));
  }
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

/** A place for an error's message. It takes no room while it is empty. */
export function faultLine() {
  return html("p", { class: "fault", role: "alert" });
}

/**
 * A name on one line. If it is too long it loses its middle, since a run's checkpoints differ only at the end.
 * @param {string} name
 */
export function nameLabel(name) {
  const characters = [...name];
  const tail = characters.splice(-NAME_TAIL).join("");
  return html("span", { class: "name", title: name }, html("span", {}, characters.join("")), tail);
}

/**
 * A table with a row of headings, which scrolls sideways on a narrow screen.
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
export function dataTable(headings, body) {
  const cells = headings.map((text) => html("th", { scope: "col" }, text));
  const head = html("thead", {}, html("tr", {}, ...cells));
  return html("div", { class: "scroller" }, html("table", {}, head, body));
}
