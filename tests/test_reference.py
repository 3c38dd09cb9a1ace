"""Every number of the API against the independent implementation, on random corpora."""

import random
from collections import Counter

import pytest

from tests.random_corpus import random_corpus
from tests.reference import Reference, best_first, is_tied, product

KS = [1, 3, 20]


def close(expected):
    """Weights are stored as float32."""
    if isinstance(expected, dict):
        return {name: close(value) for name, value in expected.items()}
    return None if expected is None else pytest.approx(expected, rel=2e-6, abs=1e-7)


class World:
    def __init__(self, client, name, model, seed):
        self.client, self.name, self.model, self.rng = client, name, model, random.Random(seed)
        self.nouns, self.verbs = (sorted(w for w in model.lexemes if w[0] == c) for c in "nv")

    def post(self, route, records, **params):
        response = self.client.post(route, params={"kb": self.name} | params, json=records)
        assert response.status_code == 200, response.text
        return zip(records, response.json(), strict=True)

    def get(self, route, **params):
        return self.client.get(route, params={"kb": self.name} | params).json()

    def word(self, role):
        words = self.verbs if role in ("verb", "xcomp") else self.nouns
        return self.rng.choice(words[: self.rng.choice([2, 4, 99])])

    def items(self, n, *fields):
        return [{field: self.word(field) for field in fields} for _ in range(n)]


@pytest.fixture(scope="module", params=[(1, 300, 5), (2, 60, 2), (3, 500, 12)], ids=str)
def world(request, load, client):
    seed, size, threshold = request.param
    sentences, clauses, tokens = random_corpus(seed, size)
    version = load(f"random{seed}", "".join(sentences), min_word_count=threshold)
    model = Reference(clauses, tokens, threshold)
    assert version.sizes["instances"] == len(model.instances)
    assert version.sizes["events"] == len(model.events())
    return World(client, version.name, model, seed)


def event_of(item):
    roles = {"subject": "nsubj", "verb": "head", "object": "dobj"}
    return {roles.get(field, field): word for field, word in item.items() if word != "he"}


@pytest.mark.parametrize("k", KS)
def test_thematic_fit(world, k):
    roles = [
        "nsubj",
        "dobj",
        "iobj",
        "xcomp",
        "prep",
        "prep:for",
        "location",
        "recipient",
        "instrument",
    ]
    items = [
        {"noun": world.word(role), "role": role, "verb": world.word("verb")} for role in roles * 25
    ]
    for item, answer in world.post("/thematic-fit", items, k=k):
        expected = world.model.fit(item["noun"], item["role"], item["verb"], "head", k)
        assert answer["fit"] == close(expected)
        assert (answer["status"] == "no_evidence") == (expected is None)
        assert answer["min_fillers"] == len(
            world.model.fillers(item["verb"], "head", item["role"], k)
        )


def test_thematic_fit_given_other_participants(world):
    items = [
        i | {"role": "instrument"} for i in world.items(80, "noun", "verb", "subject", "object")
    ]
    for item, answer in world.post("/thematic-fit", items, also="subject,object", k=4):
        given = {"head": item["verb"], "nsubj": item["subject"], "dobj": item["object"]}
        fits = [
            world.model.fit(item["noun"], "instrument", w, role, 4) for role, w in given.items()
        ]
        assert answer["fit"] == close(product(fits))


@pytest.mark.parametrize("k", KS)
def test_semcomp(world, k):
    items = world.items(200, "subject", "verb", "object")
    items += [item | {"subject": "he"} for item in items[:30]]
    for item, answer in world.post("/semcomp", items, k=k):
        expected = world.model.semcomp(event_of(item), k)
        if item["subject"] != "he":
            names = ("theta_sv", "theta_ov", "theta_os")
            expected |= zip(names, world.model.factors(event_of(item), k), strict=True)
        assert {name: answer[name] for name in expected} == close(expected)
        assert answer["status"] == (
            "no_evidence" if expected["scw"] is None
            else "zero_weight" if expected["scw"] == 0
            else "partial" if item["subject"] == "he"
            else "thin" if expected["min_fillers"] < 5
            else "ok"
        )  # fmt: skip


