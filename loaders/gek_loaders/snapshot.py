"""A snapshot: the counts of a corpus before any threshold, as sorted Parquet tables."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gek_loaders.examples import TEXT
from gek_loaders.manifest import DENSE_SPACES, Manifest, Options
from gek_loaders.tags import CORE_ROLES

BATCH_ROWS = 1 << 20


def _counts_by(*keys: str) -> pa.Schema:
    return pa.schema([*((key, pa.string()) for key in keys), ("count", pa.int64())])


COUNTS = {
    "forms": _counts_by("lemma", "word_class", "form"),
    "instances": _counts_by(*CORE_ROLES, "preps"),
    "windows": _counts_by("word", "context"),
}
#: Vectors are little-endian float16, and weights float32.
_VECTORS = pa.schema({"lexeme": pa.string(), "vector": pa.binary()})
SCHEMAS = COUNTS | {
    #: The lemma of each key in the counts that is not its own.
    "repairs": pa.schema(dict.fromkeys(("word_class", "key", "lemma"), pa.string())),
    **dict.fromkeys(DENSE_SPACES, _VECTORS),
    "network": pa.schema({"name": pa.string(), "n_rows": pa.int64(), "weights": pa.binary()}),
}


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    manifest: Manifest

    def path(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    @property
    def tables(self) -> list[str]:
        return [table for table in SCHEMAS if self.path(table).exists()]

    @property
    def text_tables(self) -> list[str]:
        return [table for table in TEXT if self.path(table).exists()]

    def batches(self, table: str, n_rows: int = BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        yield from pq.ParquetFile(self.path(table)).iter_batches(n_rows)


@contextmanager
def spilling_database(folder: Path, memory: int) -> Iterator[duckdb.DuckDBPyConnection]:
    """DuckDB within half of a budget in bytes; the rest is for the rows that it hands over."""
    settings: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{memory // 2}B",
        "temp_directory": str(folder / "spill"),
        "autoinstall_known_extensions": False,
    }
    pa.default_memory_pool().release_unused()  # DuckDB cannot use what Arrow keeps.
    with duckdb.connect(config=settings) as database:
        with suppress(duckdb.InvalidInputException):  # In a notebook that could show none anyway.
            database.execute("SET enable_progress_bar = false")
        try:
            yield database
        except Exception as error:
            if re.search("Query interrupted|INTERRUPT", str(error)):  # DuckDB's words for Ctrl-C.
                raise KeyboardInterrupt from None
            raise


class TableDigest:
    """A checksum of a table's values that neither batch size nor Parquet's encoding moves."""

    def __init__(self, schema: pa.Schema) -> None:
        self._columns = [(hashlib.sha256(), hashlib.sha256()) for _ in schema]

    def update(self, batch: pa.RecordBatch) -> None:
        for (sizes, values), column in zip(self._columns, batch.columns, strict=True):
            if pa.types.is_primitive(column.type):
                values.update(column.to_numpy())
            elif len(column):
                sizes.update(pc.binary_length(column).to_numpy())
                joined = pa.ListArray.from_arrays([0, len(column)], column.cast(pa.binary()))
                values.update(pc.binary_join(joined, b"")[0].as_buffer())

    def hexdigest(self) -> str:
        digests = (part.digest() for column in self._columns for part in column)
        return hashlib.sha256(b"".join(digests)).hexdigest()


def content_hash(options: Options, digests: Mapping[str, str]) -> str:
    """Identifies the numbers of a version: file names, order and chunking play no part."""
    chosen = {key: value for key, value in asdict(options).items() if value}
    return hashlib.sha256(json.dumps([chosen, digests], sort_keys=True).encode()).hexdigest()[:16]


def write_table(path: Path, schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> str:
    """Writes sorted rows compactly, and returns their checksum."""
    digest = TableDigest(schema)
    with pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=False,
        column_encoding={
            column.name: "DELTA_BYTE_ARRAY" if column.type == pa.string() else "PLAIN"
            for column in schema
        },
    ) as writer:
        for batch in batches:
            digest.update(batch := batch.cast(schema))
            writer.write_batch(batch)
    return digest.hexdigest()


def sum_counts(
    database: duckdb.DuckDBPyConnection, table: str, parts: Sequence[Path], path: Path
) -> str:
    """Adds up the parts of one table into `path`, and returns its checksum."""
    schema = SCHEMAS[table]
    keys = ", ".join(schema.names[:-1])
    rows = read_parquet(database, parts).aggregate(f"{keys}, sum(count)::BIGINT AS count", keys)
    rows = rows.order(keys)
    return write_table(path, schema, rows.to_arrow_reader(BATCH_ROWS))


def read_parquet(
    database: duckdb.DuckDBPyConnection, paths: Sequence[Path]
) -> duckdb.DuckDBPyRelation:
    """Reads just these files: DuckDB would take their paths for patterns or partitions."""
    literals = ["".join(f"[{c}]" if c in "[*?" else c for c in str(path)) for path in paths]
    return database.read_parquet(literals, hive_partitioning=False)
