"""`import gek`: frames in and out, here and on a service."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gek
from gek.requests.lookups import LOOKUPS
from gek.requests.questions import QUESTIONS
from tests.corpus import SMALL
from tests.service import serving
from tests.test_norms import tagged  # noqa: F401

TRIPLE = {"subject": "author", "verb": "began", "object": "book"}
FUNCTIONS = [name for name in gek.__all__ if name.islower()]


@pytest.fixture(scope="module")
def url(starter):
    with serving(env={"GEK_TOKEN": "secret"}) as (url, _):
        yield url


@pytest.fixture(scope="module")
def lab(url):
    return gek.connect(url, token="secret")


@pytest.fixture
def frame():
    columns = {
        "subject": pd.Categorical(["author", "chef", None]),
        "verb": pd.array(["wrote", "cooked", "wrote"], "string"),
        "object": ["book", np.nan, "letter"],
        "rt": pd.array([512, None, 498], "Int16"),
        "when": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
        7: [[1], {"a": 1}, object],
        "status": ["mine"] * 3,
    }
    return pd.DataFrame(columns, pd.MultiIndex.from_tuples([("b", 2), ("a", 1), ("a", 1)]))


def test_one_item_is_the_record_that_http_gives(client, starter):
    for name in ("semcomp", "covert_event"):
        assert (
            getattr(gek, name)(**TRIPLE) == client.post(name.replace("_", "-"), json=TRIPLE).json()
        )
    assert gek.semcomp([TRIPLE | {"id": Path()}])[0] == gek.semcomp(TRIPLE) | {"id": Path()}
    assert gek.semcomp([]) == []
    assert gek.semcomp(**TRIPLE | {"subject": float("nan")})["status"] == "partial"


def test_a_pandas_frame_keeps_its_index_order_and_dtypes(starter, frame, capsys):
    before = frame.copy()
    scored = gek.semcomp(frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(scored.iloc[:, : frame.shape[1]], frame)
    assert scored.gek_status.tolist() == ["ok", "unknown_word", "partial"]
    assert scored.scw.iloc[0] == gek.semcomp(**TRIPLE | {"verb": "wrote"})["scw"]
    assert "2 of 3 rows scored" in scored.attrs["gek"]["summary"]
    assert capsys.readouterr() == ("", "")


def test_a_columns_type_does_not_depend_on_its_rows(starter, frame):
    for rows in (frame.iloc[:0], frame.iloc[[1]], frame):
        scored = gek.covert_event(rows)
        assert (scored.scw.dtype, scored.coerced.dtype) == ("float64", "boolean")
        assert scored.covert_event.dtype == scored.note.dtype == pd.Series(["a"]).dtype


def test_conditions_and_words_repeat_the_index(starter):
    wide = pd.DataFrame(
        {"NP": ["author", "chef"], "a": ["wrote", "cooked"], "b": "began", "object": "book"}, [9, 3]
    )
    long = gek.semcomp(wide, column={"subject": "NP", "verb": ["a", "b"]})
    assert (long.index.tolist(), long.condition.tolist()) == ([9, 9, 3, 3], ["a", "b"] * 2)
    assert long.verb_lemma.tolist() == ["write", "begin", "cook", "begin"]
    words = gek.comprehend(
        pd.DataFrame({"words": ["chef cut", np.array(["author", "write", "book"])]}, [5, 4])
    )
    assert words.index.tolist() == [5, 5, 4, 4, 4]


def test_a_polars_frame_comes_back_as_one(starter):
    given = pl.DataFrame(
        {
            "subject": ["author", None],
            "verb": ["began"] * 2,
            "object": ["book", "zzz"],
            "rt": [1.5, np.nan],
        },
        schema_overrides={"verb": pl.Categorical, "rt": pl.Float32},
    )
    scored = gek.covert_event(given, explain=True)
    assert_frame_equal(scored[:, :4], given)
    assert scored["covert_event"].to_list() == ["write", None]
    assert scored["ranking"][0].to_list() == gek.covert_event(**TRIPLE)["ranking"]
    steps = gek.comprehend(pl.DataFrame({"words": ["agent=chef verb=cut patient=onion"]}))
    assert steps["event"][2] == {"head": "cut", "nsubj": "chef", "dobj": "onion"}
    assert gek.semcomp(given[:0]).schema["scw"] == pl.Float64


def test_a_file_comes_back_as_a_frame_with_its_numbers(starter, lab, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "A title\nid;subject;verb;object;rt\n007;author;wrote;book;3,5\n"
    )
    scored = gek.semcomp(path)
    assert (scored.id[0], scored.rt[0], scored.status[0]) == ("007", 3.5, "ok")
    pd.testing.assert_frame_equal(lab.semcomp(str(path)), scored)


@pytest.mark.parametrize("kind", [*QUESTIONS, *LOOKUPS], ids=lambda kind: kind.name)
def test_remote_and_local_answers_are_equal(lab, small, tagged, kind):  # noqa: F811
    here, there = (getattr(one, kind.name.replace("-", "_")) for one in (gek, lab))
    if kind in LOOKUPS:
        for word in ("write", "zzzé"):
            words, named = [word, "read"][: 1 + (kind.name == "compare")], {"pos": "verb"}
            if kind.name == "examples":
                words, named = [], {"with_": f"head:{word}", "kb": small}
            assert here(*words, limit=5, **named) == there(*words, limit=5, **named)
        return
    rated = {"polarity": {"word": "vax"}, "shift": {"base": "vax", "derived": "übervax"}}
    item = rated.get(kind.name, dict(kind.example))
    frame = pd.DataFrame([item, dict.fromkeys(item), item], list("cab")).assign(own="é")
    for more in (
        [tagged] if kind.name in rated else [{}, {"model": "adaptive", "k": 7, "explain": True}]
    ):
        assert here(**item, **more) == there(**item, **more)
        local, remote = here(frame, **more), there(frame, **more)
        pd.testing.assert_frame_equal(local, remote, check_exact=True)
        assert local.attrs == remote.attrs and local.status.iloc[0] in ("ok", "thin", "no_event")


def test_evaluations_citations_and_affixes_are_equal_too(lab, tagged, tmp_path):  # noqa: F811
    nouns = ["book", "letter", "poem", "onion", "chair"]
    rated = pd.DataFrame(
        {"verb": "write", "noun": nouns, "role": "patient", "rating": [7, 6.5, 6, 1, 2]}
    )
    folders = (tmp_path / "here", tmp_path / "there")
    local, remote = (
        one.evaluate(rated, model=["paper", "adaptive"], output=f)
        for one, f in zip((gek, lab), folders, strict=True)
    )
    pd.testing.assert_frame_equal(local, remote, check_exact=True)
    assert (
        local.model.tolist() == ["paper", "adaptive", "adaptive - paper"] and local.value[0] > 0.5
    )
    here, there = (
        {path.name: path.read_bytes() for path in folder.iterdir()} for folder in folders
    )
    assert here == there and {"report.html", "results.csv", "input.paper.csv"} < here.keys()
    assert gek.cite(k=7) == lab.cite(k=7)
    pairs = gek.shift(prefix="über", pos="verb", **tagged)
    pd.testing.assert_frame_equal(pairs, lab.shift(prefix="über", pos="verb", **tagged))
    assert pairs.base[0] == "vax"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda g: g.semcomp(**TRIPLE, k=0), "`k`: Input should be greater"),
        (lambda g: g.semcomp(**TRIPLE, modle="x"), "no parameter `modle`"),
        (lambda g: g.semcomp(pd.DataFrame({"V": [], "object": []})), '`column="verb=HEADER"`'),
        (
            lambda g: g.semcomp(pd.DataFrame([TRIPLE]).rename(columns={"subject": "NP"})),
            "no column `subject`",
        ),
        (lambda g: g.semcomp(pd.DataFrame([TRIPLE]), verb="high_verb"), "not both"),
        (lambda g: g.semcomp(pd.DataFrame([TRIPLE | {"verb": "y" * 300}])), "`verb` in row 1"),
        (lambda g: g.semcomp(verb="write"), "lacks the field `object`"),
        (lambda g: g.semcomp("absent.csv"), "absent.csv: No such file"),
        (lambda g: g.events("book", with_="read"), "`with_`: write"),
        (lambda g: g.fillers("write", kb="absent"), "no knowledge base absent"),
    ],
)
def test_errors_name_keywords_here_and_there(lab, call, words):
    for one in (gek, lab):
        with pytest.raises(gek.GekError) as refusal:
            call(one)
        assert words in str(refusal.value)


def test_a_wrong_token_or_address_is_one_line(url):
    with pytest.raises(gek.GekError, match="`token`"):
        gek.connect(url, token="wrong").cite()
    with pytest.raises(gek.GekError, match="`url`"):
        gek.connect("http://127.0.0.1:1").cite()


def test_it_loads_and_answers_in_jupyter(url, tmp_path):
    (path := tmp_path / "a.conllu").write_text(SMALL)
    cells = [
        f"import gek; gek.load({str(path)!r}, kb='notebook', min_word_count=500)",
        f"gek.load({str(path)!r}, kb='notebook', min_word_count=1)['instances']",
        f"gek.covert_event(**{TRIPLE}, kb='notebook')['covert_event']",
        f"gek.connect({url!r}, 'secret').covert_event(**{TRIPLE}, kb='notebook')['covert_event']",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, allow_errors=True).execute()
    refused, loaded, *asked = (cell.outputs for cell in notebook.cells)
    assert "lower `min_word_count`" in refused[-1].evalue
    assert {one.get("name") for one in loaded[:-1]} == {"stderr"}
    assert loaded[-1].data["text/plain"] == "32"
    assert [[one.data["text/plain"] for one in outputs] for outputs in asked] == [["'write'"]] * 2


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_a_signature_and_an_example_that_runs(starter, name):
    function = getattr(gek, name)
    parameters = inspect.signature(function).parameters.values()
    assert all(p.annotation is not p.empty and p.kind is not p.VAR_KEYWORD for p in parameters)
    examples = doctest.DocTestParser().get_doctest(function.__doc__, {"gek": gek}, name, None, 0)
    assert examples.examples and not doctest.DocTestRunner().run(examples).failed


def test_importing_it_imports_nothing_heavy():
    code = "import sys; old = {*sys.modules}; import gek; print(*sys.modules.keys() - old)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"gek"}


@pytest.mark.system
def test_a_type_checker_knows_the_keywords(tmp_path):
    (script := tmp_path / "study.py").write_text(
        "import gek, pandas as pd\n"
        "frame: pd.DataFrame = gek.semcomp(pd.DataFrame(), model='adaptive', column={'verb': ['a']})\n"
        "gek.connect('lab').fillers('write', role='agent')['fillers']\n"
        "gek.semcomp(subject='a', verb='b', object='c')['scw']\n"
        "gek.load('corpus', kb='news')\n"
        "gek.semcomp(frame, model='other')\n"
        "gek.fillers('write', rolle='agent')\n"
    )
    found = subprocess.run(
        [sys.executable, "-m", "mypy", script.name], cwd=tmp_path, capture_output=True, text=True
    )
    assert {line.split(":")[1] for line in found.stdout.splitlines() if ": error" in line} == {
        "6",
        "7",
    }
