"""Surprisal and entropy, against minicons and against a plain pass of the model."""

import json
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
import torch
from minicons.scorer import IncrementalLMScorer

from gek.errors import GekError
from gek.lm import causal, onednn, sources, tokens
from gek.lm.words import Stretch, log_probabilities, surprisals
from gek_loaders.languages import ENGLISH, GERMAN
from tests import tiny_lm
from tests.conftest import run

SENTENCES = [
    "The chef cut the onion with a knife.",
    "The chef cut the opinion",
    "The chef didn't cut Zoë's \"jalapeño\" (or the 1984 crêpe), okay?",
    '"Hello," said the antidisestablishmentarian for $5.',
    "Onion",
]


def load(name):
    return causal.load(sources.locate(name, ENGLISH), "cpu")


def whole(model, *texts):
    return surprisals(model, [Stretch(text.split(), range(len(text.split()))) for text in texts])


def agrees_with_minicons(name):
    """Its tokens go to the word or to the punctuation, by whether they hold a letter or digit of it."""
    scorer = IncrementalLMScorer(name, "cpu", dtype=torch.float32)
    options = {"surprisal": True, "base_two": True, "bos_token": True, "bow_correction": True}
    for text, ours in zip(SENTENCES, whole(load(name), *SENTENCES), strict=True):
        _, *theirs = scorer.token_score(text, **options)[0]
        word = np.cumsum([token.startswith("Ġ") for token, _ in theirs])
        bits = np.array([value for _, value in theirs])
        assert ours.surprisal + ours.punctuation == pytest.approx(
            np.bincount(word, bits), abs=0.002
        )
        if text.endswith("knife."):
            assert (theirs[-1][0], ours.punctuation[-1]) == (
                ".",
                pytest.approx(bits[-1], abs=0.002),
            )
            assert not ours.punctuation[:-1].any()


def test_a_tiny_model_agrees_with_minicons(tmp_path):
    agrees_with_minicons(tiny_lm.build(tmp_path / "model", window=128))


@pytest.mark.system
def test_gpt2_agrees_with_minicons_and_knows_what_chefs_cut(starter):
    import gek

    agrees_with_minicons(name := "openai-community/gpt2")
    items = [
        {"subject": s, "verb": "cut", "object": o}
        for s, o in [("chef", "onion"), ("chef", "opinion"), ("sushiman", "onion")]
    ]
    typical, anomalous, unknown = gek.semcomp(items, lm=name)
    assert typical["plausibility"] > 0.7 > 0.3 > anomalous["plausibility"]
    assert typical["surprisal"] < anomalous["surprisal"] and typical["entropy"] == pytest.approx(
        anomalous["entropy"]
    )
    assert 0 < unknown["plausibility"] < 1 and len(typical["lm_revision"]) == 40
    read = gek.covert_event(
        subject="author", verb="began", object="book", candidates=["burn", "write"], lm=name
    )
    assert read["most_plausible"] == "write"
    assert set(gek.suggest(items=2, lm=name).groupby("item")["plausibility"].idxmax()) == {0, 3}


