import { card, el, field, offer, paged, rounded, select, topped } from "./dom.js";
import { explainPulls } from "./explain.js";
import { formView } from "./forms.js";
import { downloads, number, provenance, rowClass, statusOf } from "./parts.js";
import { plot } from "./plots.js";
import { ask, frameOf, recordsOf, send, urlOf, worded } from "./service.js";

export const title = "Shift";
export const lead = "What a prefix or suffix does to a word's affective meaning, judged by the ratings of its contexts.";
export const example = { en: { pairs: "over-" }, de: { pairs: "über-" } };

const CLASSES = [["", "any class"], ["v", "verbs"], ["n", "nouns"], ["a", "adjectives"]];
const SHOWN_CONTEXTS = 4;

// `over-` is a prefix and `-ness` a suffix; anything else is a list of pairs.
function request(text) {
  if (/^[^\s,]+-$/.test(text)) return [{ prefix: text }, new Blob()];
  if (/^-[^\s,]+$/.test(text)) return [{ suffix: text }, new Blob()];
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const isEven = text.split("\n").every((line) => line.split(/[\s,;]+/).filter(Boolean).length % 2 === 0);
  if (!words.length || !isEven) throw new Error("Write a prefix as over-, a suffix as -ness, or a pair on each line, such as: look overlook");
  return [{}, words.filter((_, n) => n % 2 === 0).map((base, n) => ({ base, derived: words[2 * n + 1] }))];
}

async function shifts({ pairs, pos, norm: chosen }, kb, signal, mend, kbs) {
  if (!kb?.window || !chosen) return needs(kb, kbs.filter((one) => one.window), chosen);
  const [[norms, norm], [affix, body]] = [chosen.split(":"), request(pairs.trim())];
  const frame = await ask("/shift", { ...affix, norms, pos, format: "frame" }, body, signal);
  const rows = recordsOf(frame).map((row, n) => ({ ...body[n], ...row }));
  if (!rows.length) return card(null, "The corpus has no such pairs.");
  const size = (row) => Math.abs(row[`${norm}_shift`] ?? 0) - (row[`${norm}_shift`] == null);
  const scored = rows.filter((row) => row[`${norm}_shift`] != null);
  const explained = (ending) => (row) => number(row[`${norm}_${ending}`], `The ${norm} of the contexts`, async (own) => {
    const pair = { base: `${row.base_lemma}-${row.base_pos}`, derived: `${row.derived_lemma}-${row.derived_pos}`, pos: row.derived_pos };
    const { explain } = await ask("/shift", { norms, explain: true }, pair, own);
    return ["base", "derived"].map((word) => explainPulls(row[word], explain[word][norm]));
  });
  const contexts = (name) => (row) => el("span.note", {}, (row[name] ?? "").split(", ").slice(0, SHOWN_CONTEXTS).map((word) => word.slice(0, -2)).join(", "));
  const points = scored.map((row) => [row[`${norm}_base`], row[`${norm}_derived`]]);
  return [
    scored.length > 0 && card(`The ${norm} (${norms}) of ${rounded(scored.length)} pairs of ${new Map(CLASSES).get(pos)}`,
      plot("Below the dotted line, the derivation lowers the score.", { kind: "scatter", names: [`${norm} of the base`, `${norm} of the derived word`], series: { pairs: points } }),
      frame.notices.filter((one) => one.startsWith(`${norm}:`)).map((one) => el("p.aside", {}, worded(one)))),
    topped("The pairs, largest shift first", downloads("shift", async () => frameOf(rows)), paged([
      ["Pair", (row) => `${row.base} → ${row.derived}${row.derived_pos ? ` (${row.derived_pos})` : ""}`],
      ["Shift", explained("shift"), true], ["Base", explained("base"), true], ["Derived", explained("derived"), true],
      ["Contexts gained", contexts("gained")], ["Contexts lost", contexts("lost")], ["Status", (row) => statusOf(row, mend)],
    ], rows.toSorted((a, b) => size(b) - size(a)), rowClass), provenance(rows[0])),
  ];
}

const needs = (kb, others, hasList) => card("This view needs a window space and a norm list",
  !kb?.window && (others.length
    ? el("p", {}, "These knowledge bases have a window space: ", others.map((one) => [el("a", { href: urlOf("shift", { kb: one.kb }) }, one.kb), " "]))
    : ["Whoever runs this service can load a corpus with its contexts:", el("pre", {}, "gek load CORPUS --kb NAME --window 5")]),
  !hasList && [el("p", {}, "They can load a list of rated words in the corpus's language:"), el("pre", {}, "gek norms load RATINGS.csv --name NAME")]);

export function build() {
  const norm = el("select", { name: "norm" });
  const view = formView("shift", "Compare", [
    field("A prefix (over-), a suffix (-ness), or a pair on each line", el("textarea", { name: "pairs", rows: 2 }), true),
    field("Word class", select({ name: "pos" }, CLASSES)), field("Norm", norm),
  ], shifts);
  async function show(values, kb, kbs) {
    const lists = (await (await send("/norms")).json()).filter((one) => !one.lang || one.lang === kb?.lang);
    const choices = lists.map((one) => [`${one.norms}:${one.norm}`, `${one.norm} (${one.norms})`]);
    const chosen = choices.find(([key]) => key === values.norm) ?? choices.find(([key]) => key.endsWith(":valence")) ?? choices[0];
    offer(norm, choices);
    return view.show({ ...values, norm: chosen?.[0] ?? "" }, kb, kbs);
  }
  return { ...view, show, cited: () => ({ norms: norm.value.split(":")[0] }) };
}
