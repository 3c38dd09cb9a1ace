"""What users stored stays as it was: names, the default, the cache and backups."""

import io
import time
import zipfile

import pytest

from gek.build.job import Job
from gek.errors import NotFoundError
from gek.settings import Settings
from gek.store import catalogue
from gek.store.database import Database
from tests.conftest import ROOT, run
from tests.corpus import SMALL, clause

OTHER = SMALL + clause("author", "write", "letter")
ITEM = {"subject": "author", "verb": "wrote", "object": "book"}


@pytest.fixture
def gek(fresh_url, tmp_path):
    """Runs commands on a database of their own."""

    def gek(*arguments, env=None, **options):
        own = {"GEK_DATABASE_URL": fresh_url, "GEK_DATA_DIR": str(tmp_path / "data")}
        return run(*arguments, env=own | (env or {}), **options)

    gek.load = lambda name, text, **more: gek(
        "load", "-", "--kb", name, "--min-word-count", 1, stdin=text, **more
    )
    return gek


def test_a_hash_pins_content_under_any_name(load, client):
    first, second = load("pinned", OTHER + OTHER), load("pinned", OTHER * 3)
    for reference in (
        f"pinned@{first.kb_hash[:8]}",
        first.pin,
        f"elsewhere@{first.kb_hash.upper()}",
    ):
        assert client.post(f"/semcomp?kb={reference}", json=ITEM).json()["kb"] == "pinned@1"
    assert second.pin in client.get("/cite?kb=pinned").json()["citation"]
    absent = client.post("/semcomp?kb=pinned@00000000", json=ITEM)
    assert absent.status_code == 404 and "`gek export pinned@00000000 -o FILE`" in absent.text


def test_starters_are_numbered_by_content(fresh_url, tmp_path, monkeypatch):
    database = Database(Settings(database_url=fresh_url, data_dir=tmp_path))
    earlier, own = (ROOT / f"tests/formats/{n}/snapshot.gek" for n in (1, 2))
    assert Job(database, "starter").import_file(own).number == 101
    with pytest.raises(catalogue.NoStarterError):  # The shipped one is still the default.
        catalogue.resolve(database, None)
    monkeypatch.setattr(catalogue, "SHIPPED", {"4a1e0cbaeeaf88b0": 1, "7" * 16: 2})
    assert Job(database, "starter").import_file(earlier).number == 1
    assert Job(database, "starter").import_file(own).number == 102
    assert catalogue.resolve(database, None).number == 1
    catalogue.drop(database, catalogue.list_versions(database)[1:])
    with pytest.raises(NotFoundError, match="gek kb starter") as refusal:
        catalogue.resolve(database, "starter@77777777")
    assert not isinstance(refusal.value, catalogue.NoStarterError)


@pytest.mark.parametrize("by", ["command", "environment"])
def test_no_load_moves_the_default(gek, by):
    env = {"GEK_DEFAULT_KB": "news"} if by == "environment" else {}
    gek.load("news", SMALL, env=env)
    if by == "command":
        gek("kb", "default", "news")
    gek.load("news", OTHER, env=env)
    assert gek("kb", "default", env=env).stdout == "news@1\n"
    gek("kb", "default", "news", env=env)
    assert gek("kb", "default", env=env).stdout == "news@2\n"


def test_an_export_asks_before_it_replaces_something_else(small, tmp_path):
    (path := tmp_path / "a.gek").write_text("an earlier archive")
    assert "--yes" in run("export", small, "-o", path, ok=False).stderr
    assert path.read_text() == "an earlier archive"
    run("export", small, "-o", path, "--yes")
    run("export", small, "-o", path)
    assert zipfile.is_zipfile(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:200] + bytes(len(data) - 208) + data[-8:],
        lambda data: data[:130] + bytes([data[130] ^ 64]) + data[131:],
        lambda data: data[: len(data) // 2],
        lambda data: b"",
    ],
    ids=["zeros", "a bit", "half", "empty"],
)
def test_a_damaged_cache_is_made_again_under_a_running_service(
    database, library, small, ask, damage
):
    item = ITEM | {"verb": "began"}
    before = ask("/covert-event", **item)
    files = list(catalogue.cache_folder(database, before["kb_hash"]).iterdir())
    assert len(files) >= 9
    for file in files:
        whole = file.read_bytes()
        file.write_bytes(damage(whole))
        assert ask("/covert-event", **item) == before
        file.unlink()
        file.write_bytes(whole)