@pytest.mark.parametrize(
    ("model_type", "more"),
    [
        *((name, {}) for name in causal.TREE_MODELS),
        ("bloom", {}),
        ("mistral", {"sliding_window": 4}),
    ],
)
def test_shared_beginnings_change_no_value(tmp_path, model_type, more, monkeypatch):
    monkeypatch.setattr(tokens, "_TOKENS_AT_ONCE", 16)
    monkeypatch.setattr(tokens, "_LOGITS_AT_ONCE", 2_000)
    model = load(tiny_lm.build(tmp_path / "model", model_type, **more))
    assert model.reads_trees == (model_type in causal.TREE_MODELS)
    random = np.random.default_rng(0)
    texts = [(0, *random.integers(1, 4, size).tolist()) for size in random.integers(1, 12, 40)]
    queries = [tokens.Query(text[:-1], text[1 + len(text) // 3 :]) for text in texts]
    for query, found in zip(queries, tokens.predictions(model, queries), strict=True):
        with torch.inference_mode():
            logs = (
                model.network(torch.tensor([query.read]))
                .logits[0, -len(query.following) :]
                .log_softmax(1)
            )
        assert found[0] == pytest.approx(
            logs[range(len(logs)), list(query.following)].numpy(), abs=1e-4
        )
        assert found[2] == pytest.approx(-(logs.exp() * logs).sum(1).numpy(), abs=1e-4)


@pytest.mark.parametrize("model_type", ["gpt2", "llama"])
def test_the_matrix_routine_changes_no_value(tmp_path, model_type, monkeypatch):
    model, found = load(tiny_lm.build(tmp_path / "model", model_type)), []
    for is_used in (False, True):
        monkeypatch.setattr(onednn, "_is_faster", lambda is_used=is_used: is_used)
        found.append(np.hstack([one[:3] for one in whole(model, *SENTENCES)]))
    assert found[0] == pytest.approx(found[1], abs=1e-4)


def test_a_text_beyond_the_window_has_every_word_and_no_word_depends_on_a_later_one(tiny):
    words = tiny_lm.TEXT.split() * 12
    (long,), model = whole(load(tiny), " ".join(words)), load(tiny)
    assert np.isfinite(long.surprisal).all() and long.is_whole[0] and not long.is_whole[-1]
    for at in (3, 40, 41, 77, len(words) - 1):
        (one,) = surprisals(model, [Stretch([*words[: at + 1], "knife"], range(at, at + 1))])
        assert (one.surprisal[0], one.entropy[0]) == pytest.approx(
            (long.surprisal[at], long.entropy[at]), abs=1e-4
        )
    # Past the window, a word still has the text before it.
    changed = [*words[:-4], "onion", *words[-3:]]
    assert whole(model, " ".join(changed))[0].surprisal[-1] != pytest.approx(long.surprisal[-1])


def test_detached_punctuation_is_read_as_it_is_written(tiny):
    joined, apart = whole(load(tiny), "She said, cut the onion.", "She said , cut the onion .")
    assert apart.surprisal[[0, 1, 3, 4, 5]] == pytest.approx(joined.surprisal, abs=1e-4)
    assert apart.surprisal[[2, 6]] == pytest.approx(joined.punctuation[[1, 4]], abs=1e-4)


def test_the_name_of_a_special_token_is_text(tiny):
    ((ids, _),) = load(tiny).tokenize([f"The {tiny_lm.START} chef"])
    assert load(tiny).start not in ids


def test_the_end_of_a_frame_has_the_probability_of_its_tokens(tiny):
    first, second, both = log_probabilities(
        load(tiny), [("The", "chef"), ("The chef", "jalapeño"), ("The", "chef jalapeño")]
    )
    assert first + second == pytest.approx(both, abs=1e-4) and both < first < 0


def test_a_folder_is_named_by_its_content(tiny, tmp_path):
    copy = shutil.copytree(tiny, tmp_path / "copy")
    other = tiny_lm.build(tmp_path / "other", "llama")
    revisions = [sources.locate(str(name), ENGLISH).revision for name in (tiny, copy, other)]
    assert revisions[0] == revisions[1] != revisions[2]


def test_what_is_no_safe_causal_model_is_refused(tiny, tmp_path):
    pickled = shutil.copytree(tiny, tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    coded = shutil.copytree(tiny, tmp_path / "coded")
    (coded / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {
        "model_type": "own",
        "auto_map": {"AutoConfig": "own.C", "AutoModelForCausalLM": "own.M"},
    }
    (coded / "config.json").write_text(json.dumps(config))
    deeper = shutil.copytree(tiny, tmp_path / "deeper")
    config = json.loads(Path(tiny, "config.json").read_text())
    (deeper / "config.json").write_text(json.dumps(config | {"n_layer": 3}))
    masked = tiny_lm.build(tmp_path / "masked", "bert")
    for folder, words in (
        (pickled, "loads no pickle"),
        (coded, "cannot be loaded"),
        (deeper, "lacks the tokenizer or some weights"),
        (masked, "is no causal model"),
    ):
        with pytest.raises(GekError, match=words):
            load(str(folder))
    assert not (tmp_path / "ran").exists()
    with pytest.raises(GekError, match="knows English only, and the corpus is German"):
        sources.locate("default", GERMAN)
    with pytest.raises(GekError, match="torch has no 'abacus'"):
        causal.load(sources.locate(tiny, ENGLISH), "abacus")


def test_with_no_network_one_line_says_what_to_do(small, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        table = "subject,verb,object\nauthor,write,book"
        refused = run(
            "semcomp", "-", "--kb", small, "--lm", "default", stdin=table, env=env, ok=False
        )
    _, line = refused.stderr.splitlines()
    assert "Cannot fetch the language model" in line and "Check the network" in line
