"""Commands that run the service and its private database."""

import os
import resource
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import terminal
from gek.errors import GekError

if TYPE_CHECKING:
    from gek.store.database import Database

app = typer.Typer()
db = typer.Typer(no_args_is_help=True)
app.add_typer(db, name="db", help="Start, stop, check, back up and restore the database.")

#: The most that a Mac grants.
_OPEN_FILES = 10_240


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer.")] = 1,
) -> None:
    """Answer over HTTP."""
    import uvicorn

    from gek.api.access import is_loopback
    from gek.api.token import announce_own_token, current_token
    from gek.lm.sources import locate, offered
    from gek.settings import settings
    from gek_loaders.languages import ENGLISH

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)  # Each client takes one.
    with suppress(ValueError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(soft, min(hard % 2**63, _OPEN_FILES)), hard)
        )
    announcement = announce_own_token()
    if not is_loopback(host):
        os.environ["GEK_TOKEN"] = current_token()  # Workers read their settings anew.
        settings.cache_clear()
        terminal.inform(
            "Listening beyond this machine, so clients need the token. `gek token` prints it."
        )
    try:
        terminal.open_library(None).database.close()
    except GekError as error:  # The service outlasts this: it answers with the same message.
        terminal.inform(f"gek: {error}")
    for name in offered().values():  # So that no request waits for a download.
        try:
            locate(name, ENGLISH)
        except GekError as error:
            terminal.inform(f"gek: GEK_LMS: {error}")
    with announcement:
        uvicorn.run(
            "gek.api.service:create_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=30,  # Clients keep a connection for 5 s, and must give it up first.
        )


@app.command()
def token() -> None:
    """Print the token that clients of a shared service need."""
    from gek.api.token import current_token, service_has_own_token
    from gek.settings import settings

    if not settings().token and service_has_own_token():
        raise GekError("The running service was started with GEK_TOKEN. That value is its token.")
    print(current_token())


@db.command()
def status() -> None:
    """Say whether the database runs, and where. Exits with 1 if it does not."""
    database = terminal.open_database()
    if (server := database.server) and not server.pid():
        print(f"stopped: the private server in {server.folder}. Any other command starts it.")
        raise typer.Exit(1)
    ((postgres, pgvector, size),) = database.read(
        """SELECT current_setting('server_version'), extversion,
        pg_size_pretty(pg_database_size(current_database())) FROM pg_extension WHERE extname = 'vector'"""
    )
    print(f"running: PostgreSQL {postgres} with pgvector {pgvector}, {size}")
    if server:
        print(f"private server in {server.folder}, pid {server.pid()}\nurl: {server.url()}")


@db.command()
def start() -> None:
    """Start the private server. Any command does that; a running service waits for this."""
    terminal.open_database().read("SELECT 1")
    status()


@db.command()
def stop() -> None:
    """Stop the private server."""
    if not (server := terminal.open_database().server):
        raise GekError(
            "GEK_DATABASE_URL is set, and gek does not stop a server that is not its own."
        )
    print("stopped" if server.stop() else "already stopped")


@db.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write; - for standard output.")],
    yes: terminal.Yes = False,
) -> None:
    """Save every version, every norm list and the default in one file."""
    from gek.build.backup import back_up

    with terminal.archiving(file, yes) as target:
        back_up(database := terminal.open_database(), target)
    terminal.inform(f"Saved {_contents(database) or 'an empty database'}.")


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(help="From `gek db backup`; - for standard input.")],
    memory: Annotated[str, typer.Option(help="The memory budget.")] = "3GB",
    yes: terminal.Yes = False,
) -> None:
    """Replace all that the database holds with a backup. If that fails, nothing changes."""
    from gek.build import backup
    from gek.build.job import Job, memory_bytes

    if held := _contents(database := terminal.open_database()):
        terminal.confirm(f"Replace {held} for good?", yes)
    with tempfile.NamedTemporaryFile() as copy:
        if str(file) == "-":  # A ZIP is read from its end.
            shutil.copyfileobj(sys.stdin.buffer, copy)
            copy.flush()
            file = Path(copy.name)
        backup.restore(Job(database, "restore", memory_bytes(memory)), file)
    terminal.inform(f"Restored {_contents(database) or 'an empty database'}.")


def _contents(database: Database) -> str:
    from gek.store import catalogue, norms

    lists = (f"the norms {one.name}" for one in norms.list_norms(database))
    return ", ".join([*map(str, catalogue.list_versions(database)), *lists])
