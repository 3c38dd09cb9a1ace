"""The one extractor: from trees in UD's shape to each verb's participants."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders import implied
from gek_loaders.implied import Arguments, Complements
from gek_loaders.languages import ENGLISH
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
    is_bare, none = ~trees.has(Rel.AUX, Rel.AUX_PASS, Rel.COP), trees.none
    held = _arguments(trees, verbs, is_bare, marks_agents)
    nouns = trees.where(Rel.OBL)
    nouns = nouns[held.case[nouns] != none]
    complements = [np.stack([trees.head[nouns], held.case[nouns], nouns])]
    referent = np.arange(len(trees.head))
    if not direct_only:
        complements.append(implied.fill_relative_gaps(trees, held))
        purposes = implied.find_uses(trees, held)
        implied.share_subjects(trees, held, purposes)
        complements.append(implied.instruments(trees, held, purposes))
        referent = implied.referents(trees, held.case)

    xcomps = trees.where(Rel.XCOMP)
    is_state = is_bare[xcomps] & trees.shows(xcomps, Trait.PARTICIPLE)  # "had it repaired"
    xcomp = trees.leftmost(xcomps[trees.is_a(xcomps, WordClass.VERB) & ~is_state])
    is_passive, subject = held.passive[verbs], held.subject[verbs]
    dobj, iobj = held.dobj[verbs], held.iobj[verbs]
    if trees.language == ENGLISH:
        is_sole = ~is_passive & (dobj == none)  # "paid the waiter"
        dobj, iobj = np.where(is_sole, iobj, dobj), np.where(is_sole, none, iobj)
        is_recipient = is_passive & (dobj != none) & (dobj > verbs)  # "was given a book"
        iobj = np.where(is_recipient & (iobj == none), subject, iobj)
        patient = np.where(is_recipient, dobj, np.minimum(subject, dobj))
    else:
        patient = np.minimum(subject, dobj)
    core = {
        "head": verbs,
        "nsubj": referent[np.where(is_passive, held.agent[verbs], subject)],
        "dobj": referent[np.where(is_passive, patient, dobj)],
        "iobj": referent[iobj],
        "xcomp": xcomp[verbs],
    }
    governors, names, nouns = _one_for_each_preposition(trees, np.hstack(complements))
    return Clauses(core, np.searchsorted(verbs, governors), names, referent[nouns])


def _arguments(trees: Trees, verbs: Ints, is_bare: Mask, marks_agents: bool) -> Arguments:
    subject = trees.leftmost(trees.where(Rel.SUBJ, Rel.SUBJ_PASS))
    dobj, iobj, case = (trees.leftmost(trees.where(rel)) for rel in (Rel.OBJ, Rel.IOBJ, Rel.CASE))
    has_subject = trees.has(Rel.SUBJ, Rel.SUBJ_PASS, Rel.SUBJ_EMPTY)
    passive = _passives(trees, verbs, has_subject, is_bare)
    if not marks_agents:
        _label_agents(trees, passive, case)
    agent = trees.leftmost(trees.where(Rel.AGENT))
    return Arguments(subject, dobj, iobj, agent, case, has_subject, passive)


def _passives(trees: Trees, verbs: Ints, has_subject: Mask, is_bare: Mask) -> Mask:
    """Which tokens are passive: by a label, as a lone participle, or as a conjunct of one."""
    passive = trees.has(Rel.AUX_PASS, Rel.SUBJ_PASS, Rel.AGENT)
    rel = trees.rel[verbs]
    is_participle = trees.shows(verbs, Trait.PARTICIPLE)
    is_reduced = among(rel, Rel.ACL, Rel.RELCL) & trees.shows(verbs, Trait.PAST) | is_participle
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


def _one_for_each_preposition(
    trees: Trees, complements: Complements
) -> tuple[Ints, pa.StringArray, Ints]:
    """Each verb's first complement for each preposition, by verb and in their order."""
    verbs, markers, nouns = complements[:, trees.is_a(complements[0], WordClass.VERB)]
    words, language = trees.words, trees.language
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
    names = [language.contractions.get(spelling, spelling) for spelling in spellings]
    names += language.role_prepositions.get("instrument", ())[:1]
    which[markers == trees.none] = len(names) - 1
    encoded = pa.array(names, pa.string()).dictionary_encode()
    name = encoded.indices.to_numpy()[which]
    _, leftmost = np.unique(verbs * len(names) + name, return_index=True)
    leftmost = leftmost[np.lexsort((leftmost, verbs[leftmost]))]
    return verbs[leftmost], encoded.dictionary.take(name[leftmost]), nouns[leftmost]


def instances(trees: Trees, clauses: Clauses) -> pa.Table:
    """A row of words' keys per verb, "" where a role is empty or holds no noun or verb.

    `preps` is each preposition and its noun, from left to right, joined by tabs.
    """

    def keys(tokens: Ints, word_class: WordClass) -> pa.StringArray:
        rows = pa.array(trees.word[tokens], mask=~trees.is_a(tokens, word_class))
        return trees.words.key.take(rows).fill_null("")

    columns = {role: keys(tokens, filler_class(role)) for role, tokens in clauses.core.items()}
    nouns = keys(clauses.prep_filler, WordClass.NOUN)
    filled = pc.and_(pc.not_equal(nouns, ""), pc.not_equal(clauses.prep_name, ""))
    pairs = pc.binary_join_element_wise(clauses.prep_name, nouns, "\t").filter(filled)
    verb_rows = clauses.prep_verb[mask(filled)]
    offsets = np.searchsorted(verb_rows, np.arange(len(columns["head"]) + 1)).astype(np.int32)
    columns["preps"] = pc.binary_join(pa.ListArray.from_arrays(offsets, pairs), "\t")
    return pa.table(columns).filter(pc.not_equal(columns["head"], ""))
