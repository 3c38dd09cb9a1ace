"""Ways to lose work or to exhaust the service, each against real processes. Every loop is bounded.

CI runs this file. `make stress` runs it with the longer trials in stress.py.
"""

import os
import resource
import shutil
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psutil
import psycopg
import pytest

from gek.store import catalogue
from tests.conftest import GEK, ROOT, new_data_dir, run
from tests.corpus import SMALL
from tests.service import free_port, serving

STARTER_FILE = ROOT / "app/gek/starter/starter.gek"
TRIPLE = {"subject": "author", "verb": "began", "object": "book"}


def commonest(url, pos, n):
    return [
        one["lexeme"] for one in httpx.get(f"{url}/lexemes?pos={pos}&limit={n}").json()["lexemes"]
    ]


@contextmanager
def growth(process):
    """Yields a list that ends up with the most MB that the process and its children gained."""

    def size():
        family = psutil.Process(process.pid)
        total = 0
        for one in (family, *family.children(recursive=True)):
            with suppress(psutil.Error):
                memory = one.memory_info()
                total += memory.rss - memory.shared
        return total >> 20

    before, most, done = size(), [0], threading.Event()

    def watch():
        while not done.wait(0.02):
            most[0] = max(most[0], size() - before)

    (thread := threading.Thread(target=watch)).start()
    try:
        yield most
    finally:
        done.set()
        thread.join()


def test_zeros_in_each_cache_file_change_no_score(database, starter):
    table = "subject,verb,object\nauthor,began,book\nchef,finished,meal\npilot,started,plane\n"
    asked = ("covert-event", "-", "--model", "adaptive", "--format", "json")
    before = run(*asked, stdin=table).stdout
    for file in catalogue.cache_folder(
        database, catalogue.find_version(database, starter).kb_hash
    ).iterdir():
        status = file.stat()
        with file.open("r+b") as stream:
            for place in range(4096, status.st_size - (1 << 17), 1 << 19):
                stream.seek(place)
                stream.write(bytes(1 << 16))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run(*asked, stdin=table).stdout == before


@pytest.mark.parametrize("stage", ["Weighing vectors", "Counting events", "Indexing"])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "kill"])
def test_an_interrupted_import_is_quiet_and_publishes_nothing(database, stage, sent):
    command = [GEK, "import", STARTER_FILE, "--kb", "stopped"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith(stage) for line in process.stderr)
        time.sleep(0.3)
        process.send_signal(sent)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert "stopped" not in run("kb", "list").stdout


def test_a_restore_that_is_killed_changes_nothing(starter, fresh_url, tmp_path):
    run("db", "backup", backup := tmp_path / "all.gekdb")
    env = {"GEK_DATABASE_URL": fresh_url}
    run("load", "-", "--kb", "mine", "--min-word-count", 1, stdin=SMALL, env=env)
    before = [
        run(*asked, env=env).stdout
        for asked in (("kb", "list"), ("events", "book", "--kb", "mine"))
    ]
    with (
        backup.open("rb") as file,
        subprocess.Popen(
            [GEK, "db", "restore", "-", "--yes"],
            stdin=file,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | env,
        ) as process,
    ):
        assert any(line.startswith("Counting events") for line in process.stderr)
        assert run("events", "book", "--kb", "mine", env=env).stdout == before[1]
        process.kill()
    assert [
        run(*asked, env=env).stdout
        for asked in (("kb", "list"), ("events", "book", "--kb", "mine"))
    ] == before


def test_a_read_only_data_folder(database, fresh_url):
    """Root may write anywhere, so it gives up that power for these commands."""
    folder = new_data_dir()
    env = {"GEK_DATABASE_URL": fresh_url}
    load = ["load", "-", "--kb", "a", "--min-word-count", "1"]
    run(*load, stdin=SMALL, env=env)
    (folder / "work").mkdir(mode=0o500)
    folder.chmod(0o500)
    weak = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)

    def gek(*arguments, **more):
        own = os.environ | {"GEK_DATA_DIR": str(folder)} | more
        return subprocess.run(
            [*weak, GEK, *arguments], input=SMALL, env=own, capture_output=True, text=True
        )

    assert "write" in gek("events", "book", "--kb", "a", **env).stdout
    for refused in (gek(*load, **env), gek("kb", "list"), gek("token")):
        (line,) = refused.stderr.splitlines()
        assert "Permission denied" in line and "GEK_" in line
    folder.chmod(0o700)
    (folder / "work").rmdir()
    folder.rmdir()


