import { button, card, el, field, offer, put, rounded, select, table, topped } from "./dom.js";
import { checkbox, textField } from "./forms.js";
import { downloads, provenance } from "./parts.js";
import { ask, frameOf, go, recordsOf, score, send, state, urlOf } from "./service.js";
import { paste } from "./view-stimuli.js";
import { fill, reporting } from "./work.js";

export const title = "Design";
export const lead = "Matched items for an experiment. Keep the good ones, and swap or edit the rest.";

const DESIGNS = [["levels", "typical, atypical, anomalous"], ["crossed", "two agents crossed with two patients"], ["coercion", "metonymic, typical, less typical verb"]];
const ROLES = ["patient", "agent", "instrument", "location"];
const NUMBERS = [["items", "Items", 12, 1], ["freq_tolerance", "Zipf tolerance", 0.3, 0.05], ["length_tolerance", "Length tolerance", 2, 1], ["min_freq", "Least corpus tokens", 50, 1]];
const SPARE = 8;

const [output, balance] = [el("div.output"), el("div")];
const norms = select({ name: "norms" }, [["", "none"]]);
// The form's values; the items on show, each with its `rows`; those in reserve; and those that the service has given.
let [asked, items, spare, given] = [null, [], [], new Map()];
let normLists = [];

// The service gives the same items first whatever their number, and no word twice.
async function fetchMore(n, signal) {
  const { verbs, ...parameters } = asked;
  const body = verbs.split(",").map((verb) => verb.trim()).filter(Boolean).map((verb) => ({ verb }));
  const frame = await score("/suggest", { ...parameters, items: given.size + n, format: "frame" }, body, signal);
  const rows = recordsOf(frame);
  const faults = rows.filter((row) => row.item == null && row.status !== "no_evidence");
  if (faults.length) throw new Error(faults.map((row) => row.note).join("; "));
  const made = [...Map.groupBy(rows.filter((row) => row.item != null), (row) => row.item).values()];
  const keyOf = (own) => own.map((row) => row.filler).join();
  spare.push(...made.filter((own) => !given.has(keyOf(own)) && given.set(keyOf(own), { ...own[0] })).map((own) => ({ rows: own })));
}

async function take(n, signal) {
  if (spare.length < n) await fetchMore(n - spare.length + SPARE, signal);
  return spare.splice(0, n);
}

const swap = (wanted) => reporting(async (signal) => {
  const others = await take(wanted.length, signal);
  items = items.map((item) => others[wanted.indexOf(item)] ?? item);
  put(output, set());
  if (others.length < wanted.length) throw new Error("No other item is left. Widen the tolerances, or give more verbs.");
});

// An edited sentence is measured anew, at its target or, for coercion, at its verb.
const edit = (row, input, cells) => reporting(async (signal) => {
  const stimulus = asked.design === "coercion" ? { sentence: input.value.replaceAll("*", ""), target: "3" } : { sentence: input.value };
  const [word, ...more] = recordsOf(await ask("/predictors", { top: 0, format: "frame" }, stimulus, signal));
  if (more.length) throw new Error("Mark the target between stars, as in: The chef cut the *onion*.");
  const { condition, kb, kb_hash: hash } = row;
  Object.keys(row).forEach((name) => (row[name] = null));
  Object.assign(row, { condition, kb, kb_hash: hash, sentence: input.value, filler: word.lemma ?? word.word, zipf: word.zipf, length: word.length, note: "edited" });
  put(cells, measures(row));
  put(balance, balanced());
})();

const measures = (row) => `Zipf ${rounded(row.zipf)}, ${row.length} letters${row.note ? `; ${row.note}` : ""}`;

