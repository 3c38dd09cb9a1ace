// Small SVG plots. They place the service's numbers, and compute no score.

import { el, rounded } from "./dom.js";

const WIDTH = Math.max(340, Math.min(900, innerWidth - 80));
const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [300, 70, 20, 14, 44];
const MOST_MARKS = 1500;

function scale(values, from, to, isLog) {
  const place = isLog ? Math.log10 : (value) => value;
  const places = values.map(place).sort((a, b) => a - b);
  const margin = (places.at(-1) - places[0]) * 0.08 || 0.5;
  const [low, high] = [places[0] - margin, places.at(-1) + margin];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 2));
  const step = isLog ? Math.ceil((high - low) / 6) : unit * ([1, 2, 5].find((n) => (high - low) / (unit * n) <= 7) ?? 10);
  const ticks = [];
  for (let n = Math.floor(low / step); n * step <= high; n++) {
    ticks.push(...(isLog ? (high - low < 2.5 ? [1, 2, 5] : [1]).map((m) => m * 10 ** (n * step)) : [n * step]));
  }
  const at = (value) => from + ((to - from) * (place(value) - low)) / (high - low);
  return Object.assign(at, { ticks: ticks.filter((tick) => place(tick) >= low && place(tick) <= high) });
}

const text = (x, y, anchor, content, more = {}) => el("svg:text", { x, y, "text-anchor": anchor, ...more }, content);
const tickText = (tick) => Number(tick.toPrecision(6)).toLocaleString("en", { maximumSignificantDigits: 6 });
const mark = (cx, cy, title, classes = "") => el(`svg:circle.mark${classes}`, { cx, cy, r: classes ? 5.5 : 4 }, el("svg:title", {}, title));
const thinned = (points) => points.filter((_, n) => n % Math.ceil(points.length / MOST_MARKS) === 0);

function frame(y, label, ...marks) {
  return el("div.scroll", {}, el("svg:svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    y.ticks.map((tick) => [
      el("svg:line.grid", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(tick), y2: y(tick) }),
      text(LEFT - 8, y(tick) + 4, "end", tickText(tick)),
    ]),
    text(-(HEIGHT - BOTTOM + TOP) / 2, 14, "middle", label, { transform: "rotate(-90)" }), marks));
}

const costScale = (costs) => scale(costs, HEIGHT - BOTTOM, TOP, true);
const band = (n, count) => LEFT + ((n + 0.5) * (WIDTH - LEFT - RIGHT)) / count;

// groups: a Map from each condition to its points, {value, title}. The line is the median.
export function strips(groups) {
  const y = costScale([...groups.values()].flat().map((point) => point.value));
  const half = Math.min(60, 250 / groups.size);
  return frame(y, "SemComp (log scale)", [...groups].map(([name, points], n) => {
    const x = band(n, groups.size);
    const sorted = points.map((point) => point.value).sort((a, b) => a - b);
    const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    return [
      thinned(points).map((point, i) => mark(x + half * 1.4 * (((i * 0.618 + 0.5) % 1) - 0.5), y(point.value), point.title)),
      el("svg:line.middle", { x1: x - half, x2: x + half, y1: y(median), y2: y(median) }),
      text(x, HEIGHT - 24, "middle", name),
      text(x, HEIGHT - 6, "middle", `${rounded(median)} (n = ${points.length})`),
    ];
  }));
}

export function curve(steps) {
  const y = costScale(steps.map((step) => step.semcomp).filter(Boolean));
  const x = (n) => band(n, steps.length);
  const continues = (step, n) => steps[n - 1]?.semcomp && steps[n - 1].event_number === step.event_number;
  const path = steps.map((step, n) => (step.semcomp ? `${continues(step, n) ? "L" : "M"}${x(n)} ${y(step.semcomp)}` : ""));
  return frame(y, "SemComp (log scale)", el("svg:path.line", { d: path.join("") }), steps.map((step, n) => [
    step.semcomp && mark(x(n), y(step.semcomp), rounded(step.semcomp), step.reanalysis ? ".solid.flag" : ".solid"),
    text(x(n), HEIGHT - 22 + (steps.length > WIDTH / 75 ? (n % 2) * 16 : 0), "middle", step.word),
  ]));
}

// points: {x, y, title}. On the diagonal, nothing has shifted.
export function scatter(points, xLabel, yLabel) {
  const values = points.flatMap((point) => [point.x, point.y]).sort((a, b) => a - b);
  const [x, y] = [scale(values, LEFT, WIDTH - RIGHT), scale(values, HEIGHT - BOTTOM, TOP)];
  const [low, high] = [values[0], values.at(-1)];
  return frame(y, yLabel,
    el("svg:line.middle", { x1: x(low), y1: y(low), x2: x(high), y2: y(high), "stroke-dasharray": "2 6" }),
    x.ticks.map((tick) => text(x(tick), HEIGHT - 26, "middle", tickText(tick))),
    text(WIDTH / 2, HEIGHT - 4, "middle", xLabel),
    thinned(points).map((point) => mark(x(point.x), y(point.y), point.title)));
}