def test_pgbouncer_in_transaction_mode_with_a_hurried_role(database, fresh_url, tmp_path):
    name, port, folder = fresh_url.split("/")[3].partition("?")[0], free_port(), new_data_dir()
    with database.connect() as connection:
        for setting in ("statement", "idle_in_transaction_session"):
            connection.execute(f"ALTER DATABASE {name} SET {setting}_timeout = 200")
    (folder / "users").write_text('"gek" ""\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n{name} = host={database.server.socket_folder()}\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = trust\n"
        f"auth_file = {folder}/users\npool_mode = transaction\ndefault_pool_size = 3\n"
    )
    folder.chmod(0o755)
    owner = {"user": database.server.data.stat().st_uid} if os.geteuid() == 0 else {}
    env = {
        "GEK_DATABASE_URL": f"postgresql://gek@127.0.0.1:{port}/{name}",
        "GEK_DATA_DIR": str(tmp_path),
    }
    with subprocess.Popen(
        ["/usr/sbin/pgbouncer", "-q", folder / "pgbouncer.ini"], **owner
    ) as pooler:
        try:
            time.sleep(0.5)
            with (
                serving(env=env) as (url, _),
                ThreadPoolExecutor(8) as pool,
            ):  # Publishes the starter.
                answers = pool.map(
                    lambda _: httpx.post(f"{url}/covert-event", json=TRIPLE), range(80)
                )
                assert {answer.json()["covert_event"] for answer in answers} == {"write"}
            run("db", "backup", tmp_path / "all.gekdb", env=env)
            with psycopg.connect(env["GEK_DATABASE_URL"]) as other:  # gek left no setting behind.
                assert other.execute("SHOW statement_timeout").fetchone() == ("200ms",)
        finally:
            pooler.terminate()
            shutil.rmtree(folder)


def test_legal_requests_stay_within_memory(starter):
    with serving() as (url, process), ThreadPoolExecutor(4) as pool:
        rows = (f"author,began,{noun},{'y' * 2000}\n" for noun in commonest(url, "n", 2000))
        with growth(process) as repeated:
            refused = httpx.post(
                f"{url}/covert-event?k=1000",
                content="subject,verb,object,text\n" + "".join(rows),
                timeout=60,
            )
        assert "GEK_MAX_ANSWER_BYTES" in refused.json()["detail"]
        paths = [f"{url}/events?limit=100000&cue={cue}&cue=time" for cue in commonest(url, "v", 4)]
        with growth(process) as listed:
            answers = list(pool.map(lambda path: httpx.get(path, timeout=300), paths))
        assert all(len(answer.json()["events"]) > 50_000 for answer in answers)
    print(f"a refusal: {repeated[0]} MB; four look-ups of 100,000 events: {listed[0]} MB")
    assert repeated[0] < 300 and listed[0] < 700


def test_a_table_whose_client_has_left_is_given_up(starter):
    with serving() as (url, process):
        rows = (f"author,began,{noun}\n" for noun in commonest(url, "n", 2400))
        body = ("subject,verb,object\n" + "".join(rows)).encode()
        head = f"POST /covert-event?k=1000 HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        clients = [socket.create_connection(("127.0.0.1", httpx.URL(url).port)) for _ in range(3)]
        for client in clients:
            client.sendall(head.encode() + body)
        time.sleep(2)
        assert psutil.Process(process.pid).children()
        for client in clients:
            client.close()
        time.sleep(1.5)
        assert not psutil.Process(process.pid).children()
        assert httpx.get(f"{url}/events?cue=take&limit=100000&offset=50000", timeout=60).json()[
            "events"
        ]


def test_a_new_slot_table_does_not_hold_up_other_requests(starter):
    with serving() as (url, _), ThreadPoolExecutor(1) as pool, httpx.Client() as client:
        item = {"noun": "kitchen", "verb": "cook", "role": "prep:in,on,at,of,to,with,for"}
        slow, n_answered = pool.submit(httpx.post, f"{url}/thematic-fit", json=item, timeout=60), 0
        time.sleep(0.1)
        while not slow.done() and n_answered < 10_000:
            n_answered += client.get(f"{url}/health").is_success
        assert slow.result().json()["fit"] and n_answered > 10


@pytest.mark.parametrize(("hard", "n_clients"), [(256, 60), (4096, 300)])
def test_256_open_files_are_enough(database, starter, hard, n_clients):
    names = [f"few{n}" for n in range(8)]
    for copies, name in enumerate(names, 1):  # Each has cache files of its own.
        run("load", "-", "--kb", name, "--min-word-count", 1, stdin=SMALL * copies)
    roles = [
        name
        for (name,) in database.read(
            f"SELECT name FROM {catalogue.find_version(database, starter).schema}.roles LIMIT 70 OFFSET 1"
        )
    ]

    def ask(n):
        with httpx.Client(base_url=url, timeout=120) as client:
            statuses = {client.get("/health").status_code}
            together.wait(60)
            item = {"noun": "book", "verb": "write", "role": roles[n % len(roles)]}
            statuses.add(client.post("/thematic-fit", json=item).status_code)
            return statuses | {
                client.post(f"/covert-event?kb={names[n % 8]}", json=TRIPLE).status_code
            }

    together = threading.Barrier(n_clients)
    few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))}
    with serving(**few) as (url, _), ThreadPoolExecutor(n_clients) as pool:
        assert set().union(*pool.map(ask, range(n_clients))) == {200}
