// One stimulus: its words to click, how it was read, and correcting that.

import { el, field } from "./dom.js";
import { openDialog } from "./work.js";
import { tripleOf } from "./parts.js";

const MARKED = /(?<![\p{L}\p{N}])\*{1,2}[^\s*](?:[^*]*[^\s*])?\*{1,2}(?![\p{L}\p{N}])/u;

// Its words, as the service counts them.
function wordsOf(sentence) {
  const plain = sentence.replace(new RegExp(MARKED, "gu"), (marked) => marked.replaceAll("*", ""));
  const isCut = /\s\/|\/\s|\/.*\//.test(plain);
  return plain.split(isCut ? /[\s|*/]+|(?<=[^\s_])_(?=[^\s_])/ : /[\s|*]+|(?<=[^\s_])_(?=[^\s_])/).filter(Boolean);
}

export const hasTarget = (fields) => Boolean(fields.target?.trim() || fields.word || fields.completion?.trim() || MARKED.test(fields.sentence ?? ""));

export function lastWord(fields) {
  const words = wordsOf(fields.sentence ?? "");
  return { target: String(words.findLastIndex((word) => /[\p{L}\p{N}]/u.test(word)) + 1) };
}

// `edit` takes the fields to change.
export function textOf({ id, fields, record }, edit) {
  if (!fields.sentence) return fields.word ?? [fields.subject, fields.verb, fields.object].join(" ");
  if (fields.completion) return [fields.sentence, " ", el("mark", {}, fields.completion)];
  const words = wordsOf(fields.sentence);
  const at = record?.position ?? Number(fields.target);
  return words.map((word, n) => [el("button.word", {
    type: "button", title: "Make this the target", "aria-pressed": String(n + 1 === at), "data-key": `${id}-${n}`,
    onclick: () => edit({ target: String(n + 1), read_as: "" }),
  }, word), " "]);
}

export function eventOf(record) {
  if (record.event_read) return Object.fromEntries(record.event_read.split(" ").map((pair) => pair.split("=")));
  return record.event ?? tripleOf(record);
}

export const correct = ({ fields, record }, edit) => openDialog("Correct the reading", async () => {
  const star = (role) => (role === record.role ? "*" : "");
  const read = Object.entries(eventOf(record)).filter(([, lemma]) => lemma).map(([role, lemma]) => `${role}=${star(role)}${lemma}`).join(" ");
  const input = el("input", { value: fields.read_as || read.replace("nsubj=", "agent=").replace("head=", "verb=").replace("dobj=", "patient=") });
  return el("form.fields", { method: "dialog", onsubmit: () => edit({ read_as: input.value }) },
    el("p.note", {}, "Give each word its role, as in: agent=chef verb=cut patient=*onion. The * is at the target. ",
      "Other roles are instrument, location, recipient, and prepositions such as prep:under. Leave it empty for the parser's reading."),
    field("Reading", input, true), el("button", {}, "Use it"));
});
