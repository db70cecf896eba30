// uPlot, fitted to its box and to the page's colours.

import uPlot from "../vendor/uplot/uPlot.esm.js";

/** @param {string} name A CSS variable, without its dashes. */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {uPlot.Axis} [more]
 * @returns {uPlot.Axis}
 */
export function axis(more) {
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const grid = { stroke: () => colour("line"), width: 1 };
  return { stroke: () => colour("faint"), font, labelFont: font, grid, ticks: { show: false }, ...more };
}

/**
 * Draws a chart that fills `box` until `signal` fires.
 * @param {HTMLElement} box
 * @param {Omit<uPlot.Options, "width" | "height">} options
 * @param {uPlot.AlignedData} data
 * @param {AbortSignal} signal
 */
export function plot(box, options, data, signal) {
  const cursor = { y: false, drag: { x: false, y: false }, ...options.cursor };
  const chart = new uPlot({ ...options, cursor, legend: { show: false }, width: 300, height: 120 }, data, box);

  const fit = new ResizeObserver(() => {
    if (box.clientWidth > 0) chart.setSize({ width: box.clientWidth, height: box.clientHeight });
  });
  fit.observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw(), { signal });
  signal.addEventListener("abort", () => {
    fit.disconnect();
    chart.destroy();
  });
  return chart;
}

/** Steps for an axis of whole numbers. */
export const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);
