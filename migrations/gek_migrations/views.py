"""A version's readable views, for stored versions and for new ones. docs/sql.md describes them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlalchemy as sa

_LONGEST_NAME = 63


def _number(column: str, *places: str) -> str:
    """The number whose bytes, from the highest down, stand at these places."""
    parts = (f"get_byte({column}, {at}) * {256**n}" for n, at in enumerate(reversed(places)))
    return f"({' + '.join(parts)})"


#: ROWS overstates, as the planner would otherwise join two words' events row by row, for minutes.
_POSTINGS = f"""CREATE FUNCTION {{0}}.postings(page bytea) RETURNS TABLE (event int, role int, size int)
    LANGUAGE sql IMMUTABLE STRICT ROWS 1000000 AS 'SELECT
        {_number("page", "i + 3", "i + 2", "i + 1", "i")},
        {_number("page", "i + 7", "i + 6", "i + 5", "i + 4")} >> 3, get_byte(page, i + 4) & 7
    FROM generate_series(0, length(page) - 1, 8) AS i'"""
_VIEWS = {
    "lexemes": "SELECT lemma, pos, tokens, instances FROM {0}.lexemes",
    "events": f"""SELECT e.id AS event, count, length(participants) / 6 AS size, (
        SELECT jsonb_object_agg(
            (SELECT name FROM {{0}}.roles WHERE id = {_number("participants", "i", "i + 1", "i + 2")}),
            (SELECT lemma FROM {{0}}.lexemes
             WHERE id = {_number("participants", "i + 3", "i + 4", "i + 5")})
        ) FROM generate_series(0, length(participants) - 1, 6) AS i
    ) AS participants FROM {{0}}.events e""",
    "participants": """SELECT lemma, pos, (SELECT name FROM {0}.roles WHERE id = role) AS role,
        event, size, (SELECT count FROM {0}.events WHERE id = p.event) AS count,
        (SELECT participants FROM {1}.events e WHERE e.event = p.event) AS participants
    FROM {0}.lexemes JOIN {0}.cues ON lexeme = id, {0}.postings(postings) AS p""",
    # As `gek.model.adaptive.centred`.
    "vectors": """WITH units AS NOT MATERIALIZED (
        SELECT space, lemma, pos, tokens, l2_normalize(vector) AS vector
        FROM {0}.dense_vectors JOIN {0}.lexemes ON lexeme = id
    ), classes AS (
        SELECT space, pos, avg(vector) AS mean, count(*) AS size FROM units GROUP BY space, pos
    )
    SELECT space, lemma, pos, tokens,
        l2_normalize(CASE WHEN size > vector_dims(vector) THEN vector - mean ELSE vector END) AS vector
    FROM units JOIN classes USING (space, pos)""",
}


def views_of(version_id: int, name: str, number: int) -> str:
    """The schema of the views is named as the version, if Postgres allows a name so long."""
    wanted = f"{name}@{number}"
    return wanted if len(wanted.encode()) <= _LONGEST_NAME else f"gek_v{version_id}_views"


def create_views(connection: sa.Connection, schema: str, tables: str) -> None:
    """Users' own objects in the schema stay, as do their views of these views."""
    connection.exec_driver_sql(f'CREATE SCHEMA IF NOT EXISTS "{schema}"')
    connection.exec_driver_sql(_POSTINGS.format(tables))
    for name, query in _VIEWS.items():
        body = query.format(tables, f'"{schema}"')
        connection.exec_driver_sql(f'CREATE OR REPLACE VIEW "{schema}".{name} AS {body}')
