"""Training, the adaptive model, imported vectors and neighbours."""

import gzip
import math
import random
import struct

import numpy as np
import pytest

from gek.build.job import Job
from gek.build.learning import import_vectors, train_version
from gek.errors import GekError
from gek.model import scenes, training
from gek.model.network import Network
from gek.store import catalogue
from gek_loaders.errors import CorpusError
from tests.conftest import run
from tests.corpus import SMALL, clause
from tests.test_reference import close, world  # noqa: F401

FOODS, TEXTS = [f"food{c}" for c in "abcdefgh"], [f"text{c}" for c in "abcdefgh"]


def corpus():
    """Cooks handle food and clerks texts. Nobody ever bakes `fooda`."""
    rng, text = random.Random(0), clause(None, "rain") * 3
    settings = [
        (["cook", "chef"], ["eat", "boil", "fry", "bake"], FOODS),
        (["clerk", "poet"], ["read", "copy", "sign"], TEXTS),
    ]
    for _ in range(1500):
        triple = [rng.choice(words) for words in rng.choice(settings)]
        text += "" if triple[1:] == ["bake", "fooda"] else clause(*triple)
    return text


@pytest.fixture(scope="module")
def trained(load, database):
    load("trained", corpus())
    return train_version(Job(database, "trained"), 0)


def fit(client, noun, verb, kb="trained", role="patient", **params):
    params = {"kb": kb, "model": "adaptive"} | params
    return client.post(
        "/thematic-fit", params=params, json={"noun": noun, "role": role, "verb": verb}
    ).json()


def test_it_generalises_to_an_unseen_pair(client, trained):
    assert fit(client, "fooda", "bake")["fit"] > 0.8 and fit(client, "texta", "bake")["fit"] < 0.5
    assert (
        fit(client, "chef", "bake", role="agent")["fit"]
        > fit(client, "poet", "bake", role="agent")["fit"]
    )


def test_a_fit_is_the_logistic_of_its_explained_terms(client, trained):
    answer = fit(client, "foodb", "bake", explain=True)
    (prototype,) = answer["explain"]["prototypes"]
    weights = prototype["weights"]
    assert weights == {
        "constant": 0.5,
        "network": 0.25,
        "prototype": 0.8,
        "count": 0.1,
        "role": 0.33,
    }
    evidence = weights["constant"] + sum(weights[n] * v for n, v in prototype["terms"].items())
    assert answer["fit"] == pytest.approx(1 / (1 + math.exp(-evidence)))
    counts = {filler["lemma"]: filler["count"] for filler in prototype["fillers"]}
    assert prototype["terms"]["count"] == pytest.approx(math.log(1 + counts["foodb"]))


def test_the_subject_decides_between_objects_of_one_scene_and_another(client, trained):
    def link(subject, obj):
        item = {"subject": subject, "verb": "copy", "object": obj}
        return client.post("/semcomp?kb=trained&model=adaptive", json=item).json()["theta_os"]

    assert link("chef", "fooda") > 2 * link("poet", "fooda")
    assert link("poet", "texta") > 2 * link("chef", "texta")


def test_a_verbs_prototypes_are_dense_and_another_participants_are_scenes(client, trained):
    item = {"subject": "chef", "verb": "boil", "object": "texta"}
    answer = client.post("/semcomp?kb=trained&model=adaptive&explain=true", json=item).json()
    _, by_verb, by_subject = answer["explain"]["prototypes"]
    for factor, space in ((by_verb, "dense"), (by_subject, "scene")):
        slot = {"word": factor["anchor"], "anchor_role": factor["anchor_role"], "role": "dobj"}
        asked = {"kb": "trained", "space": space, "limit": 99} | slot
        found = client.get("/neighbours", params=asked).json()["neighbours"]
        (cosine,) = (one["cosine"] for one in found if one["lemma"] == "texta")
        assert factor["terms"]["prototype"] == pytest.approx(cosine, abs=1e-6)


def test_a_word_in_no_instance_takes_the_vector_of_words_of_its_scene():
    """Words 0 and 1 are seen 30,000 times; 2 shares the scene of 0, and 3 has none."""
    data = training.Instances(np.array([[0, 1]]), np.array([[0, 1]]), np.array([30_000]))
    learned, scene = np.array([[4, 0], [0, 4], [9, 9], [9, 9]]), np.eye(2)[[0, 1, 0, 1]]
    scene[3] = 0
    vectors = scenes.smoothed(learned, scene, data, [range(4)])
    # The ridge regression of two points, with a constant, keeps 5/8 of one and 1/8 of the other.
    expected = np.array([[4, 0], [0, 4], [2.5, 0.5], [0, 0]])
    assert vectors == pytest.approx(expected, abs=0.01)


