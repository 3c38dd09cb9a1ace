import { button, card, el, field, figures, paged, rounded, select, topped } from "./dom.js";
import { SCORES, explainScore } from "./explain.js";
import { intervalBox, replaced } from "./forms.js";
import { UNSCORED, downloads, number, participants, provenance, rowClass, statusOf } from "./parts.js";
import { costPlot, plot } from "./plots.js";
import { openReport } from "./report.js";
import { frameOf, recordsOf, score, state, worded } from "./service.js";
import { itemsOf, sheetChooser } from "./sheet.js";
import { correct, eventOf, hasTarget, lastWord, textOf } from "./stimulus.js";
import { fill } from "./work.js";

export const title = "Stimuli";
export const lead = "Your sentences in, predictors out: see how each was read, compare the conditions, and take the table away.";

const QUESTIONS = [["", "what suits the columns"], ["predictors", "predictors at the target"], ["semcomp", "SemComp of the event"]];
const INPUTS = [["auto", "flagged"], ["forms", "inflected forms"], ["lemmas", "lemmas"]];
const NO_TARGET = { status: "no_target", note: "click its critical word" };
const [SIDE_BY_SIDE, MOST_CONDITIONS, MOST_INTERVALS] = [3, 12, 40];

const output = el("div.output");
const refresh = () => fill(output, results);
const controls = {
  question: select({ onchange: refresh }, QUESTIONS),
  input: select({ onchange: refresh }, INPUTS),
  interval: intervalBox({ onchange: refresh }),
};
// The user's corrections, by the fields as the table has them; the scores so far; and how far the list is open.
const [edits, known, listed] = [new Map(), new Map(), {}];
let [table, ranks] = [null, new Map()];

const chooser = sheetChooser((changed) => {
  [table, ranks] = [changed, new Map()];
  refresh();
});
export const { paste } = chooser;

const editing = (...items) => (change) => {
  for (const item of items) edits.set(item.key, { ...edits.get(item.key), ...(change.call ? change(item.fields) : change) });
  refresh();
};

const mending = (item) => (word, other) => editing(item)((fields) => Object.fromEntries(
  ["sentence", "target", "completion", "word", "subject", "verb", "object"].filter((name) => fields[name])
    .map((name) => [name, replaced(fields[name], word, fields.sentence ? other.replace(/-[nv]$/, "") : other)])));

// An event with no column for its subject has none.
const withSubject = (fields) => ("verb" in fields ? { subject: "", ...fields } : fields);

// Asks only for what has changed. In running text, a word depends on the rows before it.
async function scoreAll(items, path, parameters, signal) {
  const isText = path === "/predictors" && !items[0].fields.sentence && "word" in items[0].fields;
  const wanted = items.filter(({ fields }) => path !== "/predictors" || isText || hasTarget(fields));
  const settings = JSON.stringify([path, parameters, state()]);
  if (isText || known.settings !== (known.settings = settings)) known.clear();
  const keyOf = (item) => JSON.stringify(item.fields) + (isText ? item.id : "");
  const unknown = wanted.filter((item) => !known.has(keyOf(item)));
  let notices = [];
  if (unknown.length) {
    const frame = await score(path, { ...parameters, format: "frame" }, frameOf(unknown.map((item) => withSubject(item.fields))), signal);
    // Several records for one row are its words: the service saw no target in it.
    const isOneOfMany = (n) => [n - 1, n + 1].some((other) => frame.rows[other] === frame.rows[n]);
    recordsOf(frame).forEach((record, n) => known.set(keyOf(unknown[frame.rows[n] - 1]), isOneOfMany(n) ? NO_TARGET : record));
    notices = [...frame.notices.filter((one) => !one.includes("gek's is")), ...frame.summary.split("; ").slice(1)];
  }
  items.forEach((item) => (item.record = known.get(keyOf(item)) ?? NO_TARGET));
  return notices;
}

// The user's columns, then what was scored where that differs from them, then gek's.
function asFrame(items) {
  const { header, columns } = table;
  const differs = (name) => !table.uses.some((use, place) => use === name && items.every((item) => String(columns[place][item.row]) === item.fields[name]));
  const fields = [...new Set(items.flatMap((item) => Object.keys(item.fields)))].filter(differs);
  const ours = [frameOf(items.map((item) => item.fields), fields), frameOf(items.map((item) => item.record))];
  const names = [...header];
  for (let name of ours.flatMap((frame) => frame.header)) {
    while (names.includes(name)) name = `gek_${name}`;
    names.push(name);
  }
  return { header: names, columns: [...columns.map((column) => items.map((item) => column[item.row])), ...ours.flatMap((frame) => frame.columns)] };
}

function report(items, input) {
  const places = (use) => [...table.uses.keys()].filter((place) => table.uses[place] === use);
  const [measure, covariate] = ["measure", "covariate"].map((use) => places(use).map((place) => table.header[place]));
  const measured = items.map((item) => Object.fromEntries([...places("measure"), ...places("covariate")].map((place) => [table.header[place], table.columns[place][item.row]])));
  openReport(items.map((item) => withSubject(item.fields)), measured, { measure, covariate, input });
}

