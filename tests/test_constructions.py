"""The same sentence gives the same instances in every label scheme."""

import pytest

from tests.corpus import conllu, instances, rows

_UD1 = {
    "obj": "dobj",
    "obl": "nmod",
    "obl:agent": "nmod",
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "fixed": "mwe",
}
_STANFORD = {"agent": "prep", "relcl": "rcmod", "acl": "vmod", "ROOT": "root"}

# Words; parses in UD, spaCy's labels and CoNLL-2008; instances.
ENGLISH = {
    "active": (
        "authors=author/NNS write/VBP good/JJ books=book/NNS",
        "2:nsubj 0:root 4:amod 2:obj",
        "2:nsubj 0:ROOT 4:amod 2:dobj",
        "2:SBJ 0:ROOT 4:NMOD 2:OBJ",
        ["write nsubj=author dobj=book"],
    ),
    "passive": (
        "books=book/NNS were=be/VBD+AUX written=write/VBN by/IN authors=author/NNS",
        "3:nsubj:pass 3:aux:pass 0:root 5:case 3:obl:agent",
        "3:nsubjpass 3:auxpass 0:ROOT 3:agent 4:pobj",
        "2:SBJ 0:ROOT 2:VC 3:LGS 4:PMOD",
        ["write nsubj=author dobj=book"],
    ),
    "auxiliary chain": (
        "authors=author/NNS may/MD have/VB+AUX been=be/VBN+AUX writing=write/VBG books=book/NNS",
        "5:nsubj 5:aux 5:aux 5:aux 0:root 5:obj",
        "5:nsubj 5:aux 5:aux 5:aux 0:ROOT 5:dobj",
        "2:SBJ 0:ROOT 2:VC 3:VC 4:VC 5:OBJ",
        ["write nsubj=author dobj=book"],
    ),
    "perfect passive": (
        "books=book/NNS have/VBP+AUX been=be/VBN+AUX sold=sell/VBN",
        "4:nsubj:pass 4:aux 4:aux:pass 0:root",
        "4:nsubjpass 4:aux 4:auxpass 0:ROOT",
        "2:SBJ 0:ROOT 2:VC 3:VC",
        ["sell dobj=book"],
    ),
    "dative": (
        "nurses=nurse/NNS gave=give/VBD refugees=refugee/NNS food/NN",
        "2:nsubj 0:root 2:iobj 2:obj",
        "2:nsubj 0:ROOT 2:dative 2:dobj",
        "2:SBJ 0:ROOT 2:IOBJ 2:OBJ",
        ["give nsubj=nurse dobj=food iobj=refugee"],
    ),
    "dative with to": (
        "nurses=nurse/NNS gave=give/VBD food/NN to/IN refugees=refugee/NNS",
        "2:nsubj 0:root 2:obj 5:case 2:obl",
        "2:nsubj 0:ROOT 2:dobj 2:dative 4:pobj",
        "2:SBJ 0:ROOT 2:OBJ 2:DTV 4:PMOD",
        ["give nsubj=nurse dobj=food to=refugee"],
    ),
    "prepositions, the leftmost of each": (
        "cut/VB with/IN knives=knife/NNS in/IN kitchens=kitchen/NNS in/IN town/NN of/IN stone/NN",
        "0:root 3:case 1:obl 5:case 1:obl 7:case 1:obl 9:case 7:nmod",
        "0:ROOT 1:prep 2:pobj 1:prep 4:pobj 1:prep 6:pobj 7:prep 8:pobj",
        "0:ROOT 1:ADV 2:PMOD 1:LOC 4:PMOD 1:LOC 6:PMOD 7:NMOD 8:PMOD",
        ["cut with=knife in=kitchen"],
    ),
    "a name holds its role": (
        "live/VB in/IN Rome/NNP in/IN peace/NN",
        "0:root 3:case 1:obl 5:case 1:obl",
        "0:ROOT 1:prep 2:pobj 1:prep 4:pobj",
        "0:ROOT 1:LOC 2:PMOD 1:MNR 4:PMOD",
        ["live"],
    ),
    "prepositions of two words": (
        "ran=run/VBD out/IN of/IN town/NN instead/RB of/IN home/NN",
        "0:root 4:case 4:case 1:obl 7:case 5:fixed 1:obl",
        "0:ROOT 1:prep 2:prep 3:pobj 6:advmod 1:prep 6:pobj",
        "0:ROOT 1:DIR 2:PMOD 3:PMOD 6:DEP 1:ADV 6:PMOD",
        ["run out=town instead=home"],
    ),
    "a particle joins its verb": (
        "boys=boy/NNS picked=pick/VBD up/RP stones=stone/NNS",
        "2:nsubj 0:root 2:compound:prt 2:obj",
        "2:nsubj 0:ROOT 2:prt 2:dobj",
        "2:SBJ 0:ROOT 2:PRT 2:OBJ",
        ["pick_up nsubj=boy dobj=stone"],
    ),
    "a passive's recipient": (
        "boys=boy/NNS were=be/VBD+AUX given=give/VBN books=book/NNS",
        "3:nsubj:pass 3:aux:pass 0:root 3:obj",
        "3:nsubjpass 3:auxpass 0:ROOT 3:dobj",
        "2:SBJ 0:ROOT 2:VC 3:OBJ",
        ["give dobj=book iobj=boy"],
    ),
    "a sole indirect object": (
        "guests=guest/NNS paid=pay/VBD waiters=waiter/NNS",
        "2:nsubj 0:root 2:iobj",
        "2:nsubj 0:ROOT 2:dobj",
        "2:SBJ 0:ROOT 2:OBJ",
        ["pay nsubj=guest dobj=waiter"],
    ),
    "a relative clause with no pronoun": (
        "books=book/NNS authors=author/NNS wrote=write/VBD vanished=vanish/VBD",
        "4:nsubj 3:nsubj 1:acl:relcl 0:root",
        "4:nsubj 3:nsubj 1:relcl 0:ROOT",
        "4:SBJ 3:SBJ 1:NMOD 0:ROOT",
        ["write nsubj=author dobj=book", "vanish nsubj=book"],
    ),
    "a quantifier": (
        "goats=goat/NNS gave=give/VBD a/DT lot/NN of/IN milk/NN",
        "2:nsubj 0:root 4:det 2:obj 6:case 4:nmod",
        "2:nsubj 0:ROOT 4:det 2:dobj 4:prep 5:pobj",
        None,
        ["give nsubj=goat dobj=milk"],
    ),
    "a quantity that is spoken of": (
        "the/DT number/NN of/IN cases=case/NNS rose=rise/VBD",
        "2:det 5:nsubj 4:case 2:nmod 0:root",
        "2:det 5:nsubj 2:prep 3:pobj 0:ROOT",
        None,
        ["rise nsubj=number"],
    ),
    "using an instrument": (
        "cooks=cook/NNS used=use/VBD spoons=spoon/NNS to/TO stir/VB soup/NN",
        "2:nsubj 0:root 2:obj 5:mark 2:advcl 5:obj",
        "2:nsubj 0:ROOT 2:dobj 5:aux 2:xcomp 5:dobj",
        "2:SBJ 0:ROOT 2:OBJ 2:PRP 4:IM 5:OBJ",
        ["use nsubj=cook dobj=spoon", "stir nsubj=cook dobj=soup with=spoon"],
    ),
    "an instrument that is used": (
        "spoons=spoon/NNS are=be/VBP+AUX used=use/VBN to/TO stir/VB",
        "3:nsubj:pass 3:aux:pass 0:root 5:mark 3:advcl",
        "3:nsubjpass 3:auxpass 0:ROOT 5:aux 3:xcomp",
        "2:SBJ 0:ROOT 2:VC 3:OPRD 4:IM",
        ["use dobj=spoon", "stir with=spoon"],
    ),
    "a habit is no use": (
        "cooks=cook/NNS used=use/VBD to/TO sing/VB",
        "2:nsubj 0:root 4:mark 2:xcomp",
        "2:nsubj 0:ROOT 4:aux 2:xcomp",
        "2:SBJ 0:ROOT 2:OPRD 3:IM",
        ["use nsubj=cook xcomp=sing", "sing nsubj=cook"],
    ),
    "a gerund after a preposition has no subject": (
        "ideas=idea/NNS of/IN cutting=cut/VBG onions=onion/NNS",
        "0:root 3:case 1:acl 3:obj",
        "0:ROOT 1:prep 2:pcomp 3:dobj",
        "0:ROOT 1:NMOD 2:PMOD 3:OBJ",
        ["cut dobj=onion"],
    ),
    "a hyphenated noun": (
        "doctors=doctor/NNS read/VBP X/NN -/HYPH rays=ray/NNS",
        "2:nsubj 0:root 5:compound 3:punct 2:obj",
        "2:nsubj 0:ROOT 5:compound 5:punct 2:dobj",
        "2:SBJ 0:ROOT 5:HMOD 3:HYPH 2:OBJ",
        ["read nsubj=doctor dobj=x-ray"],
    ),
    "a number holds its role": (
        "men=man/NNS won=win/VBD 20/NN prizes=prize/NNS",
        "2:nsubj 0:root 2:obj 2:obj",
        "2:nsubj 0:ROOT 2:dobj 2:dobj",
        "2:SBJ 0:ROOT 2:OBJ 2:OBJ",
        ["win nsubj=man"],
    ),
    "subject control, in a chain": (
        "authors=author/NNS tried=try/VBD to/TO begin/VB writing=write/VBG books=book/NNS",
        "2:nsubj 0:root 4:mark 2:xcomp 4:xcomp 5:obj",
        "2:nsubj 0:ROOT 4:aux 2:xcomp 4:xcomp 5:dobj",
        "2:SBJ 0:ROOT 2:OPRD 3:IM 4:OPRD 5:OBJ",
        [
            "try nsubj=author xcomp=begin",
            "begin nsubj=author xcomp=write",
            "write nsubj=author dobj=book",
        ],
    ),
    "object control": (
        "editors=editor/NNS asked=ask/VBD authors=author/NNS to/TO write/VB",
        "2:nsubj 0:root 2:iobj 5:mark 2:xcomp",
        "2:nsubj 0:ROOT 2:dobj 5:aux 2:xcomp",
        "2:SBJ 0:ROOT 2:OBJ 5:VMOD 2:OBJ",
        ["ask nsubj=editor dobj=author xcomp=write", "write nsubj=author"],
    ),
    "a pronoun controls": (
        "editors=editor/NNS asked=ask/VBD him=he/PRP to/TO write/VB",
        "2:nsubj 0:root 2:obj 5:mark 2:xcomp",
        "2:nsubj 0:ROOT 2:dobj 5:aux 2:xcomp",
        "2:SBJ 0:ROOT 2:OBJ 2:OPRD 4:IM",
        ["ask nsubj=editor xcomp=write", "write"],
    ),
    "raising to object": (
        "jokes=joke/NNS made=make/VBD boys=boy/NNS laugh/VB",
        "2:nsubj 0:root 2:obj 2:xcomp",
        "2:nsubj 0:ROOT 4:nsubj 2:ccomp",
        "2:SBJ 0:ROOT 2:OBJ 2:OPRD",
        ["make nsubj=joke dobj=boy xcomp=laugh", "laugh nsubj=boy"],
    ),
    "a finite clause is no xcomp": (
        "men=man/NNS said=say/VBD boys=boy/NNS will/MD laugh/VB",
        "2:nsubj 0:root 5:nsubj 5:aux 2:ccomp",
        "2:nsubj 0:ROOT 5:nsubj 5:aux 2:ccomp",
        "2:SBJ 0:ROOT 4:SBJ 2:OBJ 4:VC",
        ["say nsubj=man", "laugh nsubj=boy"],
    ),
    "control into a passive": (
        "boys=boy/NNS want/VBP to/TO be/VB+AUX loved=love/VBN",
        "2:nsubj 0:root 5:mark 5:aux:pass 2:xcomp",
        "2:nsubj 0:ROOT 5:aux 5:auxpass 2:xcomp",
        "2:SBJ 0:ROOT 2:OPRD 3:IM 4:VC",
        ["want nsubj=boy xcomp=love", "love dobj=boy"],
    ),
    "conjoined verbs share the nearest subject": (
        "men=man/NNS came=come/VBD boys=boy/NNS ate=eat/VBD and/CC left=leave/VBD",
        "2:nsubj 0:root 4:nsubj 2:conj 6:cc 2:conj",
        "2:nsubj 0:ROOT 4:nsubj 2:conj 4:cc 4:conj",
        "2:SBJ 0:ROOT 4:SBJ 2:COORD 4:COORD 5:CONJ",
        ["come nsubj=man", "eat nsubj=boy", "leave nsubj=boy"],
    ),
    "conjoined passives": (
        "books=book/NNS were=be/VBD+AUX printed=print/VBN and/CC sold=sell/VBN",
        "3:nsubj:pass 3:aux:pass 0:root 5:cc 3:conj",
        "3:nsubjpass 3:auxpass 0:ROOT 3:cc 3:conj",
        "2:SBJ 0:ROOT 2:VC 3:CC 3:COORD",
        ["print dobj=book", "sell dobj=book"],
    ),
    "an active conjunct of a passive": (
        "men=man/NNS were=be/VBD+AUX hit/VBN and/CC died=die/VBD",
        "3:nsubj:pass 3:aux:pass 0:root 5:cc 3:conj",
        "3:nsubjpass 3:auxpass 0:ROOT 3:cc 3:conj",
        "2:SBJ 0:ROOT 2:VC 2:COORD 4:CONJ",
        ["hit dobj=man", "die nsubj=man"],
    ),
    "conjoined nouns": (
        "cats=cat/NNS and/CC dogs=dog/NNS sleep/VBP",
        "4:nsubj 3:cc 1:conj 0:root",
        "4:nsubj 1:cc 1:conj 0:ROOT",
        "4:SBJ 1:COORD 2:CONJ 0:ROOT",
        ["sleep nsubj=cat"],
    ),
    "subject relative": (
        "authors=author/NNS who/WP write/VBP and/CC read/VBP",
        "0:root 3:nsubj 1:acl:relcl 5:cc 3:conj",
        "0:ROOT 3:nsubj 1:relcl 3:cc 3:conj",
        "0:ROOT 3:SBJ 1:NMOD 3:COORD 4:CONJ",
        ["write nsubj=author", "read nsubj=author"],
    ),
    "a pronoun after the verb is not relative": (
        "men=man/NNS who/WP asked=ask/VBD whom/WP",
        "0:root 3:nsubj 1:acl:relcl 3:obj",
        "0:ROOT 3:nsubj 1:relcl 3:dobj",
        "0:ROOT 3:SBJ 1:NMOD 3:OBJ",
        ["ask nsubj=man"],
    ),
    "object relative, embedded": (
        "books=book/NNS that/WDT boys=boy/NNS began=begin/VBD reading=read/VBG",
        "0:root 5:obj 4:nsubj 1:acl:relcl 4:xcomp",
        "0:ROOT 5:dobj 4:nsubj 1:relcl 4:xcomp",
        "0:ROOT 5:OBJ 4:SBJ 1:NMOD 4:OPRD",
        ["begin nsubj=boy xcomp=read", "read nsubj=boy dobj=book"],
    ),
    "relative after a preposition": (
        "pens=pen/NNS with/IN which/WDT boys=boy/NNS write/VBP",
        "0:root 3:case 5:obl 5:nsubj 1:acl:relcl",
        "0:ROOT 5:prep 2:pobj 5:nsubj 1:relcl",
        "0:ROOT 5:ADV 2:PMOD 5:SBJ 1:NMOD",
        ["write nsubj=boy with=pen"],
    ),
    "present participle": (
        "dogs=dog/NNS chasing=chase/VBG cats=cat/NNS",
        "0:root 1:acl 2:obj",
        "0:ROOT 1:acl 2:dobj",
        "0:ROOT 1:APPO 2:OBJ",
        ["chase nsubj=dog dobj=cat"],
    ),
    "participles": (
        "barking=bark/VBG dogs=dog/NNS found=find/VBN by/IN boys=boy/NNS",
        "2:amod 0:root 2:acl 5:case 3:obl:agent",
        "2:amod 0:ROOT 2:acl 3:agent 4:pobj",
        "2:NMOD 0:ROOT 2:APPO 3:LGS 4:PMOD",
        ["bark", "find nsubj=boy dobj=dog"],
    ),
    "an infinitive is no participle": (
        "plans=plan/NNS to/TO build/VB roads=road/NNS",
        "0:root 3:mark 1:acl 3:obj",
        "0:ROOT 3:aux 1:acl 3:dobj",
        "0:ROOT 1:NMOD 2:IM 3:OBJ",
        ["build dobj=road"],
    ),
    "a copula is no event": (
        "men=man/NNS were=be/VBD+AUX tired/JJ and/CC slept=sleep/VBD",
        "3:nsubj 3:cop 0:root 5:cc 3:conj",
        "2:nsubj 0:ROOT 2:acomp 2:cc 2:conj",
        "2:SBJ 0:ROOT 2:PRD 2:COORD 4:CONJ",
        ["sleep nsubj=man"],
    ),
}

