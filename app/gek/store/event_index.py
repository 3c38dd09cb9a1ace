"""A version's events, which are read from Postgres each time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gek.model.arrays import Ints
from gek.store import encoding
from gek.store.database import Database


class StoredEvent(NamedTuple):
    #: f(e)
    seen: int
    roles: tuple[int, ...]
    lexemes: tuple[int, ...]


@dataclass(frozen=True)
class StoredEvents:
    database: Database
    schema: str

    def counts(self, participants: Ints) -> Ints:
        """f(e) for each row of three or more sorted participants; 0 for an unseen event."""
        keys = encoding.participant_bytes(participants)
        ((packed,),) = self.database.read(
            f"""SELECT string_agg(int4send(coalesce((
                SELECT count FROM {self.schema}.events
                WHERE participants = substring(keys FROM at FOR width)
                AND {encoding.IS_MORE_THAN_A_PAIR} LIMIT 1
            ), 0)), '')
            FROM (SELECT %b::bytea, %s::int) AS batch (keys, width),
                generate_series(1, length(keys), width) AS at""",
            [keys.tobytes(), keys.shape[1]],
        )
        return np.frombuffer(packed, ">i4").astype(np.int64)

    def postings(
        self, lexemes: Sequence[int], at_least: int | None = None
    ) -> dict[int, np.ndarray]:
        """The events that each lexeme cues, commonest first: all of them, or at least so many."""
        pages = dict(
            self.database.read(
                f"""SELECT cue, (SELECT string_agg(postings, '') FROM (
                    SELECT postings FROM {self.schema}.cues
                    WHERE lexeme = cue AND first_place < %s::int8 ORDER BY first_place
                ) AS pages) FROM unnest(%b::int[]) AS cue""",
                [at_least or 1 << 31, list(lexemes)],
            )
        )
        return {cue: np.frombuffer(pages[cue] or b"", encoding.POSTING) for cue in lexemes}

    def numbered(self, numbers: Sequence[int]) -> dict[int, StoredEvent]:
        rows = self.database.read(
            f"""SELECT id, count, participants FROM unnest(%b::int[]) AS number,
            LATERAL (SELECT * FROM {self.schema}.events WHERE id = number LIMIT 1) AS found""",
            [list(numbers)],
        )
        return {
            number: StoredEvent(seen, *encoding.read_participants(key))
            for number, seen, key in rows
        }
