import { card, el, field, later, select, table } from "./dom.js";
import { explainCost } from "./explain.js";
import { fillerLink, form, number, participants, provenance, roleName, statusOf } from "./parts.js";
import { curve } from "./plots.js";
import { score } from "./service.js";

export const title = "Word by word";
export const lead = "The event that a reader has built at each word, its cost, and what it leads them to expect.";
export const example = {
  en: { text: "agent=chef verb=cut patient=onion instrument=knife" },
  de: { text: "agent=Kind verb=lesen patient=Buch" },
};

const ROLE_SOURCES = [["prefix", "the words so far"], ["free", "the best assignment"], ["parse", "the whole sentence"]];
const EXPECTED_ROLES = 2;

const expected = (step) =>
  Object.entries(step.expected ?? {})
    .filter(([, fillers]) => fillers.length)
    .sort(([, a], [, b]) => b[0].activation - a[0].activation)
    .slice(0, EXPECTED_ROLES)
    .map(([role, fillers]) => el("div", {}, el("span.role", {}, roleName(role)),
      fillers.map((filler, n) => [n ? ", " : " ", fillerLink(filler.lemma, role)])));

async function steps({ text = "", roles, context }) {
  const item = { [text.includes("=") ? "words" : "sentence"]: text, context };
  const found = await score("/comprehend", { roles, explain: true }, item);
  const isRoutine = (step) => step.status === "ok" || (step.status === "partial" && !step.note) || (step.status === "no_event" && !step.note);
  return [
    found.some((step) => step.semcomp) && card("SemComp at each word", curve(found),
      el("p.aside", {}, "An orange point is a reanalysis. Each participant adds factors, so compare sentences at the same point.")),
    card(null, table([
      ["Word", (step) => [el("b", {}, step.word), step.reanalysis && [" ", el("span.status", {}, "reanalysis")]]],
      ["Event so far", (step) => [participants(step.event), !isRoutine(step) && el("div", {}, statusOf(step))]],
      ["SemComp", (step) => number(step.semcomp, `SemComp at “${step.word}”`, async () => explainCost(step)), true],
      ["Expected next", expected],
    ], found), provenance(found[0])),
  ];
}

export const render = (values) => [
  card(null, form("comprehend", "Read",
    field("A sentence, or words with their roles", el("input", { name: "text", value: values.text }), true),
    field("A sentence's roles come from", select({ name: "roles" }, ROLE_SOURCES, values.roles)),
    field("Context (optional)", el("input", { name: "context", value: values.context, placeholder: "location=kitchen" })))),
  later(() => steps(values)),
];