# Words; parses in UD and TIGER; instances.
GERMAN = {
    "dative and contraction": (
        "Bäcker/NN geben/VVFIN Kindern=Kind/NN Brot/NN im/APPRART Laden/NN",
        "2:nsubj 0:root 2:obl:arg 2:obj 6:case 2:obl",
        "2:sb 0:ROOT 2:da 2:oa 2:mo 5:nk",
        ["geben nsubj=bäcker dobj=brot iobj=kind in=laden"],
    ),
    "particle": (
        "Fähren=Fähre/NN setzen/VVFIN Gäste=Gast/NN über/PTKVZ",
        "2:nsubj 0:root 2:obj 2:compound:prt",
        "2:sb 0:ROOT 2:oa 2:svp",
        ["übersetzen nsubj=fähre dobj=gast"],
    ),
    "werden passive, in the perfect": (
        "Straßen=Straße/NN sind=sein/VAFIN von/APPR Römern=Römer/NN gebaut=bauen/VVPP worden=werden/VAPP",
        "5:nsubj:pass 5:aux 4:case 5:obl:agent 0:root 5:aux:pass",
        "2:sb 0:ROOT 5:sbp 3:nk 6:oc 2:oc",
        ["bauen nsubj=römer dobj=straße"],
    ),
    "sein passive": (
        "Türen=Tür/NN sind=sein/VAFIN geschlossen=schließen/VVPP",
        "3:nsubj 3:cop 0:root",
        "2:sb 0:ROOT 2:pd",
        ["schließen dobj=tür"],
    ),
    "perfect with sein": (
        "Gäste=Gast/NN sind=sein/VAFIN zum/APPRART Fest/NN gekommen=kommen/VVPP",
        "5:nsubj 5:aux 4:case 5:obl 0:root",
        "2:sb 0:ROOT 5:mo 3:nk 2:oc",
        ["kommen nsubj=gast zu=fest"],
    ),
    "future with werden": (
        "Kinder=Kind/NN werden/VAFIN Äpfel=Apfel/NN essen/VVINF",
        "4:nsubj 4:aux 4:obj 0:root",
        "2:sb 0:ROOT 4:oa 2:oc",
        ["essen nsubj=kind dobj=apfel"],
    ),
    "zu infinitive": (
        "Köche=Koch/NN fangen/VVFIN an/PTKVZ Äpfel=Apfel/NN zu/PTKZU schälen/VVINF",
        "2:nsubj 0:root 2:compound:prt 6:obj 6:mark 2:xcomp",
        "2:sb 0:ROOT 2:svp 6:oa 6:pm 2:oc",
        ["anfangen nsubj=koch xcomp=schälen", "schälen nsubj=koch dobj=apfel"],
    ),
    "coordination": (
        "Kinder=Kind/NN haben/VAFIN gesungen=singen/VVPP und/KON getanzt=tanzen/VVPP",
        "3:nsubj 3:aux 0:root 5:cc 3:conj",
        "2:sb 0:ROOT 2:oc 3:cd 4:cj",
        ["singen nsubj=kind", "tanzen nsubj=kind"],
    ),
    "relative clause": (
        "Bücher=Buch/NN die=der/PRELS Kinder=Kind/NN gelesen=lesen/VVPP haben/VAFIN",
        "0:root 4:obj 4:nsubj 1:acl 4:aux",
        "0:ROOT 4:oa 5:sb 5:oc 1:rc",
        ["lesen nsubj=kind dobj=buch"],
    ),
    "haben as a main verb": (
        "Kinder=Kind/NN haben/VAFIN Hunger/NN",
        "2:nsubj 0:root 2:obj",
        "2:sb 0:ROOT 2:oa",
        ["haben nsubj=kind dobj=hunger"],
    ),
}


