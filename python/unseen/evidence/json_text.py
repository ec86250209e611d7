"""JSON text in pieces. Encoding a very long reply at once would copy it, and hold the GIL."""

from collections.abc import Iterator, Mapping
from json import JSONEncoder

_CHARACTERS = 1 << 20


def pieces(record: Mapping[str, object], encoder: JSONEncoder) -> Iterator[str]:
    """Joined, they are `encoder.encode(record)`."""
    if not any(isinstance(value, str) and len(value) > _CHARACTERS for value in record.values()):
        yield encoder.encode(record)
        return
    lead = "{"
    for name in sorted(record) if encoder.sort_keys else record:
        yield lead + encoder.encode(name) + encoder.key_separator
        lead, value = encoder.item_separator, record[name]
        if isinstance(value, str):
            yield '"'
            for start in range(0, len(value), _CHARACTERS):
                yield encoder.encode(value[start : start + _CHARACTERS])[1:-1]
            yield '"'
        else:
            yield encoder.encode(value)
    yield "}"
