"""Label schemes: each is a table of labels and a few rewrites into UD's shape."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gek_loaders import rewrites
from gek_loaders.tree import Rel, Trees


@dataclass(frozen=True)
class Scheme:
    name: str
    labels: Mapping[str, Rel]
    rewrites: tuple[Callable[[Trees], None], ...]
    #: Whether a passive's agent always has a label of its own.
    marks_agents: bool = False

    def relation(self, label: str) -> Rel | None:
        """What a label means, in any case. An unlisted subtype counts as its main type."""
        label = label.strip().lower()
        for name in (label, label.partition(":")[0], label.partition("-")[0]):
            if name in self.labels:
                return self.labels[name]
        return None


def _table(*tables: Mapping[Rel, str]) -> dict[str, Rel]:
    return {
        label: rel for table in tables for rel, labels in table.items() for label in labels.split()
    }


_SHARED = {
    Rel.SUBJ: "nsubj",
    Rel.SUBJ_EMPTY: "csubj expl",
    Rel.XCOMP: "xcomp",
    Rel.CONJ: "conj",
    Rel.AUX: "aux",
    Rel.MARK: "mark",
    Rel.ADVCL: "advcl",
    Rel.CLAUSE: "ccomp",
    Rel.OTHER: "root punct det amod advmod appos cc dep parataxis",
}
_OLDER = {
    Rel.SUBJ_PASS: "nsubjpass",
    Rel.SUBJ_EMPTY: "csubjpass",
    Rel.OBJ: "dobj",
    Rel.AUX_PASS: "auxpass",
    Rel.OTHER: "neg",
}
_UD = {
    Rel.IOBJ: "iobj",
    Rel.OBL: "nmod",
    Rel.AGENT: "nmod:agent",
    Rel.CASE: "case",
    Rel.ACL: "acl",
    Rel.RELCL: "acl:relcl",
    Rel.COP: "cop",
    Rel.PARTICLE: "compound:prt",
    Rel.OTHER: "compound nummod discourse vocative dislocated list goeswith reparandum "
    "nmod:poss expl:pv",
}
_STANFORD = {
    Rel.OBL: "prep",
    Rel.AGENT: "agent",
    Rel.PREP_OBJECT: "pobj",
    Rel.PARTICLE: "prt",
    Rel.OTHER: "acomp attr pcomp poss preconj predet quantmod npadvmod",
}
_UD_REWRITES = (
    rewrites.conjuncts_form_chains,
    rewrites.infinitive_markers,
    rewrites.bare_arguments_are_datives,
)
_STANFORD_REWRITES = (
    rewrites.nouns_head_prepositions,
    rewrites.infinitive_markers,
    rewrites.infinitives_are_xcomps,
)
_AUXILIARY_HEAD_REWRITES = (
    rewrites.conjuncts_skip_coordinators,
    rewrites.verbs_head_auxiliaries,
)

UD = Scheme(
    "ud",
    _table(
        _SHARED,
        _UD,
        {
            Rel.SUBJ_PASS: "nsubj:pass",
            Rel.OBJ: "obj",
            Rel.OBL: "obl",
            Rel.AGENT: "obl:agent",
            Rel.DATIVE_OR_OBL: "obl:arg",
            Rel.AUX_PASS: "aux:pass",
            Rel.OTHER: "nsubj:outer csubj:outer fixed flat orphan clf",
        },
    ),
    _UD_REWRITES,
)
UD1 = Scheme(
    "ud1", _table(_SHARED, _OLDER, _UD, {Rel.OTHER: "mwe name foreign remnant"}), _UD_REWRITES
)
SPACY = Scheme(
    "spacy",
    _table(
        _SHARED,
        _OLDER,
        _STANFORD,
        {
            Rel.IOBJ: "dative",
            Rel.ACL: "acl",
            Rel.RELCL: "relcl",
            Rel.OTHER: "compound nummod nmod case oprd intj meta",
        },
    ),
    _STANFORD_REWRITES,
    marks_agents=True,
)
STANFORD = Scheme(
    "stanford",
    _table(
        _SHARED,
        _OLDER,
        _STANFORD,
        {
            Rel.IOBJ: "iobj",
            Rel.ACL: "vmod partmod infmod",
            Rel.RELCL: "rcmod",
            Rel.COP: "cop",
            Rel.MARK: "complm",
            Rel.OTHER: "nn num number tmod mwe possessive discourse goeswith purpcl abbrev rel",
        },
    ),
    (rewrites.conjuncts_form_chains, *_STANFORD_REWRITES),
)
CONLL2008 = Scheme(
    "conll2008",
    _table(
        {
            Rel.SUBJ: "sbj",
            Rel.SUBJ_EMPTY: "exp",
            Rel.OBJ: "obj",
            Rel.IOBJ: "iobj",
            Rel.OBL: "adv vmod loc tmp dir mnr prp ext bnf dtv put",
            Rel.AGENT: "lgs",
            Rel.PREP_OBJECT: "pmod",
            Rel.VERB_CHAIN: "vc im",
            Rel.PREDICATE: "prd oprd",
            Rel.COORDINATOR: "coord",
            Rel.CONJ: "conj",
            Rel.ACL: "nmod appo",
            Rel.PARTICLE: "prt",
            Rel.OTHER: "root p amod cc dep sub prn name title suffix posthon hmod hyph extr gap "
            "voc clf",
        }
    ),
    (
        *_AUXILIARY_HEAD_REWRITES,
        rewrites.conjuncts_form_chains,
        rewrites.verbal_objects_are_clauses,
        rewrites.noun_modifiers_by_shape,
        *_STANFORD_REWRITES,
    ),
)
TIGER = Scheme(
    "tiger",
    _table(
        {
            Rel.SUBJ: "sb",
            Rel.SUBJ_EMPTY: "ep",
            Rel.OBJ: "oa",
            Rel.IOBJ: "da",
            Rel.OBL: "mo op cvc",
            Rel.AGENT: "sbp",
            Rel.PREP_OBJECT: "nk",
            Rel.CLAUSE: "oc",
            Rel.PREDICATE: "pd",
            Rel.COORDINATOR: "cd",
            Rel.CONJ: "cj",
            Rel.RELCL: "rc",
            Rel.MARK: "cp pm",
            Rel.PARTICLE: "svp",
            Rel.OTHER: "root punct -- dep ac adc ag ams app avc cc cm dh dm ju mnr ng nmc oa2 og "
            "par pg ph pnc re rs sp uc vo",
        }
    ),
    (*_AUXILIARY_HEAD_REWRITES, *_STANFORD_REWRITES),
    marks_agents=True,
)

#: Where a file's labels fit several schemes equally, the first is taken.
SCHEMES = {scheme.name: scheme for scheme in (UD, UD1, STANFORD, SPACY, CONLL2008, TIGER)}
SCHEMES["wacky"] = CONLL2008