def relabelled(parse, table):
    links = (link.split(":", 1) for link in parse.split())
    return " ".join(f"{head}:{table.get(label, label)}" for head, label in links)


def conllx(words, parse):
    lines = (
        "\t".join([n, f, le, t, t, "_", h, la, "_", "_"])
        for n, f, le, _, t, h, la in rows(words, parse)
    )
    return "\n".join(lines) + "\n\n"


def conll2009(words, parse, predicted=False):
    def pair(value):
        return ["_", value] if predicted else [value, "_"]

    lines = (
        "\t".join(
            [n, form, *pair(lemma), *pair(tag), "_", "_", *pair(head), *pair(label.upper()), "_"]
        )
        for n, form, lemma, _, tag, head, label in rows(words, parse)
    )
    return "\n".join(lines) + "\n\n"


def wacky(words, parse):
    def treetagger(tag, lemma):
        stem = {"be": "VB", "have": "VH"}.get(lemma, "VV")
        return stem + tag[2:] if tag[:2] == "VB" else {"NNP": "NP", "PRP": "PP"}.get(tag, tag)

    lines = (
        "\t".join([form, lemma, treetagger(tag, lemma), n, head, label])
        for n, form, lemma, _, tag, head, label in rows(words, parse)
    )
    return '<text id="a">\n<s>\n' + "\n".join(lines) + "\n</s>\n</text>\n"


