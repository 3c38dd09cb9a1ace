"""Loads, versions and snapshots."""

import io
import json
import os
import resource
import shutil
import signal
import threading
import zipfile

import numpy as np
import pytest

from gek.build import loading
from gek.build.job import Job
from gek.errors import GekError
from gek.model.association import ppmi
from gek.progress import Progress
from gek.requests.corpora import Load
from gek.store import catalogue
from gek.store.knowledge import KnowledgeBase
from gek_loaders.errors import CorpusError
from gek_loaders.snapshot import spilling_database
from tests.conftest import run
from tests.corpus import SMALL, clause
from tests.random_corpus import random_corpus
from tests.test_constructions import GERMAN, conllu

SENTENCES = random_corpus(4)[0]
PARTS = ["".join(SENTENCES[n::3]) for n in range(3)]
TRIPLES = [
    {"subject": f"n{s}", "verb": f"v{v}", "object": "nb"} for s in "bcdefghi" for v in "abcd"
]


def scores(client, version):
    answers = client.post(f"/covert-event?kb={version}", json=TRIPLES).json()
    return [answer | {"kb": None} for answer in answers]


@pytest.fixture(scope="module")
def whole(load):
    return load("whole", "".join(SENTENCES), min_word_count=5, window=2)


@pytest.mark.parametrize(("chunk_bytes", "workers"), [(900, 1), (5000, 4)])
def test_chunks_order_and_cores_change_nothing(load, whole, chunk_bytes, workers):
    job = {"chunk_bytes": chunk_bytes, "workers": workers}
    other = load("other", *reversed(PARTS), **job, min_word_count=5, window=2)
    assert (other.kb_hash, other.sizes) == (whole.kb_hash, whole.sizes)


def test_any_count_or_option_changes_the_hash(load, whole):
    fewer = load("other", "".join(SENTENCES[1:]), min_word_count=5, window=2)
    stricter = load("other", "".join(SENTENCES), min_word_count=6, window=2)
    assert len({whole.kb_hash, fewer.kb_hash, stricter.kb_hash}) == 3


def test_adding_equals_loading_at_once(load, client, whole):
    load("added", PARTS[0], min_word_count=5, window=2)
    added = load("added", *PARTS[1:], add=True, min_word_count=5)
    assert (str(added), added.kb_hash, added.sizes) == ("added@2", whole.kb_hash, whole.sizes)
    assert scores(client, added) == scores(client, whole)
    with pytest.raises(CorpusError, match="already in this knowledge base"):
        load("added", PARTS[1], add=True, min_word_count=5)
    with pytest.raises(GekError, match="--min-word-count 5`, not 1"):
        load("added", SMALL, add=True)


def test_the_same_text_counts_once(load):
    version = load("twice", SMALL, SMALL, "")
    assert version.sizes["instances"] == 32
    assert version.manifest["skipped"] == {
        "files with the same text as another": 1,
        "files with no sentence": 1,
    }


def test_rare_events_are_left_out_only_on_request(load, client):
    version = load("pruned", SMALL, min_event_count=2)
    answer = client.post(
        "/semcomp?kb=pruned", json={"subject": "dog", "verb": "chase", "object": "dog"}
    )
    assert (answer.json()["sigma"], version.options["min_event_count"]) == (0, 2)
    assert min(e["count"] for e in client.get("/events?kb=pruned&cue=letter").json()["events"]) == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "no sentence"),
        (SMALL.replace("\t1\t", "\t_\t"), {}, "line 2: the head"),
        (
            SMALL.replace("nsubj", "subjekt"),
            {},
            "unknown to the nearest scheme.*'subjekt'.*--scheme",
        ),
        (clause("a=_", "b=_", "c=_"), {}, "no lemma"),
        (SMALL.replace("VERB\tVB", "V\tQ") * 5, {}, "tagged as a verb"),
        (SMALL, {"min_word_count": 500}, "lower `--min-word-count"),
        ("<s>\nHunde\tNN\tHund\nbellen\tVVFIN\tbellen\n</s>\n", {}, "no heads.*--window"),
    ],
    ids=range(7),
)
def test_a_corpus_with_no_events_is_an_error(load, database, text, options, cause):
    with pytest.raises((CorpusError, GekError), match=cause):
        load("hollow", text, **options)
    assert "hollow" not in {version.name for version in catalogue.list_versions(database)}
    assert not (database.settings.data_dir / "work" / "hollow").exists()


def test_languages_do_not_mix(load):
    with pytest.raises(CorpusError, match="--lang"):
        load("mixed", SMALL, conllu(*GERMAN["particle"][:2]))


