"""The HTTP contract: shapes, errors, limits and the OpenAPI examples."""

import json

import pytest

TRIPLE = {"subject": "author", "verb": "write", "object": "book"}
#: These limits are on one value. The rest are on a request's size, so sending less helps.
WRONG_AT_ANY_SIZE = (
    *("max_word_length", "max_k", "max_participants", "max_candidates"),
    *("max_sentence_words", "max_limit", "max_cues"),
)


def refusal(response, status):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


def test_one_object_or_an_array_in_order(client, small, ask):
    items = [TRIPLE | {"id": "007"}, TRIPLE | {"verb": "zzz", "id": [1, {"a": None}]}]
    answers = client.post(f"/semcomp?kb={small}", json=items).json()
    assert answers == [ask("/semcomp", **item) for item in items]
    assert [answer["id"] for answer in answers] == ["007", [1, {"a": None}]]
    assert [answer["semcomp"] is None for answer in answers] == [False, True]
    assert client.post(f"/semcomp?kb={small}", json=[]).json() == []


def test_every_answer_can_be_cited(ask, client):
    answer = ask("/semcomp", {"k": 3}, **TRIPLE)
    (listed,) = (kb for kb in client.get("/kbs").json() if kb["kb"] == answer["kb"])
    assert (answer["kb_hash"], answer["model"], answer["k"]) == (listed["kb_hash"], "paper", 3)
    assert answer["gek_version"] == listed["gek_version"]
    assert listed["kb_hash"] in client.get("/cite?kb=small").json()["citation"]


def test_the_explanation_adds_up(ask):
    answer = ask("/semcomp", {"explain": True}, **TRIPLE)
    prototypes, parts = answer["explain"]["prototypes"], answer["explain"]["sub_events"]
    assert [p["fit"] for p in prototypes] == [answer[f"theta_{x}"] for x in ("sv", "ov", "os")]
    assert prototypes[0]["fillers"][0]["lemma"] == "author"
    assert [part["count"] for part in parts] == [8, 9, 8, 8]
    assert sum(part["activation"] for part in parts) == pytest.approx(answer["sigma"])


def test_the_covert_event_and_its_evidence(ask):
    answer = ask("/covert-event", {"explain": True}, **TRIPLE | {"verb": "began"})
    assert answer["covert_event"] == "write"
    assert answer["xcomp_preference"] == 2 / (2 + 2)
    assert answer["coercion"] == answer["xcomp_preference"] - answer["object_fit"]
    assert set(answer["explain"]["inner"]["cue_instances"]) == {"author-n", "book-n"}


def test_an_unknown_candidate_ranks_last(ask):
    answer = ask(
        "/covert-event", **TRIPLE | {"verb": "begin"}, candidates=["zzz", "wrote", "write"]
    )
    assert [(r["verb"], r["scw"] is None) for r in answer["ranking"]] == [
        ("write", False),
        ("zzz", True),
    ]
    assert "zzz" in answer["note"]


def test_an_unused_role_is_pointed_out_and_changes_nothing(ask):
    answer = ask("/semcomp", **TRIPLE, instrument="pen")
    assert answer["scw"] == ask("/semcomp", **TRIPLE)["scw"]
    assert "'instrument' is not used" in answer["note"]
    assert (
        ask("/semcomp", {"also": "instrument"}, **TRIPLE, instrument="pen")["sigma"]
        > answer["sigma"]
    )


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("/semcomp", {"verb": "write"}, "`object`"),
        ("/semcomp", [TRIPLE, {"object": "book"}], "Record 2 lacks the field `verb`"),
        ("/semcomp", TRIPLE | {"verb": 3}, "`verb`"),
        ("/semcomp", [TRIPLE, TRIPLE | {"subject": ["a"]}], "`subject` in record 2"),
        ("/semcomp", [1], "object"),
        ("/semcomp", [TRIPLE, {"agent": "a", "verb": "b", "object": "c"}], "Record 2 has `agent`"),
        ("/semcomp?k=0", TRIPLE, "`k`"),
        ("/semcomp?k=x", TRIPLE, "`k`"),
        ("/semcomp?k=1&k=2", TRIPLE, "`k`"),
        ("/semcomp?modle=paper", TRIPLE, "`modle`"),
        ("/semcomp?model=x", TRIPLE, "`model`"),
        ("/semcomp?also=instrument", TRIPLE, "`instrument`"),
        ("/semcomp?also=location,prep:in", TRIPLE | {"location": "a", "prep:in": "b"}, "overlap"),
        ("/thematic-fit", {"noun": "a", "verb": "b", "role": "victim"}, "`role`: Unknown role"),
        ("/covert-event", TRIPLE | {"candidates": [1]}, "`candidates`"),
        ("/comprehend", {"words": [{"role": "agent"}]}, "`words`"),
        ("/events", None, "`cue`"),
        ("/events?cue=book&with=read", None, "`with`"),
        ("/events?cue=book&limit=-1", None, "`limit`"),
        ("/fillers?word=write&role=head", None, "`role`"),
    ],
)
def test_a_malformed_request_names_the_field(client, small, path, body, named):
    path += f"{'&' if '?' in path else '?'}kb={small}"
    assert named in refusal(client.get(path) if body is None else client.post(path, json=body), 422)


