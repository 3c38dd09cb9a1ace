import { bar, card, el, figures, rounded, table, topped } from "./dom.js";
import { explainReading } from "./explain.js";
import { eventFields, eventOf, formView, intervalBox, textField } from "./forms.js";
import { downloads, frequencies, number, participants, provenance, statusOf, tripleOf, wordLink } from "./parts.js";
import { plot, withInterval } from "./plots.js";
import { frameOf, score } from "./service.js";

export const title = "Covert event";
export const lead = "What a sentence such as “the author began the book” leaves unsaid.";
export const example = {
  en: { subject: "author", verb: "began", object: "book" },
  de: { subject: "Kind", verb: "beginnen", object: "Buch" },
};

function whyCalledFor(record) {
  const [verb, object] = [record.verb_lemma, record.object_lemma].map((lemma) => `“${lemma}”`);
  if (record.coerced == null) return `The corpus has too little on ${verb} to tell.`;
  if (record.coerced) return `${verb} wants an event more than ${object} fits it as it stands.`;
  if (record.coercion <= 0) return `The corpus has ${verb} with objects like ${object} so often that no event is needed.`;
  return record.coherence_gain <= 0 ? "The reading with it is no more coherent than the words as they stand." : `${verb} takes no event.`;
}

function winner(record, explained) {
  const said = (...text) => async () => el("p", {}, text);
  const gain = said(`The mean fit of the words is ${rounded(Math.abs(record.coherence_gain))} ${record.coherence_gain < 0 ? "lower" : "higher"} with “${record.covert_event}” `,
    "put in than as they were said. Each mean is geometric, so that events of any size can be compared.");
  const pull = said(`Of the complements of “${record.verb_lemma}”, a share of ${rounded(record.xcomp_preference)} are verbs, `,
    `and the object's own fit is ${rounded(record.object_fit)}. Coercion is the first less the second.`);
  return figures([
    ["Covert event", wordLink(record.covert_event, "v"), record.win_rate != null && `It wins in ${rounded(100 * record.win_rate)}% of resampled corpora.`],
    ["Weight", explained(record.scw, record.covert_event), "Coherence plus salience. The highest wins."],
    ["Gain in coherence", number(record.coherence_gain, "Gain in coherence", gain), "Above 0, the words fit better with it."],
    ["Coercion", number(record.coercion, "Coercion", pull), "Above 0, the verb wants an event."],
    ["Called for", { true: "yes", false: "no" }[record.coerced] ?? "–", whyCalledFor(record)],
  ]);
}

async function ranking(values, _, signal, mend) {
  const item = eventOf(values);
  const record = await score("/covert-event", { interval: values.interval }, { ...item, candidates: values.candidates }, signal);
  const explained = (value, verb) => number(value, `The reading with “${verb}”`, async (own) =>
    explainReading(await score("/covert-event", { explain: true, lm: null }, { ...item, candidates: [`${verb}-v`] }, own)));
  const { ranking: candidates, ...about } = record;
  return [
    card(null, el("p.reading", { "data-announce": `Covert event: ${record.covert_event ?? "none"}` }, participants(tripleOf(record))),
      record.covert_event && winner(record, explained), statusOf(record, mend),
      record.scw_low != null && plot("The winner's weight, with its 95% interval.",
        { kind: "intervals", names: [record.covert_event], label: "weight", series: { weight: [withInterval(record, "scw")] } }),
      frequencies(record)),
    candidates.length > 0 && topped("The candidates",
      downloads("covert-event", async () => frameOf(candidates.map((one) => ({ ...item, ...Object.fromEntries(Object.entries(one).map(([name, value]) => [`candidate_${name}`, value])), ...about })))),
      table([
        ["Verb", (one) => wordLink(one.verb, "v")],
        ["", (one) => bar([one.theta, one.sigma], candidates[0].scw)],
        ...[["Theta", "theta"], ["Sigma", "sigma"], ["Weight", "scw"]].map(([heading, name]) => [heading, (one) => explained(one[name], one.verb), true]),
        record.lm && ["Plausibility", (one) => rounded(one.plausibility), true],
      ], candidates),
      el("p.aside", {}, el("span.key"), "theta", el("span.key.second"), "sigma"), provenance(record)),
  ];
}

export const build = () => formView("covert", "Rank", [eventFields(), textField("Candidates (optional)", "candidates", "write, read"), intervalBox()], ranking);
