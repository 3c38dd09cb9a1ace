// Building the page. Text always goes in as text, never as markup.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

// Replaces a node's content. If the focus was on a control with a `data-key`, it stays with that key.
export function put(node, ...content) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...el("div", {}, content).childNodes);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function rounded(value) {
  if (value == null) return "–";
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return Math.round(value).toLocaleString("en");
  return Math.abs(value) < 1e-4 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

export const card = (title, ...children) => el("section.card", {}, title && el("h2", {}, title), children);

export const topped = (title, controls, ...children) => card(null, el("div.top", {}, el("h2", {}, title), controls), children);

export const button = (label, onclick, attributes = {}) => el("button.quiet", { type: "button", onclick, ...attributes }, label);

// A column is [heading, cell of a row, whether it holds numbers]. On a narrow screen, a wide table's rows become blocks.
export function table(columns, rows, classOf = () => null) {
  const shown = columns.filter(Boolean);
  const cell = (tag, [heading, , isNumber], content) => el(isNumber ? `${tag}.right` : tag, { "data-label": heading }, content);
  return el(shown.length > 3 ? "table.stacking" : "table", {},
    el("thead", {}, el("tr", {}, shown.map((column) => cell(column[0] ? "th" : "td", column, column[0])))),
    el("tbody", {}, rows.map((row, n) => el("tr", { class: classOf(row) }, shown.map((column) => cell("td", column, column[1](row, n)))))));
}

// A long table, which grows on demand. `view.n` remembers how far.
export function paged(columns, rows, classOf, view = {}) {
  const node = el("div");
  const draw = (n) => {
    view.n = n;
    put(node, table(columns, rows.slice(0, n), classOf), rows.length > n &&
      el("p.aside", {}, `The first ${rounded(n)} of ${rounded(rows.length)} rows. `, button("Show more", () => draw(3 * n), { "data-key": "more" })));
  };
  draw(view.n ?? 200);
  return node;
}

export function bar(parts, longest) {
  return el("div.bar", { "aria-hidden": "true" }, parts.map((part) => {
    const piece = el("span");
    piece.style.width = `${(100 * (part ?? 0)) / (longest || 1)}%`;
    return piece;
  }));
}

// Each is [name, value, what the value means].
export const figures = (list) => el("dl.figures", {}, list.filter(Boolean).map(([name, value, meaning]) =>
  el("div", {}, el("dt", {}, name), el("dd", {}, value), meaning && el("dd.note", {}, meaning))));

export const field = (label, control, isWide = false) => el(isWide ? "label.wide" : "label", {}, label, control);

// An option is a value, or [value, label]. A chosen value that is not among them is added.
export function offer(node, options, chosen = options[0] && [options[0]].flat()[0]) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (chosen != null && !pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  node.replaceChildren(...pairs.map(([value, label]) => el("option", { value }, label)));
  node.value = chosen;
  return node;
}

export const select = (attributes, options, chosen) => offer(el("select", attributes), options, chosen);

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
