"""Items whose conditions differ in their words but not in their scores."""

from collections import defaultdict
from collections.abc import Hashable

from gek.requests.answers import Answers, Fields

_SCORES = ("scw", "event_fit", "relatedness")
_NAMED = 5


def alike_conditions(fields: Fields, answers: Answers) -> str:
    """For the summary. With no `item` column, neighbours that share most words are one item."""
    rows = answers.source_rows or range(answers.n_rows)
    if "target" not in fields or len(rows) != len(fields["sentence"]):
        return ""
    columns = [answers.columns[name] for name in _SCORES if name in answers.columns]
    items: dict[str, dict[Hashable, set[str]]] = defaultdict(lambda: defaultdict(set))
    name, before = "", set[str]()
    for row, sentence in enumerate(fields["sentence"]):
        text = " ".join(f"{sentence} {fields['completion'][row]}".replace("*", "").lower().split())
        words = set(text.split())
        if 2 * len(words & before) <= max(len(words), len(before)):
            name = f"from row {row + 1}"
        before, scores = words, tuple(column[row] for column in columns)
        if any(score is not None for score in scores):
            items[fields["item"][row] or name][scores].add(text)
    alike = [name for name, by_score in items.items() if any(len(t) > 1 for t in by_score.values())]
    if not alike:
        return ""
    names = ", ".join(name.replace("\t", " ")[:40] for name in alike[:_NAMED])
    return (
        f"in {len(alike):,} of {len(items):,} items, conditions differ in words but not in score "
        f"({names}{', ...' * (len(alike) > _NAMED)})"
    )