def test_a_vector_past_pgvectors_limit_spans_rows(load, client, database):
    # One verb takes 17,000 objects, and each object has that verb alone.
    text = "".join(clause(None, "take", f"n{i}") for i in range(17_000))
    text += clause(None, "want", "x", xcomp="take") + clause(None, "try", "y", xcomp="go")
    text += clause(None, "go", "x") * 99
    version = load("long", text)
    query = f"""SELECT part, vector::text FROM {version.schema}.vectors
        ORDER BY length(vector::text) DESC LIMIT 2"""
    assert [(part, text.count(":")) for part, text in database.read(query)] == [
        (0, 16_000),
        (1, 1_001),
    ]
    # `take` against `go` shares no dimension; against itself, all 17,001.
    fits = [{"noun": "take", "role": "xcomp", "verb": verb} for verb in ("want", "try")]
    assert [a["fit"] for a in client.post("/thematic-fit?kb=long", json=fits).json()] == [
        pytest.approx(1),
        0,
    ]
    space = KnowledgeBase(database, version).space("v")
    assert np.diff(space.start).max() == 17_001


def test_the_sign_of_lmi_is_exact_beyond_float64():
    n = 10**10  # O * N and R * C are about 10 ** 20, and differ by 1.
    above, level = ppmi(np.array([n, n]), np.array([n + 1, n]), np.array([n - 1, n]), n)
    assert above > 0 == level


def test_an_interrupted_load_publishes_nothing_and_resumes(
    load, database, library, exported, tmp_path, capsys
):
    first = load("stopped", SMALL)
    (path := tmp_path / "more.conllu").write_text(PARTS[0])

    class Interrupted(Progress):
        def stage(self, reached, total=0):
            super().stage(reached, total)
            if reached == name:
                raise KeyboardInterrupt

    asked = Load(paths=path, kb="stopped")
    for name in ("Adding up", "Counting events", "Indexing"):  # noqa: B007
        with pytest.raises(KeyboardInterrupt):
            loading.load(Job(database, "stopped", progress=Interrupted()), asked)
        assert library.open("stopped").version == first
    schemas = database.read("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'gek_v%%'")
    assert len(schemas) == len(catalogue.list_versions(database))
    Job(database, "stopped").import_file(exported)  # Other work on the name leaves the parts.
    capsys.readouterr()
    version = loading.load(Job(database, "stopped"), asked)
    assert version.number == 3
    assert f"Resumed: {version.sizes['tokens']:,} tokens" in capsys.readouterr().err
    assert version.kb_hash == load("unstopped", PARTS[0], min_word_count=5).kb_hash


def test_a_version_that_is_not_published_leaves_no_cache(database, load):
    lost, job = load("raced", SMALL + PARTS[0], min_word_count=3), Job(database, "raced")
    with job.workspace() as folder:
        snapshot = job.unpack(lost, folder / "lost")
        catalogue.drop(database, [lost])
        with pytest.raises(GekError, match="changed while"):
            job.publish(snapshot, base=lost)
    assert not catalogue.cache_folder(database, lost.kb_hash).exists()


def test_versions_defaults_and_dropping(tmp_path, fresh_url):
    def gek(*arguments, **options):
        return run(*arguments, env={"GEK_DATABASE_URL": fresh_url}, **options)

    loaded = gek("load", "-", "--kb", "news", "--min-word-count", 1, stdin=SMALL)
    assert "news@1" in loaded.stdout and "gek kb default news" in loaded.stdout
    assert "format conllu, scheme ud, language English" in loaded.stderr
    gek("load", "-", "--kb", "news", "--skip-bad", stdin=PARTS[0] + "1\tbad\n")
    assert "1  sentences with too few columns" in gek("kb", "show", "news").stdout
    assert "True" not in [line.split(",")[-1] for line in gek("kb", "list").stdout.split()]
    gek("kb", "default", "news@1")
    assert "news@1" in gek("events", "book").stdout
    assert "--yes" in gek("kb", "drop", "news", ok=False).stderr
    gek("kb", "drop", "news", "--yes")
    assert "There is no knowledge base news@1" in gek("events", "book", ok=False).stderr
    assert "news@3" in gek("load", "-", "--kb", "news", stdin=SMALL).stdout


@pytest.fixture(scope="module")
def exported(whole, tmp_path_factory):
    run("export", whole, "-o", path := tmp_path_factory.mktemp("export") / "whole.gek")
    return path


def test_an_import_has_the_same_hash_and_scores(whole, exported, client, database):
    expected = scores(client, whole)
    shutil.rmtree(catalogue.cache_folder(database, whole.kb_hash))
    assert whole.kb_hash in run("import", exported, "--kb", "imported").stdout
    assert catalogue.find_version(database, "imported").manifest == whole.manifest
    assert scores(client, "imported") == expected


