"""Commands that run the service and its private database."""

import os
from typing import Annotated

import typer

from gek.cli import terminal
from gek.errors import GekError

app = typer.Typer()
db = typer.Typer(no_args_is_help=True)
app.add_typer(db, name="db", help="Start, stop and check the database.")


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer.")] = 1,
) -> None:
    """Answer over HTTP."""
    import uvicorn

    from gek.api.access import is_loopback
    from gek.api.token import current_token
    from gek.settings import settings

    if not is_loopback(host):
        os.environ["GEK_TOKEN"] = current_token()  # Workers read their settings anew.
        settings.cache_clear()
        terminal.inform(
            "Listening beyond this machine, so clients need the token. `gek token` prints it."
        )
    try:
        terminal.open_library(None).database.engine.dispose()
    except GekError as error:  # The service outlasts this: it answers with the same message.
        terminal.inform(f"gek: {error}")
    uvicorn.run(
        "gek.api.service:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        access_log=False,
        proxy_headers=False,
    )


@app.command()
def token() -> None:
    """Print the token that clients of a shared service need."""
    from gek.api.token import current_token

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
