"""The regression of Lapesa et al.: what predicts the valence shift of a derivation."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from statsmodels.regression.linear_model import OLS

from gek.errors import GekError
from gek.model.arrays import Floats
from gek.questions.cite import norms_citation
from gek.requests.answers import STATUSES
from gek.requests.columns import plain
from gek.requests.questions import Regress
from gek.requests.run import Scored
from gek.studies import figures, report
from gek.studies.stimuli import Results
from gek.tables.table import Table

_PAPERS_REFERENCE = "TRANSFER"


@dataclass(frozen=True)
class Regression:
    formula: str
    coefficients: list[dict[str, Any]]
    #: n, r_squared, adjusted_r_squared, f and f_p
    fit: dict[str, Any]
    dropped: list[dict[str, Any]]
    notes: list[str]
    plot: Figure


def study(scored: Scored, asked: Regress) -> Results:
    """The regression's coefficients, with its report."""
    found = regress(scored, asked.outcome, asked.score, asked.reference)
    names = ("kb", "kb_hash", "norms", "norms_hash", "gek_version")
    cited = {name: scored.ours[name][0] for name in names}
    table = Table.of([row | found.fit | cited for row in found.coefficients])
    table.notices = [*scored.table.notices, found.formula, *found.notes]
    reasons = ", ".join(f"{n} {s}" for s, n in Counter(r["status"] for r in found.dropped).items())
    table.summary = (
        f"{scored.version}: {found.fit['n']} pairs, adjusted R² {found.fit['adjusted_r_squared']:.3f}; "
        f"{len(found.dropped)} rows dropped" + f" ({reasons})" * bool(reasons)
    )
    dropped = Table.of(found.dropped, ("row", "status", "why"))
    tables = {"coefficients": table, "pairs": scored.table, "dropped": dropped}
    citation = norms_citation(scored.version, cited["norms"], cited["norms_hash"], asked.score)
    values = {"kb": scored.version, "notices": scored.table.notices, "citation": citation}
    return Results(
        table,
        lambda format: report.files(
            tables, {"shifts": found.plot}, format, "regression.html", regression=found, **values
        ),
    )


def regress(scored: Scored, outcome: str, score: str, reference: str | None) -> Regression:
    """outcome ~ class * imageability + arousal + both log frequencies, as far as they are given."""
    ours, ending = scored.ours, "_l1_shift" if score == "l1" else "_shift"
    if outcome + ending not in ours:
        norms = [name[:-5] for name in ours if name.endswith("_base")]
        raise GekError(f"The norms have no {outcome}. Pick `--outcome` from: {', '.join(norms)}.")
    wanted = [norm for norm in ("imageability", "arousal") if norm != outcome]
    norms = [norm for norm in wanted if norm + ending in ours]
    notes = [
        f"The norms have no {norm}, so it is left out." for norm in wanted if norm not in norms
    ]
    columns = {n + ending: np.array(ours[n + ending], float) for n in (outcome, *norms)}
    for word in ("base", "derived"):
        columns[f"log_freq_{word}"] = np.log(np.array(ours[f"{word}_freq"], float))
    classes = _classes(scored)
    if classes is None:
        notes.append("The table has no `class` column, so the model has no classes.")

    dropped, kept = [], np.isfinite(sum(columns.values()))
    for row in range(len(kept)):
        if not kept[row] or (classes is not None and not classes[row]):
            status = ours["status"][row] if ours["status"][row] in STATUSES[:2] else "no_evidence"
            reason, note = (
                ("no_class", "it has no class") if kept[row] else (status, ours["note"][row])
            )
            dropped.append({"row": row + 1, "status": reason, "why": note})
            kept[row] = False
    if n_thin := sum(status == "thin" for status in np.array(ours["status"], str)[kept]):
        notes.append(
            f"{n_thin} of the pairs used are thin: a word is rare, or has few rated contexts."
        )
    (y_name, y), *rest = ((name, values[kept]) for name, values in columns.items())
    predictors, crossed = dict(rest), "imageability" + ending
    levels = [] if classes is None else _levels(classes[kept], reference)
    members = {} if classes is None else {level: classes[kept] == level for level in levels}
    design = _design(len(y), predictors, members, crossed)
    terms = [f"class * {name}" if name == crossed and levels else name for name in predictors]
    terms = ["class", *terms] if levels and crossed not in predictors else terms
    notes += [f"The reference class is {level}." for level in levels[:1]]
    result = _least_squares(y, design)
    low, high = result.conf_int().T
    numbers = zip(
        design, result.params, result.bse, result.tvalues, result.pvalues, low, high, strict=True
    )
    names = ("estimate", "std_error", "t", "p", "ci_low", "ci_high")
    fit = {"r_squared": result.rsquared, "adjusted_r_squared": result.rsquared_adj}
    fit |= {"f": result.fvalue, "f_p": result.f_pvalue}
    return Regression(
        f"{y_name} ~ {' + '.join(terms)}",
        [{"term": term} | dict(zip(names, map(float, row), strict=True)) for term, *row in numbers],
        {"n": len(y)} | {name: float(value) for name, value in fit.items()},
        dropped,
        notes,
        _plot(y_name, y, predictors, members, crossed, result.params),
    )


