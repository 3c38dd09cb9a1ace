"""Evaluating models on a user's table, whose columns show its design."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from gek.errors import GekError, worded
from gek.lm.sources import locate
from gek.questions.cite import citation
from gek.requests.columns import Wanted, plain
from gek.requests.questions import Evaluate
from gek.requests.run import provenance
from gek.store.catalogue import Version
from gek.store.library import Library
from gek.studies import coercion, experiment, plausibility, statistics
from gek.studies.stimuli import Findings, Results, Stimuli
from gek.tables.files import naming
from gek.tables.read import HeaderError
from gek.tables.table import Table
from gek_loaders.languages import language_of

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


#: With `lm`, these are tested beside the models, each under a name.
_JUDGES = {"lm": "lm_plausibility", "plausibility": "plausibility"}


@dataclass(frozen=True)
class Study:
    name: str
    table: Table
    places: dict[str, list[int]]
    wanted: Wanted
    #: That of a rated set or a coercion list; none for conditions and measures of any kind.
    analyse: Callable[[Stimuli], Findings] | None = None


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
    version = library.open(asked.kb).version
    stems = [path.stem if path and path.stem != "-" else "input" for path, _ in tables]
    studies, evaluations, notices = [], [], []
    for n, ((path, data), stem) in enumerate(zip(tables, stems, strict=True), 1):
        with naming(path):
            studies.append(
                (path, _read_studies(f"{stem}-{n}" if stems.count(stem) > 1 else stem, data, asked))
            )
    for path, study in ((path, study) for path, each in studies for study in each):
        with naming(path):
            evaluations.append(done := _evaluate(library, version, study, asked))
        model, first = next(iter(done.findings.items()))
        counts = (f"{n:,} {status}" for status, n in done.statuses(model).most_common())
        notices += [
            f"{version}: {path or study.name}: {', '.join(counts)}",
            *study.table.notices,
            *first.notices,
        ]
    results = Table.of([result for done in evaluations for result in done.results])
    results.notices = notices
    return Results(results, partial(_files, version, asked, evaluations, results))


def _files(
    version: Version, asked: Evaluate, evaluations: list[Evaluation], results: Table, format: str
) -> dict[str, bytes]:
    from gek.studies import report

    tables, figures, methods, models = {"results": results}, dict[str, Any](), [], []
    for done in evaluations:
        for model, findings in done.findings.items():
            stem = f"{done.study.name}.{model}"
            tables |= {stem: findings.items} if model != "lm" else {}
            tables |= {f"{stem}.problems": Table.of(findings.problems)} if findings.problems else {}
            figures |= {f"{stem}.{name}": draw() for name, draw in findings.figures.items()}
            methods += findings.methods
            models += [model] * (model not in _JUDGES)
    analysis = "".join(f" {sentence}" for sentence in dict.fromkeys(methods))
    cited = citation(version, list(dict.fromkeys(models)), asked.k, asked.lm, analysis)
    return report.files(
        tables,
        figures,
        format,
        "evaluation.html",
        kb=version,
        citation=cited,
        evaluations=evaluations,
        resamples=statistics.RESAMPLES,
        seed=asked.seed,
        worded=partial(worded, caller="http"),
    ) | {"methods.txt": f"{cited}\n".encode()}


def _read_studies(name: str, data: bytes, asked: Evaluate) -> list[Study]:
    """A rated set with conditions, or with a measure to explain, is both kinds of study."""
    seen: list[Sequence[str]] = [()]

    def first(
        designs: Iterable[tuple[Wanted, Callable[[Stimuli], Findings] | None]],
    ) -> Study | None:
        for wanted, analyse in designs:
            try:
                table = wanted.read(data, asked)
                places = wanted.locate(table)
            except HeaderError as error:
                seen.append(error.header)
                continue
            if not len(table):
                raise GekError("The table has a header but no rows.")
            return Study(name, table, places, wanted, analyse)
        return None

    named = first(
        (Wanted(needed, more, _SYNONYMS, asked.column), analyse)
        for needed, more, analyse in DESIGNS
    )
    if named and (wide := [field for field, at in named.places.items() if len(at) > 1]):
        raise GekError(f"`--column`: name one column for {wide[0]}.")
    is_asked = bool(asked.measure or asked.covariate or asked.order)
    has_conditions = named and any(
        plain(one) in ("condition", "cond") for one in named.table.header
    )
    if named and not (is_asked or has_conditions):
        return [named]
    mapped = [
        one for one in asked.column if not named or plain(one.partition("=")[0]) not in _SYNONYMS
    ]
    if general := first((wanted, None) for wanted in experiment.layouts(mapped)):
        return [named, replace(general, name=f"{name}-predictors")] if named else [general]
    if named and not is_asked:
        return [named]
    designs = "; or ".join(", ".join(required) for required, _, _ in DESIGNS[:3:2])
    raise GekError(
        f"The columns fit no design. Found: {', '.join(map(repr, max(seen, key=len)[:40])) or 'none'}. "
        "Needed: sentence; or word; or subject, verb, object; or verb, noun, role; each with item and "
        f"condition, or with a measure. Or else: {designs}. Map yours with `--column FIELD=HEADER`."
    )


def _evaluate(library: Library, version: Version, study: Study, asked: Evaluate) -> Evaluation:
    """Each model's results, then the differences between them."""
    models = list(dict.fromkeys(asked.model)) or [
        "adaptive" if version.is_trained and not study.analyse else "paper"
    ]
    shared = {"kb": str(version), "input": asked.input, "k": asked.k}
    lm = {"lm": asked.lm, "device": asked.device}

    notices: list[str] = []

    def stimuli(model: str, **more: Any) -> Stimuli:
        parameters = shared | {"model": model} | more
        return Stimuli(study.table, study.places, library, parameters, notices=notices)

    if study.analyse:
        judged = stimuli(models[0], **lm)
        findings = {model: study.analyse(stimuli(model)) for model in models}
        for name, column in _JUDGES.items() if asked.lm else ():
            findings[name] = study.analyse(replace(judged, judge=column))
    else:
        findings = {m: experiment.analyse(stimuli(m, **lm), study.wanted, asked) for m in models}
    findings[models[0]].notices += dict.fromkeys(notices)
    measures = {model: found.measures for model, found in findings.items()}
    for model in models[1:]:
        pairs = zip(measures[model], measures[models[0]], strict=True)
        measures[f"{model} - {models[0]}"] = [a.minus(b) for a, b in pairs if a.is_accuracy]
    for rival in (models[-1], "lm") if measures.get("plausibility") else ():
        theirs = [m for m in measures[rival] if m.name == coercion.HEADLINE] or measures[rival]
        pairs = zip(measures["plausibility"], theirs, strict=False)
        measures[f"plausibility - {rival}"] = [a.minus(b) for a, b in pairs]
    estimates = {
        model: [one.estimate(asked.seed) for one in each]
        + (findings[model].estimates if model in findings else [])
        for model, each in measures.items()
    }
    cited = provenance(version, k=asked.k) | {"seed": asked.seed}
    if asked.lm:
        source = locate(asked.lm, language_of(version.options["lang"]))
        cited |= {"lm": source.name, "lm_revision": source.revision}
    results = [
        {"table": study.name, "model": model} | estimate.record() | cited | {"model": model}
        for model, each in estimates.items()
        for estimate in each
    ]
    return Evaluation(study, findings, results)
