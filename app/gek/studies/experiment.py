"""A study of any design: items in conditions, measures to explain, or both."""

from collections.abc import Sequence
from dataclasses import replace

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.requests.answers import Fields
from gek.requests.columns import Wanted
from gek.requests.fields import read_fields
from gek.requests.questions import Evaluate, Predictors
from gek.stimuli.texts import is_label
from gek.studies import explaining, statistics
from gek.studies.conditions import MARGINS, Conditions
from gek.studies.scores import OF_TEXTS, Scores, numbered, score, sentence_numbers
from gek.studies.stimuli import Findings, Stimuli, long_table
from gek.tables.numbers import numbers

_OF_ROLES = ("subject", "verb", "object", "noun", "role")
_SYNONYMS = {**Predictors.synonyms, "item": ("sentenceframe", "frame_id")}
#: With fewer items, as with a few long stories, their sentences are the clusters.
_ENOUGH_ITEMS = 20


def layouts(mapped: Sequence[str]) -> list[Wanted]:
    """Sentences or words; triples; and nouns in roles."""
    return [
        Wanted(
            required,
            tuple(n for n in (*OF_TEXTS, *_OF_ROLES) if n not in required),
            _SYNONYMS,
            mapped,
        )
        for required in (("sentence",), ("verb", "object"), ("verb", "noun", "role"))
    ]


def analyse(stimuli: Stimuli, wanted: Wanted, asked: Evaluate) -> Findings:
    places = dict(stimuli.places)
    for label in ("participant", "condition"):  # `subject` may be either a role or a person's code.
        places[label] = [at for at in places.get(label, ()) if at not in places.get("subject", ())]
    places = {name: at for name, at in places.items() if at}
    table, fields, _ = read_fields(stimuli.table, wanted, places)
    fields = dict(fields)
    if len(table) > len(stimuli.table):  # Each condition has a column of its own.
        n = len(table) // len(stimuli.table)
        place = max(at for at, name in enumerate(table.header) if name.endswith("condition"))
        fields["condition"] = [
            f"{a} {b}".strip()
            for a, b in zip(fields["condition"], table.columns[place], strict=True)
        ]
        fields["item"] = [item or str(row // n + 1) for row, item in enumerate(fields["item"])]
    taken = [at for each in places.values() for at in each]
    measures = [explaining.find_column(table, name, "measure") for name in asked.measure]
    taken += [explaining.find_column(table, name, "covariate") for name in asked.covariate]
    values = {
        table.header[at]: numbers(table, at)
        for at in measures or explaining.usual_measures(table, taken)
    }
    covariates = explaining.covariates(table, asked.covariate)
    if not values and (covariates or asked.spillover):
        raise GekError(
            "No column is known as a measure to explain. Name it with `--measure HEADER`."
        )
    if asked.order and not any(fields["condition"]):
        raise GekError("`--order` needs a column `condition`.")

    items, notices = _items(fields)
    scores = score(replace(stimuli, table=table), fields, items)
    findings = Findings(long_table(table, {"": scores.ours}), notices=notices + scores.notices)
    findings.methods.append(_method(scores))
    if any(fields["condition"]) or not values:
        conditions = [" ".join(name.split()) for name in fields["condition"]]
        Conditions(scores, items, conditions, asked.order).analyse(findings, asked.seed)
        findings.methods.append(
            "Conditions were compared by Wilcoxon signed-rank tests over items, with Bonferroni's "
            "correction, and count as matched if the interval of their difference lies within "
            f"{MARGINS['zipf']} Zipf and {MARGINS['length']:g} letter (3 for whole sentences)."
        )
    clusters, named = _clusters(scores, fields, items)
    explanation = explaining.Explanation(scores, covariates, clusters, asked.spillover, asked.seed)
    if values:
        findings.methods.append(
            "Each predictor was added alone to a least-squares regression on the controls, with "
            f"standard errors clustered by {named}."
        )
        unused = "Name others with `--measure HEADER`"
        findings.notices += [f"explaining {', '.join(values)}. {unused}"] * (not measures)
    for name, own in values.items():
        explanation.analyse(findings, name, own)
    findings.methods.append(
        f"Other intervals are 95% percentile intervals from {statistics.RESAMPLES:,} resamples of "
        f"the items (seed {asked.seed})."
    )
    return findings


def _items(fields: Fields) -> tuple[list[str], list[str]]:
    """Each row's item, and what the user should know of how it was told."""
    if any(fields["item"]):
        items, above = [], ""
        for item in fields["item"]:  # A merged cell fills only its first row.
            items.append(above := " ".join(item.split()) or above)
        return items, []
    if all(cell not in (None, "") and is_label(cell) for cell in fields["context"]):
        return [str(cell).strip() for cell in fields["context"]], []
    if any(fields["sentence_number"]):
        return list(fields["sentence_number"]), []
    texts = zip(*(fields[name] for name in ("sentence", *_OF_ROLES)), strict=True)
    notice = "there is no `item` column, so conditions are compared between items"
    return [str(n + 1) for n in numbered(texts).tolist()], [notice] * any(fields["condition"])


def _clusters(scores: Scores, fields: Fields, items: list[str]) -> tuple[list[Ints], str]:
    is_few = len(set(items)) < _ENOUGH_ITEMS and scores.following is not None
    clusters = [sentence_numbers(scores, items) if is_few else numbered(items)]
    named = "sentence" if is_few else "item"
    if len(set(fields["participant"])) > 2:
        return [*clusters, numbered(fields["participant"])], f"{named} and by participant"
    return clusters, named


def _method(scores: Scores) -> str:
    parsers = sorted(set(filter(None, scores.ours.get("parser", ()))))
    names = ", ".join(f"`{name}`" for name in scores.predictors | scores.surprisal) or "none"
    return (
        f"The predictors of each {scores.unit} were {names}"
        + "".join(f", read with {p}" for p in parsers)
        + "."
    )
