// The user's table: pasting or choosing it, and saying what its columns are for.

import { button, el, field, offer, put, select } from "./dom.js";
import { send, worded } from "./service.js";
import { fill } from "./work.js";

const EXAMPLE = `item,condition,sentence
1,typical,The chef peeled the *potato*.
1,anomalous,The chef peeled the *opinion*.
2,typical,The pilot landed the *plane*.
2,anomalous,The pilot landed the *grief*.
3,typical,The farmer planted the *corn*.
3,anomalous,The farmer planted the *mood*.
4,typical,The tailor sewed the *dress*.
4,anomalous,The tailor sewed the *drss*.`;
const ENCODINGS = [["utf-8", "UTF-8"], ["cp1252", "Windows (cp1252)"], ["mac-roman", "Mac Roman"], ["utf-16", "UTF-16"]];
// Several columns of one of these are an item's conditions.
const WORDS = ["sentence", "target", "completion", "context", "word", "subject", "verb", "object", "read_as"];
const LABELS = ["item", "condition", "position", "sentence_number", "participant"];
const USES = [["", "not used"], ...[...WORDS, ...LABELS].map((use) => [use, use.replace("_", " ")]), ["measure", "measure to explain"], "covariate"];
const PAUSE_MS = 500;

// A record of fields for each row and condition, with the `row` that it comes from.
export function itemsOf({ header, columns, uses }) {
  const places = (use) => [...uses.keys()].filter((place) => uses[place] === use);
  const wide = WORDS.map(places).filter((own) => own.length > 1);
  if (new Set(wide.map((own) => own.length)).size > 1) throw new Error("Give each condition as many columns as the others, in “Columns”.");
  const conditions = wide[0]?.map((place) => header[place]) ?? [""];
  const used = [...WORDS, ...LABELS].map((use) => [use, places(use)]).filter(([, own]) => own.length);
  return (columns[0] ?? []).flatMap((_, row) => conditions.map((condition, n) => {
    const cells = (own) => own.map((place) => String(columns[place][row]));
    const fields = Object.fromEntries(used.map(([use, own]) => [use, LABELS.includes(use) ? cells(own).join(" ") : cells(own).at(own.length > 1 ? n : 0)]));
    if (condition) Object.assign(fields, { item: fields.item || String(row + 1), condition: `${fields.condition ?? ""} ${condition}`.trim() });
    return { row, fields };
  }));
}

// `onChange` gets the table with its `uses`, or null. Returns the node, and a way to paste a text.
export function sheetChooser(onChange) {
  const [columns, sheets, name] = [el("div"), el("select", { onchange: () => read() }), el("span.note")];
  const encoding = select({ onchange: () => read() }, ENCODINGS);
  const chosen = new Map(); // By header. It outlasts a change of the text, the sheet or the file.
  let [data, pause] = [null, null];

  function choosers(table) {
    const keys = table.header.map((header, place) => `${header}\n${table.header.slice(0, place).filter((one) => one === header).length}`);
    table.uses = table.uses.map((use, place) => chosen.get(keys[place]) ?? (USES.flat().includes(use) ? use : ""));
    const choose = (place) => ({ target }) => {
      chosen.set(keys[place], (table.uses[place] = target.value));
      onChange(table);
    };
    return el("fieldset", {}, el("legend", {}, "Columns"),
      el("div.fields.uses", {}, table.header.map((header, place) =>
        field(header || `Column ${place + 1}`, select({ onchange: choose(place), "data-key": keys[place] }, USES, table.uses[place])))),
      el("p.aside", {}, "If each condition has a column of its own, give those columns the same use. ", table.notices.map(worded).join("; ")));
  }

  const read = () => fill(columns, async (signal) => {
    const parameters = { sheet: sheets.value, encoding: encoding.value };
    const table = data?.size ? await send("/table", parameters, data, signal).then((response) => response.json(), (error) => {
      if (!signal.aborted) onChange(null);
      throw error;
    }) : null;
    offer(sheets, table?.sheets ?? [], table?.sheet ?? undefined).parentNode.hidden = !(table?.sheets.length > 1);
    const content = table && choosers(table);
    onChange(table);
    return content;
  });

  function use(blob, label = "") {
    [data, encoding.value, sheets.value] = [blob, "utf-8", ""];
    encoding.parentNode.hidden = !label;
    put(name, label);
    read();
  }

  // The bytes are copied, as a browser refuses a file that has changed since it was chosen.
  async function open(file) {
    if (!file) return;
    const bytes = await file.arrayBuffer();
    pasted.value = picker.value = "";
    use(new Blob([bytes]), `Showing ${file.name}`);
  }

  const paste = (text) => use(new Blob([(pasted.value = text)]));
  const typed = () => {
    clearTimeout(pause);
    pause = setTimeout(() => use(new Blob([pasted.value])), PAUSE_MS);
  };
  const drag = (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") open(event.dataTransfer.files[0]);
  };
  const pasted = el("textarea", { rows: 4, oninput: typed, spellcheck: "false", placeholder: "The chef cut the *onion*.\nThe chef cut the *ribbon*." });
  const picker = el("input", { type: "file", accept: ".csv,.tsv,.txt,.stims,.xlsx,.xls,.ods", onchange: () => open(picker.files[0]) });
  const node = el("section.card", { ondragover: drag, ondragleave: drag, ondrop: drag },
    el("div.fields", {}, field("Type a sentence on each line, paste cells with their header row, or drop a file here", pasted, true)),
    el("div.fields", {}, field("File", picker, true), field("Sheet", sheets), field("Encoding", encoding), button("Try an example", () => paste(EXAMPLE))),
    name, columns);
  sheets.parentNode.hidden = encoding.parentNode.hidden = true;
  return { node, paste };
}
