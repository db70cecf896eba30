// Small settings in the browser's storage. A browser may refuse it, above all to a report opened as a file.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 */
export function readSetting(area, key) {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {string} value
 */
export function writeSetting(area, key, value) {
  try {
    window[area].setItem(key, value);
  } catch {
    // The setting then lasts only as long as the page.
  }
}
