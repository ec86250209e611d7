"""The tables as they are now. A change here needs a migration, and a new REVISION.

Rows refer to each other by `number`; callers only ever see `id`. Times are microseconds since 1970.
An `owner` is an entrant's name, or empty for what operators made.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    cast,
)

from unseen.evidence.verdicts import COLUMNS

REVISION = "2"
VERSION_TABLE = "unseen_version"

GRADED = (*COLUMNS, "grading")
"""The columns of an attempt that depend on the grader."""

metadata = MetaData()


def graders_text(graders: Mapping[str, int]) -> str:
    """As a column holds them: equal graders give equal text."""
    return json.dumps(graders, sort_keys=True, separators=(",", ":"))


def masked(columns: Any, names: Iterable[str], masks: Mapping[str, object]) -> list[Any]:
    """The named columns to select, with a constant in place of each that is in `masks`."""
    return [cast(masks[n], columns[n].type) if n in masks else columns[n] for n in names]


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _part_of_key(name: str, kind: Any = Integer) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


keys = Table(
    "keys",
    metadata,
    Column("number", Integer, primary_key=True),
    _required("id", Text, unique=True),
    _required("token_hash", Text, unique=True),
    _required("entrant", Text),
    _required("operator", Boolean),
    Column("daily_items", Integer),
    _required("create_time", BigInteger),
    Column("revoke_time", BigInteger),
    Column("calls_per_minute", Integer),
    Column("daily_bytes", BigInteger),
    _required("calls_paid_until", BigInteger, server_default="0"),
    _required("bytes_paid_until", BigInteger, server_default="0"),
    Column("reader", Boolean),
)

charges = Table(
    "charges",
    metadata,
    _required("key", ForeignKey("keys.number")),
    _required("time", BigInteger),
    _required("puzzle", Text),
    _required("level", Integer),
    _required("asked", Integer),
    _required("claimed", Integer),
    Index("charges_by_key", "key", "time"),
)

item_sets = Table(
    "item_sets",
    metadata,
    Column("number", Integer, primary_key=True),
    _required("id", Text, unique=True),
    _required("owner", Text),
    Column("request_key", Text, unique=True),
    Column("request_hash", Text, key="request_digest"),
    _required("title", Text),
    _required("shared", Boolean),
    _required("origin", Text),
    _required("seed", Text),
    _required("cells", JSON),
    _required("release", Text),
    _required("versions", JSON),
    _required("samples", Integer),
    _required("sealed", Boolean),
    _required("commitment", Text),
    _required("max_labels", Integer),
    _required("operator_only", Boolean),
    _required("time_limit_seconds", Integer),
    _required("create_time", BigInteger),
    Column("expire_time", BigInteger),
    Column("retire_time", BigInteger),
    Column("retired_under", Text),
    Column("adaptive", JSON(none_as_null=True)),
    Column("rounds", JSON(none_as_null=True)),
    Column("closing", Text),
    Column("amended_closing", Text),
)

# The Spec message that an adaptive set's later rounds are drawn from. Its tables can be long.
adaptive_specs = Table(
    "adaptive_specs",
    metadata,
    _part_of_key("item_set", ForeignKey("item_sets.number")),
    _required("spec", LargeBinary),
)

items = Table(
    "items",
    metadata,
    _part_of_key("item_set", ForeignKey("item_sets.number")),
    _part_of_key("position"),
    _required("cell", Integer),
    Column("draw", BigInteger),
    _required("repeat", Boolean),
    Column("samples", Integer),
    _required("fingerprint", Text),
    Column("optimal_length", Integer),
    _required("solvable", Boolean),
    _required("instance", Text),
)

ledger = Table(
    "ledger",
    metadata,
    _part_of_key("puzzle", Text),
    _part_of_key("fingerprint", Text),
    _required("item_set", ForeignKey("item_sets.number")),
    sqlite_with_rowid=False,
)

evaluations = Table(
    "evaluations",
    metadata,
    Column("number", Integer, primary_key=True),
    _required("id", Text, unique=True),
    _required("owner", Text),
    Column("request_key", Text, unique=True),
    Column("request_digest", Text),
    _required("item_set", ForeignKey("item_sets.number")),
    _required("owns_set", Boolean),
    _required("entrant", Text),
    _required("model", Text),
    _required("label", Text),
    _required("entry", Text),
    _required("superseded", Boolean),
    _required("reused", Boolean),
    _required("simulated", Boolean),
    _required("sealed", Boolean),
    _required("samples", Integer),
    _required("method", JSON),
    _required("settings", Text),
    _required("slot_count", Integer),
    _required("attempt_count", Integer),
    _required("error_count", Integer),
    _required("skipped_cells", JSON),
    Column("receipt", Text),
    _required("create_time", BigInteger),
    Column("deadline", BigInteger),
    Column("finalize_time", BigInteger),
    Column("graded_by", Text),
    Column("first_graded_by", Text),
    Column("statistics_version", Integer),
    Column("regraded_from", Text),
    Column("staged", Boolean),
    Column("void_reason", Text),
    Column("void_time", BigInteger),
    Column("amendment", Integer),
    Column("replies_delete_time", BigInteger),
    Column("shared_with", Text),
    Index("evaluations_by_set", "item_set", "entrant"),
    Index("evaluations_by_owner", "owner", "number"),
)

# The two long columns come last, so that a summary never has to read them. They are protobuf
# messages, since replies hold NUL and PostgreSQL refuses that in text.
attempts = Table(
    "attempts",
    metadata,
    _part_of_key("evaluation", ForeignKey("evaluations.number")),
    _part_of_key("item"),
    _part_of_key("sample"),
    _required("outcome", Text),
    Column("first_error", Integer),
    _required("valid_steps", Integer),
    Column("metrics", Text),
    Column("thinking_share", Double),
    Column("candidates", LargeBinary),
    Column("first_right", Double),
    _required("calls", Integer),
    Column("input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("thinking_tokens", BigInteger),
    Column("latency_seconds", Double),
    Column("rating", Double),
    _required("errors", Integer),
    Column("search", Text),
    Column("found_by", Text),
    _required("submit_time", BigInteger),
    _required("grading", LargeBinary),
    _required("payload", LargeBinary),
)

# Verdicts under other graders than the evaluation's own: the first ones of a run that was regraded
# while open, and the second ones of a finalised run. An attempt that is an error has none.
verdicts = Table(
    "verdicts",
    metadata,
    _part_of_key("evaluation", ForeignKey("evaluations.number")),
    _part_of_key("graders", Text),
    _part_of_key("item"),
    _part_of_key("sample"),
    _required("is_first", Boolean),
    *(Column(n, attempts.c[n].type, nullable=attempts.c[n].nullable) for n in GRADED),
    Index("verdicts_by_slot", "evaluation", "item", "sample"),
)

# A finalised evaluation's summary, as it was first given.
summaries = Table(
    "summaries",
    metadata,
    _part_of_key("evaluation", ForeignKey("evaluations.number")),
    _part_of_key("graders", Text),
    _part_of_key("in_outline", Boolean),
    _required("layout", Text),
    _required("summary", Text),
)

fetches = Table(
    "fetches",
    metadata,
    Column("number", Integer, primary_key=True),
    _required("evaluation", ForeignKey("evaluations.number")),
    _required("key_id", Text),
    _required("entrant", Text),
    _required("first_time", BigInteger),
    _required("last_time", BigInteger),
    _required("served", BigInteger),
    Index("fetches_by_evaluation", "evaluation", "key_id", unique=True),
)
