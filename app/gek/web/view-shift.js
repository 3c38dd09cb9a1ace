import { card, el, field, later, rounded, select, table } from "./dom.js";
import { explainPulls } from "./explain.js";
import { downloads, form, number, provenance, rowClass, statusOf } from "./parts.js";
import { scatter } from "./plots.js";
import { ask, notices, send, state, urlOf } from "./service.js";

export const title = "Shift";
export const lead = "What a prefix or suffix does to a word's affective meaning, judged by the ratings of its contexts.";
export const example = { en: { pairs: "over-", pos: "v" }, de: { pairs: "über-", pos: "v" } };

const CLASSES = [["", "any"], ["v", "verbs"], ["n", "nouns"], ["a", "adjectives"]];
const [SHOWN_ROWS, SHOWN_CONTEXTS] = [200, 4];

// `over-` is a prefix and `-ness` a suffix; anything else is a list of pairs.
function request(text) {
  if (/^[^\s,]+-$/.test(text)) return [{ prefix: text }, new Blob()];
  if (/^-[^\s,]+$/.test(text)) return [{ suffix: text }, new Blob()];
  const pairs = text.split(/[,;]/).map((pair) => pair.trim().split(/\s+/)).filter(([base]) => base);
  if (!pairs.length || pairs.some((pair) => pair.length !== 2)) {
    throw new Error("Write a prefix as over-, a suffix as -ness, or pairs as: look overlook, hear overhear");
  }
  return [{}, pairs.map(([base, derived]) => ({ base, derived }))];
}

async function shifts(text, pos, [norms, norm]) {
  const [affix, body] = request(text.trim());
  const parameters = { ...affix, norms, pos };
  const response = await send("/shift", { ...parameters, kb: state().kb }, body);
  const rows = await response.json();
  if (!rows.length) return card(null, "The corpus has no such pairs.");
  const size = (row) => (row.status === "ok") * 1e6 + Math.abs(row[`${norm}_shift`] ?? 0);
  const scored = rows.filter((row) => row[`${norm}_shift`] != null);
  const explained = (ending) => (row) => number(row[`${norm}_${ending}`], `The ${norm} of the contexts`, async () => {
    const { explain } = await ask("/shift", { norms, explain: true }, { base: `${row.base_lemma}-${row.base_pos}`, derived: `${row.derived_lemma}-${row.derived_pos}`, pos: row.derived_pos });
    return ["base", "derived"].map((word) => explainPulls(row[word], explain[word][norm]));
  });
  const contexts = (name) => (row) => el("span.note", {}, (row[name] ?? "").split(", ").slice(0, SHOWN_CONTEXTS).map((word) => word.slice(0, -2)).join(", "));
  const points = scored.map((row) => ({ x: row[`${norm}_base`], y: row[`${norm}_derived`], title: `${row.derived}: ${rounded(row[`${norm}_shift`])}` }));
  return [
    scored.length > 0 && card(`The ${norm} of ${scored.length} pairs`, scatter(points, "base", "derived word"),
      el("p.aside", {}, "Below the dotted line, the derivation lowers the score. ", notices(response).match(new RegExp(`${norm}: mean[^)]*\\)`))?.[0])),
    card(null, el("div.top", {}, el("h2", {}, "The pairs, largest shift first"), downloads("shift", "/shift", parameters, body)), table([
      ["Pair", (row) => `${row.base} → ${row.derived}`],
      ["Base", explained("base"), true], ["Derived", explained("derived"), true], ["Shift", explained("shift"), true],
      ["Contexts gained", contexts("gained")], ["Contexts lost", contexts("lost")], ["Status", statusOf],
    ], rows.sort((a, b) => size(b) - size(a)).slice(0, SHOWN_ROWS), rowClass), provenance(rows[0])),
  ];
}

export const render = (values, kb, kbs) => later(async () => {
  const lists = await (await send("/norms")).json();
  const others = kbs.filter((one) => one.window);
  if (!kb?.window || !lists.length) {
    return card("This view needs a window space and a norm list",
      !kb?.window && (others.length
        ? el("p", {}, "These knowledge bases have a window space: ", others.map((one) => [el("a", { href: urlOf("shift", { kb: one.kb, model: null }) }, one.kb), " "]))
        : ["Load a corpus with its contexts:", el("pre", {}, "gek load CORPUS --kb NAME --window 5")]),
      !lists.length && [el("p", {}, "Load a list of rated words:"), el("pre", {}, "gek norms load RATINGS.csv --name NAME")]);
  }
  const choices = lists.map((one) => [`${one.norms}:${one.norm}`, `${one.norm} (${one.norms})`]);
  const chosen = values.norm ?? (choices.find(([key]) => key.endsWith(":valence")) ?? choices[0])[0];
  return [
    card(null, form("shift", "Compare",
      field("A prefix (over-), a suffix (-ness), or pairs (look overlook, …)", el("input", { name: "pairs", value: values.pairs }), true),
      field("Word class", select({ name: "pos" }, CLASSES, values.pos)),
      field("Norm", select({ name: "norm" }, choices, chosen)))),
    later(() => shifts(values.pairs ?? "", values.pos, chosen.split(":"))),
  ];
});
