// Building the page. Text always goes in as text, never as markup.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.replace("svg:", "").split(".");
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

export function rounded(value) {
  if (value == null) return "–";
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return Math.round(value).toLocaleString("en");
  return Math.abs(value) < 1e-4 ? value.toExponential(1) : value.toPrecision(3);
}

export const card = (title, ...children) => el("section.card", {}, title && el("h2", {}, title), children);

export const alertCard = (error) => el("p.card.alert", { role: "alert" }, error.message);

// A column is [heading, cell of a row, whether it holds numbers].
export function table(columns, rows, classOf = () => null) {
  const cell = (tag, isNumber, content) => el(isNumber ? `${tag}.right` : tag, {}, content);
  const line = (row, n) => columns.map(([, of, isNumber]) => cell("td", isNumber, of(row, n)));
  return el("div.scroll", {}, el("table", {},
    el("thead", {}, el("tr", {}, columns.map(([heading, , isNumber]) => cell("th", isNumber, heading)))),
    el("tbody", {}, rows.map((row, n) => el("tr", { class: classOf(row) }, line(row, n))))));
}

export function bar(parts, longest) {
  return el("div.bar", { "aria-hidden": "true" }, parts.map((part) => {
    const piece = el("span");
    piece.style.width = `${(100 * (part ?? 0)) / (longest || 1)}%`;
    return piece;
  }));
}

export const figures = (pairs) =>
  el("dl.figures", {}, pairs.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));

export const field = (label, control, isWide = false) => el(isWide ? "label.wide" : "label", {}, label, control);

export const select = (attributes, options, chosen) =>
  el("select", attributes, options.map((option) => {
    const [value, label] = Array.isArray(option) ? option : [option, option];
    return el("option", { value, selected: value === chosen }, label);
  }));

// Fills a node with what `work` gives, or with its error. Only the latest call counts.
export async function fill(node, work) {
  const turn = (node.turn = {});
  node.setAttribute("aria-busy", "true");
  const content = await work().catch(alertCard);
  if (node.turn !== turn) return;
  node.replaceChildren(...el("div", {}, content).childNodes);
  node.removeAttribute("aria-busy");
}

export function later(work) {
  const node = el("div");
  fill(node, work);
  return node;
}

export function openDialog(title, work) {
  const dialog = document.querySelector("dialog");
  const close = el("button.quiet", { onclick: () => dialog.close() }, "Close");
  dialog.replaceChildren(el("div.top", {}, el("h2", { id: "dialog-title" }, title), close), later(work));
  dialog.showModal();
}
