import { bar, card, el, later, rounded, table } from "./dom.js";
import { fillerLink, form, number, participants, provenance, statusOf, wordField, wordLink } from "./parts.js";
import { ask } from "./service.js";

export const title = "Explore";
export const lead = "The events that a word activates, the company it keeps, and the words most like it.";
export const example = { en: { word: "book" }, de: { word: "Buch" } };

const SLOTS = {
  v: [["Agents", "head", "agent"], ["Patients", "head", "patient"], ["Instruments", "head", "instrument"], ["Locations", "head", "location"]],
  n: [["What is done to it", "patient", "head"], ["What it does", "agent", "head"], ["What is done with it", "instrument", "head"], ["What is done in, at or on it", "location", "head"]],
};
const said = (...text) => async () => el("p", {}, text);
const list = (heading, columns, rows) => card(heading, rows.length ? table(columns, rows) : el("p.note", {}, "The corpus has none."));

async function fillers(word, [heading, anchorRole, role]) {
  const found = await ask("/fillers", { word, anchor_role: anchorRole, role, limit: 8 });
  const why = (one) => said(`The corpus has “${one.lemma}” with ${word} in these roles ${rounded(one.count)} times. LMI is that count times the logarithm of how far it exceeds chance.`);
  return list(heading, [
    ["Word", (one) => fillerLink(one.lemma, found.role)],
    ["Count", (one) => number(one.count, "Count", why(one)), true],
    ["LMI", (one) => number(one.lmi, "Local mutual information", why(one)), true],
  ], found.fillers);
}

async function neighbours(word, space) {
  const found = await ask("/neighbours", { word, space, limit: 8 });
  const why = (one) => said(`The cosine of the vectors of ${word} and ${one.lexeme} in the ${space} space. It is 1 for words with the same contexts.`);
  return list(`Neighbours, ${space} space`, [
    ["Word", (one) => wordLink(one.lemma, one.pos)],
    ["Cosine", (one) => number(one.cosine, "Cosine", why(one)), true],
  ], found.neighbours);
}

async function explore(word, kb) {
  const spaces = kb?.spaces.split(" ") ?? [];
  if (kb && !kb.events) return spaces.map((space) => later(() => neighbours(word, space)));
  const found = await ask("/events", { cue: word, limit: 12 });
  if (!found.cues.length) return card(null, statusOf(found));
  const [cue] = found.cues;
  const why = (one) => said(`This event was seen ${rounded(one.count)} times, and ${cue} takes part in ${rounded(found.cue_instances[0])} instances. Its activation is the first over the second.`);
  const events = table([
    ["Event", (one) => participants(one.participants)],
    ["", (one) => bar([one.activation], found.events[0].activation)],
    ["Count", (one) => number(one.count, "Count", why(one)), true],
    ["Activation", (one) => number(one.activation, "Activation", why(one)), true],
  ], found.events);
  const slots = SLOTS[cue.at(-1)].slice(0, ["en", "de"].includes(kb?.lang) ? 4 : 2);
  return [
    card(`The events that ${cue} activates`, found.note && el("p.note", {}, found.note), events, provenance(found)),
    el("div.columns", {}, slots.map((slot) => later(() => fillers(cue, slot))), spaces.map((space) => later(() => neighbours(cue, space)))),
  ];
}

export const render = ({ word }, kb) => [
  card(null, form("explore", "Explore", wordField("A noun or a verb; book-v picks the verb", "word", word))),
  later(() => explore(word, kb)),
];
