// The frame of the workbench: the views, the choice of knowledge base and model, and the citation.

import * as comprehend from "./view-comprehend.js";
import * as covert from "./view-covert.js";
import * as explore from "./view-explore.js";
import * as score from "./view-score.js";
import * as shift from "./view-shift.js";
import { alertCard, el, openDialog } from "./dom.js";
import { ask, go, send, state, urlOf } from "./service.js";

const VIEWS = { score, explore, covert, comprehend, shift };
const main = document.querySelector("main");
const [kbChoice, modelChoice] = ["kb", "model"].map((id) => document.getElementById(id));
let kbs = [];

function offer(choice, names, chosen) {
  choice.replaceChildren(...[...new Set([...names, chosen])].filter(Boolean).map((name) => el("option", {}, name)));
  choice.value = chosen;
}

function draw() {
  const { view, kb, model, ...values } = state();
  const name = Object.hasOwn(VIEWS, view) ? view : "score";
  const current = kbs.findLast((one) => one.kb === kb || one.name === kb);
  offer(kbChoice, kbs.map((one) => one.kb), current?.kb ?? kb);
  offer(modelChoice, current?.models.split(" ") ?? [], model ?? "paper");
  document.querySelector("nav").replaceChildren(...Object.entries(VIEWS).map(([key, { title }]) =>
    el("a", { href: urlOf(key), "aria-current": key === name && "page" }, title)));
  const { title, lead, example, render } = VIEWS[name];
  const focused = main.contains(document.activeElement) && document.activeElement.name;
  document.title = `${title} · gek`;
  document.querySelector("dialog").close();
  const given = Object.keys(values).length ? values : (example[current?.lang] ?? example.en);
  main.replaceChildren(el("div", {}, el("h1", {}, title), el("p.lead", {}, lead), render(given, current, kbs)));
  if (focused) document.getElementsByName(focused)[0]?.focus();
}

// A link to share names the exact version, so that it shows the same numbers later.
async function start() {
  kbs = await (await send("/kbs")).json();
  const kb = state().kb ?? (kbs.find((one) => one.default) ?? kbs[0])?.kb;
  if (kb) history.replaceState(null, "", urlOf(state().view ?? "score", { ...state(), kb }));
  draw();
}

addEventListener("popstate", draw);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
kbChoice.onchange = () => {
  const models = kbs.find((one) => one.kb === kbChoice.value)?.models.split(" ") ?? [];
  const model = models.includes(state().model) ? state().model : null;
  go(urlOf(state().view, { ...state(), kb: kbChoice.value, model }));
};
modelChoice.onchange = () => go(urlOf(state().view, { ...state(), model: modelChoice.value }));
document.getElementById("cite").onclick = () =>
  openDialog("Cite", async () => el("pre", { tabindex: 0 }, (await ask("/cite", { model: state().model })).citation));
start().catch((error) => main.replaceChildren(alertCard(error)));