def test_company_is_the_ppmi_of_fellow_participants_whatever_their_roles():
    """Word 0 is seen with 1 three times and with 2 once, and 2 with 3 four times."""
    roles, lexemes = np.array([[0, 1], [0, 2], [0, 1], [0, 1]]), [[0, 1], [1, 0], [0, 2], [2, 3]]
    data = training.Instances(roles, np.array(lexemes), np.array([2, 1, 1, 4]))
    rows = scenes.cooccurrence(data, 5).toarray()
    with_0, with_3 = max(0, math.log(1 * 16 / (5 * 4))), math.log(4 * 16 / (5 * 4))
    assert rows[2] == pytest.approx(
        np.array([with_0, 0, 0, with_3, 0]) / math.hypot(with_0, with_3)
    )
    assert rows[0].tolist() == [0, 1, 0, 0, 0] and not rows[4].any()


def test_window_contexts_give_a_word_that_is_in_no_event_a_fit(client, load, database, trained):
    aside = "".join(
        f"1\t{a}\t{a}\tNOUN\tNN\t_\t2\tcompound\t_\t_\n2\t{b}\t{b}\tNOUN\tNN\t_\t0\troot\t_\t_\n\n"
        for a in ("stew", *FOODS[1:])
        for b in ("pot", "oven", "plate")
    )
    text = corpus() + 5 * aside
    load("wide", text, window=5)
    load("narrow", text)
    run("train", "--kb", "narrow")
    assert fit(client, "stew", "bake", kb="narrow")["status"] == "no_evidence"
    run("train", "--kb", "narrow", "--windows", "wide")
    run("train", "--kb", "wide")
    fits = [
        fit(client, "stew", verb, kb)["fit"]
        for kb in ("narrow", "wide")
        for verb in ("bake", "read")
    ]
    assert fits[0] > fits[1] and fits[:2] == pytest.approx(fits[2:])
    nearest = client.get("/neighbours?kb=narrow&word=stew&space=scene&limit=3").json()["neighbours"]
    assert {one["lemma"] for one in nearest} < set(FOODS)
    with pytest.raises(GekError, match="--window 5"):
        train_version(Job(database, "narrow"), 0, "trained")


def test_both_models_have_the_same_fields_and_a_batch_equals_its_items(client, trained):
    items = [{"subject": "chef", "verb": "boil", "object": food} for food in FOODS]
    for route in ("/semcomp", "/covert-event"):
        paper, batch = (
            client.post(f"{route}?kb=trained&model={m}", json=items).json()
            for m in ("paper", "adaptive")
        )
        assert list(paper[0]) == list(batch[0]) and paper[0]["scw"] != batch[0]["scw"]
        assert paper[0].get("coercion") == batch[0].get("coercion")
        alone = client.post(f"{route}?kb=trained&model=adaptive", json=items[3]).json()
        assert alone["scw"] == pytest.approx(batch[3]["scw"], rel=1e-12)


def test_gaps_and_stand_ins_are_named(client, trained, small):
    answer = fit(client, "chefsfooda", "bake")
    assert (answer["status"], answer["noun_lemma"]) == ("approximated", "fooda")
    assert fit(client, "chefsfooda", "bake", model="paper")["status"] == "unknown_word"
    assert fit(client, "fooda", "rain")["note"] == "'rain' is in no event with another word"
    assert fit(client, "fooda", "bake", role="instrument")["status"] == "no_evidence"
    assert "gek train --kb small" in fit(client, "book", "write", kb=small)["detail"]


def test_the_hash_covers_what_was_learned_and_the_snapshot_carries_it(
    client, database, trained, tmp_path
):
    run("export", trained, "-o", path := tmp_path / "trained.gek")
    run("import", path, "--kb", "retrained")
    assert (
        fit(client, "fooda", "bake", kb="retrained")["fit"] == fit(client, "fooda", "bake")["fit"]
    )
    hashes = [train_version(Job(database, "retrained"), seed).kb_hash for seed in (0, 1)]
    assert (
        catalogue.find_version(database, "trained@1").kb_hash
        != trained.kb_hash
        == hashes[0]
        != hashes[1]
    )


def test_the_gradients_are_those_of_the_loss():
    rng, n, width = np.random.default_rng(0), training.BATCH, 3
    shapes = {"to_hidden": (width, 4), "from_hidden": (4, width), "asked_shift": (2, 4)}
    net = Network(
        *(rng.normal(size=shapes.get(name, (2, width))) for name in Network.__annotations__)
    )
    example, roles = np.arange(n).repeat(2), rng.integers(2, size=2 * n)
    vectors, bias = (
        rng.normal(size=(3 * n + training.NOISE, width)),
        rng.normal(size=n + training.NOISE),
    )

    def loss():
        query, _ = net.expectation(net.summary(roles, vectors[: 2 * n]).reshape(n, 2, -1).sum(1), 1)
        scores = query @ vectors[2 * n :].T + bias - math.log(training.NOISE)
        return np.logaddexp(0, -scores.diagonal()).sum() + np.logaddexp(0, scores[:, n:]).sum()

    shared, d_vectors, d_bias = training.gradients(
        net, 1, example, roles, vectors[: 2 * n], vectors[2 * n :], bias
    )
    checks = [(getattr(net, name)[1], g[1] if g.ndim > 1 else g) for name, g in shared.items()]
    for values, gradient in [
        *checks,
        (bias, d_bias),
        *((vectors[i], d_vectors[i]) for i in (0, 2 * n, -1)),
    ]:
        before = loss()
        values[1] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(gradient[1], rel=1e-3, abs=1e-2)


