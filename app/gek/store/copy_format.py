"""Arrow's rows in the binary format of COPY. pgpq does this too, but has no build for Linux on Arm."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

COPY_START, COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_NULL = -1


def copy_rows(batch: pa.RecordBatch) -> memoryview:
    r"""Each row has its number of fields, and each field its size and its bytes.

    The columns hold integers, text or bytes.

    >>> copy_rows(pa.record_batch({"n": pa.array([7], pa.int32()), "word": ["a"], "gap": [None]})).hex(" ")
    '00 03 00 00 00 04 00 00 00 07 00 00 00 01 61 ff ff ff ff'
    """
    if not len(batch):
        return memoryview(b"")
    pieces, numbers = [], [np.full(len(batch), batch.num_columns, np.int16)]
    for column in batch.columns:
        if pa.types.is_integer(column.type) and not column.null_count:
            numbers += [np.full(len(batch), column.type.byte_width, np.int32), column.to_numpy()]
            continue
        if pa.types.is_integer(column.type):
            column = pc.if_else(column.is_valid(), _packed([column.fill_null(0).to_numpy()]), None)
        column = column.cast(pa.binary())
        sizes = pc.binary_length(column).fill_null(_NULL).to_numpy()
        pieces += [_packed([*numbers, sizes]), column.fill_null(b"")]
        numbers = []
    rows = pc.binary_join_element_wise(*pieces, *([_packed(numbers)] if numbers else []), b"")
    return memoryview(rows.buffers()[2])[: pc.sum(pc.binary_length(rows)).as_py()]


def _packed(columns: list[np.ndarray]) -> pa.BinaryArray:
    """The numbers of each row, end to end and big-endian."""
    records = np.rec.fromarrays(columns, [("", c.dtype.newbyteorder(">")) for c in columns])
    buffers = [None, pa.py_buffer(records.view(np.uint8))]
    return pa.Array.from_buffers(pa.binary(records.itemsize), len(records), buffers).cast(
        pa.binary()
    )