def rezipped(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(output := io.BytesIO(), "w") as copy,
    ):
        for name, content in change(
            {name: source.read(name) for name in source.namelist()}
        ).items():
            copy.writestr(name, content)
    return output.getvalue()


def with_manifest(**changes):
    return lambda members: (
        members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | changes)}
    )


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:], "altered"),
        (lambda data: b"subject,verb\n", "not a gek snapshot"),
        (lambda data: rezipped(data, with_manifest(format_version=99)), "newer snapshot format 99"),
        (lambda data: rezipped(data, with_manifest(credit="mine")), "checksum"),
        (lambda data: rezipped(data, lambda members: members | {"../evil": b""}), "members"),
    ],
)
def test_a_damaged_snapshot_is_refused_by_name(exported, database, tmp_path, damage, words):
    (path := tmp_path / "bad.gek").write_bytes(damage(exported.read_bytes()))
    with pytest.raises(CorpusError, match=f"bad.gek.*{words}"):
        Job(database, "damaged").import_file(path)


def test_the_citation_names_the_version_and_the_departures(whole):
    text = " ".join(run("kb", "cite", whole).stdout.split())
    for words in (
        f"whole@1 (hash {whole.kb_hash})",
        f"{whole.sizes['tokens']:,} tokens",
        "departs",
        "@inproceedings{",
    ):
        assert words in text


def test_inspect_shows_events_and_problems(tmp_path):
    (path := tmp_path / "a.conllu").write_text(SMALL + "1\tbad\n")
    shown = run("inspect", path, "--sentences", 40, ok=False).stdout
    assert "head=write nsubj=author dobj=book prep:with=pen" in shown and "(nsubj=mary)" in shown
    assert f"line {SMALL.count(chr(10)) + 1}: expected 10" in shown and "MB of disk" in shown


def test_many_parts_and_slot_tables_need_few_open_files(database, tmp_path):
    prepositions = [f"p{n}" for n in range(150)]
    for n, preposition in enumerate(prepositions * 2):
        (tmp_path / f"{n}.conllu").write_text(clause(f"n{n}", "sit", **{preposition: "chair"}))
    few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))}
    run("load", tmp_path, "--kb", "many", "--min-word-count", 1, **few)
    table = "noun,role,verb\n" + "".join(f"chair,prep:{p},sit\n" for p in prepositions)
    assert "150 no_evidence" in run("thematic-fit", "-", "--kb", "many", stdin=table, **few).stderr


def columns(text, rearrange):
    return "".join(
        "\t".join(rearrange(line.split("\t"))) + "\n" if line else "\n"
        for line in text.splitlines()
    )


def test_other_layouts_give_the_same_counts(load):
    plain = clause("chef", "cut", "onion") * 2
    corenlp = columns(plain, lambda f: [*f[:3], f[4], "O", *f[6:8]])
    predicted = columns(
        plain, lambda f: [*f[:2], "_", f[2], "_", f[4], "_", "_", "-1", f[6], "_", f[7], "_", "_"]
    )
    assert len({load("layout", text).kb_hash for text in (plain, corenlp, predicted)}) == 1


def test_a_tagged_conllu_file_gives_a_window_space(load):
    tagged = "1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_\n" + columns(
        SMALL, lambda f: [*f[:6], "_", "_", *f[8:]]
    )
    version = load("unparsed", tagged, window=2)
    assert (version.spaces, version.sizes["tokens"]) == (
        ["window"],
        load("parsed", SMALL).sizes["tokens"],
    )
    with pytest.raises(CorpusError, match=r"no heads.*--window"):
        load("unparsed", tagged)


@pytest.mark.parametrize("space", ["\t", "\n", "\n\n", " \r\n \n"])
def test_raw_whitespace_tokens_are_punctuation(load, space):
    def text(space):
        token = f"4\t{space}\t{space}\tSPACE\t_SP\t_\t1\tdep\t_\t_\n\n"
        return (clause("chef", "cut", "onion")[:-1] + token) * 30

    assert load("spaced", text(space), chunk_bytes=171).kb_hash == load("spaced", text(" ")).kb_hash
    with pytest.raises(CorpusError, match=f"line {text(space).count(chr(10)) + 1}:"):
        load("spaced", text(space) + "1\tbad\n")


def test_ctrl_c_inside_duckdb_is_an_interruption(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt), spilling_database(tmp_path, 1 << 30) as work:
        work.execute("SELECT sum(hash(range)) FROM range(20000000000)")
