// The frame of the workbench. Each view is built once and then only hidden, so it keeps what was typed.

import * as comprehend from "./view-comprehend.js";
import * as covert from "./view-covert.js";
import * as design from "./view-design.js";
import * as explore from "./view-explore.js";
import * as score from "./view-score.js";
import * as shift from "./view-shift.js";
import * as stimuli from "./view-stimuli.js";
import { el, offer } from "./dom.js";
import { valuesOf } from "./forms.js";
import { ask, go, send, settings, state, urlOf } from "./service.js";
import { alertCard, openDialog } from "./work.js";

const VIEWS = { stimuli, design, explore, score, covert, comprehend, shift };
const main = document.querySelector("main");
const choices = Object.fromEntries(["kb", "model", "lm"].map((id) => [id, document.getElementById(id)]));
// By view: its node, what `build` gave, its last values, and all that its results depend on.
const built = {};
let [kbs, lms] = [[], []];

const current = () => (Object.hasOwn(VIEWS, state().view) ? state().view : "stimuli");

function show() {
  const { view, kb, model, lm, ...values } = state();
  const name = current();
  const { title, lead, build, example } = VIEWS[name];
  const version = kbs.findLast((one) => one.kb === kb || one.name === kb);
  offer(choices.kb, kbs.map((one) => one.kb), version?.kb ?? kb);
  offer(choices.model, [["", "usual"], ...(version?.models.split(" ") ?? [])], model ?? "");
  offer(choices.lm, [["", "none"], ...lms], lm ?? "");
  choices.lm.parentNode.hidden = !lms.length && !lm;
  document.title = `${title} · gek`;
  document.querySelector("dialog").close();
  const own = (built[name] ??= build());
  own.node ??= main.appendChild(el("div", {}, el("h1", {}, title), el("p.lead", {}, lead), own.parts));
  for (const [key, one] of Object.entries(built)) one.node.hidden = key !== name;
  own.values = values;
  for (const link of document.querySelectorAll("nav a")) {
    link.href = urlOf(link.dataset.view, built[link.dataset.view]?.values);
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
  }
  if (own.shown === (own.shown = JSON.stringify(state()))) return null;
  const given = Object.keys(values).length ? values : (example?.[version?.lang] ?? example?.en ?? {});
  return own.show(given, version, kbs);
}

// A link to share names the exact version, so that it shows the same numbers later.
async function start() {
  [kbs, lms] = await Promise.all(["/kbs", "/lms"].map(async (path) => (await send(path)).json()));
  lms = lms.map((one) => one.lm);
  const kb = state().kb ?? (kbs.find((one) => one.default) ?? kbs[0])?.kb;
  history.replaceState(null, "", urlOf(current(), { ...state(), kb }));
  document.querySelector("nav").append(...Object.entries(VIEWS).map(([view, { title }]) => el("a", { "data-view": view }, title)));
  show();
}

function citation(text) {
  const paragraphs = text.split("\n\n").map((one) => (one.startsWith("@") ? one : one.replaceAll("\n", " ").replaceAll("`", "")));
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(block);
    await (navigator.clipboard?.writeText(block.textContent) ?? document.execCommand("copy")); // Plain HTTP has no clipboard.
    target.textContent = "Copied";
  };
  const block = el("pre.prose", { tabindex: 0 }, paragraphs.join("\n\n"));
  return [el("button", { onclick: copy }, "Copy"), block];
}

history.scrollRestoration = "manual";
addEventListener("popstate", async () => {
  const top = history.state?.top;
  await show();
  if (top != null) scrollTo(0, top);
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
  scrollTo(0, 0);
});
for (const [name, choice] of Object.entries(choices)) {
  choice.onchange = () => {
    const { form } = built[current()];
    go(urlOf(current(), { ...(form?.isEdited ? valuesOf(form) : state()), [name]: choice.value || null }));
  };
}
document.getElementById("cite").onclick = () => openDialog("Cite", async (signal) =>
  citation((await ask("/cite", { ...settings(), ...built[current()].cited?.() }, undefined, signal)).citation));
start().catch((error) => main.replaceChildren(alertCard(error)));
