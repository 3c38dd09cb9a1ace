"""The one extractor: from trees in UD's shape to each verb's participants."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.lines import Ints, Mask, mask
from gek_loaders.tags import Trait, WordClass, filler_class
from gek_loaders.tree import Rel, Trees, among, follow


@dataclass
class Clauses:
    """The tokens that hold the roles of each verb, whether or not they are lexemes."""

    #: By role, a token for each verb, or none.
    core: dict[str, Ints]
    #: For each prepositional complement: its verb's row, its preposition and its token.
    prep_verb: Ints
    prep_name: pa.StringArray
    prep_filler: Ints

    def participants(self, verb: int, none: int) -> dict[str, int]:
        """The token in each role of one verb."""
        held = {role: tokens.item(verb) for role, tokens in self.core.items()}
        for i in range(*np.searchsorted(self.prep_verb, [verb, verb + 1])):
            held[f"prep:{self.prep_name[i].as_py()}"] = self.prep_filler.item(i)
        return {role: token for role, token in held.items() if token != none}


def extract(trees: Trees, *, direct_only: bool, marks_agents: bool) -> Clauses:
    verbs = np.flatnonzero(among(trees.word_class, WordClass.VERB))
    subject = trees.leftmost(trees.where(Rel.SUBJ, Rel.SUBJ_PASS))
    dobj, iobj, case = (trees.leftmost(trees.where(rel)) for rel in (Rel.OBJ, Rel.IOBJ, Rel.CASE))
    has_subject = trees.has(Rel.SUBJ, Rel.SUBJ_PASS, Rel.SUBJ_EMPTY)
    is_bare = ~trees.has(Rel.AUX, Rel.AUX_PASS, Rel.COP)
    passive = _passives(trees, verbs, has_subject, is_bare)
    if not marks_agents:
        _label_agents(trees, passive, case)
    referent = np.arange(len(trees.head))
    if not direct_only:
        subject = _shared_subjects(trees, subject, has_subject, dobj, iobj)
        _resolve_relative_pronouns(trees, referent)

    xcomps = trees.where(Rel.XCOMP)
    is_state = is_bare[xcomps] & trees.shows(xcomps, Trait.PARTICIPLE)  # "had it repaired"
    xcomp = trees.leftmost(xcomps[trees.is_a(xcomps, WordClass.VERB) & ~is_state])
    agent = trees.leftmost(trees.where(Rel.AGENT))
    is_passive, subject, dobj = passive[verbs], subject[verbs], dobj[verbs]
    core = {
        "head": verbs,
        "nsubj": referent[np.where(is_passive, agent[verbs], subject)],
        "dobj": referent[np.where(is_passive, np.minimum(subject, dobj), dobj)],
        "iobj": referent[iobj[verbs]],
        "xcomp": xcomp[verbs],
    }
    nouns, names = _prepositional_complements(trees, case)
    return Clauses(core, np.searchsorted(verbs, trees.head[nouns]), names, referent[nouns])


def _passives(trees: Trees, verbs: Ints, has_subject: Mask, is_bare: Mask) -> Mask:
    """Which tokens are passive: by a label, as a lone participle, or as a conjunct of one."""
    passive = trees.has(Rel.AUX_PASS, Rel.SUBJ_PASS, Rel.AGENT)
    rel = trees.rel[verbs]
    is_participle = trees.shows(verbs, Trait.PARTICIPLE)
    is_reduced = np.where(rel == Rel.ACL, trees.shows(verbs, Trait.PAST), False) | is_participle
    is_reduced &= is_bare[verbs] & ~has_subject[verbs] & (rel != Rel.CONJ)
    is_state = is_participle & trees.has(Rel.COP)[verbs]
    passive[verbs] |= is_reduced | is_state | trees.shows(verbs, Trait.PASSIVE)

    inherits = is_participle & (rel == Rel.CONJ) & (is_bare & ~passive & ~trees.has(Rel.OBJ))[verbs]
    source = np.arange(len(passive))
    source[verbs[inherits]] = trees.head[verbs[inherits]]
    return passive[follow(source)]


def _label_agents(trees: Trees, passive: Mask, case: Ints) -> None:
    """Where agents have no label, a passive's by-phrase is its agent."""
    nouns = trees.where(Rel.OBL)
    nouns = nouns[passive[trees.head[nouns]]]
    is_agent = trees.lemma_in(case[nouns], [trees.language.agent_preposition])
    trees.rel[nouns[is_agent]] = Rel.AGENT


