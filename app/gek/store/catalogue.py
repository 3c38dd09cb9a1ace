"""Knowledge bases by name: their versions, the default, and dropping them."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from gek.errors import GekError, NotFoundError, UnavailableError
from gek.store.database import Database, DroppedError
from gek_migrations.views import views_of

STARTER = "starter"
#: A shipped starter has the same number on every machine. The last is this release's.
SHIPPED = {"89fda0e8134e6e4a": 1, "7d6f84e8d12fb5a3": 2, "e90fb9062a171736": 3}
#: What users publish under the starter's name is numbered from here.
FIRST_OWN_STARTER = 101
_NAME = r"\w[\w.-]{0,62}"
_REFERENCE = re.compile(rf"({_NAME})(?:@(?:([0-9a-fA-F]{{8,64}})|([0-9]{{1,7}})))?")
_COLUMNS = "id, name, number, kb_hash, manifest, sizes, published"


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
    def pin(self) -> str:
        """What names this content on any machine."""
        return f"{self.name}@{self.kb_hash}"

    @property
    def schema(self) -> str:
        return schema_of(self.id)

    @property
    def views(self) -> str:
        return views_of(self.id, self.name, self.number)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.manifest["options"])

    @property
    def is_trained(self) -> bool:
        """Whether it has the `adaptive` model."""
        return bool(self.manifest["trained"])

    @property
    def spaces(self) -> list[str]:
        present = {
            "syntactic": self.sizes["events"],
            "window": self.options["window"],
            "dense": self.is_trained,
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
            "examples": bool(self.sizes["has_text"]),
            "spaces": " ".join(self.spaces),
            "models": "paper adaptive" if self.is_trained else "paper",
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


def _parse(reference: str) -> tuple[str, str | None, int | None]:
    """The name, and the start of a hash or else a number."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise GekError(
            f"`--kb`: {reference[:80]!r} is not of the form news, news@3, or news@7d6f84e8 with 8 "
            "or more digits of the hash."
        )
    return match[1], match[2] and match[2].lower(), int(match[3]) if match[3] else None


def resolve(database: Database, reference: str | None) -> Identity:
    """The version that a reference means now. With none, that of the default."""
    rows = database.read(
        """SELECT name, id, number, kb_hash, default_number, (SELECT name FROM gek.default_kb)
        FROM gek.names LEFT JOIN gek.versions USING (name) ORDER BY number DESC"""
    )
    every = [Identity(*row[:4]) for row in rows if row[1] is not None]
    default = database.settings.default_kb or (rows and rows[0][5]) or STARTER
    name, digits, number = _parse(reference or default)
    named = [one for one in every if one.name == name]
    if not reference and not digits and number is None:
        number = next((row[4] for row in rows if row[0] == name), None)
        named = [v for v in named if number or name != STARTER or v.number < FIRST_OWN_STARTER]
    for one in [*named, *every] if digits else named:  # Content is the same under any name.
        if one.kb_hash.startswith(digits or "") and number in (None, one.number):
            return one
    raise _absent(name, digits, number, every, is_default=not reference)


def _absent(
    name: str, digits: str | None, number: int | None, every: list[Identity], is_default: bool
) -> NotFoundError:
    *_, (shipped_hash, shipped) = SHIPPED.items()
    wanted = name if digits is None and number is None else f"{name}@{digits or number}"
    if name == STARTER and shipped_hash.startswith(digits or "") and number in (None, shipped):
        # Published unasked beside an earlier starter, it would change what `starter` means.
        newest = next((one.number for one in every if one.name == STARTER), FIRST_OWN_STARTER)
        kind = NoStarterError if newest >= FIRST_OWN_STARTER else NotFoundError
        return kind(
            f"{wanted} ships with this gek, but is not published here. Run `gek kb starter`."
        )
    repair = "`gek kb default NAME` sets the default" if is_default else "`gek load` makes one"
    if digits or name == STARTER:
        repair = (
            f"Run `gek export {wanted} -o FILE` on a machine that has it, and then here "
            f"`gek import FILE --kb {name}`. A number means other content on another machine, so "
            f"pin by hash; this gek's starter is {STARTER}@{shipped_hash[:8]}"
        )
    choices = ", ".join(sorted(f"{one.name}@{one.number}" for one in every)) or STARTER
    return NotFoundError(f"There is no knowledge base {wanted}. Choose from: {choices}. {repair}.")


def pin_default(database: Database) -> None:
    """From its first use, a default stays at its version until `gek kb default` moves it."""
    found = resolve(database, None)
    if database.read("SELECT default_number FROM gek.names WHERE name = %s", [found.name]) == [
        (None,)
    ]:
        with suppress(UnavailableError):  # A role that may only read cannot load either.
            database.read(
                """UPDATE gek.names SET default_number = coalesce(default_number, %s)
                WHERE name = %s RETURNING name""",
                [found.number, found.name],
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
    if newest.name != _parse(reference)[0]:
        raise NotFoundError(f"That content is here as {newest} alone.")
    if "@" in reference:
        return [newest]
    return [version for version in list_versions(database) if version.name == newest.name]


def set_default(database: Database, reference: str) -> Version:
    from gek.store.schema import default_kb, names

    version = find_version(database, reference)
    with database.transaction() as connection:
        connection.execute(default_kb.delete())
        connection.execute(default_kb.insert().values(only_row=True, name=version.name))
        connection.execute(
            names.update().where(names.c.name == version.name).values(default_number=version.number)
        )
    return version


def drop(database: Database, doomed: list[Version]) -> None:
    """Drops versions in one transaction. A default that names one stays, and so fails loudly."""
    from sqlalchemy.schema import DropSchema

    from gek.store.schema import versions

    with database.transaction() as connection:
        for version in doomed:
            connection.execute(versions.delete().where(versions.c.id == version.id))
            for name in (version.views, version.schema):
                connection.execute(DropSchema(name, cascade=True, if_exists=True))
        connection.exec_driver_sql(  # With no starter left, the shipped one is the default again.
            f"""UPDATE gek.names SET default_number = NULL WHERE name = '{STARTER}'
            AND name NOT IN (SELECT name FROM gek.versions)"""
        )
    clear_caches(database, {version.kb_hash for version in doomed})


def clear_caches(database: Database, hashes: set[str]) -> None:
    """Removes these caches, unless a published version has that content."""
    for kb_hash in hashes - {version.kb_hash for version in list_versions(database)}:
        shutil.rmtree(cache_folder(database, kb_hash), ignore_errors=True)
