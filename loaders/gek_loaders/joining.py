"""Words that a parser leaves in several tokens, and tokens that are no words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.lines import Ints, Mask, mask, places
from gek_loaders.tags import POS, Trait, WordClass
from gek_loaders.tree import Rel, Trees, among
from gek_loaders.words import MAX_WORD_LENGTH

_HYPHENS = ("-", "\u2010", "\u2011")
#: A word further than this from its root is left in its parts.
_DEEPEST = 100


def _concatenated(*parts: pa.Array | str) -> pa.StringArray:
    return pc.binary_join_element_wise(*parts, "")


def join_particles(trees: Trees) -> None:
    """`gave ... up` becomes the form "gave up" of give_up, and `gab ... auf` one of aufgeben."""
    words, language = trees.words, trees.language
    particles = trees.where(Rel.PARTICLE)
    if not language.prefixes_particles:
        particles = particles[trees.lemma_in(particles, language.particles)]
    classes = (WordClass.VERB, *[WordClass.AUXILIARY] * language.prefixes_particles)
    particles = particles[trees.is_a(trees.head[particles], *classes)]
    verbs, first = np.unique(trees.head[particles], return_index=True)
    particles, own = particles[first], trees.word[verbs]
    written, form, lemma, key = (spelling.take(own) for spelling in words.spellings)
    particle = words.form.take(trees.word[particles])

    def joined(verb: pa.StringArray) -> pa.StringArray:
        parts = (particle, verb) if language.prefixes_particles else (verb, "_", particle)
        return pc.if_else(pc.equal(verb, ""), "", _concatenated(*parts))

    trees.respell(verbs, written, _concatenated(form, " ", particle), joined(lemma), joined(key))
    trees.word_class[verbs], trees.word_class[particles] = WordClass.VERB, WordClass.OTHER


def join_hyphens(trees: Trees, sentence: Ints) -> None:
    """`X - rays` becomes one token of the lemma x-ray. Its other tokens become punctuation."""
    hyphens = _joining_hyphens(trees, sentence)
    if not len(hyphens):
        return
    is_first = np.diff(hyphens, prepend=-3) > 2
    starts, ends = hyphens[is_first] - 1, hyphens[np.roll(is_first, -1)] + 2
    sizes = ends - starts
    run = np.repeat(np.arange(len(starts)), sizes)
    tokens = np.arange(len(run)) + (starts - np.cumsum(sizes) + sizes)[run]
    top, is_whole = _tops(trees, tokens, run, starts, ends)
    # After a prefix, spaCy tags the hyphen as a word and gives the parts any labels.
    has_prefix = ~trees.is_a(starts + 1, WordClass.PUNCTUATION)
    core = np.where(has_prefix, ends - 1, top)

    words = trees.words
    offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
    written, form, lemma, key = (one.take(trees.word[tokens]) for one in words.spellings)
    form = pc.if_else((tokens - starts[run]) % 2 == 1, "-", form)
    lemma, key = (pc.if_else(tokens == core[run], one, form) for one in (lemma, key))
    written, form, lemma, key = (
        pc.binary_join(pa.ListArray.from_arrays(offsets, parts), "")
        for parts in (written, form, lemma, key)
    )
    kept = (is_whole | has_prefix) & (top != trees.none) & ~words.is_unusable[trees.word[core]]
    kept &= pc.utf8_length(form).to_numpy() <= MAX_WORD_LENGTH
    tokens, run = tokens[kept[run]], run[kept[run]]

    head, rel = trees.head[top[kept]], trees.rel[top[kept]]
    whole_word = np.arange(len(trees.head))
    whole_word[tokens] = core[run]
    trees.head[tokens], trees.rel[tokens] = core[run], Rel.OTHER
    trees.head[core[kept]], trees.rel[core[kept]] = head, rel
    trees.head[:] = whole_word[trees.head]

    is_adjective = ~has_prefix & _are_adjectives(trees, core, starts)
    lemma, key = (pc.if_else(is_adjective, form, one) for one in (lemma, key))
    trees.respell(core[kept], *(one.filter(kept) for one in (written, form, lemma, key)))
    trees.word_class[core[kept & is_adjective]] = WordClass.ADJECTIVE
    parts = tokens[tokens != core[run]]
    trees.respell(parts, *[pa.repeat("", len(parts))] * 4)
    trees.word_class[parts], trees.traits[parts] = WordClass.PUNCTUATION, 0


def _joining_hyphens(trees: Trees, sentence: Ints) -> Ints:
    forms = trees.words.form
    at = places(mask(pc.is_in(forms, pa.array(_HYPHENS))).take(trees.word[1:-2])) + 1
    at = at[(sentence[at - 1] == sentence[at + 1]) & ~trees.shows(at, Trait.DASH)]
    for side in (-1, 1):
        initials = pc.utf8_slice_codeunits(forms.take(trees.word[at + side]), 0, 1)
        at = at[mask(pc.utf8_is_alnum(initials))]
    nominal = (WordClass.NOUN, WordClass.NAME)
    is_compound = (trees.head[at - 1] == at + 1) & trees.is_a(at - 1, *nominal)
    is_compound &= trees.is_a(at + 1, *nominal)
    at = at[trees.shows(at, Trait.HYPHEN) | trees.is_a(at, *POS, WordClass.NAME) | is_compound]
    # "Rock-and-roll" is one word, but "pre- and post-war" has three.
    is_open = trees.lemma_in(at + 1, trees.language.conjunctions) & ~np.isin(at + 2, at)
    return np.compress(~is_open, at)


def _tops(trees: Trees, tokens: Ints, run: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Mask]:
    """Each run's token that is nearest the root, and whether its words hang from one head."""
    head = trees.head[tokens]
    leaves = (head < starts[run]) | (head >= ends[run])
    tokens, run, head = tokens[leaves], run[leaves], head[leaves]
    depth, above = np.zeros(len(tokens), np.intp), head
    while (is_below := above != trees.none).any() and depth.max() < _DEEPEST:
        depth, above = depth + is_below, trees.head[above]
    is_hyphen = (tokens - starts[run]) % 2 == 1
    order = np.lexsort((-tokens, is_hyphen, depth, run))
    best = order[np.flatnonzero(np.diff(run[order], prepend=-1))]
    is_astray = ~is_hyphen & (head != head[best][run])
    is_whole = ~is_hyphen[best] & (np.bincount(run, is_astray, len(starts)) == 0)
    return np.where(depth[best] < _DEEPEST, tokens[best], trees.none), is_whole