def _shared_subjects(
    trees: Trees, subject: Ints, has_subject: Mask, dobj: Ints, iobj: Ints
) -> Ints:
    """Every token's subject: its own, or that of its conjunct, controller or modified noun."""
    head, none = trees.head, trees.none
    subject, source = subject.copy(), np.arange(len(head))

    conjuncts = trees.where(Rel.CONJ)
    conjuncts = conjuncts[~has_subject[conjuncts]]
    source[conjuncts] = head[conjuncts]

    xcomps = trees.where(Rel.XCOMP)
    xcomps = xcomps[~has_subject[xcomps] & trees.is_a(head[xcomps], WordClass.VERB)]
    governors = head[xcomps]
    subject[xcomps] = np.where(dobj[governors] != none, dobj[governors], iobj[governors])
    source[xcomps] = np.where(subject[xcomps] != none, xcomps, governors)

    modifiers = trees.where(Rel.ACL)
    modifiers = modifiers[trees.shows(modifiers, Trait.PARTICIPLE | Trait.GERUND | Trait.PAST)]
    modifiers = modifiers[~(has_subject | trees.has(Rel.MARK, Rel.INFINITIVE_MARKER))[modifiers]]
    subject[modifiers] = head[modifiers]
    return subject[follow(source)]


def _resolve_relative_pronouns(trees: Trees, referent: Ints) -> None:
    """Points each relative pronoun to the noun that its clause modifies."""
    pronouns = np.flatnonzero(trees.traits & np.uint16(Trait.RELATIVE))
    pronouns = pronouns[pronouns < trees.head[pronouns]]
    clause = np.arange(len(trees.head))
    embedded = trees.where(Rel.XCOMP, Rel.CONJ)
    clause[embedded] = trees.head[embedded]
    clauses = follow(clause)[trees.head[pronouns]]
    relative = trees.rel[clauses] == Rel.ACL
    referent[pronouns[relative]] = trees.head[clauses[relative]]


def _prepositional_complements(trees: Trees, case: Ints) -> tuple[Ints, pa.StringArray]:
    """Each verb's leftmost complement for each preposition, by verb and from left to right."""
    nouns = trees.where(Rel.OBL)
    nouns = nouns[(case[nouns] != trees.none) & trees.is_a(trees.head[nouns], WordClass.VERB)]
    markers, words = case[nouns], trees.words
    distinct, first, which = np.unique(trees.word[markers], return_index=True, return_inverse=True)
    # "According" and "including" keep their form, whose lemma is a verb's.
    spellings = [
        form if is_verb or not lemma else lemma
        for form, lemma, is_verb in zip(
            words.form.take(distinct).to_pylist(),
            words.lemma.take(distinct).to_pylist(),
            trees.is_a(markers[first], WordClass.VERB),
            strict=True,
        )
    ]
    names = [trees.language.contractions.get(spelling, spelling) for spelling in spellings]
    encoded = pa.array(names, pa.string()).dictionary_encode()
    name = encoded.indices.to_numpy()[which]
    _, leftmost = np.unique(trees.head[nouns] * len(names) + name, return_index=True)
    leftmost = leftmost[np.lexsort((leftmost, trees.head[nouns[leftmost]]))]
    return nouns[leftmost], encoded.dictionary.take(name[leftmost])


def instances(trees: Trees, clauses: Clauses) -> pa.Table:
    """A row of lemmas per verb, "" where a role is empty or holds no noun or verb.

    `preps` is each preposition and its noun, from left to right, joined by tabs.
    """

    def lemmas(tokens: Ints, word_class: WordClass) -> pa.StringArray:
        rows = pa.array(trees.word[tokens], mask=~trees.is_a(tokens, word_class))
        return trees.words.lemma.take(rows).fill_null("")

    columns = {role: lemmas(tokens, filler_class(role)) for role, tokens in clauses.core.items()}
    nouns = lemmas(clauses.prep_filler, WordClass.NOUN)
    filled = pc.and_(pc.not_equal(nouns, ""), pc.not_equal(clauses.prep_name, ""))
    pairs = pc.binary_join_element_wise(clauses.prep_name, nouns, "\t").filter(filled)
    verb_rows = clauses.prep_verb[mask(filled)]
    offsets = np.searchsorted(verb_rows, np.arange(len(columns["head"]) + 1)).astype(np.int32)
    columns["preps"] = pc.binary_join(pa.ListArray.from_arrays(offsets, pairs), "\t")
    return pa.table(columns).filter(pc.not_equal(columns["head"], ""))