function balanced() {
  const matched = items.map((item) => item.rows.filter((row) => row.condition !== "metonymic"));
  const names = ["zipf", "length", ...normLists.filter((one) => one.norms === asked.norms).map((one) => one.norm)];
  const values = (rows, name) => rows.map((row) => row[name]).filter((value) => value != null);
  const mean = (own) => own.reduce((sum, value) => sum + value, 0) / own.length;
  const widest = (name) => Math.max(...matched.map((rows) => Math.max(...values(rows, name)) - Math.min(...values(rows, name))));
  const conditions = Map.groupBy(matched.flat(), (row) => row.condition);
  const fillers = matched.flatMap((rows) => [...new Set(rows.map((row) => row.filler))]);
  const repeated = fillers.filter((word, n) => fillers.indexOf(word) !== n);
  return card("Balance",
    table([["Mean", (name) => name], ...[...conditions].map(([condition, rows]) => [condition, (name) => mean(values(rows, name)).toFixed(2), true]),
      ["widest gap in an item", (name) => widest(name).toFixed(2), true]], names),
    repeated.length > 0 && el("p.note", {}, `Used twice: ${repeated.join(", ")}.`));
}

// Each list has one sentence of every item, and the conditions in turn.
const exported = () => items.flatMap(({ rows }, n) => rows.map(({ item, ...row }, at) => ({ item: n + 1, list: ((at + n) % rows.length) + 1, ...row })));

function check() {
  go(urlOf("stimuli"));
  paste(["item\tcondition\tsentence", ...exported().map((row) => [row.item, row.condition, row.sentence].join("\t"))].join("\n"));
}

function set() {
  if (!items.length) return card(null, "No item could be made. Widen the tolerances, or give other verbs.");
  put(balance, balanced());
  const line = (row, n) => {
    const cells = el("span.note", {}, measures(row));
    const input = el("input", { value: row.sentence ?? [row.subject_lemma, row.verb_lemma, row.object_lemma].join(" "), "aria-label": `Item ${n + 1}, ${row.condition}`, onchange: () => edit(row, input, cells) });
    return el("div.sentence", {}, el("span.role", {}, row.condition.replace("_", " ")), input, cells);
  };
  return [
    topped(`${items.length} of ${asked.items} items`,
      [button("Swap all not kept", () => swap(items.filter((item) => !item.isKept))(), { "data-key": "swap" }), button("Check in Stimuli", check), downloads("items", async () => frameOf(exported()))],
      balance,
      table([
        ["Item", (item, n) => [el("b", {}, n + 1), checkbox("Keep", { checked: item.isKept, onchange: ({ target }) => (item.isKept = target.checked) }),
          button("Swap", swap([item]), { "data-key": `swap-${n}`, "aria-label": `Swap item ${n + 1}` })]],
        ["Sentences", (item, n) => item.rows.map((row) => line(row, n))],
      ], items), given.size > 0 && provenance([...given.values()][0], false)),
  ];
}

export function build() {
  const form = el("form.fields", {},
    field("Design", select({ name: "design" }, DESIGNS), true), field("The target is the", select({ name: "role" }, ROLES)),
    textField("Verbs (optional)", "verbs", "cut, wash, carry", true),
    NUMBERS.map(([name, label, value, step]) => field(label, el("input", { type: "number", name, value, step, min: 0, required: true }))),
    field("Norm list to match on", norms), el("button", {}, "Make items"));
  // Kept items stay, if the design does.
  form.onsubmit = (event) => {
    event.preventDefault();
    fill(output, async (signal) => {
      const values = Object.fromEntries(new FormData(form));
      const kept = asked?.design === values.design ? items.filter((item) => item.isKept) : [];
      [asked, spare, given] = [values, [], new Map()];
      const words = (item) => item.rows.flatMap((row) => [row.filler, row.subject_lemma]).filter(Boolean);
      const used = new Set(kept.flatMap(words));
      const made = (await take(Number(values.items) + kept.length, signal)).filter((item) => !words(item).some((word) => used.has(word)));
      spare.unshift(...made);
      items = [...kept, ...spare.splice(0, Math.max(values.items - kept.length, 0))];
      return set();
    });
  };
  async function show(_, kb) {
    normLists = (await (await send("/norms")).json()).filter((one) => !one.lang || one.lang === kb?.lang);
    const names = [...new Set(normLists.map((one) => one.norms))];
    offer(norms, [["", "none"], ...names], names.includes(norms.value) ? norms.value : "");
  }
  return { show, cited: () => ({ model: state().model ?? "adaptive" }), parts: [el("section.card", {}, form), output] };
}
