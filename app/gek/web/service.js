// Calls to the service, and the page's state, which is its URL.

export const state = () => Object.fromEntries(new URLSearchParams(location.search));

// The knowledge base and the model stay; everything else belongs to one view.
export function urlOf(view, values = {}) {
  const { kb, model } = state();
  const all = Object.entries({ view, kb, model, ...values }).filter(([, value]) => value != null);
  return `/?${new URLSearchParams(all)}`;
}

export function go(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

const CONTROLS = {
  kb: "“Knowledge base”", model: "“Model”", sheet: "“Sheet”", encoding: "“Encoding”", column: "the column choosers",
  pos: "“Word class”", norms: "“Norm”", candidates: "“Candidates”", context: "“Context”",
};

// A message of the service, with each parameter named as its control on the page.
const worded = (message) => message.replace(/`(\w+)(?:=([^`]*))?`/g, (whole, name, value) =>
  (Object.hasOwn(CONTROLS, name) ? CONTROLS[name] + (value ? ` (${value})` : "") : whole));

export async function send(path, parameters = {}, body = undefined) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    for (const one of [value].flat()) if (one != null && one !== "") query.append(name, one);
  }
  const isRaw = body === undefined || body instanceof Blob;
  const request = { method: body === undefined ? "GET" : "POST", body: isRaw ? body : JSON.stringify(body) };
  const response = await fetch(`${path}?${query}`, request).catch(() => {
    throw new Error("The service does not answer. Check that it is running, then try again.");
  });
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(worded((await response.json().catch(() => ({}))).detail ?? response.statusText));
  return response;
}

export const ask = async (path, parameters, body) => (await send(path, { kb: state().kb, ...parameters }, body)).json();

export const score = (path, parameters, body) => ask(path, { model: state().model, ...parameters }, body);

export const notices = (response) => worded(decodeURIComponent(response.headers.get("Gek-Notice") ?? ""));

// Where a user's column has the name of one of gek's, gek's gains a prefix.
export function ours(record) {
  const own = { ...record };
  for (const name of Object.keys(record)) {
    if (name.startsWith("gek_") && name !== "gek_version") own[name.replace(/^(gek_)+/, "")] = record[name];
  }
  return own;
}
