"""The functions of `gek`. Each takes the keywords that its class of parameters declares."""

import inspect
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast, overload

from gek.errors import GekError, worded
from gek.interface import frames
from gek.interface.services import Local, Remote, Service
from gek.requests import lookups, questions
from gek.requests.corpora import Load
from gek.requests.parameters import OfKnowledgeBase, Parameters, Tabular
from gek.tables.files import naming, write_folder
from gek_loaders.errors import CorpusError

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]

_TABLE = inspect.Parameter(
    "table",
    inspect.Parameter.POSITIONAL_OR_KEYWORD,
    default=None,
    annotation="DataFrame | list[dict] | dict | str | Path | None",
)
_TABLE_HELP = (
    "A pandas or Polars frame, or records, which come back in kind with the answer's columns "
    "added; or a file, which comes back as a pandas frame. For one item, give its fields instead."
)


class TableFunction[**Keywords](Protocol):
    @overload
    def __call__[Frame: frames.DataFrame](
        self, table: Frame, /, *a: Keywords.args, **k: Keywords.kwargs
    ) -> Frame: ...
    @overload
    def __call__(
        self, table: str | PathLike[str], /, *a: Keywords.args, **k: Keywords.kwargs
    ) -> pd.DataFrame: ...
    @overload
    def __call__(
        self, table: Sequence[Mapping[str, Any]], /, *a: Keywords.args, **k: Keywords.kwargs
    ) -> list[Record]: ...
    @overload
    def __call__(self, table: Record, /, *a: Keywords.args, **k: Keywords.kwargs) -> Any: ...
    @overload
    def __call__(self, *a: Keywords.args, **k: Keywords.kwargs) -> Any: ...


def _function[**Keywords, Asked: Parameters, Result](
    declaration: Callable[Keywords, Asked], call: Callable[..., Result], returns: str
) -> Callable[Keywords, Result]:
    """A function with the signature and the docstring of a class of parameters."""
    kind = cast(type[Asked], declaration)
    fields = {name: field for name, field in kind.model_fields.items() if name != "report"}
    own = [
        inspect.Parameter(
            name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD
            if field.kw_only is False
            else inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if field.is_required() else field.default,
            annotation=field.annotation,
        )
        for name, field in sorted(fields.items(), key=lambda item: not item[1].exclude)
    ]
    takes_table = issubclass(kind, Tabular)
    ordered = sorted([_TABLE] * takes_table + own, key=lambda one: one.kind)
    positional = inspect.Signature([one for one in ordered if one.kind != one.KEYWORD_ONLY])

    def function(*arguments: Any, **keywords: Any) -> Result:
        given = dict(**positional.bind_partial(*arguments).arguments, **keywords)
        table = [given.pop("table", None)] if takes_table else []
        item = {n: given.pop(n) for n in list(given) if n in kind.item_fields()}
        try:
            return call(kind.parse(given), *table, **item)
        except (GekError, CorpusError) as error:
            raised = type(error) if isinstance(error, GekError) else GekError
            raise raised(worded(str(error), "keywords")) from None

    helps = {"table": _TABLE_HELP} | {name: field.description for name, field in fields.items()}
    described = (f"    {one.name}: {helps[one.name] or 'A field of one item.'}" for one in ordered)
    function.__doc__ = "\n".join([inspect.cleandoc(kind.__doc__ or ""), "\nArgs:", *described])
    function.__name__ = function.__qualname__ = kind.name.replace("-", "_")
    function.__module__ = "gek"
    function.__annotations__ = {one.name: one.annotation for one in ordered} | {"return": returns}
    function.__signature__ = inspect.Signature(ordered, return_annotation=returns)  # type: ignore[attr-defined]
    return function


class Client:
    """Every question and look-up, of one gek. `gek.connect` makes one for a service."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self.semcomp = self._question(questions.SemComp)
        self.thematic_fit = self._question(questions.ThematicFit)
        self.covert_event = self._question(questions.CovertEvent)
        self.comprehend = self._question(questions.Comprehend)
        self.predictors = self._question(questions.Predictors)
        self.suggest = self._question(questions.Suggest)
        self.polarity = self._question(questions.Polarity)
        self.shift = self._question(questions.Shift)
        self.evaluate = self._question(questions.Evaluate)
        self.events = _function(lookups.Events, self._look_up, "dict")
        self.examples = _function(lookups.Examples, self._look_up, "dict")
        self.compare = _function(lookups.Compare, self._look_up, "dict")
        self.fillers = _function(lookups.Fillers, self._look_up, "dict")
        self.neighbours = _function(lookups.Neighbours, self._look_up, "dict")
        self.lexemes = _function(lookups.Lexemes, self._look_up, "dict")
        self.cite = _function(lookups.Cite, self._cite, "str")

    def _question[**Keywords](
        self, declaration: Callable[Keywords, Tabular]
    ) -> TableFunction[Keywords]:
        function = _function(declaration, self._ask, "DataFrame | list[dict] | dict")
        return cast(TableFunction[Keywords], function)

    def _ask(self, asked: Tabular, table: Any, **item: Any) -> Any:
        if item and table is not None:
            name = next(iter(item))
            raise GekError(
                f"Give a table, or one item's fields, but not both. To read `{name}` from a column "
                f"of another name, pass `--column {name}=HEADER`."
            )
        if table is None and (item or not asked.needs_no_table()):
            table = item
        path = Path(table).expanduser() if isinstance(table, str | PathLike) else None
        data = frames.encode(path or table)
        folder = asked.output if isinstance(asked, questions.Evaluate) else None
        with naming(path):
            answer = self._service.ask(
                asked.replace(report=True) if folder else asked, data, "frame"
            )
        if folder:
            files = {Path(name).name: text.encode() for name, text in answer["files"].items()}
            files |= {Path(name).name: b64decode(text) for name, text in answer["figures"].items()}
            write_folder(Path(folder).expanduser(), files, *([path] if path else []))
        joins = not isinstance(asked, questions.Evaluate) and data != b"[]"
        return frames.decode(answer, path or table, joins)

    def _look_up(self, asked: OfKnowledgeBase) -> Record:
        return self._service.ask(asked, b"", "json")

    def _cite(self, asked: lookups.Cite) -> str:
        return str(self._look_up(asked)["citation"])


def connect(url: str, token: str | None = None) -> Client:
    """The same functions, answered by a running service. `load` alone is not among them.

    >>> lab = gek.connect("https://gek.example.org", token="...")
    >>> lab.semcomp(subject="author", verb="began", object="book")  # doctest: +SKIP
    """
    return Client(Remote(url, token))


_here = Local()
local = Client(_here)
load = _function(Load, _here.load, "dict")
