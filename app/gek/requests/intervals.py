"""The columns that `interval` adds to an answer."""

from collections.abc import Sequence

import numpy as np

from gek.model import composition, resampling
from gek.model.arrays import Floats, Ints
from gek.requests.answers import Answers
from gek.requests.parameters import WithInterval
from gek.scorers.composition import Composition
from gek.scorers.resampling import Resampling
from gek.scorers.scorer import Scorer

#: The scores of a whole event that have an interval.
OF_COMPOSITION = ("scw", "semcomp", "log_semcomp")


def add_intervals(
    answers: Answers, scores: Sequence[str], scorer: Scorer, asked: WithInterval, n_events: int = 0
) -> Resampling | None:
    """Adds the empty columns, if they are asked for, and returns what fills them."""
    if not asked.interval:
        return None
    resampled = Resampling(scorer, asked.seed, n_events or answers.n_rows)
    for name in (f"{score}_{end}" for score in scores for end in ("low", "high")):
        answers.add(name, float, [None] * answers.n_rows)
    answers.add("seed", int, [asked.seed] * answers.n_rows)
    return resampled


def put_interval(
    answers: Answers,
    score: str,
    rows: Sequence[int],
    estimates: Floats,
    resampled: Floats,
    instances: Ints,
) -> tuple[Floats, Floats]:
    """`resampled` has a value for each row, resample after resample; `instances` its least f(w)."""
    low, high = resampling.interval(
        estimates, resampled.reshape(resampling.N_RESAMPLES, -1), instances
    )
    answers.put(f"{score}_low", rows, low)
    answers.put(f"{score}_high", rows, np.minimum(high, 1) if score == "fit" else high)
    return low, high


def put_composition_intervals(
    answers: Answers, resampled: Resampling, groups: Sequence[tuple[list[int], Composition]]
) -> None:
    drawn = resampled.compositions(*(events for _, events in groups))
    for (rows, events), again in zip(groups, drawn, strict=True):
        low, high = put_interval(
            answers, "scw", rows, events.scw, again.scw, events.fewest_instances
        )
        for end, scw in (("low", np.where(events.scw > 0, high, 0)), ("high", low)):
            answers.put(f"semcomp_{end}", rows, cost := composition.semcomp(scw))
            answers.put(f"log_semcomp_{end}", rows, np.log(cost))
        for i in np.flatnonzero((low == 0) & (events.scw > 0)).tolist():
            answers.flag(
                rows[i], "ok", "in other text SCW may be 0, so the cost has no upper limit"
            )
