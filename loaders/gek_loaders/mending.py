"""Mending the slips that spaCy's English parsers make on odd or unfinished sentences."""

from typing import Any

_HELPERS = ("aux", "auxpass")
_SUBJECTS = ("nsubj", "nsubjpass")


def mend(document: Any) -> Any:
    """Changes labels, heads and classes in place. Other schemes have none of these labels."""
    for token in document:
        if token.dep_ in _SUBJECTS and token.head.dep_ in _HELPERS:
            token.head = token.head.head
    for token in document:
        labels, head = {child.dep_ for child in token.children}, token.head
        if token.pos_ in ("ADJ", "NOUN") and labels & {*_HELPERS, *_SUBJECTS}:
            if token.lower_.endswith(("ed", "en", "ing")):  # "It had been scheduling."
                token.pos_ = "VERB"
        elif "pobj" in labels and token.dep_ in (
            "oprd",
            "prt",
            "advmod",
            "conj",
        ):  # "kept on a diet"
            if token.dep_ == "conj" and head.dep_ == "prep":
                token.head = head.head
            token.dep_ = "prep"
        elif token.pos_ == "NOUN" and token.dep_ == "oprd" and not _has(head, "dobj", "auxpass"):
            token.dep_ = "dobj"  # "called his boss"
        elif token.dep_ == "appos" and head.dep_ == "dobj" and token.left_edge.i == head.i + 1:
            if "det" in labels:  # "passed her friend a note"
                token.head, token.dep_, head.dep_ = head.head, "dobj", "dative"
        elif token.dep_ == "attr" and token.lower_.endswith("ing") and not labels:
            token.pos_, token.dep_ = "ADJ", "acomp"  # "was smuggling"
    return document


def _has(token: Any, *labels: str) -> bool:
    return any(child.dep_ in labels for child in token.children)
