"""Intervals for the chance of which text was sampled."""

import numpy as np
import pytest

from gek.model import resampling
from gek.model.roles import DOBJ, HEAD, NSUBJ, XCOMP
from gek.scorers.composition import Composition
from gek.scorers.paper import PaperScorer
from gek.scorers.resampling import Resampling
from tests.corpus import SMALL

ITEMS = [
    {"subject": "author", "verb": "write", "object": "book"},
    {"subject": "chef", "verb": "peel", "object": "onion"},
    {"subject": "she", "verb": "begin", "object": "sonnet"},
    {"subject": "author", "verb": "write", "object": "bokk"},
]


@pytest.fixture
def post(client, starter):
    return lambda route, items, **more: client.post(
        route, params={"interval": True} | more, json=items
    ).json()


def test_an_interval_holds_its_score_and_changes_none(post):
    *scored, unknown = post("/semcomp", ITEMS)
    for row, plain in zip(scored, post("/semcomp", ITEMS[:3], interval=False), strict=True):
        assert plain.items() <= row.items()
        for score in ("scw", "semcomp", "log_semcomp"):
            assert row[f"{score}_low"] < row[score] < row[f"{score}_high"]
        assert row["semcomp_low"] == pytest.approx(1 / row["scw_high"])
    assert unknown["scw_low"] is unknown["log_semcomp_high"] is None
    common, rare = (row["log_semcomp_high"] - row["log_semcomp_low"] for row in scored[:2])
    assert 3 * common < rare


@pytest.mark.parametrize("route", ["/semcomp", "/covert-event", "/thematic-fit"])
def test_an_interval_follows_from_the_seed_and_the_row_alone(post, route):
    items = [item | {"noun": item["object"], "role": "patient"} for item in ITEMS]
    together = post(route, items, seed=1)
    assert together == [post(route, item, seed=1) for item in items]
    low = "fit_low" if route == "/thematic-fit" else "scw_low"
    assert together[0]["seed"] == 1 and together[0][low] != post(route, items[0], seed=2)[low]
    assert post(route, items[-1])[low] is None


def test_how_often_the_winner_wins(post):
    item = {"subject": "author", "verb": "began", "object": "book"}
    sure = post("/covert-event", item | {"candidates": "write, eat"})
    close = post("/covert-event", item | {"candidates": "shelve, skim, misplace"})
    assert sure["win_rate"] == 1 and 0.2 < close["win_rate"] < 0.95


def test_word_by_word(post):
    last = post("/comprehend", {"words": "agent=author verb=write patient=book"})[-1]
    assert last["scw_low"] == post("/semcomp", ITEMS[0])["scw_low"]


def test_what_would_be_too_narrow_is_refused(post, load, limit):
    assert "too narrow" in post("/semcomp", ITEMS, model="adaptive")["detail"]
    load("pruned", SMALL, min_event_count=2)
    assert "too narrow" in post("/semcomp", ITEMS, kb="pruned")["detail"]
    limit("max_resampled", 3)
    assert "GEK_MAX_RESAMPLED" in post("/semcomp", ITEMS)["detail"]


@pytest.mark.parametrize("last", [DOBJ, XCOMP])
def test_with_no_chance_a_resample_is_the_model_itself(library, starter, monkeypatch, last):
    monkeypatch.setattr(
        resampling,
        "quantiles",
        lambda rates: rates[:, None].repeat(resampling.N_RESAMPLES, 1).round(),
    )
    scorer = PaperScorer(kb := library.open(starter), 20)
    words = [("begin", "v"), ("people", "n"), ("work", last.pos)]
    events = Composition(
        scorer, [HEAD, NSUBJ, last], np.array([[kb.lexicon.find(*w) for w in words]])
    )
    (again,) = Resampling(scorer, 0, 1).compositions(events)
    assert again.factors[-1] == pytest.approx(events.factors[0], rel=1e-3)
    assert again.counts[-1].tolist() == events.counts[0].tolist()
