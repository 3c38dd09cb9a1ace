// What a number means, and the evidence behind it as the service gives it with explain=true.

import { el, rounded, table } from "./dom.js";
import { count, fillerLink, participants, roleName } from "./parts.js";

const TERMS = {
  network: "How much likelier than chance a network finds the pair",
  prototype: "Likeness to the slot's usual fillers",
  count: "The pair's count, as ln(1 + n)",
  role: "How readily the word takes this role at all",
  likeness: "How far the two words belong to one scene",
};

// By score: its name, and what a value of it means.
export const SCORES = {
  event_fit: ["Event fit", (bits) => `The event so far makes this word ${rounded(2 ** Math.abs(bits))} times ${bits < 0 ? "less likely than" : "as likely as"} it is anywhere.`],
  relatedness: ["Relatedness", () => "Its cosine with the words before it: about 0 if unrelated, and 0.5 if they often go together."],
  surprisal: ["Surprisal", (bits) => `The language model gave it 1 chance in ${rounded(2 ** bits)}.`],
  plausibility: ["Plausibility", () => "From 0, nonsense, to 1, just what one expects."],
  semcomp: ["SemComp", (cost) => `Lower is easier. The event has ${rounded(100 / cost)}% of the weight of one that costs 1.`],
};

function prototype({ word, role, anchor, anchor_role: anchorRole, fit, fillers, terms, weights }) {
  const slot = `${roleName(role)} ${anchorRole === "head" ? "of" : "with"} “${anchor}”`;
  const pair = (filler) => ({ [anchorRole]: anchor, [role]: filler.lemma });
  return [
    el("h3", {}, `“${word}” as ${slot}: fit ${rounded(fit)}`),
    terms && fit != null && [
      table([
        ["Evidence", ([name]) => TERMS[name]],
        ["Value × weight", ([name, value]) => `${rounded(value)} × ${rounded(weights[name])}`, true],
        ["Adds", ([name, value]) => rounded(value * weights[name]), true],
      ], Object.entries(terms)),
      el("p.note", {}, `These and a constant of ${rounded(weights.constant)} add up to the log odds of the fit.`),
    ],
    el("p.note", {}, fillers.length ? "The slot's usual fillers, with their counts: " : "The slot has no filler.",
      fillers.map((filler, n) => [n ? ", " : "", fillerLink(filler.lemma, role), " ", count(filler.count, pair(filler))])),
  ];
}

const explainEvent = ({ prototypes, sub_events: subEvents, cue_instances: cues }) => [
  el("p", {}, "Theta is the product of these fits, each from 0 to 1."),
  prototypes.map(prototype),
  el("p", {}, "Sigma is the sum of these activations. Each divides a count by the instances of its cues: ",
    Object.entries(cues).map(([cue, n]) => `${cue} ${rounded(n)}`).join(", "), "."),
  table([
    ["Sub-event", (one) => participants(one.participants)],
    ["Count", (one) => count(one.count, one.participants), true],
    ["Activation", (one) => rounded(one.activation), true],
  ], subEvents),
];

const explainCost = (record) => [
  el("p", {}, el("b", {}, `SemComp ${rounded(record.semcomp)} = 1 / (theta ${rounded(record.theta)} + sigma ${rounded(record.sigma)})`)),
  explainEvent(record.explain),
];

function explainPlausibility({ sentences, adaptive, expectedness, adaptive_event_fit: fit }) {
  if (!sentences) {
    return el("p", {}, `It joins the word's expectedness, ${rounded(expectedness)} bits, which is minus its surprisal with part of its rarity forgiven, `,
      `and its event fit, ${fit == null ? "which it lacks" : `${rounded(fit)} bits`}.`);
  }
  return [
    el("p", {}, "From the corpus: ", Object.entries(adaptive).map(([name, value]) => `${name} ${rounded(value)}`).join(", "), "."),
    table([["The language model was asked", (one) => one.text], ["Bits", (one) => rounded(one.bits), true]], sentences),
  ];
}

export const explainScore = (name, record) => [
  record[name] != null && el("p", {}, SCORES[name][1](record[name])),
  name === "semcomp" && explainCost(record),
  name === "event_fit" && record.explain.prototypes.map(prototype),
  name === "plausibility" && explainPlausibility(record.explain.plausibility),
];

export const explainReading = ({ explain, theta, sigma, scw }) => [
  el("p", {}, el("b", {}, `Weight ${rounded(scw)} = theta ${rounded(theta)} + sigma ${rounded(sigma)}`), ", each added over two events."),
  el("h2", {}, "The inner event"), explainEvent(explain.inner),
  el("h2", {}, "The outer event"), explainEvent(explain.outer),
];

export function explainPulls(word, { up, down }) {
  const list = (contexts) => contexts.map((one) => `${one.context} (${rounded(one.rating)})`).join(", ") || "none";
  return [el("h3", {}, `“${word}”`), el("p.note", {}, "Pulled up by ", list(up)), el("p.note", {}, "Pulled down by ", list(down))];
}
