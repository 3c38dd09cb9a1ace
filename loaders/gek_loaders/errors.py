"""The one error that reading a corpus or a snapshot raises."""


class CorpusError(Exception):
    """Input that cannot be counted. The message names the file, the cause and the repair."""


class UnclearLanguageError(CorpusError):
    """A file has too few words to show its language."""
