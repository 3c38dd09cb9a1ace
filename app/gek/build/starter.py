"""The starter knowledge base, which is published when it is first wanted."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from gek.errors import NotFoundError
from gek.store import catalogue
from gek.store.catalogue import SHIPPED, STARTER, NoStarterError, Version
from gek.store.database import Database

STARTER_FILE = Path(__file__).parent.parent / "starter" / "starter.gek"


def provide(database: Database, reference: str | None) -> None:
    """Readies what a reference means: publishes the starter, and pins the default, on first use."""
    ready = partial(catalogue.resolve, reference=reference) if reference else catalogue.pin_default
    try:
        ready(database)
    except NoStarterError:
        publish_starter(database)
        if not reference:
            catalogue.pin_default(database)


def is_outdated(database: Database, reference: str | None) -> bool:
    """Whether a reference that pins nothing means a starter that an earlier gek shipped."""
    *earlier, _ = SHIPPED
    return (
        reference in (None, STARTER) and catalogue.resolve(database, reference).kb_hash in earlier
    )


def publish_starter(database: Database) -> Version:
    from gek.build.job import Job
    from gek_loaders import archive

    job, (*_, (kb_hash, number)) = Job(database, STARTER), SHIPPED.items()
    with job.workspace() as folder:
        # Another command may have published it while this one waited.
        with suppress(NotFoundError):
            version = catalogue.find_version(database, f"{STARTER}@{number}")
            if version.kb_hash == kb_hash:
                return version
        job.progress.note("Publishing the starter knowledge base (once; about 20 seconds)")
        return job.publish(archive.unpack(STARTER_FILE, folder))
