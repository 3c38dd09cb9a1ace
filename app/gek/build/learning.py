"""New versions that add to an old one's counts: a trained model, or imported vectors."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gek.build.job import Job
from gek.build.vocabulary import NOBODY, read_vocabulary
from gek.errors import GekError
from gek.model import adaptive, scenes
from gek.model.association import Matrix
from gek.model.network import Network, Weights
from gek.model.roles import CORE
from gek.model.training import Instances, Recipe, train
from gek.store import catalogue
from gek.store.catalogue import Version
from gek.store.database import Database
from gek.store.encoding import LEXEME_BITS, LEXEME_MASK
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import EVENT_CLASSES
from gek_loaders.archive import table_digests
from gek_loaders.manifest import FORMAT_VERSION
from gek_loaders.snapshot import SCHEMAS, Snapshot, content_hash, spilling_database
from gek_loaders.vector_files import read_vectors

#: The core roles, the commonest prepositions, and one role for all other prepositions.
_NETWORK_ROLES = 32
#: Training draws no more examples than a sample of this size offers.
_MAX_INSTANCES = 12_000_000


def train_version(job: Job, seed: int, windows: str | None = None) -> Version:
    """`windows` names the knowledge base whose window space to use, if not the trained one's."""
    with job.workspace() as folder:
        kb = _newest(job.database, job.name)
        kb.require_events()
        source = _newest(job.database, windows) if windows else kb
        contexts = _window_rows(kb, source) if windows or "window" in kb.version.spaces else None
        snapshot, recipe = job.unpack(kb.version, folder / "snapshot"), Recipe()
        data, roles = _instances(snapshot, job.memory, seed)
        job.progress.stage("Finding scenes")
        tokens = kb.lexicon.tokens[: kb.lexicon.span("v").stop]
        scene = scenes.scene_vectors(scenes.cooccurrence(data, len(tokens)), contexts, tokens, seed)
        job.progress.stage("Training", total=1)
        network = train(data, len(tokens), _NETWORK_ROLES, recipe, seed, job.progress.advance)
        dense = scenes.smoothed(
            network.embedding, scene, data, [*map(kb.lexicon.span, EVENT_CLASSES)]
        )
        tables = {
            "dense": _vector_table(kb, dense),
            "scene": _vector_table(kb, scene),
            "network": _network_table(network),
        }
        about = asdict(recipe) | {"seed": seed, "roles": roles, "scene_dimensions": scene.shape[1]}
        about["windows"] = None if contexts is None else source.version.kb_hash
        return job.publish(_with_tables(snapshot, tables, trained=about), kb.version)


def _newest(database: Database, name: str) -> KnowledgeBase:
    return KnowledgeBase(database, catalogue.find_version(database, name))


def _window_rows(kb: KnowledgeBase, source: KnowledgeBase) -> Matrix:
    """The window vector that `source` has for each noun and verb of `kb`, or an empty row."""
    if source.language != kb.language:
        raise GekError(f"`--windows`: {source.version} and {kb.version} differ in language.")
    space, lexicon = source.window_space, kb.lexicon
    start = np.append(space.start, space.start[-1])  # NO_LEXEME picks this last, empty row.
    vectors = Matrix((space.weight.astype(np.float32), space.dimension, start))
    rows = [
        source.lexicon.find(lexicon.lemmas[i], pos)
        for pos in EVENT_CLASSES
        for i in lexicon.span(pos)
    ]
    return Matrix(vectors[np.array(rows)])


def import_vectors(job: Job, path: Path, encoding: str = "utf-8") -> Version:
    with job.workspace() as folder:
        kb = _newest(job.database, job.name)
        job.progress.stage("Reading vectors")
        lexicon = kb.lexicon
        words = [(lemma, lexicon.pos(i)) for i, lemma in enumerate(lexicon.lemmas)]
        vectors = read_vectors(path, words, kb.language.code, encoding)
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        is_known = vectors.any(axis=1)
        about = {"name": path.name, "sha256": checksum, "dimensions": vectors.shape[1]}
        about |= {"words": int(np.count_nonzero(is_known)), "of_words": len(vectors)}
        about["token_share"] = float(lexicon.tokens[is_known].sum() / lexicon.tokens.sum())
        snapshot = job.unpack(kb.version, folder / "snapshot")
        tables = {"imported": _vector_table(kb, vectors)}
        return job.publish(_with_tables(snapshot, tables, imported=about), kb.version)


def _instances(snapshot: Snapshot, memory: int, seed: int) -> tuple[Instances, list[str]]:
    """The instances of two or more participants, and the names of the network's own roles."""
    share = _MAX_INSTANCES / pq.ParquetFile(snapshot.path("instances")).metadata.num_rows
    random, parts = np.random.default_rng(seed), []
    with spilling_database(snapshot.folder, memory) as work:
        vocabulary = read_vocabulary(snapshot, work)
    for participants, seen in map(vocabulary.block, snapshot.batches("instances")):
        kept = (participants[:, 1] != NOBODY) & (random.random(len(seen)) < share)
        columns = (participants >> LEXEME_BITS, participants & LEXEME_MASK)
        is_empty = participants[kept] == NOBODY
        parts.append(
            [*(np.where(is_empty, -1, c[kept]).astype(np.int32) for c in columns), seen[kept]]
        )
    roles, lexemes, seen = map(np.concatenate, zip(*parts, strict=True))
    uses = np.bincount(roles[roles >= 0], minlength=len(vocabulary.roles))
    uses[: len(CORE)] = uses.max() + 1
    own = np.argsort(-uses, kind="stable")[: _NETWORK_ROLES - 1]
    renumbered = np.full(len(uses) + 1, _NETWORK_ROLES - 1, np.int8)
    renumbered[own], renumbered[-1] = np.arange(len(own)), -1
    return Instances(renumbered[roles], lexemes, seen), [vocabulary.roles[role] for role in own]


def _vector_table(kb: KnowledgeBase, vectors: Weights) -> pa.Table:
    lexemes = np.flatnonzero(vectors.any(axis=1)).tolist()
    names, packed = map(kb.lexicon.name, lexemes), vectors.astype("<f2")
    return pa.table([list(names), [packed[i].tobytes() for i in lexemes]], schema=SCHEMAS["dense"])


def _network_table(network: Network) -> pa.Table:
    arrays = {f.name: getattr(network, f.name) for f in fields(network) if f.name != "embedding"}
    arrays["term_weights"] = adaptive.TERM_WEIGHTS
    rows = [
        {"name": n, "n_rows": len(a), "weights": a.astype("<f4").tobytes()}
        for n, a in arrays.items()
    ]
    return pa.Table.from_pylist(rows, SCHEMAS["network"])


def _with_tables(snapshot: Snapshot, tables: Mapping[str, pa.Table], **about: Any) -> Snapshot:
    for name, table in tables.items():
        pq.write_table(table, snapshot.path(name), compression="zstd", use_dictionary=False)
    kb_hash = content_hash(snapshot.manifest.options, table_digests(snapshot))
    manifest = replace(snapshot.manifest, kb_hash=kb_hash, format_version=FORMAT_VERSION, **about)
    return replace(snapshot, manifest=manifest)