@pytest.mark.parametrize("name", ENGLISH)
def test_english(name):
    words, ud, spacy, conll2008, expected = ENGLISH[name]
    stanford = relabelled(spacy, _STANFORD | {"dative": "prep" if "to/IN" in words else "iobj"})
    texts = {
        "ud": conllu(words, ud),
        "ud1": conllu(words, relabelled(ud, _UD1)),
        "spacy": conllu(words, spacy),
        "stanford": conllx(words, stanford),
    }
    if conll2008:  # It has one label for a noun's preposition and for its clause.
        texts |= {
            "wacky": wacky(words, conll2008),
            "conll2009": conll2009(words, conll2008),
            "conll2009, predicted": conll2009(words, conll2008, predicted=True),
        }
    assert {key: instances(text) for key, text in texts.items()} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize("name", GERMAN)
def test_german(name):
    words, ud, tiger, expected = GERMAN[name]
    texts = {
        "ud": conllu(words, ud),
        "tiger": conllu(words, tiger),
        "2009": conll2009(words, tiger),
    }
    assert {key: instances(text) for key, text in texts.items()} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("passive", ["write nsubj=author dobj=book"]),
        ("object control", ["ask nsubj=editor dobj=author xcomp=write", "write"]),
        ("conjoined passives", ["print dobj=book", "sell"]),
        ("subject relative", ["write", "read"]),
        ("participles", ["bark", "find nsubj=boy"]),
        ("a particle joins its verb", ["pick nsubj=boy dobj=stone"]),
        ("a quantifier", ["give nsubj=goat dobj=lot"]),
        ("a relative clause with no pronoun", ["write nsubj=author", "vanish nsubj=book"]),
    ],
)
def test_direct_only_shares_nothing(name, expected):
    words, *parses = ENGLISH[name][:3]
    for parse in parses:
        assert instances(conllu(words, parse), direct_only=True) == expected