@pytest.fixture
def backup(gek, tmp_path):
    gek.load("news", SMALL)
    gek.load("news", OTHER)
    gek("import", ROOT / "tests/formats/1/snapshot.gek", "--kb", "tiny")
    gek("norms", "load", ROOT / "tests/formats/1/norms.csv", "--name", "rated")
    gek("kb", "default", "news@1")
    gek("db", "backup", path := tmp_path / "lab.gekdb")
    return path


def state(gek):
    asked = ("semcomp", "-", "--kb", "tiny", "--model", "adaptive")
    scored = gek(*asked, stdin="subject,verb,object\nauthor,wrote,book")
    return [gek("kb", "list").stdout, gek("norms", "list").stdout, scored.stdout]


def test_a_restore_is_asked_for_and_is_whole_or_nothing(gek, backup, tmp_path, fresh_url):
    saved = state(gek)
    gek("kb", "drop", "news@1", "--yes")
    gek("norms", "drop", "rated", "--yes")
    gek.load("news", SMALL * 2)
    later = state(gek)
    assert (
        "Replace news@2, news@3, tiny@1 for good?" in gek("db", "restore", backup, ok=False).stderr
    )

    data = backup.read_bytes()
    last = zipfile.ZipFile(io.BytesIO(data)).infolist()[-1]
    at = last.header_offset + last.file_size // 2
    for damaged in (data[:at] + bytes(64) + data[at + 64 :], data[:at], b"PGDMP"):
        (path := tmp_path / "damaged").write_bytes(damaged)
        assert "Nothing was changed" in gek("db", "restore", path, "--yes", ok=False).stderr
    assert state(gek) == later

    gek("db", "restore", backup, "--yes")
    assert state(gek) == saved
    assert "news@4" in gek.load("news", SMALL).stdout  # news@3 has meant something else.
    schemas = Database(Settings(database_url=fresh_url)).read(
        "SELECT FROM pg_namespace WHERE nspname ~ '^gek_v'"
    )
    assert len(schemas) == 4


def test_a_roles_timeouts_do_not_kill_a_load(gek, database, fresh_url):
    name = fresh_url.split("/")[3].partition("?")[0]
    gek("kb", "list")
    with database.connect() as connection:
        for setting in ("statement", "transaction", "idle_in_transaction_session", "idle_session"):
            connection.execute(f"ALTER DATABASE {name} SET {setting}_timeout = 300")
    hurried = Database(Settings(database_url=fresh_url))
    with hurried.transaction() as connection:
        connection.exec_driver_sql("SELECT pg_sleep(0.4)")
        time.sleep(0.4)
        assert connection.exec_driver_sql("SELECT 1").scalar() == 1
    assert hurried.read("SELECT 1 FROM pg_sleep(0.4)") == [(1,)]


def test_a_database_keeps_its_starter_until_one_command_takes_the_new(gek, fresh_url):
    gek("import", ROOT / "tests/formats/2/snapshot.gek", "--kb", "starter")
    with Database(Settings(database_url=fresh_url)).transaction() as connection:
        earlier = next(iter(catalogue.SHIPPED))
        connection.exec_driver_sql(f"UPDATE gek.versions SET number = 1, kb_hash = '{earlier}'")
    kept = gek("kb", "default")
    assert kept.stdout == "starter@1\n" and "run: gek kb starter" in kept.stderr
    assert "newer" not in gek("kb", "show", "starter@1").stderr
    gek("kb", "starter")
    taken = gek("kb", "default")
    assert (taken.stdout, taken.stderr) == (f"starter@{len(catalogue.SHIPPED)}\n", "")
