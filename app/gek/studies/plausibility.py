"""Agreement with people's ratings, and choosing the plausible one of a pair."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Floats
from gek.model.roles import DOBJ, role_name
from gek.requests.columns import holds_numbers
from gek.requests.questions import SemComp, ThematicFit
from gek.studies import figures, statistics
from gek.studies.measures import Measure, choice
from gek.studies.stimuli import Findings, Stimuli, long_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
    context = {
        name: name
        for name in ("subject", "object")
        if stimuli.is_filled(name) and not holds_numbers(stimuli.table, stimuli.places[name][0])
    }
    roles = {role_name(str(role)) for role in stimuli.column("role")}
    scored = {}
    if "subject" in context and roles == {DOBJ.name}:
        triples = stimuli.ask(SemComp, subject="subject", verb="verb", object="noun")
        scored["SCW of the triple"] = ("scw", triples)
    elif context:
        in_context = stimuli.ask(ThematicFit, list(context), **fields, **context)
        scored[f"fit given {' and '.join(context)}"] = ("fit", in_context)
    if not (scored and stimuli.judge):
        scored["fit"] = ("fit", stimuli.ask(ThematicFit, (), **fields))
    if stimuli.judge:
        scored = {stimuli.judge: next(iter(scored.values()))}
    scores = {name: stimuli.judged(answers, column) for name, (column, answers) in scored.items()}
    measures = [_correlation(name, values, ratings) for name, values in scores.items()]
    name = next(name for name in scored if not name.startswith("fit given"))
    others = {n.replace(" ", "_"): own["fit"] for n, (_, own) in scored.items() if n != name}
    answers = scored[name][1] | others
    plot = partial(figures.scatter, {name: scores[name], "rating": ratings})
    return Findings(long_table(stimuli.table, {"": answers}), measures, figures={"ratings": plot})


def triples(stimuli: Stimuli) -> Findings:
    """Triples with a rating, or marked as the plausible or implausible one of an item."""
    answers = stimuli.ask(SemComp, subject="subject", verb="verb", object="object")
    scores, name = stimuli.judged(answers, "scw"), stimuli.judge or "SCW of the triple"
    findings = Findings(long_table(stimuli.table, {"": answers}))
    if {"item", "plausible"} <= stimuli.places.keys():
        right, wrong = scores[_pair_rows(stimuli)].T
        findings.measures.append(choice("pairs", "accuracy", right, wrong))
        findings.figures["pairs"] = _boxes(stimuli, plausible=right, implausible=wrong)
    if "rating" in stimuli.places:
        ratings = stimuli.numbers("rating")
        findings.measures.append(_correlation(name, scores, ratings))
        findings.figures = findings.figures or {
            "ratings": partial(figures.scatter, {name: scores, "rating": ratings})
        }
    return findings


def object_pairs(stimuli: Stimuli) -> Findings:
    scored = {
        kind: stimuli.ask(SemComp, subject="subject", verb="verb", object=f"{kind}_object")
        for kind in ("typical", "atypical")
    }
    right, wrong = (stimuli.judged(answers, "scw") for answers in scored.values())
    measures, plot = (
        [choice("pairs", "accuracy", right, wrong)],
        _boxes(stimuli, typical=right, atypical=wrong),
    )
    return Findings(long_table(stimuli.table, scored), measures, figures={"pairs": plot})


def _boxes(stimuli: Stimuli, **scores: Floats) -> Callable[[], Figure]:
    uncovered = np.isnan(sum(scores.values()))
    with np.errstate(divide="ignore"):
        shown = {
            name: np.where(uncovered, np.nan, own if stimuli.judge else -np.log(own))
            for name, own in scores.items()
        }
    return partial(figures.boxes, shown, stimuli.judge or "log SemComp")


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
