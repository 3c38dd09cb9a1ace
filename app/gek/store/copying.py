"""Filling one version's tables with binary COPY, while the caller derives the next rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from gek.settings import Settings
from gek.store.copy_format import COPY_END, COPY_START, copy_rows
from gek.store.database import Database

_BATCHES_AHEAD = 4


class Writer:
    """Runs its jobs in order, on one connection and one thread."""

    def __init__(self, connection: sa.Connection, schema: str, thread: ThreadPoolExecutor) -> None:
        self._connection = connection
        self._schema = schema
        self._thread = thread
        self._jobs: deque[Future[None]] = deque()

    def copy(self, table: sa.Table, batches: Iterable[pa.RecordBatch]) -> None:
        for batch in batches:
            self._submit(self._copy, table, batch.schema.names, copy_rows(batch))

    def index(self, tables: Iterable[sa.Table]) -> None:
        """Builds the tables' indexes, which is quicker once they are full."""
        for index in (index for table in tables for index in table.indexes):
            self._submit(index.create, self._connection)

    def read(self, query: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
        """From what has been copied so far."""
        self.wait()
        driver: Any = self._connection.connection.driver_connection
        return list(driver.execute(query, parameters, binary=True))

    def wait(self, leaving: int = 0) -> None:
        while len(self._jobs) > leaving:
            self._jobs.popleft().result()

    def _submit(self, job: Callable[..., None], *arguments: Any) -> None:
        self.wait(leaving=_BATCHES_AHEAD)
        self._jobs.append(self._thread.submit(job, *arguments))

    def _copy(self, table: sa.Table, columns: list[str], rows: memoryview) -> None:
        target = f"{self._schema}.{table.name} ({', '.join(columns)})"
        driver: Any = self._connection.connection.driver_connection
        with driver.cursor().copy(f"COPY {target} FROM STDIN (FORMAT BINARY, FREEZE)") as copy:
            for data in (COPY_START, rows, COPY_END):
                copy.write(data)


class Uncommitted(Database):
    """The database as a writer's transaction sees it."""

    def __init__(self, settings: Settings, writer: Writer) -> None:
        super().__init__(settings)
        self._writer = writer

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self._writer.read(query, parameters)


@contextmanager
def writing(connection: sa.Connection, schema: str, tables: sa.MetaData) -> Iterator[Writer]:
    """Makes a schema with these tables, inside the connection's transaction."""
    connection.execute(sa.schema.CreateSchema(schema))
    connection.execution_options(schema_translate_map={None: schema})
    for table in tables.sorted_tables:
        connection.execute(sa.schema.CreateTable(table))
        for column in table.columns:
            if not isinstance(column.type, sa.Integer | sa.Text):  # Packed numbers barely compress.
                alter = f"ALTER TABLE {schema}.{table.name} ALTER {column.name}"
                connection.exec_driver_sql(f"{alter} SET STORAGE EXTERNAL")
    thread = ThreadPoolExecutor(1)
    try:
        writer = Writer(connection, schema, thread)
        yield writer
        writer.wait()
    except KeyboardInterrupt:
        driver: Any = connection.connection.driver_connection
        driver.cancel_safe()
        raise
    finally:
        thread.shutdown(cancel_futures=True)
