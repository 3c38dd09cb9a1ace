"""Typical and atypical fillers for stimuli, in pairs matched on frequency and length."""

import numpy as np

from gek.errors import CellError
from gek.model.arrays import Floats, Ints
from gek.model.roles import Role, parse_role
from gek.requests.answers import Answers, Fields
from gek.requests.participants import read_role_field
from gek.requests.questions import Suggest
from gek.requests.run import scorer_and_reader
from gek.scorers.expectation import salient_fillers
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.store.knowledge import KnowledgeBase

CONDITIONS = ("typical", "atypical")
_MEASURES: dict[str, type] = {"fit": float, "freq": int, "length": int}
#: Typical fillers come from so many of each participant's most salient ones.
_SALIENT = 40
#: An atypical filler is the worst fit among so many matched words, drawn at random.
_DRAWN = 8


class Pool:
    """The words of one class that may still be proposed."""

    def __init__(self, kb: KnowledgeBase, pos: str, asked: Suggest) -> None:
        lexicon, span = kb.lexicon, kb.lexicon.span(pos)
        self.asked, self.lemmas = asked, lexicon.lemmas
        words = span.start + np.flatnonzero(
            lexicon.tokens[span.start : span.stop] >= asked.min_freq
        )
        words = words[[self.lemmas[word].isalpha() for word in words.tolist()]]
        self.words = words[np.argsort(lexicon.tokens[words], kind="stable")]
        self.log_freq = np.log10(lexicon.tokens[self.words])
        self.length = np.array([len(self.lemmas[word]) for word in self.words.tolist()])
        self.place = {word: place for place, word in enumerate(self.words.tolist())}

    def matches(self, word: int, used: set[str]) -> Ints:
        place, tolerance = self.place[word], self.asked.freq_tolerance
        start = self.log_freq.searchsorted(self.log_freq[place] - tolerance)
        end = self.log_freq.searchsorted(self.log_freq[place] + tolerance, "right")
        alike = abs(self.length[start:end] - self.length[place]) <= self.asked.length_tolerance
        words = self.words[start:end][alike].tolist()
        return np.array([w for w in words if w != word and self.lemmas[w] not in used], np.int64)


class OpenEvent:
    """Part of an event, with one role open."""

    def __init__(self, scorer: Scorer, given: dict[Role, int], role: Role) -> None:
        self.scorer, self.role = scorer, role
        # A participant whose slot is empty says nothing of any filler.
        self.given = {r: w for r, w in given.items() if scorer.kb.slots(r, role).n_salient[w]}

    def fit(self, words: Ints) -> Floats:
        """The geometric mean of each word's fit given each participant."""
        fits = [
            self.scorer.fits(anchor_role, self.role, np.full(len(words), anchor), words)
            for anchor_role, anchor in self.given.items()
        ]
        mean: Floats = np.prod(fits, axis=0) ** (1 / len(fits))
        return mean

    def seen_with(self, words: Ints) -> Ints:
        """With how many of the participants the corpus has each word in the open role."""
        slots = self.scorer.kb.slots
        seen = [slots(r, self.role).together(np.array(w), words) > 0 for r, w in self.given.items()]
        return np.count_nonzero(seen, axis=0)  # type: ignore[no-any-return]

    def pair(
        self, pool: Pool, used: set[str], random: np.random.Generator
    ) -> list[tuple[int, float]] | None:
        """The best typical filler that has a matched word of worse fit, unseen in this frame."""
        anchors = np.array([list(self.given.values())])
        _, words, _ = salient_fillers(
            self.scorer.kb, list(self.given), anchors, self.role, _SALIENT
        )
        words = words[[w in pool.place and pool.lemmas[w] not in used for w in words.tolist()]]
        fits = self.fit(words)
        for i in np.lexsort((-fits, -self.seen_with(words))).tolist():
            matches = pool.matches(int(words[i]), used)
            drawn = random.permutation(matches[self.seen_with(matches) == 0])[:_DRAWN]
            rivals = self.fit(drawn)
            if (rivals < fits[i]).any():
                worst = np.nanargmin(rivals)
                return [(int(words[i]), float(fits[i])), (int(drawn[worst]), float(rivals[worst]))]
        return None


