"""A word's score on affective norms, from the ratings of its contexts."""

from gek.affect.rating import Rater, read_words
from gek.requests.answers import Answers, Fields
from gek.requests.questions import Polarity
from gek.stimuli.words import WordReader, lexemes_of
from gek.store.knowledge import KnowledgeBase


def polarity(kb: KnowledgeBase, fields: Fields, asked: Polarity) -> Answers:
    rater, words = Rater(kb, asked), read_words(WordReader(kb, asked.input), fields, "word", asked)
    answers = rater.answers(len(words), ("", "_coverage", "_l1"))
    rater.add_words(answers, "word", words)
    rows = answers.scorable()
    lexemes, scores = lexemes_of(words)[rows], {}
    for norm, found in rater.checked_scores(answers, rows, lexemes).items():
        for ending, values in (("", found.score), ("_coverage", found.coverage), ("_l1", found.l1)):
            answers.put(norm + ending, rows, values)
        scores[norm] = found.score
    rater.flag_gaps(answers, rows, scores)
    if asked.explain:
        answers.put("explain", rows, [rater.explain(lexeme) for lexeme in lexemes.tolist()])
    return answers
