"""The command for derivation shifts, which can also fit the paper's regression."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from gek.cli import questions, studies, terminal
from gek.errors import GekError
from gek.requests.parameters import Shift
from gek.requests.questions import QUESTIONS

app = typer.Typer()


def shift(
    table: Path | None,
    output: Path | None,
    regress: bool,
    outcome: str,
    score: str,
    reference: str | None,
    **options: Any,
) -> None:
    """Derived minus base on each norm. Columns: base, derived, pos and class (both optional)."""
    question, parameters = QUESTIONS["shift"], Shift(**questions.frozen(options))
    if not regress:
        if (outcome, score, reference) != ("valence", "mean", None):
            raise GekError("--outcome, --score and --reference go with --regress.")
        questions.answer(question, table, output, parameters)
        return
    from gek.questions.cite import norms_citation
    from gek.studies import regression, report
    from gek.tables.table import Table
    from gek.tables.write import write_table

    scored = questions.score_file(question, table, parameters)
    found = regression.regress(scored, outcome, score, reference)
    cited = {
        name: scored.ours[name][0]
        for name in ("kb", "kb_hash", "norms", "norms_hash", "gek_version")
    }
    coefficients = Table.of([row | found.fit | cited for row in found.coefficients])
    if output is not None:
        format, version = parameters.format or "csv", scored.version
        tables = {
            "coefficients": coefficients,
            "pairs": scored.table,
            "dropped": Table.of(found.dropped, ("row", "status", "why")),
        }
        files = {f"{name}.{format}": write_table(one, format) for name, one in tables.items()}
        files["report.html"] = report.render(
            "regression.html",
            kb=version,
            regression=found,
            notices=scored.table.notices,
            citation=norms_citation(version, cited["norms"], cited["norms_hash"], score),
        )
        studies.write_folder(output, files, [table] if table else [])
    studies.print_results(
        coefficients, parameters.format, {"term", "estimate", "std_error", "t", "p"}
    )
    fit = f"{found.fit['n']} pairs, adjusted R² {found.fit['adjusted_r_squared']:.3f}"
    counts = Counter(row["status"] for row in found.dropped)
    reasons = ", ".join(f"{n} {status}" for status, n in counts.items())
    dropped = f"{len(found.dropped)} rows dropped" + (f" ({reasons})" if reasons else "")
    for line in (
        *scored.table.notices,
        found.formula,
        *found.notes,
        f"{scored.version}: {fit}; {dropped}",
    ):
        terminal.say(line)


_REGRESS_OPTIONS: dict[str, Any] = {
    "table": (
        Annotated[Path | None, typer.Argument(help="The pairs, unless an affix finds them.")],
        None,
    ),
    "output": (
        Annotated[
            Path | None, typer.Option("-o", "--output", help="A file; with --regress, a folder.")
        ],
        None,
    ),
    "regress": (
        Annotated[bool, typer.Option("--regress", help="Fit the paper's regression.")],
        False,
    ),
    "outcome": (Annotated[str, typer.Option(help="The norm whose shift is predicted.")], "valence"),
    "score": (
        Annotated[Literal["mean", "l1"], typer.Option(help="l1 is the paper's score.")],
        "mean",
    ),
    "reference": (Annotated[str | None, typer.Option(help="The reference class.")], None),
}
app.command()(questions.with_options(shift, Shift, **_REGRESS_OPTIONS))
