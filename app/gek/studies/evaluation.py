"""Evaluating models on a user's table, whose columns show its design."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gek.errors import GekError
from gek.requests.parameters import ModelName, WithRoles
from gek.requests.run import provenance
from gek.store.library import Library
from gek.studies import coercion, plausibility
from gek.studies.stimuli import Findings, Stimuli
from gek.tables.columns import ColumnError, Wanted
from gek.tables.read import read_table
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
    findings: dict[ModelName, Findings]
    results: list[dict[str, Any]]

    def statuses(self, model: ModelName) -> Counter[str]:
        items = self.findings[model].items
        ours = max(i for i, name in enumerate(items.header) if name.endswith("status"))
        return Counter(items.columns[ours])


def read_study(name: str, data: bytes, parameters: WithRoles) -> Study:
    found: Sequence[str] = ()
    for required, optional, analyse in DESIGNS:
        wanted = Wanted(required, optional, _SYNONYMS, parameters.column)
        try:
            table = read_table(data, wanted, parameters.sheet, parameters.encoding)
            places = wanted.locate(table)
        except ColumnError as error:
            found = max(found, error.header, key=len)
            continue
        if not len(table):
            raise GekError("The table has a header but no rows.")
        if wide := [field for field, at in places.items() if len(at) > 1]:
            raise GekError(f"--column: name one column for {wide[0]}.")
        return Study(name, table, places, analyse)
    designs = "; or ".join(", ".join(required) for required, _, _ in DESIGNS)
    raise GekError(
        f"The columns fit no design. Found: {', '.join(map(repr, found[:40])) or 'none'}. "
        f"Needed: {designs}. Map yours with --column FIELD=HEADER."
    )


def evaluate(
    library: Library, study: Study, parameters: WithRoles, models: Sequence[ModelName], seed: int
) -> Evaluation:
    """Each model's results, then each later model's differences from the first."""
    kb = library.open(parameters.kb)
    parameters = replace(parameters, kb=str(kb.version), column=())
    findings = {
        model: study.analyse(
            Stimuli(study.table, study.places, library, replace(parameters, model=model))
        )
        for model in models
    }
    measures = {str(model): found.measures for model, found in findings.items()}
    for model in models[1:]:
        pairs = zip(measures[model], measures[models[0]], strict=True)
        measures[f"{model} - {models[0]}"] = [a.minus(b) for a, b in pairs if a.is_accuracy]
    cited = provenance(kb, parameters) | {"seed": seed}
    results = [
        {"table": study.name, "model": model} | measure.result(seed) | cited | {"model": model}
        for model, each in measures.items()
        for measure in each
    ]
    return Evaluation(study, findings, results)
