// Pieces that several views share.

import { el, field, openDialog, rounded } from "./dom.js";
import { ask, go, send, state, urlOf } from "./service.js";

const UNSCORED = ["unknown_word", "ambiguous", "no_event", "no_evidence", "zero_weight"];
const ROLES = { head: "verb", nsubj: "agent", dobj: "patient", iobj: "recipient", xcomp: "complement" };

export const roleName = (role) => ROLES[role] ?? role.replace("prep:", "");

export const rowClass = ({ status }) => (UNSCORED.includes(status) ? "unscored" : status === "ok" ? null : "flagged");

export const statusOf = (record) => [
  el("span", { class: `status ${rowClass(record) ?? "ok"}` }, record.status.replace("_", " ")),
  record.note && el("span.note", {}, " ", record.note),
];

export const wordLink = (lemma, pos) => el("a", { href: urlOf("explore", { word: `${lemma}-${pos}` }) }, lemma);

export const fillerLink = (lemma, role) => wordLink(lemma, role === "head" || role === "xcomp" ? "v" : "n");

// The agent first, as in a sentence.
export const participants = (event) =>
  Object.entries(event)
    .sort(([a], [b]) => (b === "nsubj") - (a === "nsubj"))
    .map(([role, lemma]) => el("span.participant", {}, el("span.role", {}, roleName(role)), fillerLink(lemma, role)));

export const number = (value, title, explain) =>
  value == null ? "–" : el("button.number", { title: "Explain", onclick: () => openDialog(title, explain) }, rounded(value));

export function wordField(label, name, value, pos) {
  const list = el("datalist", { id: `${name}-words` });
  const complete = async ({ target }) => {
    const prefix = target.value;
    const found = prefix.length < 2 ? null : await ask("/lexemes", { prefix, pos, limit: 8 }).catch(() => null);
    if (found && target.value === prefix) {
      list.replaceChildren(...found.lexemes.map((one) => el("option", { value: pos ? one.lemma : one.lexeme })));
    }
  };
  const attributes = { name, value, list: list.id, autocomplete: "off", autocapitalize: "off", oninput: complete };
  return field(label, [el("input", attributes), list]);
}

// Submitting puts the fields into the URL, from which the view is drawn.
export function form(view, action, ...fields) {
  const submit = (event) => {
    event.preventDefault();
    go(urlOf(view, Object.fromEntries(new FormData(event.target))));
  };
  return el("form.fields", { onsubmit: submit }, fields, el("button", {}, action));
}

export const tripleFields = ({ subject, verb, object }) => [
  wordField("Subject", "subject", subject, "n"),
  wordField("Verb", "verb", verb, "v"),
  wordField("Object", "object", object, "n"),
];

export function downloads(name, path, parameters, body) {
  const save = async (format) => {
    try {
      const response = await send(path, { kb: state().kb, ...parameters, format }, body);
      const href = URL.createObjectURL(await response.blob());
      el("a", { href, download: `${name}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    } catch (error) {
      openDialog("The download failed", () => Promise.reject(error));
    }
  };
  return ["csv", "xlsx"].map((format) => el("button.quiet", { onclick: () => save(format) }, `Download ${format}`));
}

export const provenance = (record) =>
  el("p.aside", {}, `${record.kb}, hash ${record.kb_hash}, ${record.model} model${record.k ? `, k = ${record.k}` : ""}. Click a number to see where it comes from.`);
