"""The connection to Postgres, with its schema up to date and its failures put plainly."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

import gek_migrations
from gek.errors import GekError, NotFoundError, UnavailableError
from gek.settings import Settings
from gek.store import server

if TYPE_CHECKING:
    import sqlalchemy as sa

_MIGRATIONS = Path(gek_migrations.__file__).parent
_MIGRATION_LOCK = 0x67656B
_CONNECT_SECONDS = 5
_RECOVERY_SECONDS = 60
_MAX_READERS = 16
#: A role's timeouts are for queries that people type, and would kill a load. The last is from 17.
_TIMEOUTS = """SELECT set_config('statement_timeout', %s, true), set_config('lock_timeout', '0', true),
    set_config('idle_in_transaction_session_timeout', '0', true),
    CASE WHEN current_setting('transaction_timeout', true) IS NOT NULL
    THEN set_config('transaction_timeout', '0', true) END"""


class DroppedError(NotFoundError):
    """The version was dropped while it was being read."""

    def __init__(self, message: str = "It was just dropped. See `gek kb list`.") -> None:
        super().__init__(message)


class Database:
    """Connects on first use. With no URL set, that starts the private server.

    On any other server, nothing outlasts a transaction, so that a pooler may stand in between.
    """

    def __init__(self, settings: Settings, timed: bool = False) -> None:
        """`timed` limits the time of each statement, as the service does."""
        self.settings = settings
        self._timeout = str(1000 * settings.max_statement_seconds * timed)
        self.server = None if settings.database_url else server.PrivateServer(settings.data_dir)
        self._idle: dict[int, list[psycopg.Connection[Any]]] = {}  # By process, for one that forks.
        self._readers = threading.Semaphore(_MAX_READERS)
        self._has_connected = False
        self._is_migrated = False
        self._migrating = threading.Lock()

    def connect(self) -> psycopg.Connection[Any]:
        """A new connection outside the pool."""
        connection = self._connect_privately(self.server) if self.server else self._connect_by_url()
        self._has_connected = True
        return connection

    def close(self) -> None:
        for connection in self._idle.pop(os.getpid(), ()):
            connection.close()

    def _connect_by_url(self) -> psycopg.Connection[Any]:
        assert self.settings.database_url
        url = self.settings.database_url.get_secret_value().replace("+psycopg://", "://", 1)
        try:
            parameters: dict[str, Any] = {
                "connect_timeout": _CONNECT_SECONDS,
                "tcp_user_timeout": 30_000,
            } | conninfo_to_dict(url)
        except psycopg.Error:  # Its message may quote the password.
            raise UnavailableError(
                "GEK_DATABASE_URL is not of the form postgresql://user:password@host/database. "
                "Percent-encode any special character in the password."
            ) from None
        if "@" in str(parameters.get("host")) + str(parameters.get("dbname")):
            raise UnavailableError("GEK_DATABASE_URL: write @ as %40 and / as %2F in the password.")
        return psycopg.connect(
            autocommit=True, prepare_threshold=None, client_encoding="utf8", **parameters
        )

    def _connect_privately(self, private: server.PrivateServer) -> psycopg.Connection[Any]:
        """Starts a server that crashed or is wanted for the first time, not one stopped since."""
        deadline = time.monotonic() + _RECOVERY_SECONDS
        leftovers: list[Path] = []
        while True:
            if socket := private.socket_folder():
                try:
                    connection = psycopg.connect(
                        f"port={server.PORT} user={server.USER} dbname={server.DATABASE} "
                        "hostaddr='' sslmode=disable client_encoding=utf8",
                        host=socket,
                        options=f"-c statement_timeout={self._timeout}",
                        autocommit=True,
                    )
                    if leftovers:
                        server.sweep(connection, leftovers)
                    return connection
                except psycopg.OperationalError as error:
                    if time.monotonic() > deadline or "too many clients" in str(error):
                        raise
                    time.sleep(0.05)
            elif self._has_connected:
                raise UnavailableError("The database is stopped. Start it with `gek db start`.")
            leftovers += private.start()

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """The rows of one query. This is the hot path, so it goes straight to the driver."""
        with self._explained():
            self._migrate()
            try:
                return self._read(query, parameters)
            except psycopg.OperationalError as error:
                if isinstance(error, psycopg.errors.QueryCanceled):
                    raise
                self.close()  # The idle connections may date from before a restart.
                return self._read(query, parameters)

    def _read(self, query: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
        with self._readers:
            idle = self._idle.setdefault(os.getpid(), [])
            try:
                connection = idle.pop()
            except IndexError:
                connection = self.connect()
            try:
                if self.server:
                    return connection.execute(
                        query, parameters, prepare=True, binary=True
                    ).fetchall()
                with connection.pipeline():  # One round trip, and one transaction.
                    connection.execute(_TIMEOUTS, [self._timeout])
                    cursor = connection.execute(query, parameters, binary=True)
                return cursor.fetchall()
            finally:
                if connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE:
                    idle.append(connection)

    @contextmanager
    def transaction(self, isolation: str = "READ COMMITTED") -> Iterator[sa.Connection]:
        with self._explained():
            self._migrate()
            with self._begin(isolation) as connection:
                yield connection

    @contextmanager
    def _begin(self, isolation: str = "READ COMMITTED") -> Iterator[sa.Connection]:
        """On a new connection: an idle one may have been closed while a corpus was counted."""
        import sqlalchemy as sa

        engine = sa.create_engine(
            "postgresql+psycopg://",
            creator=self.connect,
            poolclass=sa.NullPool,
            isolation_level=isolation,
            use_native_hstore=False,
        )
        with engine.begin() as connection:
            connection.exec_driver_sql(_TIMEOUTS, ("0",))
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if explained := _explain(getattr(error, "orig", error)):  # SQLAlchemy wraps it.
                raise explained from None
            raise

    def _migrate(self) -> None:
        if self._is_migrated:
            return
        with self._migrating:
            known = sorted(path.name[:4] for path in (_MIGRATIONS / "versions").glob("0*.py"))
            try:
                found = self._read("SELECT version_num FROM gek.alembic_version", ())[0][0]
            except psycopg.errors.UndefinedTable:
                found = None
            if found is not None and found not in known:
                raise UnavailableError(
                    f"A newer gek wrote this database (revision {found}). Upgrade gek."
                )
            if found != known[-1]:
                with self._begin() as connection:
                    _upgrade(connection)
            self._is_migrated = True


def _upgrade(connection: sa.Connection) -> None:
    import sqlalchemy as sa
    from alembic import command
    from alembic.config import Config

    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if connection.exec_driver_sql("SHOW server_encoding").scalar() != "UTF8":
        raise UnavailableError(
            "gek needs a database made with `CREATE DATABASE ... ENCODING UTF8`."
        )
    try:
        connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
        connection.exec_driver_sql("SELECT '{}/1'::sparsevec")
    except (sa.exc.NotSupportedError, sa.exc.ProgrammingError, sa.exc.OperationalError) as error:
        raise UnavailableError(
            f"The database lacks pgvector 0.7 or later ({_first_line(error.orig)}). Install it on "
            "the server and run `CREATE EXTENSION vector` in this database as a superuser, or "
            "unset GEK_DATABASE_URL to use a private server."
        ) from None
    connection.exec_driver_sql("CREATE SCHEMA IF NOT EXISTS gek")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def _first_line(error: BaseException | None) -> str:
    return " ".join(str(error).partition("\n")[0].split())


def _explain(error: BaseException | None) -> GekError | None:
    reason = _first_line(error)
    if isinstance(error, psycopg.errors.UndefinedTable | psycopg.errors.InvalidSchemaName):
        return DroppedError()
    if isinstance(error, psycopg.errors.QueryCanceled) and "timeout" in reason:
        return UnavailableError(
            "A query took too long. Try again, or raise GEK_MAX_STATEMENT_SECONDS."
        )
    if isinstance(error, psycopg.errors.DiskFull):
        return UnavailableError(f"The database's disk is full ({reason}). Free some space.")
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        return UnavailableError(f"The database refused: {reason}. Grant the user that right.")
    if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError):
        return UnavailableError(
            f"The database is not available: {reason}. Check `gek db status` and GEK_DATABASE_URL."
        )
    return None