def test_other_errors_have_the_same_shape(client, small):
    assert "small@1" in refusal(client.post("/semcomp?kb=nope", json=TRIPLE), 404)
    assert "/docs" in refusal(client.get("/nope"), 404)
    assert "GET /semcomp" in refusal(client.get("/semcomp"), 405)
    assert "malformed" in refusal(client.post("/semcomp", content='{"a": '), 422)


@pytest.mark.parametrize(
    ("name", "value", "path", "body"),
    [
        ("max_body_bytes", 20, "/semcomp?", TRIPLE),
        ("max_rows", 1, "/semcomp?", [TRIPLE] * 2),
        ("max_rows", 1, "/semcomp?", "verb,object\na,b\nc,d"),
        ("max_cells", 5, "/semcomp?", [TRIPLE] * 2),
        ("max_json_depth", 3, "/semcomp?", TRIPLE | {"x": [[[1]]]}),
        ("max_word_length", 5, "/semcomp?", TRIPLE),
        ("max_k", 5, "/semcomp?k=6", TRIPLE),
        ("max_explained", 5, "/semcomp?explain=true", TRIPLE),
        ("max_participants", 3, "/semcomp?also=iobj", TRIPLE | {"iobj": "dog"}),
        ("max_candidates", 1, "/covert-event?", TRIPLE | {"candidates": "a, b"}),
        ("max_readings", 19, "/covert-event?", TRIPLE),
        ("max_sentence_words", 2, "/comprehend?", {"sentence": "a b c"}),
        ("max_parsed_words", 302, "/comprehend?", {"sentence": "a b|c", "context": "d " * 300}),
        ("max_assignments", 3, "/comprehend?", {"words": "author write book"}),
        ("max_pairs", 3, "/suggest?pairs=4", {"verb": "write", "role": "patient"}),
        ("max_limit", 5, "/events?cue=book&limit=6", None),
        ("max_cues", 1, "/events?cue=book&cue=pen", None),
    ],
)
def test_a_refusal_names_its_limit(client, small, limit, name, value, path, body):
    limit(name, value)
    content = body if isinstance(body, str | None) else json.dumps(body)
    response = client.request("POST" if body else "GET", f"{path}&kb={small}", content=content)
    assert f"GEK_{name.upper()}" in refusal(response, 422 if name in WRONG_AT_ANY_SIZE else 413)


def test_the_openapi_examples_work(client, starter):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            params = {
                p["name"]: p["example"] for p in operation.get("parameters", ()) if "example" in p
            }
            examples = operation.get("requestBody", {}).get("content", {})
            bodies = [
                json.dumps(e["value"])
                for e in examples.get("application/json", {}).get("examples", {}).values()
            ]
            for body in [*bodies, examples.get("text/csv", {}).get("example")]:
                response = client.request(method, path, params=params, content=body)
                if path in ("/polarity", "/shift"):  # They need norms that a user loads.
                    assert "--window 5" in response.json()["detail"]
                elif path == "/examples":
                    assert "The starter ships counts" in response.json()["detail"]
                else:
                    assert response.status_code == 200, (path, response.text)
                    assert "unknown_word" not in response.text
