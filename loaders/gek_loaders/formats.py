"""File formats: which column holds what, and how to tell one format from another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gek_loaders.errors import CorpusError
from gek_loaders.files import Chunk
from gek_loaders.tags import UPOS

#: The fields of one token line of a sample.
Row = list[str]


@dataclass(frozen=True)
class Format:
    """Column numbers, from 0. A corpus that is tagged but not parsed has no head."""

    name: str
    n_columns: int
    form: int
    lemma: int
    pos: int
    xpos: int | None = None
    feats: int | None = None
    id: int | None = None
    head: int | None = None
    label: int | None = None
    #: Sentences stand between `<s>` lines, and `#` starts no comment.
    vertical: bool = False


CONLLU = Format("conllu", 10, id=0, form=1, lemma=2, pos=3, xpos=4, feats=5, head=6, label=7)
CORENLP = Format("corenlp", 7, id=0, form=1, lemma=2, pos=3, head=5, label=6)
WACKY = Format("vertical", 6, form=0, lemma=1, pos=2, id=3, head=4, label=5, vertical=True)
WACKY_TAGGED = Format("vertical", 3, form=0, pos=1, lemma=2, vertical=True)

_COLUMN_NAMES = {
    "id": "id", "form": "form", "word": "form", "lemma": "lemma", "pos": "pos", "upos": "pos",
    "tag": "pos", "xpos": "xpos", "feats": "feats", "head": "head", "label": "label",
    "deprel": "label",
}  # fmt: skip
_COLUMNS_HELP = (
    "Name the columns in order, such as `--columns form,lemma,pos,id,head,label`; "
    "xpos and feats are optional, and any other name skips a column."
)
_PLUS_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")


def from_column_names(name: str, names: Sequence[str], file: str) -> Format:
    """A format from `--columns`, or from the header of CoNLL-U Plus."""
    known = [_COLUMN_NAMES.get(column.strip().lower()) for column in names]
    at = {column: known.index(column) for column in known if column}
    if "pos" not in at and "xpos" in at:
        at["pos"] = at["xpos"]
    needed = {"form", "lemma", "pos"}
    if at.keys() & {"head", "label"}:
        needed |= {"id", "head", "label"}
    if missing := sorted(needed - at.keys()):
        raise CorpusError(f"{file}: no column is named {' or '.join(missing)}. {_COLUMNS_HELP}")
    return Format(name, len(names), **at, vertical=name == "vertical")


def _mostly(rows: Sequence[Row], column: int, test: Callable[[str], bool] = str.isdigit) -> bool:
    return 2 * sum(len(row) > column and test(row[column]) for row in rows) > len(rows)


def _conll2009(rows: Sequence[Row]) -> Format:
    """Takes each gold column, or the predicted one beside it where a parser filled only that."""

    def filled(gold: int) -> int:
        return (
            gold
            if _mostly(rows, gold, lambda field: field not in ("", "_", "-", "-1"))
            else gold + 1
        )

    lemma, pos, feats, head, label = map(filled, (2, 4, 6, 8, 10))
    return Format("conll2009", 12, 1, lemma, pos, None, feats, 0, head, label)


def _unless_unparsed(layout: Format, rows: Sequence[Row]) -> Format:
    """A tagger leaves the head column empty."""
    heads = {row[layout.head or 0] for row in rows if len(row) >= layout.n_columns}
    return replace(layout, head=None, label=None) if heads == {"_"} else layout


def _vertical(rows: Sequence[Row], file: str) -> Format:
    width = sorted(map(len, rows))[len(rows) // 2]
    if width == WACKY.n_columns and _mostly(rows, 3) and _mostly(rows, 4):
        return WACKY
    if width == WACKY_TAGGED.n_columns:
        return WACKY_TAGGED
    raise CorpusError(f"{file}: a vertical file of {width} columns. {_COLUMNS_HELP}")


_FORMATS: dict[str, Callable[[Sequence[Row], str], Format]] = {
    "conllu": lambda rows, file: _unless_unparsed(CONLLU, rows),
    "conllx": lambda rows, file: _unless_unparsed(
        replace(CONLLU, name="conllx", n_columns=8), rows
    ),
    "corenlp": lambda rows, file: _unless_unparsed(CORENLP, rows),
    "conll2009": lambda rows, file: _conll2009(rows),
    "vertical": _vertical,
}
FORMAT_NAMES = tuple(_FORMATS)


def recognise_format(sample: Chunk, name: str | None, columns: Sequence[str]) -> Format:
    """The format of a file from its first lines, unless `name` or `columns` say."""
    file = sample.file
    if name is not None and name not in _FORMATS:
        raise CorpusError(f"`--format {name}`: choose from {', '.join(FORMAT_NAMES)}.")
    if b"\0\t\0" in sample.data:
        raise CorpusError(f"{file}, line 1: this is not UTF-8. Try `--encoding utf-16`.")
    if b"\r" in sample.data.rstrip() and b"\n" not in sample.data:
        raise CorpusError(f"{file}, line 1: the lines end in CR alone. Save it with LF or CRLF.")
    text = sample.data[: 1 << 15].decode(errors="replace").replace("\ufeff", "")
    lines = [line.rstrip("\r") for line in text.split("\n") if line.strip()]
    has_markup = any(line.startswith(("<s>", "<s ")) for line in lines)
    if columns:
        return from_column_names(name or ("vertical" if has_markup else "conllu"), columns, file)
    if lines and (header := _PLUS_HEADER.match(lines[0])):
        return from_column_names("conllu-plus", header[1].split(), file)
    body = [line for line in lines if not line.startswith(("#", "<"))]
    rows = [line.split("\t") for line in body if "\t" in line]
    if not body:
        return WACKY if has_markup else CONLLU
    if not rows:
        number = text.count("\n", 0, text.index(body[0]))
        raise CorpusError(
            f"{file}, line {number + 1}: no line has tabs between its fields. If this is raw "
            "text, run `gek parse` on it first; if it is parsed, separate the columns with tabs."
        )
    return _FORMATS[name or _name_of(rows, has_markup, file)](rows, file)


def _name_of(rows: Sequence[Row], has_markup: bool, file: str) -> str:
    if has_markup:
        return "vertical"
    if not _mostly(rows, 0, lambda field: field[:1].isdigit()):
        raise CorpusError(
            f"{file}, line 1: the lines do not start with token numbers, and there are no <s> "
            f"lines. Pass `--format` ({', '.join(FORMAT_NAMES)}) or `--columns`."
        )
    if _mostly(rows, 11, bool) and not _mostly(rows, 6) and (_mostly(rows, 8) or _mostly(rows, 9)):
        return "conll2009"
    if 2 * sum(len(row) == CORENLP.n_columns for row in rows) > len(rows) and not _mostly(rows, 6):
        return "corenlp"
    is_conllx = _mostly(rows, 6) and _mostly(rows, 3, lambda tag: tag not in (*UPOS, "_"))
    return "conllx" if is_conllx else "conllu"
