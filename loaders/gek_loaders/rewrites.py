"""Named rewrites that bring a scheme's trees into UD's shape. Each changes its argument."""

import numpy as np

from gek_loaders.tags import Trait, WordClass
from gek_loaders.tree import Rel, Trees, among, follow

_NOMINAL = (WordClass.NOUN, WordClass.NAME, WordClass.PRONOUN)
_VERBAL = (WordClass.VERB, WordClass.AUXILIARY)


def nouns_head_prepositions(trees: Trees) -> None:
    """cut -> with -> knife becomes cut -> knife -> with.

    Of a preposition in several words ("out of", "instead of"), the first names the role.
    """
    head, rel = trees.head, trees.rel
    objects = trees.where(Rel.PREP_OBJECT)
    objects = objects[~trees.is_a(head[objects], *_NOMINAL)]
    is_nominal = trees.is_a(objects, *_NOMINAL)
    is_last = is_nominal | ~trees.governs(objects)[objects]
    objects, is_nominal = objects[is_last], is_nominal[is_last]
    # TIGER hangs articles and adjectives from the preposition too.
    objects = objects[is_nominal | ~trees.governs(objects[is_nominal])[head[objects]]]
    objects = objects[trees.leftmost(objects)[head[objects]] == objects]

    inner = head[objects]
    outer = head[inner]
    is_nested = (outer == inner - 1) & (rel[outer] == Rel.OBL) & ~trees.is_a(outer, *_NOMINAL)
    is_nested &= among(rel[inner], Rel.OBL, Rel.PREP_OBJECT)
    top = np.where(is_nested & ~trees.governs(objects)[outer], outer, inner)
    attached = among(rel[top], Rel.OBL, Rel.AGENT, Rel.IOBJ)
    objects, top = objects[attached], top[attached]

    head[objects] = head[top]
    rel[objects] = np.where(rel[top] == Rel.AGENT, Rel.AGENT, Rel.OBL)
    opens = (head[top - 1] == top) & trees.lemma_in(top - 1, trees.language.preposition_openers)
    for markers, nouns in ((top, objects), (top[opens] - 1, objects[opens])):
        head[markers], rel[markers] = nouns, Rel.CASE


def conjuncts_skip_coordinators(trees: Trees) -> None:
    """read -> and -> write becomes read -> write."""
    links = trees.where(Rel.COORDINATOR)
    # With a comma in place of "and", CoNLL-2008 gives the conjunct itself this label.
    is_conjunct = trees.is_a(links, *_NOMINAL, *_VERBAL) | ~trees.has(Rel.CONJ)[links]
    conjuncts = trees.where(Rel.CONJ)
    trees.rel[links[is_conjunct]] = Rel.CONJ
    conjuncts = conjuncts[trees.rel[trees.head[conjuncts]] == Rel.COORDINATOR]
    trees.head[conjuncts] = trees.head[trees.head[conjuncts]]


def conjuncts_form_chains(trees: Trees) -> None:
    """UD hangs every conjunct from the first. Hang each from the one before it."""
    conjuncts = trees.where(Rel.CONJ)
    conjuncts = conjuncts[np.argsort(trees.head[conjuncts], kind="stable")]
    follows = np.diff(trees.head[conjuncts]) == 0
    trees.head[conjuncts[1:][follows]] = conjuncts[:-1][follows]


def verbs_head_auxiliaries(trees: Trees) -> None:
    """has -> been -> written becomes written -> has, been; the verb takes over the clause."""
    head, rel, language = trees.head, trees.rel, trees.language
    below = trees.where(Rel.VERB_CHAIN, Rel.CLAUSE, Rel.PREDICATE)
    below = below[trees.is_a(below, *_VERBAL) & (head[below] != trees.none)]
    above = head[below]
    is_participle = trees.shows(below, Trait.PARTICIPLE)
    is_copula = trees.lemma_in(above, [language.copula])
    is_auxiliary = trees.is_a(above, WordClass.AUXILIARY)
    is_auxiliary |= is_participle & trees.lemma_in(above, [language.perfect_auxiliary])
    is_state = (rel[below] == Rel.PREDICATE) & is_copula & is_participle
    chained = (rel[below] == Rel.CLAUSE) & is_auxiliary & ~trees.shows(below, Trait.FINITE)
    chained |= (rel[below] == Rel.VERB_CHAIN) | is_state
    chained &= trees.leftmost(below[chained])[above] == below
    is_passive = is_state | is_participle & trees.lemma_in(above, language.passive_auxiliaries)
    below, above, is_passive = below[chained], above[chained], is_passive[chained]

    verb_of = np.arange(len(head))
    verb_of[above] = below
    verb_of = follow(verb_of)
    tops = np.setdiff1d(above, below, assume_unique=True)
    head[verb_of[tops]], rel[verb_of[tops]] = head[tops], rel[tops]
    head[:] = verb_of[head]
    head[above], rel[above] = verb_of[above], np.where(is_passive, Rel.AUX_PASS, Rel.AUX)


