"""Filling in what earlier snapshot formats lack, for stored versions and for imported ones."""

import struct

import sqlalchemy as sa

#: The weights of the adaptive fit that the models of format 1 were trained for.
_TERM_WEIGHTS = [*[-0.7, 0.25, 0.8, 0.1, 0.33, 0] * 2, -0.7, 0.25, 0.8, 0.1, 0, 0.75]


def complete_format_1(connection: sa.Connection) -> None:
    """Its models hold no weights, and use their dense vectors as scene vectors."""
    trained = connection.exec_driver_sql(
        """UPDATE gek.versions SET manifest = jsonb_set(
            manifest, '{trained,scene_dimensions}', manifest #> '{trained,dimensions}'
        ) WHERE manifest #> '{trained,dimensions}' IS NOT NULL
        AND manifest #> '{trained,scene_dimensions}' IS NULL RETURNING 'gek_v' || id"""
    )
    for schema in trained.scalars().all():
        connection.exec_driver_sql(
            f"""INSERT INTO {schema}.dense_vectors
            SELECT 'scene', lexeme, vector FROM {schema}.dense_vectors WHERE space = 'dense'"""
        )
        connection.exec_driver_sql(
            f"INSERT INTO {schema}.network VALUES ('term_weights', 3, %s)",
            (struct.pack("<18f", *_TERM_WEIGHTS),),
        )
