// Pieces that several views share.

import { button, el, rounded, save, table } from "./dom.js";
import { ask, send, urlOf, worded } from "./service.js";
import { openDialog, reporting } from "./work.js";

export const UNSCORED = ["unknown_word", "ambiguous", "no_event", "no_evidence", "zero_weight"];
const ROLES = { head: "verb", nsubj: "agent", dobj: "patient", iobj: "recipient", xcomp: "complement" };
const REASONS = { no_event: "it is no noun or verb after another participant of its event", partial: "its event has few participants so far" };

export const roleName = (role) => ROLES[role] ?? role.replace("prep:", "");

export const rowClass = ({ status }) => (UNSCORED.includes(status) ? "unscored" : status === "ok" ? null : "flagged");

// A note's own words, with each spelling that it suggests as a button. The word in question is its first in quotes.
function noted(note, mend) {
  const plain = note.replace(/ is also (\S+-[nvar])[^;]*; write it so, or set `pos`/g, " may be another word: write '$1'");
  return worded(plain.replace(/, or set `input`[^;]*/g, "")).split("; ").map((clause, n) => {
    const [, word] = clause.match(/^['"](.+?)['"] /) ?? [];
    const at = mend && word ? clause.search(/did you mean |write '/) : -1;
    const offers = at < 0 ? [] : clause.slice(at).split(/'([^']+)'/)
      .map((part, i) => (i % 2 ? el("button.link", { type: "button", onclick: () => mend(word, part) }, part) : part));
    return [n ? "; " : "", at < 0 ? clause : clause.slice(0, at), offers];
  });
}

export const statusOf = (record, mend) => [
  el("span", { class: `status ${rowClass(record) ?? "ok"}` }, record.status.replace("_", " ")),
  el("span.note", {}, " ", noted(record.note ?? REASONS[record.status] ?? "", mend)),
];

export const wordLink = (lemma, pos) => el("a", { href: urlOf("explore", { word: `${lemma}-${pos}` }) }, lemma);

export const fillerLink = (lemma, role) => wordLink(lemma, role === "head" || role === "xcomp" ? "v" : "n");

// The agent first, as in a sentence.
export const participants = (event) =>
  Object.entries(event ?? {})
    .filter(([, lemma]) => lemma)
    .sort(([a], [b]) => (b === "nsubj") - (a === "nsubj"))
    .map(([role, lemma]) => el("span.participant", {}, el("span.role", {}, roleName(role)), fillerLink(lemma, role)));

export const tripleOf = (record) => ({ nsubj: record.subject_lemma, head: record.verb_lemma, dobj: record.object_lemma });

export const frequencies = (record) => el("p.aside", {}, "Corpus tokens: ",
  ["subject", "verb", "object"].filter((name) => record[`${name}_lemma`]).map((name) => `${record[`${name}_lemma`]} ${rounded(record[`${name}_freq`])}`).join(", "), ".");

export const number = (value, title, explain) =>
  value == null ? "–" : el("button.number", { type: "button", title: `Explain: ${title}`, onclick: () => openDialog(title, explain) }, rounded(value));

// A count opens the corpus sentences behind it.
export const count = (value, event) => (!value ? rounded(value) : number(value, `Examples of ${Object.values(event).join(", ")}`, async (signal) => {
  const filters = Object.entries(event).map(([role, lemma]) => `${role}:${lemma}`);
  const found = await ask("/examples", { with: filters, input: "lemmas", limit: 50 }, undefined, signal);
  const marked = (text) => text.split(/\[[^\s\]]+ ([^\]]+)\]/).map((part, n) => (n % 2 ? el("mark", {}, part) : part));
  return [
    el("p.note", {}, `${rounded(found.examples.length)} of ${rounded(found.total)} sentences. `, found.note),
    table([["Sentence", (one) => marked(one.marked)], ["Source", (one) => el("span.note", {}, `${one.file}, line ${one.line}`)]], found.examples),
  ];
}));

// `frame` takes a signal, and gives the table to save.
export const downloads = (name, frame, delimiter) => ["csv", "xlsx"].map((format) =>
  button(`Download ${format}`, reporting(async (signal) => {
    const { header, columns } = await frame(signal);
    save(`${name}.${format}`, await (await send("/table", { format, delimiter }, { header, columns }, signal)).blob());
  }), { "data-key": `${name}-${format}` }));

export const provenance = (record, hasHint = true) => el("p.aside", {},
  [record.kb, `hash ${record.kb_hash}`, record.k && `${record.model} model, k = ${record.k}`, record.parser, record.lm, record.norms && `norms ${record.norms}`]
    .filter(Boolean).join(", "), ".", hasHint && " Click an underlined number to see where it comes from.");