function byCondition(items, name) {
  const names = [...new Set(items.map((item) => item.fields.condition ?? ""))];
  if (names.length < 2 || names.length > MOST_CONDITIONS) return null;
  const isCost = name === "semcomp";
  const full = items.filter(({ record }) => record[name] != null && !(isCost && record.status === "partial"));
  const mean = (own) => (own.length ? own.reduce((sum, { record }) => sum + record[isCost ? "log_semcomp" : name], 0) / own.length : null);
  const rows = [...Map.groupBy(full, (item) => item.fields.item ?? item.id).values()].map((own) => names.map((condition) => mean(own.filter((item) => item.fields.condition === condition))));
  const label = isCost ? "log SemComp" : SCORES[name][0];
  return rows.length > 0 && plot(`${label} by condition: items, and means with 95% intervals.`, { kind: "conditions", names, label, series: { rows } });
}

async function results(signal) {
  if (!table) return null;
  const items = itemsOf(table).map((item, id) => {
    const key = JSON.stringify(item.fields);
    return { ...item, id, key, fields: { ...item.fields, ...edits.get(key) } };
  });
  const has = (use) => table.uses.includes(use);
  if (!items.length) return card(null, "The table has a header but no rows.");
  if (!has("sentence") && !has("word") && !(has("verb") && has("object"))) return card(null, "In “Columns”, say which has the sentence, or the verb and the object.");
  const isRoles = has("verb") && has("object") && !items.some((item) => hasTarget(item.fields));
  const question = controls.question.value || (isRoles || !(has("sentence") || has("word")) ? "semcomp" : "predictors");
  const [path, input, interval] = [`/${question}`, controls.input.value, question === "semcomp" && controls.interval.control.checked];
  controls.interval.hidden = question !== "semcomp";
  const parameters = question === "semcomp" ? { input, interval } : { input, top: 0 };
  const notices = await scoreAll(items, path, parameters, signal);

  const names = Object.keys(SCORES).filter((name) => items.some((item) => item.record[name] != null));
  const explained = (item, name) => (!item.fields.sentence && item.fields.word ? rounded(item.record[name]) : number(item.record[name], SCORES[name][0], async (own) =>
    explainScore(name, recordsOf(await score(path, { input, explain: true, format: "frame" }, item.fields, own))[0])));
  const reading = (item) => item.record !== NO_TARGET && [participants(eventOf(item.record)),
    (item.fields.sentence || item.fields.word) && el("button.link", { onclick: () => correct(item, editing(item)), "data-key": `correct-${item.id}` }, "Correct")];
  const status = (item) => statusOf(item.record, mending(item));
  // A row keeps its place once it has one, so that it does not move away while it is mended.
  const isUnscored = (item) => item.record === NO_TARGET || UNSCORED.includes(item.record.status);
  const isRoutine = (item) => item.record.status === "ok" || (item.fields.word && item.record.status === "no_event");
  items.forEach((item) => ranks.has(item.id) || ranks.set(item.id, isRoutine(item) ? 2 : isUnscored(item) ? 0 : 1));
  const [scored, untargeted] = [items.filter((item) => !isUnscored(item)), items.filter((item) => item.record === NO_TARGET)];
  const costs = interval ? scored.slice(0, MOST_INTERVALS) : [];
  return [
    items.length <= SIDE_BY_SIDE && el("div.columns", {}, items.map((item) => card(null, el("p.reading", {}, textOf(item, editing(item))),
      figures(names.map((name) => [SCORES[name][0], explained(item, name), item.record[name] != null && SCORES[name][1](item.record[name])])),
      el("p", {}, reading(item)), status(item)))),
    topped(`${rounded(scored.length)} of ${rounded(items.length)} rows scored`,
      [button("Open the report", () => report(items, input), { "data-key": "report" }), downloads(question, async () => asFrame(items), table.delimiter)],
      untargeted.length > 0 && el("p.note", {}, `${rounded(untargeted.length)} sentences have no target. Click it, name its column, mark it as *word*, or `,
        el("button.link", { onclick: () => editing(...untargeted)(lastWord) }, "take the last word"), "."),
      notices.map((notice) => el("p.note", {}, worded(notice))),
      el("div.plots", {}, names.slice(0, 4).map((name) => byCondition(items, name)),
        costs.length > 0 && costPlot(costs.map((item) => Object.values(eventOf(item.record)).join(" ")), costs.map((item) => item.record))),
      items.length > SIDE_BY_SIDE && paged([
        ["Item", ({ row, fields }) => [fields.item ?? `row ${row + 1}`, el("div.note", {}, fields.condition)]],
        ["Stimulus", (item) => textOf(item, editing(item))],
        ...names.map((name) => [SCORES[name][0], (item) => explained(item, name), true]),
        ["Read as", reading], ["Status", status],
      ], items.toSorted((a, b) => ranks.get(a.id) - ranks.get(b.id)), (item) => (isRoutine(item) ? null : rowClass(item.record)), listed),
      scored.length > 0 && provenance(scored[0].record)),
  ];
}

export const build = () => ({
  show: refresh,
  cited: () => ({ model: state().model ?? [...known.values()][0]?.model }),
  parts: [
    chooser.node,
    el("div.fields.options", {}, field("Give me", controls.question), field("Words such as “found” are", controls.input), controls.interval),
    output,
  ],
});
