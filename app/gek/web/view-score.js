import { card, el, figures, rounded } from "./dom.js";
import { SCORES, explainScore } from "./explain.js";
import { eventFields, eventOf, formView, intervalBox } from "./forms.js";
import { frequencies, number, participants, provenance, statusOf, tripleOf } from "./parts.js";
import { costPlot } from "./plots.js";
import { ask, score } from "./service.js";

export const title = "Event cost";
export const lead = "How costly one event is to compose. A higher SemComp means a harder sentence.";
export const example = {
  en: { subject: "author", verb: "began", object: "book" },
  de: { subject: "Kind", verb: "lesen", object: "Buch" },
};

// The cheapest event with the same nouns and another verb, as a yardstick.
async function yardstick(record, interval, signal) {
  const [subject, object] = [record.subject_lemma, record.object_lemma];
  if (!object) return null;
  const { fillers } = await ask("/fillers", { word: `${object}-n`, anchor_role: "patient", role: "head", limit: 5 }, undefined, signal);
  const items = fillers.filter((one) => one.lemma !== record.verb_lemma).map((one) => ({ subject: subject ?? "", verb: one.lemma, object }));
  const others = await score("/semcomp", { lm: null, input: "lemmas", interval }, items, signal);
  return others.filter((one) => one.semcomp && one.n_factors === record.n_factors).sort((a, b) => a.semcomp - b.semcomp)[0];
}

async function cost(values, _, signal, mend) {
  const record = await score("/semcomp", { explain: true, interval: values.interval }, eventOf(values), signal);
  const other = record.semcomp && await yardstick(record, values.interval, signal);
  const words = (one) => Object.values(tripleOf(one)).filter(Boolean).join(" ");
  const explained = (name, of = "semcomp") => number(record[name], SCORES[of][0], async () => explainScore(of, record));
  const beside = other ? ` For comparison, “${words(other)}” costs ${rounded(other.semcomp)}.` : "";
  const both = [record, other].filter((one) => one?.semcomp);
  return card(null,
    el("p.reading", { "data-announce": `SemComp ${rounded(record.semcomp)}, ${record.status}` }, participants(tripleOf(record))),
    figures([
      ["SemComp", explained("semcomp"), record.semcomp && SCORES.semcomp[1](record.semcomp) + beside],
      ["Theta (coherence)", explained("theta"), "How well the words fit one another, from 0 to 1."],
      ["Sigma (salience)", explained("sigma"), "How strongly its words call this event to mind; 0 if it was never seen."],
      record.plausibility != null && ["Plausibility", explained("plausibility", "plausibility"), SCORES.plausibility[1]()],
    ]),
    statusOf(record, mend), values.interval && both.length > 0 && costPlot(both.map(words), both), frequencies(record), provenance(record));
}

export const build = () => formView("score", "Score", [eventFields(), intervalBox()], cost);
