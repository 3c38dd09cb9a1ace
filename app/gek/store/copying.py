"""Filling one version's tables with binary COPY, while the caller derives the next rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from pgpq import ArrowToPostgresBinaryEncoder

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
            self._submit(self._copy, table, batch)

    def index(self, table: sa.Table) -> None:
        """Builds the table's indexes, which is quicker once it is full."""
        for index in table.indexes:
            self._submit(index.create, self._connection)

    def wait(self, leaving: int = 0) -> None:
        while len(self._jobs) > leaving:
            self._jobs.popleft().result()

    def _submit(self, job: Callable[..., None], *arguments: Any) -> None:
        self.wait(leaving=_BATCHES_AHEAD)
        self._jobs.append(self._thread.submit(job, *arguments))

    def _copy(self, table: sa.Table, batch: pa.RecordBatch) -> None:
        encoder = ArrowToPostgresBinaryEncoder(batch.schema)
        target = f"{self._schema}.{table.name} ({', '.join(batch.schema.names)})"
        driver: Any = self._connection.connection.driver_connection
        with driver.cursor().copy(f"COPY {target} FROM STDIN (FORMAT BINARY, FREEZE)") as copy:
            for data in (encoder.write_header(), encoder.write_batch(batch), encoder.finish()):
                copy.write(data)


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
