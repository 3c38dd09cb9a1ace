"""A snapshot as one file: a ZIP of its tables, its manifest and their checksums."""

import hashlib
import json
import shutil
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from gek_loaders.errors import CorpusError
from gek_loaders.examples import TEXT
from gek_loaders.manifest import FORMAT_VERSION, Manifest
from gek_loaders.snapshot import SCHEMAS, Snapshot, TableDigest, content_hash

_MANIFEST, _CHECKSUMS = "manifest.json", "SHA256SUMS"
_REQUIRED_TABLES = {"forms", "instances"}


def _checksums(folder: Path, names: list[str]) -> bytes:
    lines = []
    for name in names:
        with (folder / name).open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n")
    return "".join(lines).encode()


def pack(snapshot: Snapshot, target: IO[bytes], with_text: bool = False) -> None:
    """The same snapshot gives the same bytes: members carry no time and no owner."""
    folder = snapshot.folder
    (folder / _MANIFEST).write_text(json.dumps(asdict(snapshot.manifest), indent=1))
    tables = snapshot.tables + snapshot.text_tables * with_text
    names = [_MANIFEST, *(snapshot.path(table).name for table in tables)]
    (folder / _CHECKSUMS).write_bytes(_checksums(folder, names))
    with zipfile.ZipFile(target, "w") as archive:
        for name in (*names, _CHECKSUMS):
            member = zipfile.ZipInfo(name)
            member.file_size = (folder / name).stat().st_size
            with (folder / name).open("rb") as source, archive.open(member, "w") as sink:
                shutil.copyfileobj(source, sink)


def unpack(file: Path, folder: Path) -> Snapshot:
    """Unpacks and checks a snapshot. Only members of known names are read."""
    try:
        with zipfile.ZipFile(file) as archive:
            return _unpack(archive, file, folder)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise CorpusError(f"{file}: {error.strerror}. Name a file from `gek export`.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError,
            NotImplementedError, RuntimeError) as error:  # fmt: skip
        reason = str(error).partition("\n")[0]
        raise CorpusError(
            f"{file} is truncated, altered or not a gek snapshot ({reason}). "
            "Copy it again, or make it anew with `gek export`."
        ) from None


def _unpack(archive: zipfile.ZipFile, file: Path, folder: Path) -> Snapshot:
    if any(member.compress_type or member.header_offset < 0 for member in archive.infolist()):
        raise ValueError("it was packed again by another program")
    text = archive.read(_MANIFEST)
    if (found := json.loads(text)["format_version"]) > FORMAT_VERSION:
        raise CorpusError(
            f"{file} has the newer snapshot format {found}; this gek reads formats up to "
            f"{FORMAT_VERSION}. Upgrade gek."
        )
    tables = [table for table in SCHEMAS | TEXT if f"{table}.parquet" in archive.namelist()]
    names = [_MANIFEST, *(f"{table}.parquet" for table in tables)]
    if sorted(archive.namelist()) != sorted([*names, _CHECKSUMS]) or _REQUIRED_TABLES - {*tables}:
        raise ValueError("it does not hold the members of a snapshot")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        archive.extract(name, folder)
    if _checksums(folder, names) != archive.read(_CHECKSUMS):
        raise ValueError("a checksum does not match")
    snapshot = Snapshot(folder, TypeAdapter(Manifest).validate_json(text))
    if any(pq.read_schema(snapshot.path(table)) != TEXT[table] for table in snapshot.text_tables):
        raise ValueError("its examples have other columns")
    if (
        content_hash(snapshot.manifest.options, table_digests(snapshot))
        != snapshot.manifest.kb_hash
    ):
        raise ValueError("its counts and options do not match its hash")
    return snapshot


def table_digests(snapshot: Snapshot) -> dict[str, str]:
    digests = {}
    for table in snapshot.tables:
        digest = TableDigest(SCHEMAS[table])
        try:
            if pq.read_schema(snapshot.path(table)) != SCHEMAS[table]:
                raise ValueError(f"its {table} table has other columns")
            for batch in snapshot.batches(table):
                digest.update(batch)
        except (OSError, pa.ArrowException) as error:
            raise ValueError(f"its {table} table cannot be read: {error}") from None
        digests[table] = digest.hexdigest()
    return digests
