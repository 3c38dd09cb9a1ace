"""Participants that are not their verb's own dependents. `--direct-only` leaves them all out."""

from dataclasses import dataclass

import numpy as np

from gek_loaders.lines import Ints, Mask
from gek_loaders.tags import Trait, WordClass
from gek_loaders.tree import Rel, Trees, among, follow


@dataclass
class Arguments:
    """For every token, the dependent in each function, or none."""

    subject: Ints
    dobj: Ints
    iobj: Ints
    agent: Ints
    case: Ints
    has_subject: Mask
    passive: Mask


#: Prepositional complements, as three rows: verbs, prepositions and nouns.
Complements = Ints


def fill_relative_gaps(trees: Trees, held: Arguments) -> Complements:
    """In "the book she wrote", book is the object. Returns such as "the pen she wrote with"."""
    head, none, language = trees.head, trees.none, trees.language
    clauses = trees.where(Rel.RELCL) if language.adverbial_nouns else np.empty(0, np.intp)
    nouns, subjects = head[clauses], held.subject[clauses]
    relatives = trees.showing(Trait.RELATIVE | Trait.WH_WORD)
    relatives = relatives[
        trees.shows(relatives, Trait.WH_WORD) | (trees.rel[relatives] != Rel.MARK)
    ]
    has_gap = relatives.searchsorted(nouns, "right") == relatives.searchsorted(clauses)
    has_gap &= (nouns < subjects) & (subjects < clauses)
    clauses, nouns = clauses[has_gap], nouns[has_gap]

    inner = trees.leftmost(trees.where(Rel.XCOMP))[clauses]
    stranded = trees.where(Rel.OBL)
    stranded = stranded[(stranded > head[stranded]) & (held.case[stranded] == none)]
    stranded = stranded[trees.lemma_in(stranded, language.noun_phrase_ends)]
    stranded = trees.leftmost(stranded[head[stranded + 1] != stranded])
    descends = trees.lemma_in(clauses, language.subject_control_verbs)
    descends |= held.dobj[clauses] != none
    descends &= (inner != none) & (held.dobj[inner] == none)
    verbs = np.where(descends | (stranded[inner] != none), inner, clauses)

    is_stranded = stranded[verbs] != none
    is_object = ~is_stranded & (held.dobj[verbs] == none) & ~held.passive[verbs]
    is_object &= ~trees.has(Rel.CLAUSE)[verbs] & ~trees.lemma_in(nouns, language.adverbial_nouns)
    held.dobj[verbs[is_object]] = nouns[is_object]
    return np.stack([verbs, stranded[verbs], nouns])[:, is_stranded]


def find_uses(trees: Trees, held: Arguments) -> Ints:
    """The verbs such as stir in "used a spoon to stir". Each is hung from its "use" as a purpose."""
    head, verbs_of_using = trees.head, trees.language.verbs_of_using
    purposes = trees.where(Rel.XCOMP, Rel.ADVCL, Rel.ACL, Rel.RELCL, Rel.OBL)
    is_open = trees.has(Rel.INFINITIVE_MARKER) & ~held.has_subject & ~held.passive
    purposes = purposes[is_open[purposes] & trees.is_a(purposes, WordClass.VERB)]
    purposes = purposes[~trees.shows(purposes, Trait.GERUND)]
    above = head[purposes]
    uses = np.where(held.dobj[head[above]] == above, head[above], above)
    is_use = trees.lemma_in(uses, verbs_of_using) & trees.is_a(uses, WordClass.VERB)
    is_use &= held.passive[uses] | (held.dobj[uses] != trees.none)
    purposes = purposes[is_use]
    head[purposes], trees.rel[purposes] = uses[is_use], Rel.ADVCL
    return purposes


def instruments(trees: Trees, held: Arguments, purposes: Ints) -> Complements:
    """What is used for each purpose. No preposition is written, so that row has none."""
    uses = trees.head[purposes]
    tools = np.where(held.passive[uses], held.subject[uses], held.dobj[uses])
    return np.stack([purposes, np.full(len(purposes), trees.none), tools])[:, tools != trees.none]


def share_subjects(trees: Trees, held: Arguments, purposes: Ints) -> None:
    """A verb with no subject takes that of its conjunct, controller, user or modified noun."""
    head, none, subject, has_subject = trees.head, trees.none, held.subject, held.has_subject
    source = np.arange(len(head))

    conjuncts = trees.where(Rel.CONJ)
    conjuncts = conjuncts[~has_subject[conjuncts]]
    source[conjuncts] = head[conjuncts]

    xcomps = trees.where(Rel.XCOMP)
    xcomps = xcomps[~has_subject[xcomps] & trees.is_a(head[xcomps], WordClass.VERB)]
    governors = head[xcomps]
    has_object = held.dobj[governors] != none
    subject[xcomps] = np.where(has_object, held.dobj[governors], held.iobj[governors])
    is_controlled = ~trees.lemma_in(governors, trees.language.never_object_control)
    source[xcomps] = np.where(is_controlled & (subject[xcomps] != none), xcomps, governors)

    uses = head[purposes]
    subject[purposes] = held.agent[uses]
    source[purposes] = np.where(held.passive[uses], purposes, uses)

    modifiers = trees.where(Rel.ACL, Rel.RELCL)
    modifiers = modifiers[trees.shows(modifiers, Trait.PARTICIPLE | Trait.GERUND | Trait.PAST)]
    is_marked = has_subject | trees.has(Rel.MARK, Rel.INFINITIVE_MARKER, Rel.CASE)
    modifiers = modifiers[~is_marked[modifiers]]
    subject[modifiers] = head[modifiers]
    held.subject = subject[follow(source)]


def referents(trees: Trees, case: Ints) -> Ints:
    """What each token stands for: a relative pronoun for its noun, "a lot of milk" for milk."""
    head, referent = trees.head, np.arange(len(trees.head))
    nouns = trees.where(Rel.OBL)
    nouns = nouns[trees.lemma_in(head[nouns], trees.language.quantifiers) & (head[nouns] < nouns)]
    nouns = nouns[
        trees.lemma_in(case[nouns], [trees.language.partitive])
        & ~trees.is_a(head[nouns], WordClass.VERB)
    ]
    # "The number of cases rose" speaks of the number.
    before = np.maximum(head[nouns] - np.arange(1, 4)[:, None], 0)
    is_article = trees.lemma_in(before.ravel(), ["the"]).reshape(before.shape)
    nouns = nouns[~(is_article & (head[before] == head[nouns])).any(axis=0)]
    quantifiers, first = np.unique(head[nouns], return_index=True)
    referent[quantifiers] = nouns[first]
    referent = follow(referent)

    pronouns = trees.showing(Trait.RELATIVE)
    is_part = np.isin(pronouns, nouns)  # "Some of whom left".
    places = np.where(is_part, head[pronouns], pronouns)
    places = places[places < head[places]]
    clause = np.arange(len(head))
    embedded = trees.where(Rel.XCOMP, Rel.CONJ)
    clause[embedded] = head[embedded]
    clauses = follow(clause)[head[places]]
    is_relative = among(trees.rel[clauses], Rel.RELCL, Rel.ACL)
    referent[places[is_relative]] = referent[head[clauses[is_relative]]]
    return referent
