"""Knowledge bases by name: their versions, the default, and dropping them."""

import re
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from gek.errors import GekError, NotFoundError
from gek.store.database import Database, DroppedError

STARTER = "starter"
_NAME = r"\w[\w.-]{0,62}"
_REFERENCE = re.compile(rf"({_NAME})(?:@([0-9]{{1,9}}))?")
_COLUMNS = "id, name, number, kb_hash, manifest, sizes, published"
_RESOLVE = """
    SELECT wanted.name, wanted.number, found.id, found.number, found.kb_hash
    FROM ({}) AS wanted (name, number)
    LEFT JOIN gek.versions AS found
        ON found.name = wanted.name AND found.number = coalesce(wanted.number, found.number)
    ORDER BY found.number DESC LIMIT 1"""
_RESOLVE_NAMED = _RESOLVE.format("SELECT %s::text, %s::int")
_RESOLVE_DEFAULT = _RESOLVE.format(
    f"SELECT coalesce(min(name), '{STARTER}'), min(number) FROM gek.default_kb"
)


@dataclass(frozen=True)
class Version:
    id: int
    name: str
    number: int
    kb_hash: str
    manifest: dict[str, Any]
    sizes: dict[str, int]
    published: datetime

    def __str__(self) -> str:
        return f"{self.name}@{self.number}"

    @property
    def schema(self) -> str:
        return schema_of(self.id)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.manifest["options"])

    @property
    def spaces(self) -> list[str]:
        present = {
            "syntactic": self.sizes["events"],
            "window": self.options["window"],
            "dense": self.manifest["trained"],
            "scene": self.manifest["trained"].get("scene_dimensions"),
            "imported": self.manifest["imported"],
        }
        return [space for space, is_present in present.items() if is_present]

    def describe(self) -> dict[str, Any]:
        """A flat record for lists."""
        return {
            "kb": str(self),
            "name": self.name,
            "version": self.number,
            "kb_hash": self.kb_hash,
            **{size: self.sizes[size] for size in ("tokens", "instances", "events", "lexemes")},
            **self.options,
            "spaces": " ".join(self.spaces),
            "models": "paper adaptive" if self.manifest["trained"] else "paper",
            "published": self.published.isoformat(timespec="seconds"),
            "gek_version": self.manifest["gek_version"],
        }


class Identity(NamedTuple):
    """Tells versions apart even if the database is replaced under a running service."""

    name: str
    id: int
    number: int
    kb_hash: str


class NoStarterError(NotFoundError):
    """The starter is wanted, and this database has not published it yet."""


def schema_of(version_id: int) -> str:
    return f"gek_v{version_id}"


def cache_folder(database: Database, kb_hash: str) -> Path:
    return database.settings.data_dir / "cache" / kb_hash


def check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise GekError(
            f"{name!r} cannot name a knowledge base. Use up to 63 letters, digits, '.', '-' and "
            "'_', with no @: gek numbers the versions."
        )


def _parse(reference: str) -> tuple[str, int | None]:
    if not (match := _REFERENCE.fullmatch(reference)):
        raise GekError(f"kb: {reference[:80]!r} is not a name such as `news` or `news@3`.")
    return match[1], int(match[2]) if match[2] else None


def resolve(database: Database, reference: str | None) -> Identity:
    """The version that a name means now. With no name, that of the default."""
    if reference := reference or database.settings.default_kb:
        name, number, *found = database.read(_RESOLVE_NAMED, _parse(reference))[0]
    else:
        name, number, *found = database.read(_RESOLVE_DEFAULT)[0]
    if found[0] is not None:
        return Identity(name, *found)
    every = list_versions(database)
    if name == STARTER and not any(version.name == STARTER for version in every):
        raise NoStarterError("The starter is not published yet. Run `gek kb show starter` once.")
    wanted = name if number is None else f"{name}@{number}"
    raise NotFoundError(
        f"There is no knowledge base {wanted}. Choose from: {', '.join(map(str, every)) or STARTER}"
        + (". `gek load` makes one." if reference else ". `gek kb default NAME` sets the default.")
    )


def get_version(database: Database, version_id: int) -> Version:
    for row in database.read(f"SELECT {_COLUMNS} FROM gek.versions WHERE id = %s", [version_id]):
        return Version(*row)
    raise DroppedError


def find_version(database: Database, reference: str | None) -> Version:
    return get_version(database, resolve(database, reference).id)


def list_versions(database: Database) -> list[Version]:
    rows = database.read(f"SELECT {_COLUMNS} FROM gek.versions ORDER BY name, number")
    return [Version(*row) for row in rows]


def describe_versions(database: Database) -> list[dict[str, Any]]:
    try:
        default = resolve(database, None).id
    except NotFoundError:
        default = None
    return [v.describe() | {"default": v.id == default} for v in list_versions(database)]


def versions_named(database: Database, reference: str) -> list[Version]:
    """One version, or every version of a bare name."""
    newest = find_version(database, reference)
    if _parse(reference)[1] is not None:
        return [newest]
    return [version for version in list_versions(database) if version.name == newest.name]


def export(database: Database, version: Version, target: IO[bytes]) -> None:
    """Writes the snapshot file that the version was published from."""
    for (part,) in database.read(f"SELECT part FROM {version.schema}.snapshot ORDER BY part"):
        query = f"SELECT data FROM {version.schema}.snapshot WHERE part = %s"
        target.write(database.read(query, [part])[0][0])


def set_default(database: Database, reference: str) -> None:
    from gek.store.schema import default_kb

    resolve(database, reference)
    name, number = _parse(reference)
    with database.transaction() as connection:
        connection.execute(default_kb.delete())
        connection.execute(default_kb.insert().values(only_row=True, name=name, number=number))


def drop(database: Database, doomed: list[Version]) -> None:
    """Drops versions in one transaction. A default that names one stays, and so fails loudly."""
    from sqlalchemy.schema import DropSchema

    from gek.store.schema import versions

    with database.transaction() as connection:
        for version in doomed:
            connection.execute(versions.delete().where(versions.c.id == version.id))
            connection.execute(DropSchema(version.schema, cascade=True, if_exists=True))
    still_used = {version.kb_hash for version in list_versions(database)}
    for kb_hash in {version.kb_hash for version in doomed} - still_used:
        shutil.rmtree(cache_folder(database, kb_hash), ignore_errors=True)