def test_a_by_phrase_is_no_agent_where_agents_have_their_own_label():
    words = "books=book/NNS were=be/VBD+AUX sent=send/VBN by/IN mail/NN"
    by_mail = conllu(words, "3:nsubj:pass 3:aux:pass 0:root 5:case 3:obl")
    assert instances(by_mail + conllu(*ENGLISH["passive"][:2]))[0] == "send dobj=book by=mail"


def test_participles_are_told_by_features_or_endings_without_xpos():
    words, ud, *_, expected = ENGLISH["participles"]
    text = conllu(words, ud.replace("obl:agent", "obl"))
    featured = text.replace("VBG\t_", "_\tTense=Pres|VerbForm=Part").replace(
        "VBN\t_", "_\tVerbForm=Part"
    )
    assert (
        instances(featured) == instances(text.replace("VBG", "_").replace("VBN", "_")) == expected
    )


@pytest.mark.parametrize(
    ("words", "parse", "expected"),
    [
        ("day/NN men=man/NNS left=leave/VBD", "0:ROOT 3:nsubj 1:relcl", ["leave nsubj=man"]),
        (
            "town/NN where/WRB men=man/NNS ate=eat/VBD",
            "0:ROOT 4:advmod 4:nsubj 1:relcl",
            ["eat nsubj=man"],
        ),
        ("fact/NN men=man/NNS ate=eat/VBD", "0:ROOT 3:nsubj 1:acl", ["eat nsubj=man"]),
        (
            "pen/NN men=man/NNS wrote=write/VBD with/IN",
            "0:ROOT 3:nsubj 1:relcl 3:prep",
            ["write nsubj=man with=pen"],
        ),
        (
            "gift/NN men=man/NNS gave=give/VBD boys=boy/NNS",
            "0:ROOT 3:nsubj 1:relcl 3:dative",
            ["give nsubj=man dobj=gift iobj=boy"],
        ),
        (
            "book/NN men=man/NNS tried=try/VBD to/TO read/VB",
            "0:ROOT 3:nsubj 1:relcl 5:aux 3:xcomp",
            ["try nsubj=man xcomp=read", "read nsubj=man dobj=book"],
        ),
        (
            "boy/NN men=man/NNS asked=ask/VBD to/TO read/VB",
            "0:ROOT 3:nsubj 1:relcl 5:aux 3:xcomp",
            ["ask nsubj=man dobj=boy xcomp=read", "read nsubj=boy"],
        ),
    ],
)
def test_the_gap_of_a_relative_clause(words, parse, expected):
    assert instances(conllu(words, parse), scheme="spacy") == expected


