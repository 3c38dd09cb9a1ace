// The report of `evaluate`, with its files.

import { el, save } from "./dom.js";
import { frameOf, score } from "./service.js";
import { openDialog } from "./work.js";

// `measured` has, for each item, the user's own columns that are a `measure` or a `covariate`.
export const openReport = (fields, measured, parameters) => openDialog("Report", async (signal) => {
  const table = frameOf(fields.map((own, n) => ({ ...measured[n], ...own })));
  const { files, figures } = await score("/evaluate", { ...parameters, report: true, format: "frame" }, table, signal);
  const blobs = [
    ...Object.entries(files).map(([name, text]) => [name, name.endsWith(".csv") ? `\ufeff${text}` : text]),
    ...Object.entries(figures).map(([name, text]) => [name, Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]),
  ];
  return [
    el("iframe", { title: "Report", sandbox: "", srcdoc: files["report.html"] }),
    el("p.note", {}, "Save: ", blobs.map(([name, content]) =>
      [el("button.link", { onclick: () => save(name, new Blob([content])) }, name.replace(/^input[\w-]*\./, "")), " "])),
  ];
});
