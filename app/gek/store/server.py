"""The private PostgreSQL server in the data folder. It has a socket and no TCP port."""

import grp
import logging
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from gek.errors import UnavailableError

if TYPE_CHECKING:
    import psutil
    import psycopg
    from filelock import BaseFileLock

log = logging.getLogger("gek")

USER, DATABASE, PORT = "gek", "postgres", 5432
#: On a Mac, a socket's whole path may have 103 bytes.
_MAX_SOCKET_FOLDER_BYTES = 103 - len(f"/.s.PGSQL.{PORT}")
#: Neither `useradd` nor systemd hands these out.
_UNASSIGNED_IDS = range(60_900, 61_100)
_CONFIGURATION = f"""
listen_addresses = ''
port = {PORT}
max_connections = 200
shared_buffers = 512MB
maintenance_work_mem = 512MB
jit = off
# Tables that are filled in the transaction that made them then skip the write-ahead log.
wal_level = minimal
max_wal_senders = 0
"""


@dataclass(frozen=True)
class PrivateServer:
    folder: Path

    @property
    def prefix(self) -> Path:
        return self.folder / "postgresql-18"

    @property
    def data(self) -> Path:
        return self.folder / "database"

    @property
    def log_file(self) -> Path:
        return self.data / "server.log"

    def socket_folder(self) -> str | None:
        """Where the server said it would listen; None if it was stopped or never started."""
        try:
            return (self.data / "postmaster.pid").read_text().splitlines()[4] or None
        except FileNotFoundError, NotADirectoryError, IndexError:
            return None
        except PermissionError:
            raise UnavailableError(
                f"{self.data} belongs to another user. Set GEK_DATA_DIR to a folder of your own."
            ) from None

    def url(self) -> str:
        """The running server's address, for psql and pg_dump."""
        return f"postgresql://{USER}@/{DATABASE}?host={quote(self.socket_folder() or '')}"

    def pid(self) -> int | None:
        """The process number of the running server."""
        with suppress(OSError, ValueError, IndexError):
            pid = int((self.data / "postmaster.pid").read_text().splitlines()[0])
            return pid if any(process.pid == pid for process in self._processes()) else None
        return None

    def start(self) -> list[Path]:
        """Installs, creates and starts the server, as far as each is needed.

        After a crash, returns the table files from before it, for `sweep`.
        """
        with self._lock():
            if self.pid():
                return []
            self._install()
            self._create()
            if (owner := _owner()) and self.data.stat().st_uid != owner["user"]:
                self._give_to_server(self.data, everything=True)
            has_crashed = self.socket_folder() is not None
            self._clear_crash()
            files = list(self.data.glob("base/*/[0-9]*")) if has_crashed else []
            socket = str(self._new_socket_folder()).replace("\\", "\\\\").replace("'", "''")
            configuration = f"{_CONFIGURATION}unix_socket_directories = '{socket}'\n"
            (self.data / "gek.conf").write_text(configuration)
            self._give_to_server(self.data / "gek.conf")
            self._run("pg_ctl", "start", "--timeout=600", "--log=server.log")
        return files

    def stop(self) -> bool:
        """Returns whether the server was running."""
        if not self.data.exists():
            return False
        with self._lock():
            socket = self.socket_folder()
            if running := bool(self.pid()):
                self._run("pg_ctl", "stop", "--timeout=600", "--mode=fast")
            self._clear_crash()
            if socket:
                with suppress(OSError):
                    Path(socket).rmdir()
        return running

    def _lock(self) -> BaseFileLock:
        from filelock import FileLock

        try:
            missing = [path for path in (self.folder, *self.folder.parents) if not path.exists()]
            self.folder.mkdir(parents=True, exist_ok=True)
            if os.geteuid() == 0:  # The server's user must pass through, and need not list.
                for path in {self.folder, *missing}:
                    path.chmod(path.stat().st_mode | 0o011)
            (self.folder / "server.lock").touch()
        except OSError as error:
            raise UnavailableError(
                f"Cannot use {self.folder}: {error.strerror}. Set GEK_DATA_DIR to another folder."
            ) from None
        return FileLock(self.folder / "server.lock")

    def _install(self) -> None:
        if set(str(self.folder)) & set('$`"\\\n'):  # Postgres starts its programs through a shell.
            raise UnavailableError(
                f"Postgres cannot run from {self.folder}. Set GEK_DATA_DIR to a path with no "
                "dollar sign, backslash, backquote or double quote."
            )
        if os.geteuid() == 0 and subprocess.run(["test", "-x", self.folder], **_owner()).returncode:
            raise UnavailableError(
                f"As root, Postgres runs as another user, who cannot reach {self.folder}. "
                "Set GEK_DATA_DIR to a folder outside root's home, such as /var/lib/gek."
            )
        if (done := self.prefix / "installed").exists():
            return
        log.info("Installing PostgreSQL and pgvector into %s (40 MB, once)", self.folder)
        shutil.rmtree(self.prefix, ignore_errors=True)
        command = [sys.executable, "-P", "-m", "gek.store.install_server", str(self.prefix)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            raise UnavailableError(
                f"Cannot install PostgreSQL from conda-forge: {result.stderr.strip()[-300:]} "
                "Check the network, or set GEK_DATABASE_URL to a server that has pgvector."
            )
        done.touch()

    def _create(self) -> None:
        if self.data.exists():
            return
        shutil.rmtree(gate := self.folder / "database.new", ignore_errors=True)
        gate.mkdir(mode=0o700)
        (draft := gate / "data").mkdir(mode=0o700)
        if owner := _owner():
            # initdb needs a user with a name. Without the group, no other process of it gets in.
            os.chown(gate, 0, owner["group"])
            gate.chmod(0o710)
            os.chown(draft, pwd.getpwnam("nobody").pw_uid, owner["group"])
        locale = ("--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8")
        self._run("initdb", f"--username={USER}", "--auth=trust", "-E", "UTF8", *locale, data=draft)
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write("include 'gek.conf'\n")
        self._give_to_server(draft, everything=True)
        draft.rename(self.data)
        gate.rmdir()

    def _processes(self) -> list[psutil.Process]:
        """The server's live processes, all of which work in its data folder."""
        import psutil

        return [
            process
            for process in psutil.process_iter(["name", "cwd"])
            if process.info["name"] == "postgres" and process.info["cwd"] == str(self.data)
        ]

    def _clear_crash(self) -> None:
        """After `kill -9`, orphaned backends and lock files would block the next start."""
        import psutil

        for orphan in (orphans := self._processes()):
            with suppress(psutil.NoSuchProcess):
                orphan.kill()
        psutil.wait_procs(orphans, timeout=3)
        if socket := self.socket_folder():
            for name in (f".s.PGSQL.{PORT}", f".s.PGSQL.{PORT}.lock"):
                Path(socket, name).unlink(missing_ok=True)
        (self.data / "postmaster.pid").unlink(missing_ok=True)

    def _new_socket_folder(self) -> Path:
        """Anyone who can reach the socket may connect, so its folder admits one user only."""
        folder = self.folder / "socket"
        if len(bytes(folder)) > _MAX_SOCKET_FOLDER_BYTES or "," in str(folder):
            folder = Path(tempfile.mkdtemp(prefix="gek-", dir="/tmp"))
        folder.mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)
        self._give_to_server(folder)
        return folder

    def _give_to_server(self, path: Path, everything: bool = False) -> None:
        if owner := _owner():
            for one in (*(path.rglob("*") if everything else ()), path):
                os.chown(one, owner["user"], owner["group"], follow_symlinks=False)

    def _run(self, program: str, *arguments: str, data: Path | None = None) -> None:
        data = data or self.data
        owner = _owner() and _owner() | {"user": data.stat().st_uid}
        result = subprocess.run(
            [self.prefix / "bin" / program, *arguments],
            cwd=data,
            env={"PGDATA": ".", "PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
            **owner,
        )
        if result.returncode:
            reason = " ".join(result.stderr.split())
            where = f" See {self.log_file}." if self.log_file.exists() else ""
            raise UnavailableError(f"The private database failed: {reason}{where}")


def sweep(connection: psycopg.Connection[Any], files: list[Path]) -> None:
    """Deletes the files of tables that a crash left uncommitted, which Postgres itself never does.

    `files` were listed while the server was down, so none belongs to a transaction of this run.
    """
    ((database, known),) = connection.execute(
        """SELECT (SELECT oid::text FROM pg_database WHERE datname = current_database()),
        array_agg(pg_relation_filenode(oid)::text) FROM pg_class"""
    )
    for file in files:
        if file.parent.name == database and re.split(r"[._]", file.name)[0] not in known:
            file.unlink(missing_ok=True)


def _owner() -> dict[str, Any]:
    """Who runs the server, as arguments to `subprocess.run`.

    Postgres refuses to be root, and any process of its user could read its files. So it gets
    a number that belongs to no account.
    """
    if os.geteuid() != 0:
        return {}
    taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
    number = next(number for number in _UNASSIGNED_IDS if number not in taken)
    return {"user": number, "group": number, "extra_groups": []}
