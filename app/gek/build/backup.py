"""Everything that a database holds as one file, and back again, whole or not at all.

A backup is a ZIP of the catalogue, as JSON, and of each version's snapshot. It needs no
program of Postgres, and so restores to any server.
"""

import shutil
import zipfile
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import orjson
import sqlalchemy as sa

from gek.build import exporting, publish
from gek.build.job import Job
from gek.errors import GekError
from gek.store import catalogue, schema
from gek.store.database import Database
from gek_loaders import archive

FORMAT = 1
_CATALOGUE = "catalogue.json"
#: In the order in which they can be filled.
_TABLES = (schema.names, schema.default_kb, schema.norms, schema.versions)


def back_up(database: Database, target: IO[bytes]) -> None:
    """Writes the state of one moment, whatever is loaded or dropped meanwhile."""
    with (
        database.transaction("REPEATABLE READ") as connection,
        zipfile.ZipFile(target, "w") as file,
    ):
        rows = {
            t.name: [dict(r) for r in connection.execute(t.select()).mappings()] for t in _TABLES
        }
        file.writestr(
            _CATALOGUE,
            orjson.dumps({"format": FORMAT} | rows, option=orjson.OPT_NON_STR_KEYS),
            zipfile.ZIP_DEFLATED,
        )

        def read(query: str, parameters: tuple[Any, ...]) -> Sequence[Any]:
            return connection.exec_driver_sql(query, parameters).all()

        for version in rows["versions"]:
            with file.open(f"{version['id']}.gek", "w", force_zip64=True) as member:
                if version["sizes"]["has_text"]:
                    scratch = database.settings.data_dir / "work"
                    exporting.export_with_text(read, version["id"], member, scratch)
                else:
                    exporting.export(read, version["id"], member)


def restore(job: Job, path: Path) -> None:
    """Puts a backup in the place of all that the database holds."""
    try:
        with zipfile.ZipFile(path) as file:
            rows = orjson.loads(file.read(_CATALOGUE))
            if rows["format"] > FORMAT:
                raise GekError(f"A newer gek wrote {path}. Upgrade gek.")
            _restore(job, file, rows)
    except OSError as error:
        raise GekError(f"{path}: {error.strerror}. Name a file from `gek db backup`.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise GekError(
            f"{path} is damaged, or not from `gek db backup` ({error}). Nothing was changed. "
            "docs/lab.md says how to restore a file from pg_dump."
        ) from None


def _restore(job: Job, file: zipfile.ZipFile, rows: dict[str, Any]) -> None:
    with job.workspace() as folder, job.database.transaction() as connection:
        connection.exec_driver_sql("LOCK gek.names IN EXCLUSIVE MODE")  # Others can still read.
        doomed, names = catalogue.list_versions(job.database), {r["name"]: r for r in rows["names"]}
        for name, last, _ in connection.execute(schema.names.select()):  # No number is given twice.
            kept = names.setdefault(name, {"name": name, "last_number": 0, "default_number": None})
            kept["last_number"] = max(kept["last_number"], last)
        rows["names"] = list(names.values())
        for table in reversed(_TABLES):
            connection.execute(table.delete())
        for table in _TABLES[:-1]:
            for row in rows[table.name]:
                connection.execute(table.insert().values(row))
        restored = {f"{row['name']}@{row['number']}" for row in rows["versions"]}
        for row in rows["versions"]:
            job.progress.note(f"Restoring {row['name']}@{row['number']}")
            packed = Path(file.extract(f"{row['id']:d}.gek", folder / "version"))
            snapshot = archive.unpack(packed, packed.parent)
            written = publish.write_version(
                job.database, connection, snapshot, job.memory, job.progress.stage
            )
            publish.enter(
                connection, row | written | {"published": datetime.fromisoformat(row["published"])}
            )
            shutil.rmtree(packed.parent)
        for name in (name for version in doomed for name in (version.schema, version.views)):
            if name not in restored:
                connection.execute(sa.schema.DropSchema(name, cascade=True, if_exists=True))
    catalogue.clear_caches(job.database, {version.kb_hash for version in doomed})
