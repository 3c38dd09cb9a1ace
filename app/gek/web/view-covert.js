import { bar, card, el, field, figures, later, rounded, table } from "./dom.js";
import { explainReading } from "./explain.js";
import { form, number, provenance, statusOf, tripleFields, wordLink } from "./parts.js";
import { score } from "./service.js";

export const title = "Covert event";
export const lead = "What a sentence such as “the author began the book” leaves unsaid.";
export const example = {
  en: { subject: "author", verb: "began", object: "book" },
  de: { subject: "Kind", verb: "beginnen", object: "Buch" },
};

async function ranking({ subject, verb = "", object = "", candidates }) {
  const item = { subject, verb, object };
  const record = await score("/covert-event", {}, { ...item, candidates });
  if (!record.covert_event) return card(null, statusOf(record));
  const explained = (value, candidate) => number(value, `The reading with “${candidate}”`, async () =>
    explainReading(await score("/covert-event", { explain: true }, { ...item, candidates: [`${candidate}-v`] })));
  const evidence = async () => el("p", {},
    `Of the complements of “${record.verb_lemma}”, a share of ${rounded(record.xcomp_preference)} are verbs, and the object's own fit is ${rounded(record.object_fit)}. `,
    "Coercion is the first less the second. A covert event is called for when that and the gain in coherence are both above 0.");
  return [
    card(null, figures([
      ["Covert event", wordLink(record.covert_event, "v")],
      ["Weight", explained(record.scw, record.covert_event)],
      ["Gain in coherence", explained(record.coherence_gain, record.covert_event)],
      ["Coercion", number(record.coercion, "Coercion", evidence)],
      ["Called for", { true: "yes", false: "no" }[record.coerced] ?? "–"],
    ]), statusOf(record)),
    card("The candidates", table([
      ["Verb", (one) => wordLink(one.verb, "v")],
      [[el("span.key"), "theta", el("span.key.second"), "sigma"], (one) => bar([one.theta, one.sigma], record.scw)],
      ...[["Theta", "theta"], ["Sigma", "sigma"], ["Weight", "scw"]].map(([heading, name]) => [heading, (one) => explained(one[name], one.verb), true]),
    ], record.ranking), provenance(record)),
  ];
}

export const render = (values) => [
  card(null, form("covert", "Rank", tripleFields(values),
    field("Candidates (optional)", el("input", { name: "candidates", value: values.candidates, placeholder: "write, read" })))),
  later(() => ranking(values)),
];
