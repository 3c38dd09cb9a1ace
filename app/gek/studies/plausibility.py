"""Agreement with people's ratings, and choosing the plausible one of a pair."""

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Floats
from gek.model.roles import DOBJ, role_name
from gek.requests.columns import holds_numbers
from gek.requests.questions import SemComp, ThematicFit
from gek.studies import statistics
from gek.studies.measures import Measure, choice
from gek.studies.stimuli import Findings, Stimuli, comparable, long_table

_PLAUSIBLE = dict.fromkeys(["1", "1.0", "true", "yes", "t", "plausible", "typical"], True)
_PLAUSIBLE |= dict.fromkeys(
    ["0", "0.0", "false", "no", "f", "at", "implausible", "atypical"], False
)


def _correlation(name: str, scores: Floats, ratings: Floats) -> Measure:
    data = np.column_stack([scores, ratings])
    test = statistics.spearman_test
    return Measure("ratings", f"rho, {name}", data, statistics.spearman, test, is_accuracy=True)


def rated_fillers(stimuli: Stimuli) -> Findings:
    """Ratings of a noun in a role. Those of a patient with its subject are ratings of a triple."""
    ratings, fields = stimuli.numbers("rating"), {"noun": "noun", "role": "role", "verb": "verb"}
    scored = {"fit": ("fit", stimuli.ask(ThematicFit, (), **fields))}
    context = {
        name: name
        for name in ("subject", "object")
        if stimuli.is_filled(name) and not holds_numbers(stimuli.table, stimuli.places[name][0])
    }
    roles = {role_name(str(role)) for role in stimuli.column("role")}
    if "subject" in context and roles == {DOBJ.name}:
        triples = stimuli.ask(SemComp, subject="subject", verb="verb", object="noun")
        scored = {"SCW of the triple": ("scw", triples)} | scored
    elif context:
        in_context = stimuli.ask(ThematicFit, list(context), **fields, **context)
        scored[f"fit given {' and '.join(context)}"] = ("fit", in_context)
    scores = {name: comparable(answers, column) for name, (column, answers) in scored.items()}
    measures = [_correlation(name, values, ratings) for name, values in scores.items()]
    (name, (_, answers)), *others = scored.items()
    answers |= {other.replace(" ", "_"): columns["fit"] for other, (_, columns) in others}
    items = long_table(stimuli.table, {"": answers})
    return Findings(measures, items, "scatter", {name: scores[name], "rating": ratings})


def triples(stimuli: Stimuli) -> Findings:
    """Triples with a rating, or marked as the plausible or implausible one of an item."""
    answers = stimuli.ask(SemComp, subject="subject", verb="verb", object="object")
    scw, findings = (
        comparable(answers, "scw"),
        Findings([], long_table(stimuli.table, {"": answers}), ""),
    )
    if "rating" in stimuli.places:
        ratings = stimuli.numbers("rating")
        findings.measures = [_correlation("SCW of the triple", scw, ratings)]
        findings.plot, findings.plotted = "scatter", {"SCW of the triple": scw, "rating": ratings}
    if {"item", "plausible"} <= stimuli.places.keys():
        right, wrong = scw[_pair_rows(stimuli)].T
        findings.measures.insert(0, choice("pairs", "accuracy", right, wrong))
        findings.plot, findings.plotted = "boxes", _log_costs(plausible=right, implausible=wrong)
    return findings


def object_pairs(stimuli: Stimuli) -> Findings:
    scored = {
        kind: stimuli.ask(SemComp, subject="subject", verb="verb", object=f"{kind}_object")
        for kind in ("typical", "atypical")
    }
    right, wrong = (comparable(answers, "scw") for answers in scored.values())
    measures = [choice("pairs", "accuracy", right, wrong)]
    plotted = _log_costs(typical=right, atypical=wrong)
    return Findings(measures, long_table(stimuli.table, scored), "boxes", plotted)


def _log_costs(**weights: Floats) -> dict[str, Floats]:
    uncovered = np.isnan(sum(weights.values()))
    with np.errstate(divide="ignore"):
        return {name: np.where(uncovered, np.nan, -np.log(scw)) for name, scw in weights.items()}


def _pair_rows(stimuli: Stimuli) -> np.ndarray:
    """For each item, the row of its plausible and of its implausible member."""
    table = stimuli.table
    items: dict[str, list[tuple[bool, int]]] = {}
    for row, (item, cell) in enumerate(
        zip(*map(stimuli.column, ("item", "plausible")), strict=True)
    ):
        if (is_plausible := _PLAUSIBLE.get(str(cell).strip().lower())) is None:
            raise GekError(f"`plausible` in {table.place(row)} is {cell!r}. Write 1 or 0.")
        items.setdefault(str(item).strip(), []).append((not is_plausible, row))
    for item, members in items.items():
        if sorted(is_wrong for is_wrong, _ in members) != [False, True]:
            raise GekError(
                f"The item {item!r} ({table.place(members[0][1])}) needs exactly one plausible "
                "and one implausible row. Give each pair an `item` of its own."
            )
    return np.array([[row for _, row in sorted(members)] for members in items.values()])
