"""Writes and reads Parquet, a group at a time, so that a file may be larger than memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from unseen._extras import require
from unseen._types import InputError

Row = Mapping[str, Any]

_GROUP_ROWS = 50_000
_GROUP_CHARACTERS = 32 << 20


def require_parquet() -> None:
    require("parquet", "pyarrow")


def write_parquet(file: BinaryIO, columns: Mapping[str, type], rows: Iterable[Row]) -> None:
    """A column is of str, int, float or bool, and any value may be None."""
    require_parquet()
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _groups(rows):
            writer.write_table(pa.Table.from_pylist(group, schema))


def is_parquet(path: str) -> bool:
    """A pipe never is: Parquet is read from its end, and a look would use up the first bytes."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


def read_parquet(path: str) -> Iterator[dict[str, Any]]:
    require_parquet()
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open(path, "rb") as file:
            for batch in pq.ParquetFile(file).iter_batches(batch_size=1024):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged or cut-off Parquet file: {error}") from error


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += sum(len(value) for value in row.values() if isinstance(value, str))
        if len(group) >= _GROUP_ROWS or characters >= _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group
