"""Repairing a parser's lemmas, and telling a corpus's language."""

import pytest

from gek.errors import GekError
from gek_loaders.errors import CorpusError
from tests.conftest import ROOT, run
from tests.corpus import clause, conllu, count


def english(verb, noun):
    return conllu(f"girls=girl/NNS {verb} {noun}", "2:nsubj 0:root 2:obj")


SLIPS = "".join(
    english(verb, noun) * n
    for verb, noun, n in [
        ("singing=singe/VBG", "songs=song/NNS", 30),
        ("sing/VBP", "song/NN", 40),
        ("singed=singe/VBD", "hair/NN", 1),
        ("drank/VBD", "tea/NN", 2),
        ("raked=rake/VBD", "leaves=leave/NNS", 3),
        ("take/VBP", "leave/NN", 4),
        ("found/VBP", "school/NN", 2),
        ("founded=found/VBD", "species=specie/NNS", 2),
        ("found=find/VBD", "specimen=speciman/NNS", 2),
        ("read/VBP", "comics=comic_strip/NNS", 1),
        ("re-read/VBP", "e-mail/NN", 1),
        ("reread/VBP", "email/NN", 1),
        ("re-cover/VBP", "sofa/NN", 1),
        ("recover/VBP", "sofa/NN", 1),
    ]
)


def lexemes(client, version):
    found = client.get("/lexemes", params={"kb": str(version), "limit": 100}).json()["lexemes"]
    return {one["lexeme"]: one["freq"] for one in found}


def test_slips_are_repaired_and_real_words_are_not(load, client):
    version = load("slips", SLIPS)
    found = lexemes(client, version)
    expected = {
        **{"sing-v": 70, "singe-v": 1, "drink-v": 2, "leaf-n": 3, "leave-n": 4, "found-v": 4},
        **{"find-v": 2, "species-n": 2, "specimen-n": 2, "comic-n": 1, "reread-v": 2, "email-n": 2},
        **{"re-cover-v": 1, "recover-v": 1},
    }
    assert {name: found.get(name) for name in expected} == expected
    assert version.manifest["repaired"] == 42
    assert "42  tokens' lemmas repaired" in run("kb", "show", version).stdout
    (song, *_) = client.get("/fillers?kb=slips&word=singing").json()["fillers"]
    assert (song["lemma"], song["count"]) == ("song", 70)


def test_a_gold_corpus_opts_out(load, client):
    found = lexemes(client, load("gold", SLIPS, keep_lemmas=True))
    assert (found["singe-v"], found["drank-v"], found["leave-n"]) == (31, 2, 7)


def test_later_files_are_evidence_for_earlier_ones(load, client):
    first, second = english("swum/VB", "mile/NN"), english("swum=swim/VBN", "lap/NN")
    first += english("blorfed=blorfe/VBD", "mile/NN")
    second += english("blorf/VB", "mile/NN") * 3
    assert "blorfe-v" in lexemes(client, load("stepwise", first, window=2))
    added = load("stepwise", second, add=True)
    assert lexemes(client, added)["blorf-v"] == 4
    assert added.kb_hash == load("at-once", second, first, window=2, chunk_bytes=64).kb_hash
    near = client.get("/neighbours?kb=stepwise&word=blorf-v&space=window").json()
    assert near["status"] == "ok"


def test_german(load, client):
    def sentence(noun, verb, particle=""):
        return conllu(
            f"die/ART {noun} {verb}{particle}", "2:nk 3:sb 0:ROOT" + " 3:svp" * bool(particle)
        )

    text = sentence("Wölfe/NN", "wussten/VVFIN") + sentence("Wolf/NN", "schloss/VVFIN", " ab/PTKVZ")
    text += sentence("Wolf/NN", "gelangen/VVINF") + sentence("Wolf/NN", "gelangte=gelangen/VVFIN")
    assert lexemes(client, load("strays", text)) == {
        "wolf-n": 4, "gelangen-v": 2, "wissen-v": 1, "abschließen-v": 1,
    }  # fmt: skip


def test_counts_under_other_rules_are_never_mixed(load, database):
    run("import", ROOT / "tests/formats/2/snapshot.gek", "--kb", "earlier")
    with pytest.raises(GekError, match=r"other rules.*Load all its files again"):
        load("earlier", SLIPS, add=True)
    load("repaired", SLIPS)
    with pytest.raises(GekError, match="keep-lemmas"):
        load("repaired", clause("dog", "bark"), add=True, keep_lemmas=True)


def untagged(text):
    lines = (f"{n}\t{w}\t{w}\tVERB\t_\t_\t0\troot\t_\t_\n" for n, w in enumerate(text.split(), 1))
    return "".join(lines) + "\n"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("nl", "de kok die er werkt eet de ui"),
        ("fr", "le chef a coupé des oignons dans la cuisine"),
        ("es", "me gusta ir a la playa"),
        ("sv", "hon har en hund och den är stor"),
    ],
)
def test_another_language_is_asked_for(code, text):
    with pytest.raises(CorpusError, match=f"neither English nor German.*--lang {code}"):
        count(untagged(text))
    assert count(untagged(text), lang=code)[2].lang == code


def test_a_file_too_short_to_tell_follows_the_others(load):
    german, unclear = untagged("der Koch schneidet eine Zwiebel"), untagged("xqz")
    assert (
        load("short", unclear, german + clause("Koch", "isst", "Brot").replace("VBD", "_")).options[
            "lang"
        ]
        == "de"
    )
    with pytest.raises(CorpusError, match="do not show its language"):
        load("short-alone", unclear)
