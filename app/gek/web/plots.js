// Plots. The service draws them, as it does those of a report.

import { button, el, save } from "./dom.js";
import { send } from "./service.js";
import { later, reporting } from "./work.js";

// `description` says what it shows, also to those who cannot see it.
export function plot(description, values) {
  const drawn = async (format, signal) => (await send("/plot", {}, { ...values, format }, signal)).blob();
  const saving = ["pdf", "png", "svg"].map((format) =>
    button(`Save ${format}`, reporting(async (signal) => save(`gek-plot.${format}`, await drawn(format, signal)))));
  return el("figure", {}, later(async (signal) => {
    const src = URL.createObjectURL(await drawn("svg", signal));
    const image = el("img", { src, alt: description });
    await image.decode();
    URL.revokeObjectURL(src);
    image.style.width = `${1.1 * image.naturalWidth}px`;
    return image;
  }), el("figcaption.aside", {}, el("div", {}, description), saving));
}

export const withInterval = (record, name) => [record[name], record[`${name}_low`], record[`${name}_high`]];

export const costPlot = (names, records) => plot("SemComp with its 95% interval, for the chance of which text was sampled. A dotted one has no upper limit.",
  { kind: "intervals", names, label: "SemComp", is_log: true, series: { SemComp: records.map((one) => withInterval(one, "semcomp")) } });
