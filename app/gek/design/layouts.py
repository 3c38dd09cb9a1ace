"""Items as the rows of an answer."""

from gek.design.describing import Record
from gek.requests.answers import Answers
from gek.requests.questions import Suggest

LEVELS = ("typical", "atypical", "anomalous")


def _answers(
    records: list[Record], kinds: dict[str, type], rows: list[int], asked: Suggest
) -> Answers:
    answers = Answers(len(records), kinds, asked.explain)
    answers.columns = {name: [record.get(name) for record in records] for name in answers.kinds}
    answers.source_rows = rows
    for at, record in enumerate(records):
        for note in record.get("notes", ()):
            answers.flag(at, "thin", note)
    return answers


def _doubts(item: list[Record]) -> list[str]:
    return [
        one["thin"]
        for one in item
        if "thin" in one and one["condition"] not in ("anomalous", "metonymic")
    ]


def _lemma_kinds(items: list[list[Record]]) -> dict[str, type]:
    names = (name for item in items for record in item for name in record["lemmas"])
    return dict.fromkeys(("subject_lemma", "verb_lemma", "object_lemma", *names), str)


def by_item(
    kinds: dict[str, type], items: list[list[Record]], rows: list[int], asked: Suggest
) -> Answers:
    """A row for each item."""
    names = {
        (level, name): level if name == "word" else f"{level}_{name}"
        for level in LEVELS
        for name in kinds
    }
    records = []
    for at, item in enumerate(items):
        record: Record = {"pair": at % asked.pairs + 1}
        for one in item:
            record |= {names[one["condition"], name]: one[name] for name in kinds}
            record |= {n: lemma for n, lemma in one["lemmas"].items() if n not in one["varied"]}
        explained = {one["condition"]: one.get("explain") for one in item}
        records.append(record | {"explain": explained or None, "notes": _doubts(item)})
    own = {"pair": int} | {column: kinds[name] for (_, name), column in names.items()}
    answers = _answers(records, own | _lemma_kinds(items), rows, asked)
    answers.source_rows = rows if asked.pairs > 1 else None
    return answers


def by_sentence(
    kinds: dict[str, type], items: list[list[Record]], rows: list[int], asked: Suggest
) -> Answers:
    """A row for each sentence. Each list has one of every item, and the conditions in turn."""
    records, sources, n = [], [], 0
    for row, item in zip(rows, items, strict=True):
        n += bool(item)
        for at, one in enumerate(item):
            records.append(
                one
                | one["lemmas"]
                | {"item": n, "notes": _doubts([one]), "list": (at + n - 1) % len(item) + 1}
            )
        records += [{}] * (not item)
        sources += [row] * max(len(item), 1)
    own: dict[str, type] = {"item": int, "condition": str} | ({"list": int} if asked.lists else {})
    own |= {name: kind for name, kind in kinds.items() if name != "word"} | {"filler": str}
    return _answers(
        [one | {"filler": one.get("word")} for one in records],
        own | _lemma_kinds(items),
        sources,
        asked,
    )
