"""Items for an experiment: typical, atypical and anomalous fillers, matched, in sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gek.affect.rating import cited_norms, read_norms
from gek.design.balance import balance
from gek.design.contrasts import Item
from gek.design.describing import Describer, Request
from gek.design.layouts import by_item, by_sentence
from gek.design.search import Search
from gek.design.vocabulary import Matching, Vocabulary
from gek.errors import CellError, GekError
from gek.model import plausibility
from gek.model.roles import DOBJ, HEAD, NSUBJ, XCOMP, Role, parse_role
from gek.requests.annotating import annotator
from gek.requests.answers import UNSCORED, Answers, Fields
from gek.requests.columns import plain
from gek.requests.participants import read_role_field
from gek.requests.questions import Suggest
from gek.requests.run import scorer_and_reader
from gek.scorers.adaptive import AdaptiveScorer
from gek.settings import check_limit
from gek.stimuli.words import WordReader
from gek.store.knowledge import KnowledgeBase
from gek.tables.numbers import number

_NONE_LEFT = "no item is left; widen the tolerances, lower `min_freq` or give other words"


def suggest(kb: KnowledgeBase, fields: Fields, asked: Suggest) -> Answers:
    check_limit("max_pairs", asked.items or len(fields["role"]) * asked.pairs)
    (scorer, reader), lm = scorer_and_reader(kb, asked), annotator(kb, asked)
    if asked.items and asked.pairs > 1:
        raise GekError("Give `--items` for a whole set, or `--pairs` for each row, but not both.")
    if kb.language.code != "en" and (lm or asked.design == "coercion"):
        raise GekError("`--lm` and `--design coercion` make items in English only.")
    names = {name: parse_role(name, kb.language) for name in fields if name != "role"}
    requests = _requests(reader, fields, names, asked)
    adaptive = AdaptiveScorer(kb, plausibility.K)
    for request in requests:
        request.flags += [
            ("no_evidence", adaptive.why_missing(role, role, word.lexeme, word.lexeme))
            for role, word in request.words.items()
            if word.lemma and not adaptive.can_fill(role, word.lexeme)
        ]
    norms, cited = _norms(kb, asked)
    vocabulary = Vocabulary(
        kb, asked.min_freq, (asked.freq_tolerance, asked.length_tolerance), norms
    )
    is_open = [(DOBJ if one.role == HEAD else HEAD) not in one.words for one in requests]
    check_limit("max_searched", sum(is_open) * len(vocabulary.action_verbs))
    describer = Describer(scorer, reader, vocabulary, lm, names, asked)
    search = Search(adaptive, vocabulary, asked.design, asked.seed, describer.judge if lm else None)
    found = list(_in_turns(search, requests, asked))
    items = [describer.sentences(requests[row], item) if item else [] for row, item in found]
    is_long = bool(asked.items or asked.long or asked.lists or asked.design != "levels")
    answers = (by_sentence if is_long else by_item)(
        describer.kinds, items, [row for row, _ in found], asked
    )
    for at, row in enumerate(answers.source_rows or range(answers.n_rows)):
        for flag in requests[row].flags:
            answers.flag(at, *flag)
        if (
            answers.columns["filler" if is_long else "typical"][at] is None
            and answers.status[at] not in UNSCORED
        ):
            answers.flag(at, "no_evidence", _NONE_LEFT)
    cited |= {"lm": lm.model.source.name, "lm_revision": lm.model.source.revision} if lm else {}
    for name, value in (cited | {"seed": asked.seed}).items():
        answers.add(name, type(value), [value] * answers.n_rows)
    n_made, n_wanted = sum(map(bool, items)), asked.items or len(found)
    if n_made < n_wanted:
        answers.notices.append(
            f"only {n_made:,} of the {n_wanted:,} items could be made: {_NONE_LEFT}"
        )
    if kb.language.code != "en":
        answers.notices.append("sentences are written in English only, so those columns are empty")
    for name in (*vocabulary.matchings, "fit", *["plausibility"] * bool(lm)):
        values = [
            [(s["condition"], s[name]) for s in one if s["condition"] != "metonymic"]
            for one in items
        ]
        answers.notices += balance({"zipf": "Zipf, or log10 frequency"}.get(name, name), values)
    return answers


def _requests(
    reader: WordReader, fields: Fields, names: dict[str, Role], asked: Suggest
) -> list[Request]:
    """With no table, there is one that gives no word."""
    kb, default = reader.kb, parse_role(asked.role, reader.language)
    roles = read_role_field(
        kb, [text.strip() or asked.role for text in fields["role"]], Answers(0, {}), allow_head=True
    )
    requests = [Request(role or default) for role in roles] or [Request(default)] * bool(
        asked.items
    )
    for row, request in enumerate(requests):
        if request.role == XCOMP or (asked.design == "coercion" and request.role != DOBJ):
            raise CellError(
                row, "role", f"This design has no target in the role {request.role.name}."
            )
        for name, role in names.items():
            if not (text := fields[name][row].strip() if fields[name] else ""):
                continue
            if request.role.overlaps(role) and asked.design != "coercion":
                raise CellError(
                    row,
                    "role",
                    f"`{name}` already fills it. Leave that cell empty, or name another role.",
                )
            if asked.design == "crossed" and role == (
                NSUBJ if request.role in (DOBJ, HEAD) else DOBJ
            ):
                raise CellError(
                    row, name, "A crossed item has two, which gek chooses. Leave it empty."
                )
            word = request.words[role] = reader.read(text, role.pos)
            request.typed[role] = text
            if word.is_absent:
                request.flags.append(("partial", f"{word.note}, so it makes no filler typical"))
            elif word.status != "ok":
                request.flags.append((word.status, word.note))
    return requests


def _norms(kb: KnowledgeBase, asked: Suggest) -> tuple[dict[str, Matching], dict[str, Any]]:
    """Those to match on, and what a result must name of them."""
    if not asked.norms:
        if asked.match:
            raise GekError("`--match` needs a norm list. Name it with `--norms NAME`.")
        return {}, {}
    (lists, ratings), matchings = read_norms(kb, asked.norms), {}
    for name, has_tolerance, text in (one.partition("=") for one in asked.match or ratings):
        if (name := plain(name)) not in ratings:
            raise GekError(
                f"`--match`: there is no norm {name[:40]!r}. Choose from: {', '.join(ratings)}."
            )
        tolerance = number(text) if has_tolerance else float(np.nanstd(ratings[name]))
        if tolerance is None or not tolerance >= 0:
            raise GekError(f"`--match`: write a tolerance as in {name}=0.5.")
        matchings[f"{name}_norm" if name in ("zipf", "length", "fit", "freq") else name] = Matching(
            ratings[name], tolerance
        )
    return matchings, cited_norms(lists)


def _in_turns(
    search: Search, requests: list[Request], asked: Suggest
) -> Iterator[tuple[int, Item | None]]:
    """Each row with its items. Every row gets its first before any gets its second."""
    everywhere, sources = set[int](), {}
    for row, request in enumerate(requests):
        used = everywhere if asked.unique or asked.items else set()
        given = {role: word.lexeme for role, word in request.words.items()}
        used.update(given.values())
        if not any(status in UNSCORED for status, _ in request.flags):
            sources[row] = search.items(request.role, given, used)
    found: list[list[Item | None]] = [[] for _ in requests]
    n_left = asked.items or asked.pairs * len(requests)
    while sources and n_left:
        for row, source in list(sources.items())[:n_left]:
            if item := next(source, None):
                found[row].append(item)
                n_left -= 1
            if not item or (not asked.items and len(found[row]) == asked.pairs):
                del sources[row]
    # A set keeps a row that gave nothing, unless it had no turn.
    for row, items in enumerate(found):
        n_wanted = (row not in sources) if asked.items else asked.pairs
        yield from ((row, item) for item in items + [None] * (n_wanted - len(items)))
