// The API page: every route of openapi.json, with its example ready to send.

import { el, field, fill, table } from "./dom.js";
import { send } from "./service.js";

function route(path, method, { summary, description, parameters = [], requestBody }) {
  const example = requestBody?.content["application/json"]?.examples.one.value;
  const body = requestBody && el("textarea", { rows: 3 }, JSON.stringify(example));
  const inputs = parameters.map(({ name, example, schema }) =>
    el("input", { name, "aria-label": name, value: example, placeholder: schema.enum?.join(" | ") ?? schema.default }));
  const answer = el("div", { "aria-live": "polite" });
  const submit = (event) => {
    event.preventDefault();
    fill(answer, async () => {
      const values = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
      const response = await send(path, values, body && new Blob([body.value]));
      const isJson = response.headers.get("Content-Type").includes("json");
      const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      return [el("pre", {}, `${method.toUpperCase()} ${response.url}`), el("pre", { tabindex: 0 }, text)];
    });
  };
  return el("details.card", {},
    el("summary", {}, el("b", {}, `${method.toUpperCase()} ${path}`), " ", el("span.note", {}, summary)),
    el("form", { onsubmit: submit }, description && el("p", {}, description),
      parameters.length > 0 && table([
        ["Parameter", (one) => el("code", {}, one.name, one.required && " *")],
        ["Meaning", (one) => one.description],
        ["Value", (_, n) => inputs[n]],
      ], parameters),
      el("div.fields", {}, body && field("Body: JSON or CSV", body, true), el("button", {}, "Send"))),
    answer);
}

const { paths } = await (await send("/openapi.json")).json();
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods)) document.querySelector("main").append(route(path, method, operation));
}
