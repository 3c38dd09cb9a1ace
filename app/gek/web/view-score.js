import { card, el, field, figures, later } from "./dom.js";
import { explainCost } from "./explain.js";
import { form, number, participants, provenance, statusOf, tripleFields } from "./parts.js";
import { score } from "./service.js";
import { spreadsheet } from "./spreadsheet.js";

export const title = "Score";
export const lead = "How costly an event is to compose. A higher SemComp means a harder sentence.";
export const example = {
  en: { subject: "author", verb: "began", object: "book" },
  de: { subject: "Kind", verb: "lesen", object: "Buch" },
};

async function one({ subject, verb = "", object = "", sentence }) {
  const record = await score("/semcomp", { explain: true }, sentence == null ? { subject, verb, object } : { sentence });
  const explained = (name) => number(record[name], "SemComp", async () => explainCost(record));
  const event = { nsubj: record.subject_lemma, head: record.verb_lemma, dobj: record.object_lemma };
  return card(null,
    el("p.reading", {}, participants(Object.fromEntries(Object.entries(event).filter(([, lemma]) => lemma)))),
    figures([
      ["SemComp", explained("semcomp")],
      ["Theta (coherence)", explained("theta")],
      ["Sigma (salience)", explained("sigma")],
      ["Fillers in the smallest prototype", explained("min_fillers")],
    ]),
    statusOf(record), provenance(record));
}

export const render = (values) => [
  card(null,
    form("score", "Score", tripleFields(values)),
    form("score", "Read and score", field("Or a sentence", el("input", { name: "sentence", value: values.sentence, placeholder: "The book was written by the author." }), true))),
  later(() => one(values)),
  spreadsheet(),
];
