"""The analysis of Chersoni, Lenci & Blache (2017, section 3) on coercion items."""

from functools import partial
from itertools import combinations

import numpy as np

from gek.model.arrays import Floats, tied
from gek.requests.questions import CovertEvent, SemComp
from gek.studies import figures, statistics
from gek.studies.measures import Measure, choice, comparisons
from gek.studies.stimuli import Columns, Findings, Stimuli, comparable, long_table
from gek.tables.numbers import is_empty

_FRAME = {"subject": "subject", "verb": "metonymic_verb", "object": "object"}
_CONDITIONS = {"high": "high_verb", "low": "low_verb", "metonymic": "metonymic_verb"}


#: The measure on which `plausibility` is set against a model.
HEADLINE = "accuracy, sigma + theta"


def analyse(stimuli: Stimuli) -> Findings:
    if stimuli.judge:
        return _judged(stimuli)
    scored = {
        condition: stimuli.ask(SemComp, subject="subject", verb=column, object="object")
        for condition, column in _CONDITIONS.items()
        if condition != "low" or stimuli.is_filled(column)
    }
    costs = np.column_stack([_log_cost(answers) for answers in scored.values()])
    costs[np.isnan(costs).any(axis=1)] = np.nan
    measures = _cost_measures(list(scored), costs)

    readings = {
        condition: _read_with(stimuli, column)
        for condition, column in _CONDITIONS.items()
        if condition in scored and condition != "metonymic"
    }
    if "low" in readings:
        for name, score in (("sigma", "sigma"), ("theta", "theta"), ("sigma + theta", "scw")):
            high, low = (comparable(readings[condition], score) for condition in ("high", "low"))
            measures.append(choice("covert event", f"accuracy, {name}", high, low))
    overt = comparable(scored["metonymic"], "coherence")
    both = np.column_stack([overt + comparable(readings["high"], "coherence_gain"), overt])
    measures += comparisons("coherence", "covert > overt", both)

    retrieved = stimuli.ask(CovertEvent, (), **_FRAME)
    ranks = _ranks(retrieved, scored["high"]["verb_lemma"])
    for top in (1, 5):
        hits = np.where(np.isnan(ranks), np.nan, ranks <= top)[:, None]
        ties = np.array(retrieved["status"], str) == "tie"
        measures.append(
            Measure(
                "open retrieval", f"top-{top}", hits, statistics.mean, ties=ties, is_accuracy=True
            )
        )

    measures += _separation(stimuli, retrieved)

    nothing = [None] * len(stimuli.table)
    for condition, answers in scored.items():
        for name in ("theta", "sigma", "scw", "coherence_gain"):
            answers[f"covert_{name}"] = (
                readings[condition][name] if condition in readings else nothing
            )
        answers["retrieved"] = retrieved["covert_event"] if condition == "metonymic" else nothing
    plotted = dict(zip(scored, costs.T, strict=True))
    plot = partial(figures.boxes, plotted, "log SemComp")
    return Findings(long_table(stimuli.table, scored), measures, figures={"costs": plot})


def _judged(stimuli: Stimuli) -> Findings:
    columns = {
        name: f"{name}_verb" for name in ("high", "low") if stimuli.is_filled(f"{name}_verb")
    }
    scored = {name: _read_with(stimuli, column) for name, column in columns.items()}
    scores = {name: stimuli.judged(answers, "scw") for name, answers in scored.items()}
    measures = (
        [choice("covert event", "accuracy", scores["high"], scores["low"])]
        if len(scores) > 1
        else []
    )
    plot = partial(figures.boxes, scores, str(stimuli.judge))
    for answers in scored.values():
        del answers["ranking"]
    return Findings(long_table(stimuli.table, scored), measures, figures={"verbs": plot})


def _read_with(stimuli: Stimuli, column: str) -> Columns:
    """Each item with one candidate. Where that is empty, no retrieved verb takes its place."""
    verbs = stimuli.column(column)
    answers = stimuli.ask(CovertEvent, (), **_FRAME, candidates=[[str(verb)] for verb in verbs])
    gaps = list(map(is_empty, verbs))
    return {
        name: [None if gap else cell for cell, gap in zip(cells, gaps, strict=True)]
        for name, cells in answers.items()
    }


def _log_cost(answers: Columns) -> Floats:
    """An event of zero weight is costlier than any other, unless it is partial too."""
    costs = comparable(answers, "log_semcomp")
    has_subject = np.array([lemma is not None for lemma in answers["subject_lemma"]], bool)
    costs[(np.array(answers["status"], str) == "zero_weight") & has_subject] = np.inf
    return costs


def _cost_measures(conditions: list[str], costs: Floats) -> list[Measure]:
    measures = [
        Measure("SemComp", f"median, {condition}", np.exp(costs[:, [i]]), statistics.median)
        for i, condition in enumerate(conditions)
    ]
    measures += [
        Measure("SemComp", "H, across items", costs, statistics.kruskal_h, statistics.kruskal_test),
        Measure(
            "SemComp", "W, within items", costs, statistics.kendall_w, statistics.friedman_test
        ),
    ]
    pairs = list(combinations(range(len(conditions)), 2))
    for a, b in pairs:
        name = f"{conditions[b]} > {conditions[a]}"
        measures += comparisons("SemComp", name, costs[:, [b, a]], len(pairs))
    return measures


def _separation(stimuli: Stimuli, metonymic: Columns) -> list[Measure]:
    """How well the evidence for coercion tells each metonymic verb from its item's typical one."""
    typical = stimuli.ask(CovertEvent, (), subject="subject", verb="high_verb", object="object")
    pull, said = (
        np.column_stack([comparable(answers, name) for answers in (metonymic, typical)])
        for name in ("coercion", "coerced")
    )
    said[np.isnan(said).any(axis=1)] = np.nan
    return [
        Measure("coercion", "AUC of `coercion`", pull, statistics.superiority, is_accuracy=True),
        Measure("coercion", "`coerced`, metonymic verbs", said[:, :1], statistics.mean),
        Measure("coercion", "`coerced`, typical verbs", said[:, 1:], statistics.mean),
    ]


def _ranks(retrieved: Columns, targets: list[str | None]) -> Floats:
    """The place of each target verb, behind any that it ties with; infinite if it has none."""
    ranks = np.where(np.isnan(comparable(retrieved, "scw")), np.nan, np.inf)
    for item, (ranking, target) in enumerate(zip(retrieved["ranking"], targets, strict=True)):
        weights = {record["verb"]: record["scw"] for record in ranking if record["scw"]}
        if target is None:
            ranks[item] = np.nan
        elif target in weights and not np.isnan(ranks[item]):
            others, own = np.array(list(weights.values())), np.array(weights[target])
            ranks[item] = ((others > own) | tied(others, own)).sum()
    return ranks
