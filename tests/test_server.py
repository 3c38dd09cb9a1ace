"""The private server, and a server named by its URL."""

import gzip
import json
import os
import pwd
import shutil
import signal
import stat
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from fastapi.testclient import TestClient

from gek.api.service import create_app
from gek.errors import UnavailableError
from gek.settings import Settings
from gek.store.database import Database
from gek.store.library import Library
from gek.store.server import PrivateServer
from gek_loaders.manifest import FORMAT_VERSION
from tests.conftest import new_data_dir, run
from tests.corpus import SMALL


def test_the_private_server_from_first_start_to_stop(database):
    # Too long for a socket, and with characters that a shell or a configuration file would read.
    folder = new_data_dir()
    folder.chmod(0o711)
    env = {"GEK_DATA_DIR": str(data := folder / ("it's a, [1] é" + "y" * 90)), "LANG": ""}
    own = Database(Settings(data_dir=data))
    try:
        assert "stopped" in run("db", "status", env=env, ok=False).stdout
        with ThreadPoolExecutor() as pool:
            loads = [("load", "-", "--kb", "a", "--min-word-count", n) for n in (1, 2)]
            outputs = pool.map(lambda load: run(*load, stdin=SMALL, env=env).stdout, loads)
            assert sorted(output.split()[1] for output in outputs) == ["a@1", "a@2"]
        postmaster = psutil.Process(own.server.pid())
        assert own.read("SHOW listen_addresses") == [("",)] and postmaster.uids().real != 0
        if os.geteuid() == 0:  # Its user is no account that another program might run as.
            assert postmaster.uids().real not in {user.pw_uid for user in pwd.getpwall()}
            psql = [
                own.server.prefix / "bin" / "psql",
                "-c",
                "SELECT 1",
                "-h",
                own.server.socket_folder(),
                "-U",
                "gek",
                "postgres",
            ]
            assert subprocess.run(psql, capture_output=True).returncode == 0
            refused = subprocess.run(psql, user="nobody", capture_output=True, text=True)
            assert refused.returncode and "Permission denied" in refused.stderr
        assert stat.S_IMODE(Path(own.server.socket_folder()).stat().st_mode) == 0o700

        client = TestClient(create_app(Library(own)), base_url="http://localhost")
        before = client.get("/events?kb=a@1&cue=book").json()
        postmaster.children()[-1].suspend()  # An orphan that cannot notice the crash.
        os.kill(postmaster.pid, signal.SIGKILL)
        assert "write" in run("events", "book", "--kb", "a", env=env).stdout
        assert client.get("/events?kb=a@1&cue=book").json() == before

        for name in ("a@1", "a@2"):  # The service hears of a change at once.
            run("kb", "default", name, env=env)
            assert client.get("/events?cue=book").json()["kb"] == name

        run("db", "stop", env=env)
        assert client.get("/lexemes").status_code == 503
        assert [client.get(path).status_code for path in ("/health", "/ready", "/kbs")] == [
            200,
            503,
            503,
        ]
        assert "running" in run("db", "start", env=env).stdout
        assert client.get("/ready").status_code == 200
    finally:
        own.server.stop()
        shutil.rmtree(folder)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://gek:hunter2@127.0.0.1:1/gek",
        "postgresql+psycopg://gek:hunter2@/gek?host=/nonexistent",
        "postgresql://gek:hunter2%zz@127.0.0.1:1/gek",
        "hunter2",
    ],
)
def test_a_database_that_is_down_is_one_line_with_no_password(database, url):
    (line,) = run("kb", "list", env={"GEK_DATABASE_URL": url}, ok=False).stderr.splitlines()
    assert "GEK_DATABASE_URL" in line and "hunter2" not in line


def test_missing_pgvector_names_the_repair(database, fresh_url):
    with database.connect() as connection:
        connection.execute("CREATE ROLE plain LOGIN")
    url = fresh_url.replace("//gek@", "//plain@")
    assert (
        "CREATE EXTENSION vector"
        in run("kb", "list", env={"GEK_DATABASE_URL": url}, ok=False).stderr
    )


def test_a_database_from_a_newer_gek_is_left_alone(fresh_url):
    with Database(Settings(database_url=fresh_url)).transaction() as connection:
        connection.exec_driver_sql("UPDATE gek.alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer gek"):
        Database(Settings(database_url=fresh_url)).read("SELECT 1")


def test_the_migrations_make_the_declared_tables(database):
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    from gek.store.schema import catalogue

    options = {
        "include_schemas": True,
        "version_table_schema": "gek",
        "include_name": lambda name, kind, _: kind != "schema" or name == "gek",
    }
    with database.transaction() as connection:
        connection.dialect.default_schema_name = "public"  # And not the user's, which is `gek`.
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), catalogue) == []
        )


def test_a_slow_statement_names_its_limit(database):
    hurried = Database(
        Settings(data_dir=database.settings.data_dir, max_statement_seconds=1), timed=True
    )
    with pytest.raises(UnavailableError, match="GEK_MAX_STATEMENT_SECONDS"):
        hurried.read("SELECT pg_sleep(30)")


FORMATS = Path(__file__).parent / "formats"


@pytest.mark.parametrize("stored", ["snapshot.gek", "database.sql.gz"])
@pytest.mark.parametrize("number", range(1, FORMAT_VERSION + 1))
def test_what_each_format_stored_still_opens(database, fresh_url, tmp_path, number, stored):
    """Never regenerate these files: they stand for what users have."""
    folder = FORMATS / str(number)
    env = {"GEK_DATABASE_URL": fresh_url, "GEK_DATA_DIR": str(tmp_path)}
    if stored == "snapshot.gek":
        run("import", folder / stored, "--kb", "tiny", env=env)
        run("norms", "load", FORMATS / "1" / "norms.csv", "--name", "tiny", env=env)
    else:
        psql = [database.server.prefix / "bin" / "psql", "-q", "-v", "ON_ERROR_STOP=1", fresh_url]
        subprocess.run(psql, input=gzip.decompress((folder / stored).read_bytes()), check=True)
    client = TestClient(
        create_app(Library(Database(Settings(**{k[4:].lower(): v for k, v in env.items()})))),
        base_url="http://localhost",
    )
    for path, body, expected in json.loads((folder / "answers.json").read_text()):
        answer = client.request("POST" if body else "GET", f"{path}&kb=tiny", json=body).json()
        for name, value in expected.items():
            assert answer[name] == (
                pytest.approx(value, rel=1e-5) if type(value) is float else value
            )
    run("export", "tiny", "-o", tmp_path / "again.gek", env=env)
    assert (
        expected["kb_hash"]
        in run("import", tmp_path / "again.gek", "--kb", "again", env=env).stdout
    )


@pytest.mark.parametrize("size", [88, 89, 90, 91])
def test_the_sockets_path_fits_a_mac(size):
    with tempfile.TemporaryDirectory(dir="/tmp") as parent:
        (data := Path(parent, "x" * (size - len(f"{parent}//socket")))).mkdir()
        socket = PrivateServer(data)._new_socket_folder()
        socket.rmdir()
    assert len(bytes(socket / ".s.PGSQL.5432")) < 104 and (socket.parent == data) == (size < 90)