def suggest(kb: KnowledgeBase, fields: Fields, asked: Suggest) -> Answers:
    check_limit("max_pairs", len(fields["role"]) * asked.pairs)
    rows = [row for row in range(len(fields["role"])) for _ in range(asked.pairs)]
    kinds: dict[str, type] = {"pair": int}
    for condition in CONDITIONS:
        kinds |= {condition: str} | {f"{condition}_{m}": kind for m, kind in _MEASURES.items()}
    answers = Answers(len(rows), kinds)
    answers.source_rows = rows if asked.pairs > 1 else None
    answers.columns["pair"] = [n % asked.pairs + 1 for n in range(len(rows))]
    roles = read_role_field(kb, fields["role"], Answers(len(fields["role"]), {}), allow_head=True)
    scorer, reader = scorer_and_reader(kb, asked)
    frames: list[dict[Role, int]] = [{} for _ in rows]
    everywhere: set[str] = set()
    used = [everywhere if asked.unique else set() for _ in fields["role"]]
    for name in (name for name in fields if name != "role"):
        role = parse_role(name, kb.language)
        words = reader.column([fields[name][row] for row in rows], role.pos)
        answers.add_words(name, [w._replace(status="ok") if w.is_absent else w for w in words])
        for row, frame, word in zip(rows, frames, words, strict=True):
            if word.lemma and (wanted := roles[row]):
                used[row].add(word.lemma)
                if wanted.overlaps(role):
                    raise CellError(
                        row, "role", f"`{name}` already fills it. Leave that cell empty."
                    )
                frame[role] = word.lexeme

    pools = {pos: Pool(kb, pos, asked) for pos in {role.pos for role in roles if role}}
    # Every item gets its first pair before any gets its second.
    for n in sorted(answers.scorable(), key=lambda n: n % asked.pairs):
        random = np.random.default_rng([asked.seed, n % asked.pairs, *frames[n].values()])
        if (wanted := roles[rows[n]]) is None:
            answers.flag(n, "unknown_word", "there is no role")
        elif not (frame_ := OpenEvent(scorer, frames[n], wanted)).given:
            answers.flag(n, "no_evidence", f"no given word has a filler as {wanted.name}")
        elif (pair := frame_.pair(pools[wanted.pos], used[rows[n]], random)) is None:
            answers.flag(
                n, "no_evidence", "no pair is left; widen the tolerances or lower `min_freq`"
            )
        else:
            for condition, (lexeme, fit) in zip(CONDITIONS, pair, strict=True):
                used[rows[n]].add(lemma := kb.lexicon.lemmas[lexeme])
                answers.columns[condition][n] = lemma
                values = (fit, kb.lexicon.tokens.item(lexeme), len(lemma))
                for measure, value in zip(_MEASURES, values, strict=True):
                    answers.columns[f"{condition}_{measure}"][n] = value
    answers.notices += _matching(answers)
    return answers


def _matching(answers: Answers) -> list[str]:
    """How well the conditions are matched, and how far apart their fits are."""
    lines = []
    for measure, label in zip(_MEASURES, ("fit", "log10 frequency", "length"), strict=True):
        values = np.array([answers.columns[f"{c}_{measure}"] for c in CONDITIONS], np.float64)
        if (values := values[:, ~np.isnan(values[0])]).size:
            values = np.log10(values) if measure == "freq" else values
            means = (
                f"{c} {v.mean():.2f} (SD {v.std():.2f})"
                for c, v in zip(CONDITIONS, values, strict=True)
            )
            widest = abs(values[0] - values[1]).max()
            lines.append(f"{label}: {', '.join(means)}, widest gap in a pair {widest:.2f}")
    return lines
