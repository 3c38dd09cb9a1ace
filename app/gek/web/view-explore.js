import { bar, button, card, el, field, rounded, select, table } from "./dom.js";
import { formView, wordField } from "./forms.js";
import { count, downloads, fillerLink, number, participants, provenance, roleName, statusOf, wordLink } from "./parts.js";
import { ask } from "./service.js";
import { fill, later } from "./work.js";

export const title = "Explore";
export const lead = "The events that words activate, the company that a word keeps, and the words most like it.";
export const example = { en: { word: "book" }, de: { word: "Buch" } };

const ROLES = [["", "any"], "agent", "patient", "instrument", "location", "recipient", "verb"];
const SLOTS = {
  v: [["Agents", "head", "agent"], ["Patients", "head", "patient"], ["Instruments", "head", "instrument"], ["Locations", "head", "location"]],
  n: [["What is done to it", "patient", "head"], ["What it does", "agent", "head"], ["What is done with it", "instrument", "head"], ["What is done in, at or on it", "location", "head"]],
};
const [FIRST, MOST_SAVED] = [10, 10000];
const said = (...text) => async () => el("p", {}, text);

// A look-up's list, which grows on demand and can be saved. `columns` takes its answer.
function list(heading, name, parameters, columns, first = FIRST) {
  const draw = (limit) => async (signal) => {
    const found = await ask(`/${name}`, { ...parameters, limit }, undefined, signal);
    const saving = downloads(name, (own) => ask(`/${name}`, { ...parameters, limit: MOST_SAVED, format: "frame" }, undefined, own));
    const more = button("Show more", () => fill(node, draw(3 * limit)), { "data-key": "more" });
    return card(heading, found[name].length ? table(columns(found), found[name]) : el("p.note", {}, "The corpus has none."),
      found[name].length > 0 && el("p.aside", {}, found[name].length >= limit && more, saving));
  };
  const node = later(draw(first));
  return node;
}

const fillers = (word, [heading, anchorRole, role]) => list(heading, "fillers", { word, anchor_role: anchorRole, role }, (found) => [
  ["Word", (one) => fillerLink(one.lemma, found.role)],
  ["Count", (one) => count(one.count, { [anchorRole]: word, [role]: one.lemma }), true],
  ["LMI", (one) => number(one.lmi, "Local mutual information", said("The count, times the logarithm of how far it exceeds chance.")), true],
]);

const neighbours = (word, space) => list(`Neighbours, ${space} space`, "neighbours", { word, space }, () => [
  ["Word", (one) => wordLink(one.lemma, one.pos)],
  ["Cosine", (one) => rounded(one.cosine), true],
]);

function events(parameters, { cues, cue_instances: instances }) {
  const totals = cues.map((cue, n) => `${cue} takes part in ${rounded(instances[n])}`).join(", and ");
  const why = (one) => said(`This event was seen ${rounded(one.count)} times; ${totals}. Activation is the first over the second, summed over its cues.`);
  return list(`The events that ${cues.join(" and ")} activate${cues.length > 1 ? "" : "s"}`, "events", parameters, (found) => [
    ["Event", (one) => participants(one.participants)],
    ["", (one) => bar([one.activation], found.events[0].activation)],
    ["Count", (one) => count(one.count, one.participants), true],
    ["Activation", (one) => number(one.activation, "Activation", why(one)), true],
  ]);
}

async function comparison(first, second, role, signal, mend) {
  const parameters = { first, second, role };
  const found = await ask("/compare", { ...parameters, limit: 1 }, undefined, signal);
  if (!found.compare.length) return card(null, statusOf(found, mend));
  const isVerb = found.first.endsWith("-v");
  const eventOf = (word, one) => (isVerb ? { head: word, [one.role]: one.lemma } : { [one.role]: word, head: one.lemma });
  const counted = (word, name) => [word, (one) => count(one[name], eventOf(word, one)), true];
  return list(`${found.first} beside ${found.second}`, "compare", parameters, () => [
    [isVerb ? "Filler" : "Verb, with the noun as", (one) => [el("span.role", {}, roleName(one.role)), fillerLink(one.lemma, isVerb ? one.role : "head")]],
    ["Typical of", (one) => one.typical_of],
    counted(found.first, "count_first"), counted(found.second, "count_second"),
  ], 4);
}

async function explore({ word, role, other }, kb, signal, mend) {
  const cue = word.split(",").map((one) => one.trim()).filter(Boolean);
  const spaces = kb?.spaces.split(" ") ?? [];
  if (other && cue.length > 1) throw new Error("Compare one word with another. Leave one in “Words”, or empty “Compare with”.");
  if (other) return comparison(word.trim(), other.trim(), role, signal, mend);
  if ((kb && !kb.events) || /-[ar]$/.test(word.trim())) { // Adjectives and adverbs take part in no event.
    return el("div.columns", {}, cue.map((one) => neighbours(one, kb?.window ? "window" : spaces[0])));
  }
  const found = await ask("/events", { cue, role, limit: 1 }, undefined, signal);
  const remark = found.note && el("p", {}, statusOf(found, mend));
  if (found.cues.length < new Set(cue).size && found.status !== "ok") return remark;
  const [first] = found.cues;
  const slots = SLOTS[first.at(-1)].slice(0, ["en", "de"].includes(kb?.lang) ? 4 : 2);
  return [
    remark, events({ cue, role }, found),
    cue.length === 1 && el("div.columns", {}, slots.map((slot) => fillers(first, slot)), spaces.map((space) => neighbours(first, space))),
    provenance(found),
  ];
}

export const build = () => formView("explore", "Explore", [
  wordField("Words: book, or book, student; book-v picks the verb", "word", null, true),
  field("Role", select({ name: "role" }, ROLES)),
  wordField("Compare with", "other"),
], explore);