@pytest.mark.parametrize(
    ("words", "parse", "expected"),
    [
        (
            "men=man/NNS re/VBD -/VBD read/VBD books=book/NNS",
            "2:nsubj 0:ROOT 2:dep 2:conj 4:dobj",
            ["re-read nsubj=man dobj=book"],
        ),
        (
            "met=meet/VBD mothers=mother/NNS -/HYPH in/IN -/HYPH law/NN",
            "0:ROOT 1:dobj 2:punct 2:prep 4:punct 4:pobj",
            ["meet dobj=mother-in-law"],
        ),
        (
            "met=meet/VBD well/RB -/HYPH known=know/VBN men=man/NNS",
            "0:ROOT 4:advmod 4:punct 5:amod 1:dobj",
            ["meet dobj=man"],
        ),
        (
            "ate=eat/VBD cake/NN -/: tea/NN came=come/VBD",
            "0:ROOT 1:dobj 1:punct 5:nsubj 1:conj",
            ["eat dobj=cake", "come nsubj=tea"],
        ),
        (
            "ate=eat/VBD cake/NN -/HYPH tea/NN came=come/VBD",
            "0:ROOT 1:dobj 1:punct 5:nsubj 1:conj",
            ["eat dobj=cake", "come nsubj=tea"],
        ),
    ],
)
def test_a_hyphen_joins_and_a_dash_does_not(words, parse, expected):
    assert instances(conllu(words, parse), scheme="spacy") == expected
