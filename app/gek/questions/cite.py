"""A methods paragraph and BibTeX for a version."""

import re
import textwrap
from collections.abc import Sequence
from importlib.metadata import version as installed

from gek.affect.rating import cited_norms, read_norms
from gek.lm.sources import locate
from gek.requests.lookups import Cite
from gek.scorers.models import MODELS
from gek.stimuli.pipelines import best_pipeline
from gek.store.catalogue import Version
from gek.store.knowledge import KnowledgeBase
from gek_loaders.languages import language_of
from gek_loaders.manifest import GEK_VERSION

_PAPER = r"""@inproceedings{chersoni2017metonymy,
  author    = {Chersoni, Emmanuele and Lenci, Alessandro and Blache, Philippe},
  title     = {Logical Metonymy in a Distributional Model of Sentence Comprehension},
  booktitle = {Proceedings of the 6th Joint Conference on Lexical and Computational
               Semantics (*SEM 2017)},
  year      = {2017}
}"""
_CORRECTION = r"""@inproceedings{pimentel2024probability,
  author    = {Pimentel, Tiago and Meister, Clara},
  title     = {How to Compute the Probability of a Word},
  booktitle = {Proceedings of the 2024 Conference on Empirical Methods in Natural Language
               Processing},
  year      = {2024}
}"""
_MAX_NAMED_SOURCES = 5


def cite(kb: KnowledgeBase, asked: Cite) -> dict[str, str]:
    if asked.norms:
        lists, _ = read_norms(kb, asked.norms)
        kb.require_space("window")
        names, checksums = cited_norms(lists).values()
        return {"citation": norms_citation(kb.version, names, checksums, "mean")}
    return {"citation": citation(kb.version, [asked.model], asked.k, asked.lm)}


def _language_model(version: Version, lm: str) -> str:
    source = locate(lm, language_of(version.options["lang"]))
    return (
        f" Surprisal and entropy, in bits, are those of the language model {source.name} (revision "
        f"{source.revision}), run in single precision with transformers {installed('transformers')} "
        "after a start token. A word's surprisal is the sum over its tokens, without its "
        "punctuation, and corrected for leading spaces (Pimentel and Meister 2024). `plausibility` "
        "is gek's logistic function of that model's probabilities and of the `adaptive` model, with "
        "weights fixed on SP-10K (Zhang, Ding and Song 2019) and on held-out corpus events."
    )


def citation(
    version: Version, models: Sequence[str], k: int, lm: str | None = None, analysis: str = ""
) -> str:
    options, sizes, manifest = version.options, version.sizes, version.manifest
    names = [source["name"] for source in manifest["sources"]]
    files = ", ".join(names) if len(names) <= _MAX_NAMED_SOURCES else f"{len(names)} files"
    files = "credited below" if manifest["credit"] else files
    departures = [
        "passives are counted with their active roles",
        *([] if options["direct_only"] else ["subjects shared through coordination, control, "
          "participles and relative pronouns are counted"]),
        "each preposition is a role of its own",
        "proper names are left out",
        "the vocabulary is not capped at 20,000 words",
        "LMI is computed within each pair of roles and clipped at 0",
        "vectors include the inverse relations",
        "fillers' vectors are scaled to unit length before they are summed",
        "a word's frequency is the number of instances in which it takes part",
        "the covert event is the outer verb's verbal complement, not its object",
    ]  # fmt: skip
    if options["rules"] and not options["direct_only"] and options["lang"] == "en":
        departures.append(
            "particle verbs are lexemes, and objects and instruments that a relative clause, a "
            "quantifier or a purpose clause implies are counted"
        )
    if manifest["dictionary"]:
        departures.append(f"the parser's lemmas are repaired with {manifest['dictionary']}")
    if options["min_event_count"] > 1:
        departures.append(
            f"events seen fewer than {options['min_event_count']} times count as unseen"
        )
    paragraph = (
        f"Scores were computed with gek {GEK_VERSION}, an implementation of Chersoni, Lenci and "
        f"Blache (2017), using its {' and '.join(f'`{m}`' for m in models)} model"
        f"{'s' * (len(models) > 1)} with k = {k} fillers per prototype. The "
        f"knowledge base {version} (hash {version.kb_hash}) was counted from {sizes['tokens']:,} "
        f"tokens of parsed {language_of(options['lang']).name} text ({files}). It holds "
        f"{sizes['instances']:,} verb instances, {sizes['events']:,} distinct events and "
        f"sub-events, and {sizes['lexemes']:,} nouns and verbs that occur at least "
        f"{options['min_word_count']} times. The implementation departs from the paper as "
        f"follows: {'; '.join(departures)}. On any machine, {version.pin} names these counts."
    )
    paragraph += "".join(MODELS[model].method(version) for model in models)
    paragraph += (
        f" Any sentences were parsed with spaCy's {best_pipeline(options['lang'])}, whose version "
        f"the results give. Zipf frequencies are from wordfreq {installed('wordfreq')}."
    )
    paragraph += (_language_model(version, lm) if lm else "") + analysis
    escaped = version.pin.replace("_", r"\_")
    software = (
        f"@misc{{gek-{re.sub(r'[^A-Za-z0-9]+', '-', str(version))},\n"
        f"  title = {{{{gek}}: generalized event knowledge}},\n"
        f"  note  = {{Version {GEK_VERSION}; knowledge base {escaped}}},\n"
        f"  year  = {{{version.published.year}}}\n}}"
    )
    corpus = [f"Corpus: {manifest['credit']}"] if manifest["credit"] else []
    prose = [textwrap.fill(text, 96, break_on_hyphens=False) for text in (paragraph, *corpus)]
    return "\n\n".join([*prose, _PAPER, *[_CORRECTION] * bool(lm), software])


def norms_citation(version: Version, norms: str, checksums: str, score: str) -> str:
    options = version.options
    how = (
        "the dot product of its L1-normalised vector with the ratings"
        if score == "l1"
        else "the PPMI-weighted mean rating of its rated contexts"
    )
    return textwrap.fill(
        f"Scores were computed with gek {GEK_VERSION}, after Lapesa, Kisselew, Padó, Pross and "
        f"Roßdeutscher, on the knowledge base {version} (hash {version.kb_hash}; "
        f"{version.sizes['tokens']:,} tokens) and the norms {norms} (hash {checksums}). Contexts "
        f"are the nouns, verbs, adjectives and adverbs within {options['window']} words that occur "
        f"at least {options['min_word_count']} times, weighted by PPMI. A word's score is {how}, "
        "and a word is not its own context.",
        96,
    )
