"""A stored version as a snapshot again."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from gek.store.catalogue import schema_of

if TYPE_CHECKING:
    from gek_loaders.snapshot import Snapshot

#: Gives the rows of a query.
Read = Callable[..., Sequence[Any]]
#: For each table of text: the column that orders it, and how many rows to read at once.
_PAGES = {"passages": ("position", 1_000), "mentions": ("id", 20_000)}


def export(read: Read, version_id: int, target: IO[bytes]) -> None:
    """Writes the snapshot file that holds a version's counts, and none of its text."""
    table = f"{schema_of(version_id)}.snapshot"
    for (part,) in read(f"SELECT part FROM {table} ORDER BY part", ()):
        target.write(read(f"SELECT data FROM {table} WHERE part = %s", (part,))[0][0])


def export_with_text(read: Read, version_id: int, target: IO[bytes], scratch: Path) -> None:
    from gek_loaders import archive

    scratch.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        archive.pack(unpack(read, version_id, Path(folder, "snapshot")), target, with_text=True)


def unpack(read: Read, version_id: int, folder: Path) -> Snapshot:
    """The snapshot that a version was published from, with its sentences."""
    import pyarrow as pa

    from gek_loaders import archive, examples

    with tempfile.NamedTemporaryFile(dir=folder.parent) as file:
        export(read, version_id, file.file)
        file.flush()
        snapshot = archive.unpack(Path(file.name), folder)
    for table, (order, n_rows) in _PAGES.items():
        schema = examples.TEXT[table]
        query = f"""SELECT {order}, {", ".join(schema.names)} FROM {schema_of(version_id)}.{table}
            WHERE {order} > %s::int8 ORDER BY 1 LIMIT {n_rows}"""
        if rows := read(query, (-1,)):
            with examples.open_writer(snapshot.path(table), schema) as writer:
                while rows:
                    _, *columns = zip(*rows, strict=True)
                    writer.write_batch(pa.record_batch(columns, schema=schema))
                    rows = read(query, (rows[-1][0],))
    return snapshot
