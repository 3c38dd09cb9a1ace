// Calls to the service, and the page's state, which is its URL.

export const state = () => Object.fromEntries(new URLSearchParams(location.search));

export const settings = () => ({ model: state().model, lm: state().lm });

// The knowledge base and the models stay; everything else belongs to one view.
export function urlOf(view, values = {}) {
  const all = Object.entries({ view, kb: state().kb, ...settings(), ...values }).filter(([, value]) => value != null);
  return `/?${new URLSearchParams(all)}`;
}

export function go(url) {
  history.replaceState({ top: scrollY }, "");
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

const CONTROLS = {
  kb: "Knowledge base", model: "Model", lm: "Language model", sheet: "Sheet", encoding: "Encoding", input: "Words such as “found” are",
  column: "Columns", measure: "Columns", covariate: "Columns", target: "Columns", read_as: "Correct", pos: "Word class", norms: "Norm",
  candidates: "Candidates", context: "Context", role: "Role", interval: "95% intervals", min_freq: "Least corpus tokens",
};

// A message of the service, with each parameter named as its control on the page.
export const worded = (message) => message.replace(/`(\w+)(?:=([^`]*))?`/g, (_, name, value) =>
  (Object.hasOwn(CONTROLS, name) ? `“${CONTROLS[name]}”${value && !/HEADER|A,B/.test(value) ? ` (${value})` : ""}` : name.replaceAll("_", " ")));

// The name under which the service reports the progress of the requests that carry a signal.
export const jobs = new WeakMap();

export async function send(path, parameters = {}, body = undefined, signal = undefined) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    for (const one of [value].flat()) if (one != null && one !== "") query.append(name, one);
  }
  const job = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (signal) jobs.set(signal, job);
  const isRaw = body === undefined || body instanceof Blob;
  const request = { method: body === undefined ? "GET" : "POST", body: isRaw ? body : JSON.stringify(body), headers: { "Gek-Job": job }, signal };
  const response = await fetch(`${path}?${query}`, request).catch(() => {
    throw new Error("The service does not answer. Check that it is running, then try again.");
  });
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(worded((await response.json().catch(() => ({}))).detail ?? response.statusText));
  return response;
}

export const ask = async (path, parameters, body, signal) => (await send(path, { kb: state().kb, ...parameters }, body, signal)).json();

export const score = (path, parameters, body, signal) => ask(path, { ...settings(), ...parameters }, body, signal);

export const frameOf = (records, header = [...new Set(records.flatMap(Object.keys))]) =>
  ({ header, columns: header.map((name) => records.map((record) => record[name] ?? null)) });

// Where a column of the request has the name of one of gek's, gek's comes with a prefix.
export function recordsOf({ header, columns }) {
  const names = header.map((name) => (name === "gek_version" ? name : name.replace(/^(gek_)+/, "")));
  return (columns[0] ?? []).map((_, row) => Object.fromEntries(names.map((name, n) => [name, columns[n][row]])));
}
