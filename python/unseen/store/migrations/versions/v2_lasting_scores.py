"""Records who graded each evaluation, and keeps other graders' verdicts and finalised summaries.

No row is rewritten: where a new column is null, it means what format 1 did.
"""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    # A server of format 1 looks at the version only when it starts. Left running, it would add its
    # own verdicts to regraded runs. It reads this column for every set and evaluation, so it stops.
    op.execute("ALTER TABLE item_sets RENAME COLUMN request_digest TO request_hash")
    op.add_column("item_sets", sa.Column("retired_under", sa.Text()))
    op.add_column("evaluations", sa.Column("graded_by", sa.Text()))
    op.add_column("evaluations", sa.Column("first_graded_by", sa.Text()))
    op.add_column("evaluations", sa.Column("statistics_version", sa.Integer()))
    op.add_column("evaluations", sa.Column("regraded_from", sa.Text()))
    op.add_column("evaluations", sa.Column("staged", sa.Boolean()))
    op.add_column("attempts", sa.Column("found_by", sa.Text()))
    op.add_column("item_sets", sa.Column("adaptive", sa.JSON()))
    op.add_column("item_sets", sa.Column("rounds", sa.JSON()))
    op.create_table(
        "adaptive_specs",
        sa.Column("item_set", sa.Integer(), sa.ForeignKey("item_sets.number"), nullable=False),
        sa.Column("spec", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("item_set"),
    )
    op.add_column("keys", sa.Column("calls_per_minute", sa.Integer()))
    op.add_column("keys", sa.Column("daily_bytes", sa.BigInteger()))
    for name in ("calls_paid_until", "bytes_paid_until"):
        op.add_column("keys", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("keys", sa.Column("reader", sa.Boolean()))
    op.add_column("item_sets", sa.Column("closing", sa.Text()))
    op.add_column("item_sets", sa.Column("amended_closing", sa.Text()))
    op.add_column("evaluations", sa.Column("void_reason", sa.Text()))
    op.add_column("evaluations", sa.Column("void_time", sa.BigInteger()))
    op.add_column("evaluations", sa.Column("amendment", sa.Integer()))
    op.add_column("evaluations", sa.Column("replies_delete_time", sa.BigInteger()))
    op.add_column("evaluations", sa.Column("shared_with", sa.Text()))
    op.create_table(
        "verdicts",
        sa.Column("evaluation", sa.Integer(), sa.ForeignKey("evaluations.number"), nullable=False),
        sa.Column("graders", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("sample", sa.Integer(), nullable=False),
        sa.Column("is_first", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("first_error", sa.Integer()),
        sa.Column("valid_steps", sa.Integer(), nullable=False),
        sa.Column("metrics", sa.Text()),
        sa.Column("thinking_share", sa.Double()),
        sa.Column("candidates", sa.LargeBinary()),
        sa.Column("first_right", sa.Double()),
        sa.Column("search", sa.Text()),
        sa.Column("found_by", sa.Text()),
        sa.Column("grading", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("evaluation", "graders", "item", "sample"),
    )
    op.create_index("verdicts_by_slot", "verdicts", ["evaluation", "item", "sample"])
    op.create_table(
        "summaries",
        sa.Column("evaluation", sa.Integer(), sa.ForeignKey("evaluations.number"), nullable=False),
        sa.Column("graders", sa.Text(), nullable=False),
        sa.Column("in_outline", sa.Boolean(), nullable=False),
        sa.Column("layout", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("evaluation", "graders", "in_outline"),
    )
