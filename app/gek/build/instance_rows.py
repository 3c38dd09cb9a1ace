"""The tables that follow from a snapshot's whole instances."""

from concurrent.futures import ThreadPoolExecutor
from operator import add

import duckdb
import numpy as np
import pyarrow as pa

from gek.build import event_rows
from gek.build.vector_rows import matrix_rows
from gek.build.vocabulary import Block, Vocabulary
from gek.model import association
from gek.model.roles import VECTOR_ROLES, role_numbers
from gek.model.slots import RoleFillers
from gek.store import schema
from gek.store.copying import Writer
from gek_loaders.snapshot import Snapshot

_INSTANCES_PER_BLOCK = 1 << 19
#: Of some instances: their verb tokens, their block, its fillers, and its share of each slot table.
_Derived = tuple[int, Block, dict[int, RoleFillers], list[association.Matrix]]


def write_instances(
    writer: Writer, snapshot: Snapshot, vocabulary: Vocabulary, work: duckdb.DuckDBPyConnection
) -> dict[str, int]:
    """Writes what follows from whole instances: their fillers, f(w) and the vectors."""
    n_lexemes, n_instances, n_verbs = len(vocabulary.lexemes), 0, 0
    per_lexeme = np.zeros(n_lexemes)
    slot_tables = [association.slot_table([], n_lexemes) for _ in VECTOR_ROLES]
    event_rows.create_instances(work)

    def derive(batch: pa.RecordBatch) -> _Derived:
        by_role = event_rows.fillers_by_role(block := vocabulary.block(batch))
        tables = []
        for role in VECTOR_ROLES if by_role else ():
            members = role_numbers(role, vocabulary.roles)
            fillers = RoleFillers.joined([by_role[m] for m in members if m in by_role])
            tables.append(association.slot_table([(by_role[0], fillers)], n_lexemes))
        return int(batch["count"].to_numpy().sum()), block, by_role, tables

    batches = snapshot.batches("instances", _INSTANCES_PER_BLOCK)
    with ThreadPoolExecutor(2) as threads:
        derived = threads.map(derive, batches, buffersize=2)
        for number, (n, block, by_role, tables) in enumerate(derived):
            n_verbs += n
            if by_role:
                writer.copy(schema.role_fillers, [event_rows.filler_rows(number, by_role)])
                event_rows.add_instances(work, block)
                n_instances += int(block.seen.sum())
                per_lexeme += event_rows.instances_per_lexeme(block, n_lexemes)
                slot_tables = list(map(add, slot_tables, tables, strict=True))
    lexemes = vocabulary.lexemes.append_column("instances", pa.array(per_lexeme.astype(np.int64)))
    writer.copy(schema.lexemes, lexemes.to_batches())
    role_ids = np.arange(len(vocabulary.roles), dtype=np.int32)
    writer.copy(schema.roles, [pa.record_batch({"id": role_ids, "name": vocabulary.roles})])
    if n_instances:
        writer.copy(schema.vectors, matrix_rows(association.lexeme_vectors(slot_tables)))
    return {"instances": n_instances, "rare_heads": n_verbs - n_instances}
