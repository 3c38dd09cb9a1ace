// Scoring a whole table: choosing it, mapping its columns, and showing the result.

import { card, el, field, fill, rounded, select, table } from "./dom.js";
import { explainCost } from "./explain.js";
import { downloads, number, provenance, rowClass, statusOf } from "./parts.js";
import { strips } from "./plots.js";
import { notices, ours, score, send, state } from "./service.js";

const EXAMPLE = `item,subject,metonymic,typical,atypical,object
1,author,began,wrote,sold,book
2,chef,finished,cooked,photographed,meal
3,artist,started,painted,carried,portrait
4,worker,continued,built,visited,bridge
5,student,attempted,passed,printed,exam
6,singer,tried,sang,translated,song
7,tailor,finished,sewed,bought,dress
8,chld,enjoyed,ate,dropped,cake`;
const EXAMPLE_VERBS = ["metonymic", "typical", "atypical"];
const ENCODINGS = [["utf-8", "UTF-8"], ["cp1252", "Windows (cp1252)"], ["mac-roman", "Mac Roman"], ["utf-16", "UTF-16"]];
const INPUTS = [["auto", "flagged"], ["forms", "inflected forms"], ["lemmas", "lemmas"]];
const [SHOWN_ROWS, MOST_CONDITIONS] = [200, 12];

// The table outlives a change of knowledge base or model. It is the user's own, so not in the URL.
const kept = { data: null, text: "", mapping: null, sheet: "", encoding: "utf-8", input: "auto", by: null };

function explain(row) {
  const [subject, object] = ["subject", "object"].map((name) => row[`${name}_lemma`] && `${row[`${name}_lemma`]}-n`);
  const item = object ? { subject, verb: `${row.verb_lemma}-v`, object } : { sentence: row[kept.mapping.sentence?.[0]] };
  return async () => explainCost(await score("/semcomp", { explain: true }, item));
}

function plot(records, rows, own) {
  const fewValues = (name) => new Set(records.map((record) => record[name])).size <= MOST_CONDITIONS;
  const choices = own.filter(fewValues);
  const holder = el("div");
  const draw = (by) => {
    const groups = new Map();
    rows.forEach((row, n) => {
      if (!row.semcomp || row.status === "partial") return;
      const name = by ? String(records[n][by] ?? "") : "all rows";
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name).push({ value: row.semcomp, title: `${row.subject_lemma} ${row.verb_lemma} ${row.object_lemma}: ${rounded(row.semcomp)}` });
    });
    holder.replaceChildren(groups.size ? strips(groups) : el("p.note", {}, "No row has a full score to plot."));
  };
  const by = choices.includes(kept.by) ? kept.by : (choices.findLast((name) => /cond/i.test(name)) ?? "");
  draw(by);
  const choice = select({ onchange: ({ target }) => draw((kept.by = target.value)) }, [["", "nothing"], ...choices], by);
  return card(null, el("div.top", {}, el("h2", {}, "SemComp by condition"), field("Group by", choice)), holder,
    el("p.aside", {}, "Partial and unscored rows are left out. The lines are medians."));
}