def _classes(scored: Scored) -> np.ndarray | None:
    for name, column in zip(scored.table.header, scored.table.columns, strict=True):
        if plain(name) == "class":
            cells = ["" if cell in (None, "NA") else str(cell).strip() for cell in column]
            spelling = {cell.casefold(): cell for cell in reversed(cells)}
            return np.array([spelling[cell.casefold()] for cell in cells], object)
    return None


def _levels(classes: np.ndarray, reference: str | None) -> list[str]:
    """The classes, the reference first: by default the paper's, or else the first by name."""
    counts = Counter(classes.tolist())
    if alone := [level for level, n in counts.items() if n == 1]:
        raise GekError(f"The class {alone[0]!r} has only one usable pair. Add more, or merge it.")
    if len(counts) < 2:
        raise GekError("The usable pairs have fewer than two classes. Add one, or drop `class`.")
    first = (reference or _PAPERS_REFERENCE).casefold()
    if reference and first not in map(str.casefold, counts):
        raise GekError(f"`--reference {reference}`: choose from {', '.join(sorted(counts))}.")
    return sorted(counts, key=lambda level: (level.casefold() != first, level))


def _design(
    n: int, predictors: dict[str, Floats], members: dict[str, np.ndarray], crossed: str
) -> dict[str, Floats]:
    """Treatment coding. It is built from columns, so no text is ever evaluated as a formula."""
    dummies = {f"class[{level}]": is_in.astype(float) for level, is_in in list(members.items())[1:]}
    design = {"intercept": np.ones(n)} | dummies | predictors
    if crossed in predictors:
        design |= {
            f"{name}:{crossed}": dummy * predictors[crossed] for name, dummy in dummies.items()
        }
    return design


def _least_squares(y: Floats, design: dict[str, Floats]) -> Any:
    if len(y) < len(design) + 2:
        raise GekError(
            f"Too few rows: {len(y)} pairs are usable, and {len(design)} coefficients need at "
            f"least {len(design) + 2}. Add pairs, merge classes, or load a larger corpus."
        )
    x = np.column_stack(list(design.values()))
    for i, term in enumerate(design):
        if np.linalg.matrix_rank(x[:, : i + 1]) <= i:
            raise GekError(f"{term} follows from the other terms. Add pairs that vary in it.")
    return OLS(y, x).fit()


def _plot(
    y_name: str,
    y: Floats,
    predictors: dict[str, Floats],
    members: dict[str, np.ndarray],
    crossed: str,
    coefficients: Floats,
) -> Figure:
    """Each class's pairs, and its fitted line with the other predictors at their means."""
    x_name = crossed if crossed in predictors else next(iter(predictors))
    axes = figures.new_axes(6)
    for level, is_in in (members or {"all pairs": np.ones(len(y), bool)}).items():
        x = predictors[x_name][is_in]
        ends = np.array([x.min(), x.max()])
        held = {name: np.full(2, values.mean()) for name, values in predictors.items()}
        design = _design(
            2, held | {x_name: ends}, {m: np.full(2, m == level) for m in members}, crossed
        )
        (line,) = axes.plot(ends, coefficients @ list(design.values()))
        axes.scatter(x, y[is_in], s=14, alpha=0.6, color=line.get_color(), linewidths=0)
    axes.legend(axes.lines, list(members) or ["all pairs"], frameon=False)
    axes.set(xlabel=x_name, ylabel=y_name)
    return figures.figure_of(axes)
