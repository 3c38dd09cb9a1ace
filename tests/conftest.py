"""One private Postgres server for the whole run, and ways to talk to gek as users do."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import scipy.linalg  # noqa: F401  It has a BLAS of its own.
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from threadpoolctl import threadpool_limits

from gek.api.service import create_app
from gek.build import loading
from gek.build.job import Job
from gek.progress import Progress
from gek.requests.corpora import Load
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library
from tests.corpus import SMALL
from tests.service import GEK

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

threadpool_limits(1, "blas")  # As the command sets it for a service.

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")


def run(*arguments, stdin=None, env=None, ok=True, **options):
    """Runs the `gek` command, and checks whether it succeeded."""
    result = subprocess.run(
        [GEK, *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=600,
        **options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == ok, result.stderr
    return result


def share_pipelines(data_dir):
    """Parsers are fetched once for all runs, into this environment."""
    (kept := Path(sys.prefix, "pipelines")).mkdir(exist_ok=True)
    (data_dir / "pipelines").symlink_to(kept)


def new_data_dir():
    """A folder that the server's user can reach, which pytest's own are not under root."""
    return Path(tempfile.mkdtemp(prefix="gek-test-", dir="/tmp"))


@pytest.fixture(scope="session")
def database():
    for name in [name for name in os.environ if name.startswith("GEK_")]:
        del os.environ[name]
    os.environ["GEK_DATA_DIR"] = str(folder := new_data_dir())
    settings.cache_clear()
    share_pipelines(folder)
    database = Database(settings())
    database.read("SELECT 1")
    yield database
    database.close()
    database.server.stop()
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def library(database):
    return Library(database)


@pytest.fixture(scope="session")
def load(database, tmp_path_factory):
    """Loads texts as the files of a knowledge base, and returns its version."""

    def load(name, *texts, chunk_bytes=1 << 23, progress=None, **options):
        folder = tmp_path_factory.mktemp("corpus")
        paths = [folder / f"{number}.conllu" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        asked = Load(paths=paths, kb=name, **{"min_word_count": 1} | options)
        return loading.load(
            Job(database, name, progress=progress or Progress()), asked, chunk_bytes
        )

    return load


@pytest.fixture(scope="session")
def small(load):
    """The name of a knowledge base that is small enough to check by arithmetic."""
    return load("small", SMALL).name


@pytest.fixture(scope="session")
def client(library):
    return TestClient(create_app(library), base_url="http://localhost")


@pytest.fixture
def ask(client, small):
    """Posts one record to the small knowledge base."""

    def ask(route, params=None, **record):
        response = client.post(route, params={"kb": small} | (params or {}), json=record)
        assert response.status_code == 200, response.text
        return response.json()

    return ask


@pytest.fixture
def fresh_url(database):
    """The URL of a new, empty database on the same server."""
    name = f"fresh_{os.urandom(4).hex()}"
    with database.connect() as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return database.server.url().replace("@/postgres?", f"@/{name}?")


@pytest.fixture
def limit(monkeypatch):
    """Lowers a setting for one test."""
    return lambda name, value: monkeypatch.setattr(settings(), name, value)


@pytest.fixture(scope="session")
def starter(database):
    run("kb", "show", "starter")
    return "starter"


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a language model."""
    from tests import tiny_lm

    return tiny_lm.build(tmp_path_factory.mktemp("models") / "tiny")
