"""Publishing a snapshot as a new version, in one transaction. Every version comes this way."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from gek.build import event_rows
from gek.build.instance_rows import write_instances
from gek.build.vector_rows import window_rows
from gek.build.vocabulary import Block, Vocabulary, form_rows, read_vocabulary
from gek.errors import GekError
from gek.model.roles import HEAD, XCOMP
from gek.store import catalogue, encoding, schema
from gek.store.catalogue import Version
from gek.store.copying import Uncommitted, Writer, writing
from gek.store.database import Database
from gek.store.knowledge import KnowledgeBase
from gek_loaders import archive
from gek_loaders.examples import LINE_BITS, read_batches
from gek_loaders.manifest import DENSE_SPACES
from gek_loaders.snapshot import Snapshot, spilling_database
from gek_migrations.formats import complete_format_1
from gek_migrations.views import create_views, views_of

_SNAPSHOT_PART_BYTES = 8 << 20


def write_version(
    database: Database,
    connection: sa.Connection,
    snapshot: Snapshot,
    memory: int,
    stage: Callable[[str], None],
) -> dict[str, Any]:
    """Fills a new schema and its cache, and returns its row for `enter`."""
    manifest = asdict(snapshot.manifest)
    with spilling_database(snapshot.folder, memory) as work:
        next_id = sa.func.nextval(sa.func.pg_get_serial_sequence("gek.versions", "id"))
        version_id, schemas = 0, sa.inspect(connection).get_schema_names()
        # A backup restored over a later state leaves schemas that the catalogue does not know.
        while not version_id or catalogue.schema_of(version_id) in schemas:
            version_id = connection.execute(sa.select(next_id)).scalar_one()
        with writing(connection, catalogue.schema_of(version_id), schema.version) as writer:
            stage("Weighing vectors")
            vocabulary = read_vocabulary(snapshot, work)
            sizes = {"tokens": snapshot.manifest.tokens, "lexemes": vocabulary.n_nouns_and_verbs}
            sizes |= write_instances(writer, snapshot, vocabulary, work)
            writer.copy(schema.forms, form_rows(work))
            sizes |= _write_text(writer, snapshot, vocabulary)
            if snapshot.manifest.options.window:
                stage("Weighing window vectors")
                _write_windows(writer, snapshot, vocabulary, work)
            _write_learned(writer, snapshot, vocabulary)
            _write_file(writer, snapshot)
            writer.index(set(schema.version.sorted_tables) - {schema.events, schema.cues})
            stage("Counting events")
            sizes["events"] = event_rows.count_events(
                work, snapshot.manifest.options.min_event_count
            )
            if not sizes["events"] and not snapshot.manifest.options.window:
                raise GekError(_why_no_events(snapshot, sizes))
            _write_events(writer, event_rows.commonest_first(work), len(vocabulary.lexemes))
            work.close()  # The cache needs its memory.
            pa.default_memory_pool().release_unused()
            stage("Indexing")
            row = {
                "id": version_id,
                "kb_hash": manifest["kb_hash"],
                "manifest": manifest,
                "sizes": sizes,
            }
            unnamed = Version(**row, name="", number=0, published=datetime.now(UTC))
            kb = KnowledgeBase(Uncommitted(database.settings, writer), unnamed)
            # Slot tables are worked out while Postgres indexes.
            kb.warm(once_read=lambda: writer.index([schema.cues, schema.events]))
    return row


def enter(connection: sa.Connection, row: dict[str, Any]) -> None:
    """Enters a written version in the catalogue. `row` also has its name and number."""
    connection.execute(
        schema.versions.insert().values({"published": sa.func.clock_timestamp()} | row)
    )
    complete_format_1(connection)
    views = views_of(row["id"], row["name"], row["number"])
    create_views(connection, views, catalogue.schema_of(row["id"]))


def _write_events(writer: Writer, blocks: Iterable[Block], n_lexemes: int) -> None:
    n_events, n_postings = 0, np.zeros(n_lexemes, np.int64)
    for events in blocks:
        rows, cue_rows = event_rows.event_and_cue_rows(events, n_events, n_postings)
        writer.copy(schema.events, [rows])
        writer.copy(schema.cues, [cue_rows])
        n_events += len(rows)


def _write_windows(
    writer: Writer, snapshot: Snapshot, vocabulary: Vocabulary, work: duckdb.DuckDBPyConnection
) -> None:
    n_rows = 0
    for rows in window_rows(snapshot, vocabulary, work):
        writer.copy(schema.window_vectors, [rows])
        n_rows += len(rows)
    if not n_rows:
        raise GekError(
            "No two words keep each other company, so nothing was published. For a small corpus, "
            "lower `--min-word-count`; otherwise check its tags with `gek inspect`."
        )


def _write_learned(writer: Writer, snapshot: Snapshot, vocabulary: Vocabulary) -> None:
    for space in set(DENSE_SPACES).intersection(snapshot.tables):
        for batch in snapshot.batches(space, 1 << 14):
            rows = {
                "space": [space] * len(batch),
                "lexeme": pc.index_in(batch["lexeme"], vocabulary.names),
                "vector": [encoding.write_vector(half) for half in batch["vector"].to_pylist()],
            }
            writer.copy(schema.dense_vectors, [pa.record_batch(rows)])
    if "network" in snapshot.tables:
        writer.copy(schema.network, snapshot.batches("network"))


def _write_text(writer: Writer, snapshot: Snapshot, vocabulary: Vocabulary) -> dict[str, int]:
    files: set[int] = set()
    for batch in read_batches(snapshot.path("passages")) if snapshot.text_tables else ():
        files.update((batch["position"].to_numpy() >> LINE_BITS).tolist())
        writer.copy(schema.passages, [batch])
    n_rows = 0
    for batch in read_batches(snapshot.path("mentions")) if files else ():
        verbs, nouns = (vocabulary.number(batch["word"], pos) for pos in "vn")
        is_verb = pc.is_in(batch["role"], pa.array([*HEAD.members, *XCOMP.members]))
        lexemes = np.where(is_verb, verbs, nouns).astype(np.int32)
        ids = np.arange(n_rows, n_rows := n_rows + len(batch), dtype=np.int32)
        batch = batch.append_column("lexeme", pa.array(lexemes))
        writer.copy(schema.mentions, [batch.append_column("id", pa.array(ids))])
    return {
        "has_text": int(bool(files)),
        "files_without_text": len(snapshot.manifest.sources) - len(files),
    }


def _write_file(writer: Writer, snapshot: Snapshot) -> None:
    with tempfile.TemporaryFile(dir=snapshot.folder) as file:
        archive.pack(snapshot, file)
        file.seek(0)
        for number, data in enumerate(iter(lambda: file.read(_SNAPSHOT_PART_BYTES), b"")):
            row = {"part": pa.array([number], pa.int32()), "data": [data]}
            writer.copy(schema.snapshot, [pa.record_batch(row)])


def next_number(connection: sa.Connection, name: str, kb_hash: str, base: Version | None) -> int:
    """Also locks the name, so that two loads of it commit one after the other.

    If `base` is given, it must still be the newest.
    """
    names, versions = schema.names, schema.versions
    claim = insert(names).values(name=name, last_number=0)
    claim = claim.on_conflict_do_update(index_elements=[names.c.name], set_={"name": name})
    last: int = connection.execute(claim.returning(names.c.last_number)).scalar_one()
    taken = connection.scalars(sa.select(versions.c.number).where(versions.c.name == name)).all()
    if base and max(taken, default=None) != base.number:
        raise GekError(f"{name} changed while this ran on {base}. Run the command again.")
    number = last + 1
    if name == catalogue.STARTER:
        shipped = catalogue.SHIPPED.get(kb_hash)
        number = (
            shipped
            if shipped and shipped not in taken
            else max(number, catalogue.FIRST_OWN_STARTER)
        )
    connection.execute(
        names.update().where(names.c.name == name).values(last_number=max(last, number))
    )
    return number


def _why_no_events(snapshot: Snapshot, sizes: dict[str, int]) -> str:
    options = snapshot.manifest.options
    causes = [f"{count:,} {why}" for why, count in snapshot.manifest.skipped.items()]
    thresholds = f"`--min-word-count` from {options.min_word_count}"
    if options.min_event_count > 1:
        thresholds += f" or `--min-event-count` from {options.min_event_count}"
    return (
        f"No events, so nothing was published: in {sizes['tokens']:,} tokens, no verb has a noun "
        f"or verb as its argument among the {sizes['lexemes']:,} lexemes. For a small corpus, "
        f"lower {thresholds}; otherwise check its heads, tags and labels with `gek inspect`."
        + (f" Skipped: {'; '.join(causes[:8])}." if causes else "")
    )