def verbal_objects_are_clauses(trees: Trees) -> None:
    """CoNLL-2008 has one label for "wants the book" and "wants to read"."""
    objects = trees.where(Rel.OBJ, Rel.PREDICATE)
    trees.rel[objects[trees.is_a(objects, *_VERBAL)]] = Rel.CLAUSE


def noun_modifiers_by_shape(trees: Trees) -> None:
    """CoNLL-2008 has one label for "stained glass", "glass stained by tea" and "glass he broke"."""
    modifiers = trees.where(Rel.ACL)
    trees.rel[modifiers[trees.has(Rel.SUBJ)[modifiers]]] = Rel.RELCL
    trees.rel[modifiers[modifiers < trees.head[modifiers]]] = Rel.OTHER


def infinitive_markers(trees: Trees) -> None:
    """Tells "to" and "zu" from auxiliaries and from other subordinators."""
    markers = trees.where(Rel.AUX, Rel.MARK, Rel.OBL)
    markers = markers[trees.lemma_in(markers, [trees.language.infinitive_marker])]
    trees.rel[markers] = Rel.INFINITIVE_MARKER


def infinitives_are_xcomps(trees: Trees) -> None:
    """A clause with no finite verb is an `xcomp`, and its subject is the governor's object.

    So "wants the boy to read" is want -> boy and want -> read, as in UD.
    """
    head, rel = trees.head, trees.rel
    clauses = trees.where(Rel.CLAUSE)
    auxiliaries = trees.where(Rel.AUX, Rel.AUX_PASS, Rel.COP)
    has_tense = trees.governs(auxiliaries[trees.shows(auxiliaries, Trait.FINITE)])
    bare = trees.shows(clauses, Trait.INFINITIVE) | trees.governs(auxiliaries)[clauses]
    if (verbs := trees.language.bare_infinitive_verbs) is not None:
        bare &= trees.lemma_in(head[clauses], verbs)
    is_open = bare | trees.has(Rel.INFINITIVE_MARKER)[clauses] | trees.shows(clauses, Trait.GERUND)
    is_open &= ~(trees.shows(clauses, Trait.FINITE) | (has_tense | trees.has(Rel.MARK))[clauses])
    clauses = clauses[is_open & trees.is_a(head[clauses], WordClass.VERB)]
    rel[clauses] = Rel.XCOMP

    subjects = trees.leftmost(trees.where(Rel.SUBJ, Rel.SUBJ_PASS))[clauses]
    raised = (subjects != trees.none) & ~trees.has(Rel.OBJ)[head[clauses]]
    head[subjects[raised]], rel[subjects[raised]] = head[clauses[raised]], Rel.OBJ


def bare_arguments_are_datives(trees: Trees) -> None:
    """German UD labels a dative `obl:arg`, as it does an argument with a preposition."""
    if len(arguments := trees.where(Rel.DATIVE_OR_OBL)):
        trees.rel[arguments] = np.where(trees.has(Rel.CASE)[arguments], Rel.OBL, Rel.IOBJ)


def auxiliaries_by_function(trees: Trees) -> None:
    """The tree, not the tag, says whether "have" and "be" are auxiliaries."""
    word_class, language = trees.word_class, trees.language
    tagged = np.flatnonzero(among(word_class, WordClass.AUXILIARY))
    owns = trees.lemma_in(tagged, [language.perfect_auxiliary]) & trees.has(Rel.OBJ)[tagged]
    subjects = trees.where(Rel.SUBJ, Rel.SUBJ_EMPTY)
    expletives = subjects[trees.shows(subjects, Trait.EXISTENTIAL)]
    exists = trees.governs(expletives)[tagged] & trees.shows(tagged, Trait.NO_UPOS)
    word_class[tagged[owns | exists]] = WordClass.VERB
    helpers = trees.where(Rel.AUX, Rel.AUX_PASS, Rel.COP)
    word_class[helpers[trees.is_a(helpers, WordClass.VERB)]] = WordClass.AUXILIARY