async function results(reading) {
  const column = Object.entries(kept.mapping).flatMap(([name, headers]) => headers.map((header) => `${name}=${header}`));
  const parameters = { ...reading, column, input: kept.input, model: state().model };
  const response = await send("/semcomp", { ...parameters, kb: state().kb, format: "json" }, kept.data);
  const records = [await response.json()].flat();
  if (!records.length) return card(null, "The table has a header but no rows.");
  const rows = records.map(ours);
  const names = Object.keys(records[0]);
  const own = names.slice(0, names.findLastIndex((name) => /^(gek_)*theta$/.test(name)));
  const wide = Object.values(kept.mapping).filter((headers) => headers.length > 1).flat();
  const shown = own.filter((name) => !wide.includes(name));
  const list = el("div");
  const draw = (onlyProblems) => {
    const chosen = [...rows.keys()].filter((n) => !onlyProblems || rows[n].status !== "ok");
    list.replaceChildren(table([
      ...shown.map((name) => [name, (n) => String(records[n][name] ?? "")]),
      ...[["Theta", "theta"], ["Sigma", "sigma"], ["SemComp", "semcomp"]].map(([heading, name]) =>
        [heading, (n) => number(rows[n][name], "SemComp", explain(rows[n])), true]),
      ["Status", (n) => statusOf(rows[n])],
    ], chosen.slice(0, SHOWN_ROWS), (n) => rowClass(rows[n])),
    el("p.aside", {}, chosen.length > SHOWN_ROWS && `The first ${SHOWN_ROWS} of ${rounded(chosen.length)} rows. A download has them all.`));
  };
  draw(false);
  const toggle = ({ target }) => {
    target.ariaPressed = String(target.ariaPressed !== "true");
    draw(target.ariaPressed === "true");
  };
  return [
    plot(records, rows, shown),
    card(null,
      el("div.top", {}, el("h2", {}, decodeURIComponent(response.headers.get("Gek-Summary") ?? "Scores")),
        el("button.quiet", { onclick: toggle, "aria-pressed": "false" }, "Only problem rows"),
        downloads("semcomp", "/semcomp", parameters, kept.data)),
      el("p.note", {}, notices(response)), list, provenance(rows[0])),
  ];
}

async function mapper(output) {
  const reading = { sheet: kept.sheet, encoding: kept.encoding };
  const { columns, fields } = await (await send("/columns", reading, kept.data)).json();
  kept.mapping ??= fields;
  const update = () => fill(output, async () =>
    (kept.mapping.sentence?.length || (kept.mapping.verb?.length && kept.mapping.object?.length)
      ? results(reading)
      : card(null, "Choose the columns of the verb and the object, or of the sentence.")));
  const chooser = (label, name, isMultiple) => {
    const onchange = ({ target }) => {
      kept.mapping[name] = [...target.selectedOptions].map((option) => option.value).filter(Boolean);
      update();
    };
    const options = columns.map((header) => el("option", { value: header, selected: !!kept.mapping[name]?.includes(header) }, header));
    return field(label, el("select", { multiple: isMultiple, size: isMultiple && Math.min(columns.length, 6), onchange }, !isMultiple && el("option", { value: "" }, "none"), options));
  };
  update();
  return el("div.fields", {}, chooser("Subject column", "subject"), chooser("Verb column, or one per condition", "verb", true),
    chooser("Object column", "object"), chooser("Sentence column", "sentence"));
}

export function spreadsheet() {
  const [columns, output] = [el("div"), el("div", { "aria-live": "polite" })];
  const refresh = () => {
    fill(output, async () => []);
    fill(columns, async () => (kept.data?.size ? mapper(output) : []));
  };
  const use = (data, text = "", mapping = null) => {
    Object.assign(kept, { data, text, mapping });
    pasted.value = text;
    refresh();
  };
  const setting = (name) => ({ target }) => {
    Object.assign(kept, { [name]: target.value, mapping: name === "input" ? kept.mapping : null });
    refresh();
  };
  const pasted = el("textarea", { rows: 4, onchange: () => use(new Blob([pasted.value]), pasted.value), onpaste: () => setTimeout(() => pasted.dispatchEvent(new Event("change"))) }, kept.text);
  const drag = (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) use(event.dataTransfer.files[0]);
  };
  const example = () => use(new Blob([EXAMPLE]), EXAMPLE, { subject: ["subject"], verb: EXAMPLE_VERBS, object: ["object"] });
  refresh();
  return [
    el("section.card", { ondragover: drag, ondragleave: drag, ondrop: drag },
      el("div.top", {}, el("h2", {}, "A whole spreadsheet"), el("button.quiet", { onclick: example }, "Try an example")),
      el("div.fields", {}, field("Paste cells with their header row, or drop a CSV or xlsx file here", pasted, true)),
      el("div.fields", {},
        field("File", el("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods", onchange: ({ target }) => use(target.files[0]) }), true),
        field("Sheet", el("input", { value: kept.sheet, placeholder: "found by its header", onchange: setting("sheet") })),
        field("Encoding", select({ onchange: setting("encoding") }, ENCODINGS, kept.encoding)),
        field("Words such as “found” are", select({ onchange: setting("input") }, INPUTS, kept.input))),
      el("p.aside"), columns),
    output,
  ];
}