@pytest.mark.parametrize(
    "also",
    [
        "instrument",
        "location",
        "recipient,location",
        "xcomp,prep:for",
        "iobj,prep:for,prep:at,prep:on",
    ],
)
def test_semcomp_of_any_event(world, also):
    items = world.items(60, "subject", "verb", "object", *also.split(","))
    for item, answer in world.post("/semcomp", items, also=also, k=5):
        expected = world.model.semcomp(event_of(item), 5)
        assert {name: answer[name] for name in expected} == close(expected)


@pytest.mark.parametrize("k", KS)
def test_covert_event(world, k):
    items = world.items(60, "subject", "verb", "object")
    items += [item | {"subject": "he"} for item in items[:15]]
    items += [item | {"candidates": world.rng.sample(world.verbs, 3)} for item in items]
    for item, answer in world.post("/covert-event", items, k=k):
        subject = None if item["subject"] == "he" else item["subject"]
        retrieved = set(world.model.fillers(item["object"], "dobj", "head", k)) - {item["verb"]}
        readings = {
            verb: world.model.reading(subject, item["verb"], item["object"], verb, k)
            for verb in sorted(item.get("candidates", retrieved))
        }
        weights = {verb: reading["scw"] for verb, reading in readings.items() if reading}
        order = best_first(weights) + [verb for verb in readings if verb not in weights]
        assert [record["verb"] for record in answer["ranking"]] == order
        for record in answer["ranking"]:
            for name in ("theta", "sigma", "scw"):
                assert record[name] == close((readings[record["verb"]] or {}).get(name))
        if not any(weights.values()):
            assert answer["covert_event"] is None
            assert answer["status"] == ("zero_weight" if weights else "no_evidence")
            continue
        assert answer["covert_event"] == order[0]
        assert {name: answer[name] for name in readings[order[0]]} == close(readings[order[0]])
        has_tie = len(weights) > 1 and is_tied(weights[order[0]], weights[order[1]])
        assert ("tied" in (answer["note"] or "")) == has_tie
        has_gap = "candidates" in item and len(weights) < len(readings)
        assert (answer["status"] == "partial") == (
            has_gap or answer["n_factors"] not in (3, 6) or not subject
        )


@pytest.mark.parametrize(
    ("cues", "params"),
    [
        (["naa"], {}),
        (["va"], {}),
        (["nb"], {"role": "dobj"}),
        (["naa"], {"role": "prep"}),
        (["naa"], {"size": 3}),
        (["nb"], {"with": "head:va"}),
        (["nb"], {"with": ["prep:in:na", "head:va"]}),
        (["naa", "vb"], {}),
        (["naa", "nb", "nc"], {"size": 2}),
        (["naa", "nb"], {"role": "nsubj"}),
    ],
)
def test_events(world, cues, params):
    wanted = params.get("with", [])
    wanted = {tuple(text.rsplit(":", 1)) for text in ([wanted] if type(wanted) is str else wanted)}
    expected = {
        event: (
            count,
            sum(count / world.model.f_word(c) for c in cues if c in dict(event).values()),
        )
        for event, count in world.model.events().items()
        if any(word in cues and role.startswith(params.get("role", "")) for role, word in event)
        and len(event) == params.get("size", len(event))
        and wanted <= event
    }
    found = world.get("/events", cue=cues, limit=100_000, **params)["events"]
    assert len(found) == len(expected)
    for record in found:
        scores = (record["count"], record["activation"])
        assert scores == pytest.approx(expected[frozenset(record["participants"].items())])
    assert [r["activation"] for r in found] == close(
        sorted((a for _, a in expected.values()), reverse=True)
    )
    for offset in (0, 7, 250):
        page = world.get("/events", cue=cues, limit=9, offset=offset, **params)["events"]
        assert page == found[offset : offset + 9]


def test_fillers_and_lexemes(world):
    for verb in world.verbs:
        found = world.get("/fillers", word=verb, role="location", limit=99)["fillers"]
        assert [r["lemma"] for r in found] == world.model.fillers(verb, "head", "location", 99)
        for record in found:
            assert record["lmi"] == close(
                world.model.lmi("head", "location")[verb, record["lemma"]]
            )
            assert record["count"] == world.model.f_event(
                (("head", verb), ("location", record["lemma"]))
            )
    listed = world.get("/lexemes", limit=99)["lexemes"]
    assert Counter({r["lemma"]: r["instances"] for r in listed}) == Counter(
        {word: world.model.f_word(word) for word in world.model.lexemes}
    )
