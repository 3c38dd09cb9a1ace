"""The one error that reading a corpus or a snapshot raises."""


class CorpusError(Exception):
    """Input that cannot be counted. The message names the file, the cause and the repair."""
