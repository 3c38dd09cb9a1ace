"""Commands whose options are the fields of a class of parameters."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from gek.requests.parameters import REPEATS, Parameters, flag


def add_command(
    app: typer.Typer,
    kind: type[Parameters],
    command: Callable[..., None],
    name: str = "",
    help: str = "",
) -> None:
    """`command` takes the parameters first. Its other arguments are options of its own."""
    _, *own = signature(command).parameters.values()
    options = [one.replace(kind=Parameter.KEYWORD_ONLY) for one in own]
    for key, field in kind.parameters().items():
        names = flag(key) + f"/{flag(f'no_{key}')}" * (field.default is True)
        info = typer.Option(*["-k"] * (key == "k"), names, help=field.description)
        if field.kw_only is False:
            info = typer.Argument(help=field.description)
        plain, default = field.annotation, Parameter.empty if field.is_required() else field.default
        if REPEATS in field.metadata:
            plain = list[str]
        options.append(
            Parameter(
                key, Parameter.KEYWORD_ONLY, annotation=Annotated[plain, info], default=default
            )
        )

    def run(**given: Any) -> None:
        arguments = {one.name: given.pop(one.name) for one in own}
        command(kind.parse({key: v for key, v in given.items() if v is not None}), **arguments)

    run.__signature__ = Signature(options)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in options}
    app.command(name or kind.name, help=help or command.__doc__ or kind.summary())(run)