def _are_adjectives(trees: Trees, cores: Ints, starts: Ints) -> Mask:
    """No verb has the form "English-speaking" or "well-known", but one has "was air-dropped"."""
    is_clause = trees.has(Rel.AUX, Rel.AUX_PASS, Rel.SUBJ, Rel.OBJ)[cores]
    is_clause &= ~trees.is_a(starts, WordClass.ADVERB)
    head = trees.head[cores]
    modifies = (head > cores) & trees.is_a(head, WordClass.NOUN)
    modifies |= trees.shows(cores, Trait.PARTICIPLE | Trait.GERUND)
    return trees.is_a(cores, WordClass.VERB) & modifies & ~is_clause


def unclass_symbols(trees: Trees) -> None:
    """A token with no letter is no lexeme, whatever its tag. It still holds its role."""
    lemmas = trees.words.lemma
    is_symbol = ~mask(pc.utf8_is_alpha(lemmas))
    is_symbol[is_symbol] = mask(pc.match_substring_regex(lemmas.filter(is_symbol), r"^\PL+$"))
    tokens = np.flatnonzero(is_symbol[trees.word] & among(trees.word_class, *POS))
    is_number = mask(pc.match_substring_regex(lemmas.take(trees.word[tokens]), r"\pN"))
    trees.word_class[tokens] = np.where(is_number, WordClass.OTHER, WordClass.PUNCTUATION)
