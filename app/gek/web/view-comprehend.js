import { el, field, rounded, select, table, topped } from "./dom.js";
import { SCORES, explainScore } from "./explain.js";
import { formView, intervalBox, textField } from "./forms.js";
import { downloads, fillerLink, number, participants, provenance, roleName, statusOf } from "./parts.js";
import { plot, withInterval } from "./plots.js";
import { frameOf, recordsOf, score, state } from "./service.js";

export const title = "Word by word";
export const lead = "The event that a reader has built at each word, how well the word fits it, and what it leads them to expect.";
export const example = {
  en: { text: "agent=chef verb=cut patient=onion instrument=knife" },
  de: { text: "agent=Kind verb=lesen patient=Buch" },
};

const ROLE_SOURCES = [["prefix", "the words so far"], ["parse", "the whole sentence"], ["free", "the best assignment"]];

const listed = (label, fillers, role) => fillers?.length > 0 &&
  el("div", {}, el("span.role", {}, label), fillers.map((filler, n) => [n ? ", " : " ", fillerLink(filler.lemma, role)]));

// After "with a", the noun to come has its role. Else every open role is shown.
const expected = ({ step, word }) => (word?.expected && !word.role
  ? listed("next", word.expected, "dobj")
  : Object.entries(step.expected ?? {}).map(([role, fillers]) => listed(roleName(role), fillers, role)));

async function steps({ text, roles, context, interval }, _, signal, mend) {
  const isList = text.includes("=");
  const asked = async (path, parameters, item) => recordsOf(await score(path, { format: "frame", explain: true, ...parameters }, item, signal));
  const item = { [isList ? "words" : "sentence"]: isList ? text : text.replaceAll("*", " "), context };
  const found = await asked("/comprehend", { roles, interval, lm: isList ? state().lm : null }, item);
  const words = isList ? [] : await asked("/predictors", { roles: roles === "free" ? null : roles }, item);
  const rows = found.map((step, n) => ({ step, word: words[n] }));
  const own = (row, name) => (name === "semcomp" || isList ? row.step : row.word);
  const has = (name) => rows.some((row) => own(row, name)[name] != null);
  const curve = (description, names, more) => names.some(has) && plot(description, {
    kind: "curves", names: found.map((step) => step.word), ...more,
    series: Object.fromEntries(names.filter(has).map((name) => [SCORES[name][0], rows.map((row) => withInterval(own(row, name), name))])),
  });
  const remarks = ({ step, word }) => [
    step.note && el("div", {}, statusOf(step, mend)),
    word?.note && word.note !== step.note && word.status !== "no_event" && el("div", {}, statusOf(word, mend)),
  ];
  const without = ({ explain, ...record }) => record;
  return [
    topped(`${rounded(rows.length)} words`, downloads("word-by-word", async () => frameOf((isList ? found : words).map(without))),
      el("div.plots", {},
        curve("Event fit is high, and surprisal low, where a word is expected.", ["event_fit", "surprisal"], { label: "bits" }),
        curve("Each participant adds factors to SemComp, so compare sentences at the same point.", ["semcomp"], { label: "SemComp", is_log: true })),
      table([
        ["Word", ({ step }) => [el("b", {}, step.word), step.reanalysis && [" ", el("span.status", {}, "reanalysis")]]],
        ...["event_fit", "surprisal", "semcomp"].filter(has).map((name) =>
          [SCORES[name][0], (row) => number(own(row, name)[name], `${SCORES[name][0]} at “${row.step.word}”`, async () => explainScore(name, own(row, name))), true]),
        ["Event so far", (row) => [participants(row.step.event), remarks(row)]],
        ["Expected next", expected],
      ], rows),
      !state().lm && el("p.aside", {}, "For surprisal, choose a language model above. If there is none, whoever runs this service can offer one."),
      words[0] && provenance(words[0], false), provenance(found[0])),
  ];
}

export const build = () => formView("comprehend", "Read", [
  textField("A sentence, or words with their roles", "text", "", true),
  field("A sentence's roles come from", select({ name: "roles" }, ROLE_SOURCES)),
  textField("Context (optional)", "context", "location=kitchen"),
  intervalBox(),
], steps);
