"""Evaluating models on a user's table, whose columns show its design."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gek.errors import GekError
from gek.questions.cite import citation
from gek.requests.columns import Wanted
from gek.requests.questions import Evaluate
from gek.requests.run import provenance
from gek.store.catalogue import Version
from gek.store.library import Library
from gek.studies import coercion, plausibility, statistics
from gek.studies.stimuli import Findings, Results, Stimuli
from gek.tables.files import naming
from gek.tables.read import HeaderError
from gek.tables.table import Table

_TRIPLE = ("subject", "verb", "object")
_SYNONYMS = {
    "metonymic_verb": ("met_verb", "metonymic", "coerced_verb"),
    "high_verb": ("high", "high_typ", "preferred_verb", "control_verb"),
    "low_verb": ("low", "low_typ", "dispreferred_verb"),
    "rating": ("mean_rating", "plausibility"),
}
#: The designs, as their required columns, optional columns and analysis. The first that fits wins.
DESIGNS: tuple[tuple[tuple[str, ...], tuple[str, ...], Callable[[Stimuli], Findings]], ...] = (
    (("subject", "metonymic_verb", "object", "high_verb"), ("low_verb",), coercion.analyse),
    (("verb", "noun", "role", "rating"), ("subject", "object"), plausibility.rated_fillers),
    (("subject", "verb", "typical_object", "atypical_object"), (), plausibility.object_pairs),
    (("item", *_TRIPLE, "plausible"), ("rating",), plausibility.triples),
    ((*_TRIPLE, "rating"), (), plausibility.triples),
)


@dataclass(frozen=True)
class Study:
    name: str
    table: Table
    places: dict[str, list[int]]
    analyse: Callable[[Stimuli], Findings]


@dataclass(frozen=True)
class Evaluation:
    study: Study
    findings: dict[str, Findings]
    results: list[dict[str, Any]]

    def statuses(self, model: str) -> Counter[str]:
        items = self.findings[model].items
        ours = max(i for i, name in enumerate(items.header) if name.endswith("status"))
        return Counter(items.columns[ours])


def evaluate(
    library: Library, asked: Evaluate, tables: Sequence[tuple[Path | None, bytes]]
) -> Results:
    """`tables` has each one's file, if it came from any, and its content."""
    version, models = library.open(asked.kb).version, list(dict.fromkeys(asked.model))
    stems = [path.stem if path and path.stem != "-" else "input" for path, _ in tables]
    evaluations, notices = [], []
    for n, ((path, data), stem) in enumerate(zip(tables, stems, strict=True), 1):
        with naming(path):
            study = _read_study(f"{stem}-{n}" if stems.count(stem) > 1 else stem, data, asked)
            evaluations.append(done := _evaluate(library, version, study, asked, models))
        counts = (f"{n:,} {status}" for status, n in done.statuses(models[0]).most_common())
        notices += [f"{version}: {path or stem}: {', '.join(counts)}", *study.table.notices]
    results = Table.of([result for done in evaluations for result in done.results])
    results.notices = notices

    def files(format: str) -> dict[str, bytes]:
        from gek.studies import report

        written = {"results": results} | {
            f"{done.study.name}.{model}": findings.items
            for done in evaluations
            for model, findings in done.findings.items()
        }
        return report.files(
            written,
            format,
            "evaluation.html",
            kb=version,
            citation=citation(version, models, asked.k),
            evaluations=evaluations,
            plots=report.PLOTS,
            resamples=statistics.RESAMPLES,
            seed=asked.seed,
        )

    return Results(results, files)


def _read_study(name: str, data: bytes, asked: Evaluate) -> Study:
    found: Sequence[str] = ()
    for required, optional, analyse in DESIGNS:
        wanted = Wanted(required, optional, _SYNONYMS, asked.column)
        try:
            table = wanted.read(data, asked)
            places = wanted.locate(table)
        except HeaderError as error:
            found = max(found, error.header, key=len)
            continue
        if not len(table):
            raise GekError("The table has a header but no rows.")
        if wide := [field for field, at in places.items() if len(at) > 1]:
            raise GekError(f"`--column`: name one column for {wide[0]}.")
        return Study(name, table, places, analyse)
    designs = "; or ".join(", ".join(required) for required, _, _ in DESIGNS)
    raise GekError(
        f"The columns fit no design. Found: {', '.join(map(repr, found[:40])) or 'none'}. "
        f"Needed: {designs}. Map yours with `--column FIELD=HEADER`."
    )


def _evaluate(
    library: Library, version: Version, study: Study, asked: Evaluate, models: Sequence[str]
) -> Evaluation:
    """Each model's results, then each later model's differences from the first."""
    shared = {"kb": str(version), "input": asked.input, "k": asked.k}
    findings = {
        model: study.analyse(Stimuli(study.table, study.places, library, shared | {"model": model}))
        for model in models
    }
    measures = {model: found.measures for model, found in findings.items()}
    for model in models[1:]:
        pairs = zip(measures[model], measures[models[0]], strict=True)
        measures[f"{model} - {models[0]}"] = [a.minus(b) for a, b in pairs if a.is_accuracy]
    cited = provenance(version, k=asked.k) | {"seed": asked.seed}
    results = [
        {"table": study.name, "model": model}
        | measure.result(asked.seed)
        | cited
        | {"model": model}
        for model, each in measures.items()
        for measure in each
    ]
    return Evaluation(study, findings, results)
