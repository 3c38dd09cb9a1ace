// Work that waits for the service: it shows its progress, can be cancelled, and says when it is done.

import { button, el, put } from "./dom.js";
import { jobs, send } from "./service.js";

const working = document.getElementById("working");
const [stage, meter, cancel] = working.children;
const running = new Set();
const POLL_MS = 400;

export const alertCard = (error) => el("p.card.alert", { role: "alert" }, error.message);

async function poll() {
  working.hidden = !running.size;
  const job = jobs.get([...running][0]?.signal);
  const found = job ? await send(`/jobs/${job}`).then((response) => response.json(), () => ({})) : {};
  stage.textContent = found.stage ?? "Working";
  if (found.stage) meter.value = found.done;
  else meter.removeAttribute("value");
  setTimeout(poll, POLL_MS);
}
poll();
cancel.onclick = () => running.forEach((controller) => controller.abort("cancelled"));

// Fills a node with what `work` gives for an abort signal, or with its error. Only the latest call counts.
export async function fill(node, work) {
  node.controller?.abort();
  const controller = (node.controller = new AbortController());
  running.add(controller);
  node.setAttribute("aria-busy", "true");
  let content = await work(controller.signal).catch(alertCard);
  running.delete(controller);
  working.hidden ||= !running.size;
  if (node.controller !== controller) return;
  if (controller.signal.aborted) content = el("p.card", {}, "Cancelled. ", button("Start again", () => fill(node, work)));
  put(node, content);
  await Promise.all([...node.querySelectorAll("[aria-busy]")].map((inner) => inner.filled));
  if (node.controller === controller) node.removeAttribute("aria-busy");
  const said = node.querySelector("[data-announce]")?.dataset.announce ?? node.querySelector("h2")?.textContent;
  if (said && node.matches(".output")) document.getElementById("announced").textContent = said;
}

export function later(work) {
  const node = el("div");
  node.filled = fill(node, work);
  return node;
}

export function openDialog(title, work) {
  const dialog = document.querySelector("dialog");
  const content = later(work);
  put(dialog, el("div.top", {}, el("h2", { id: "dialog-title" }, title), button("Close", () => dialog.close())), content);
  dialog.onclose = () => content.controller.abort();
  if (!dialog.open) dialog.showModal();
}

// For a button whose work has no place of its own.
export const reporting = (work) => () => fill(el("div"), (signal) =>
  work(signal).catch((error) => signal.aborted || openDialog("That failed", () => Promise.reject(error))));
