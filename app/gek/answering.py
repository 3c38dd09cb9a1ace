"""From parameters and a table's bytes to an answer, as Python, HTTP and the CLI all get it."""

from base64 import b64encode
from typing import Any

from gek.errors import worded
from gek.requests import run
from gek.requests.parameters import Lookup, OfKnowledgeBase, Question
from gek.requests.questions import Evaluate
from gek.store.library import Library
from gek.tables.table import Table
from gek.tables.write import as_frame


def answer(
    library: Library,
    asked: OfKnowledgeBase,
    data: bytes,
    format: str | None,
    caller: str,
    is_json: bool = False,
) -> tuple[Table | dict[str, Any], str]:
    """A table to write, or else what to send as JSON; and the format, by default the input's."""
    more = {}
    if isinstance(asked, Question):
        scored = run.answer(library, asked, data, is_json, format)
        table = scored.shaped_for(format := format or scored.table.dialect.format)
    elif isinstance(asked, Evaluate):
        from gek.studies.evaluation import evaluate

        results = evaluate(library, asked, [(None, data)])
        table, format = results.table, format or "json"
        if asked.report:
            files = results.files("csv")
            images = {name for name in files if name.endswith((".pdf", ".png"))}
            more["figures"] = {name: b64encode(files.pop(name)).decode() for name in sorted(images)}
            more["files"] = {name: file.decode() for name, file in files.items()}
    else:
        found = run.look_up(library, asked)
        if format in (None, "json") or not isinstance(asked, Lookup):
            return found, "json"
        table = run.as_table(asked, found)
    table.notices = [worded(notice, caller) for notice in table.notices]
    return (as_frame(table) | more if format == "frame" else table), str(format)
