// The evidence behind a number, as the service gives it with explain=true.

import { el, rounded, table } from "./dom.js";
import { fillerLink, participants, roleName } from "./parts.js";

function prototype({ word, role, anchor, anchor_role: anchorRole, fit, fillers, terms }) {
  const slot = `${roleName(role)} ${anchorRole === "head" ? "of" : "with"} “${anchor}”`;
  return [
    el("h3", {}, `“${word}” as ${slot}: fit ${rounded(fit)}`),
    terms && el("p.note", {}, Object.entries(terms).map(([name, value]) => `${name} ${rounded(value)}`).join(", ")),
    el("p.note", {}, fillers.length ? "The prototype's fillers, with their counts: " : "The slot has no filler.",
      fillers.map((filler, n) => [n ? ", " : "", fillerLink(filler.lemma, role), ` ${filler.count}`])),
  ];
}

export const explainEvent = ({ prototypes, sub_events: subEvents, cue_instances: cues }) => [
  el("p", {}, "Theta is the product of these fits. Each compares a word with the typical fillers of its slot."),
  prototypes.map(prototype),
  el("p", {}, "Sigma is the sum of these activations. Each divides a count by the instances of its cues: ",
    Object.entries(cues).map(([cue, count]) => `${cue} ${rounded(count)}`).join(", "), "."),
  table([
    ["Sub-event", (one) => participants(one.participants)],
    ["Count", (one) => rounded(one.count), true],
    ["Activation", (one) => rounded(one.activation), true],
  ], subEvents),
];

export const explainCost = (record) => [
  el("p", {}, el("b", {}, `SemComp ${rounded(record.semcomp)} = 1 / (theta ${rounded(record.theta)} + sigma ${rounded(record.sigma)})`)),
  explainEvent(record.explain),
];

export const explainReading = ({ explain, theta, sigma, scw }) => [
  el("p", {}, el("b", {}, `Weight ${rounded(scw)} = theta ${rounded(theta)} + sigma ${rounded(sigma)}`), ", each added over two events."),
  el("h2", {}, "The inner event"), explainEvent(explain.inner),
  el("h3", {}, ""), el("h2", {}, "The outer event"), explainEvent(explain.outer),
];

export function explainPulls(word, { up, down }) {
  const list = (contexts) => contexts.map((one) => `${one.context} (${rounded(one.rating)})`).join(", ") || "none";
  return [el("h3", {}, `“${word}”`), el("p.note", {}, "Pulled up by ", list(up)), el("p.note", {}, "Pulled down by ", list(down))];
}