VECTORS = {"fooda": (3, 4), "Foodb": (4, 3), "texta": (-1, 0), "read": (0, 1), "other": (1, 1)}
LINES = "".join(f"{word} {x} {y}\n" for word, (x, y) in VECTORS.items())
FILES = {
    "glove.txt": LINES.encode(),
    "fasttext.vec": f"5 2\n{LINES}".replace("\n", " \r\n").encode(),
    "tagged.txt": (
        "fooda_VERB 9 1\n" + LINES.replace("a ", "a_NOUN ").replace("read", "read-v")
    ).encode(),
    "word2vec.bin": b"5 2\n"
    + b"".join(f"{w} ".encode() + struct.pack("<2f", *v) for w, v in VECTORS.items()),
    "original.bin.gz": gzip.compress(
        b"5 2\n"
        + b"".join(f"{w} ".encode() + struct.pack("<2f", *v) + b"\n" for w, v in VECTORS.items())
    ),
}


def test_every_vector_format_gives_the_same_version(client, database, trained, tmp_path):
    hashes = set()
    run("export", trained, "-o", tmp_path / "t.gek")
    Job(database, "pretrained").import_file(tmp_path / "t.gek")
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
        hashes.add(import_vectors(Job(database, "pretrained"), tmp_path / name).kb_hash)
    assert len(hashes) == 1
    assert (
        "4  of 28 words have vectors from glove.txt"
        in run("vectors", "load", tmp_path / "glove.txt", "--kb", "pretrained").stdout
    )
    found = client.get("/neighbours?kb=pretrained&word=fooda&space=imported").json()["neighbours"]
    assert [one["lemma"] for one in found] == ["foodb", "texta"]
    assert fit(client, "fooda", "bake", kb="pretrained")["vectors"] == "glove.txt"
    for data in (FILES["word2vec.bin"][:-3], LINES.encode(), b"5 2\n" + LINES.encode(), b""):
        (tmp_path / "bad.bin").write_bytes(data)
        with pytest.raises(CorpusError, match=r"bad\.bin"):
            import_vectors(Job(database, "pretrained"), tmp_path / "bad.bin")
    for data in (b"5 2\nfooda 1 2\n", b"fooda 1 2\nfoodb 1\nread x y\n", b"zzz 1 2\n", b""):
        (tmp_path / "bad.txt").write_bytes(data)
        with pytest.raises(CorpusError, match=r"bad\.txt"):
            import_vectors(Job(database, "pretrained"), tmp_path / "bad.txt")


def test_dense_neighbours_are_of_one_kind(client, trained):
    found = client.get("/neighbours?kb=trained&word=foodb&space=dense&limit=7").json()
    assert {one["lemma"] for one in found["neighbours"]} == set(FOODS) - {"foodb"}


def test_syntactic_neighbours_of_a_word_and_of_a_slot(world):  # noqa: F811
    model, own = world.model, world.model.vector("nb")
    cosines = {
        n: sum(w * own.get(d, 0) for d, w in model.vector(n).items())
        for n in world.nouns
        if n != "nb" and model.vector(n)
    }
    found = world.get("/neighbours", word="nb", limit=999, weights="lmi")["neighbours"]
    assert {one["lemma"]: one["cosine"] for one in found} == close(cosines)
    roots = {n: {d: w ** (1 / 3) for d, w in model.vector(n).items()} for n in (*cosines, "nb")}
    dot = lambda a, b: sum(w * roots[b].get(d, 0) for d, w in roots[a].items())  # noqa: E731
    damped = {n: dot(n, "nb") / (dot(n, n) * dot("nb", "nb")) ** 0.5 for n in cosines}
    found = world.get("/neighbours", word="nb", limit=999)["neighbours"]
    assert {one["lemma"]: one["cosine"] for one in found} == close(damped)
    assert world.get("/neighbours", word="nb", limit=3, offset=2)["neighbours"] == found[2:5]
    frequent = world.get("/neighbours", word="nb", limit=2, min_freq=15)["neighbours"]
    assert frequent == [one for one in found if one["freq"] >= 15][:2]
    for one in world.get("/neighbours", word="va", role="patient", k=3)["neighbours"]:
        assert one["cosine"] == close(model.fit(one["lemma"], "dobj", "va", "head", 3))


@pytest.mark.parametrize("key", ["/c/en/book", "en:book"])
def test_vector_keys_may_name_their_language_and_have_any_encoding(load, tmp_path, key):
    load("prefixed", SMALL)
    lines = f"3 2\n{key} 1 0\n{key.replace('en', 'de').replace('book', 'pen')} 0 1\ncafé 1 1\n"
    (path := tmp_path / "a.vec").write_text(lines, "latin-1")
    command = ("vectors", "load", path, "--kb", "prefixed")
    assert "--encoding latin-1" in run(*command, ok=False).stderr
    assert " 1  of " in run(*command, "--encoding", "latin-1").stdout
