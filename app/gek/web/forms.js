// Forms whose fields are kept in the URL.

import { el, field } from "./dom.js";
import { ask, go, urlOf } from "./service.js";
import { fill } from "./work.js";

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

export const textField = (label, name, placeholder, isWide) => field(label, el("input", { name, placeholder, autocomplete: "off" }), isWide);

export const checkbox = (label, attributes) => el("label.check", {}, el("input", { type: "checkbox", ...attributes }), label);

export const intervalBox = (attributes) => checkbox("95% intervals", { name: "interval", value: "true", ...attributes });

let nLists = 0;

// It offers completions of the last of its words.
export function wordField(label, name, pos, isWide) {
  const list = el("datalist", { id: `words-${(nLists += 1)}` });
  const complete = async ({ target }) => {
    const [typed, before, prefix] = target.value.match(/^(.*[,:]\s*|)(.*)$/);
    const found = prefix.length < 2 ? null : await ask("/lexemes", { prefix, pos, limit: 8 }).catch(() => null);
    if (found && target.value === typed) {
      list.replaceChildren(...found.lexemes.map((one) => el("option", { value: before + (pos ? one.lemma : one.lexeme) })));
    }
  };
  return field(label, [el("input", { name, list: list.id, autocomplete: "off", autocapitalize: "off", oninput: complete }), list], isWide);
}

export const tripleFields = () => [wordField("Subject", "subject", "n"), wordField("Verb", "verb", "v"), wordField("Object", "object", "n")];

// A triple or a sentence: typing in one empties the other, so that nothing typed is ignored.
export function eventFields() {
  const [triple, sentence] = [tripleFields(), textField("Or a sentence", "sentence", "", true)];
  const exclude = (typed, others) => typed.addEventListener("input", () => others.forEach((one) => (one.control.value = "")));
  triple.forEach((one) => exclude(one, [sentence]));
  exclude(sentence, triple);
  return [triple, sentence];
}

export const eventOf = ({ subject = "", verb = "", object = "", sentence }) => (sentence ? { sentence } : { subject, verb, object });

export const replaced = (text, word, other) =>
  text.replace(new RegExp(`(?<![\\p{L}-])${word.replace(/[^\p{L}\p{N}\s]/gu, ".")}(?![\\p{L}])`, "iu"), () => other);

// A view of one form and its results. `results` takes the values, the knowledge base, a signal, and a way to mend a word.
export function formView(view, action, fields, results) {
  const output = el("div.output");
  const form = el("form.fields", {}, fields, el("button", {}, action));
  let shownWith = [];
  form.oninput = () => (form.isEdited = true);
  form.onsubmit = (event) => {
    event.preventDefault();
    const url = urlOf(view, valuesOf(form));
    if (url === `/${location.search}`) show(valuesOf(form), ...shownWith);
    else go(url);
  };
  const mend = (word, other) => {
    const texts = [...form.querySelectorAll("input:not([type]), textarea")];
    const input = texts.find((one) => one.value.trim() === word) ?? texts.find((one) => replaced(one.value, word, other) !== one.value);
    if (input) input.value = replaced(input.value, word, other);
    form.requestSubmit();
  };
  function show(values, kb, kbs) {
    shownWith = [kb, kbs];
    for (const control of [...form.elements].filter((one) => one.name)) {
      const value = values[control.name] ?? (control.options?.[0]?.value ?? control.defaultValue);
      if (control.type === "checkbox") control.checked = control.name in values;
      else if (control.value !== value) control.value = value;
    }
    form.isEdited = false;
    return fill(output, (signal) => results(valuesOf(form), kb, signal, mend, kbs));
  }
  return { form, show, parts: [el("section.card", {}, form), output] };
}
