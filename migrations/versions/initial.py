"""Create the tables."""

import datetime

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TSVECTOR

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "files",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger()),
        _now("created_at"),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "sources",
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("pages", sa.BigInteger()),
        sa.Column("bundle_id", sa.BigInteger()),
        sa.Column("position", sa.BigInteger()),
        sa.PrimaryKeyConstraint("mark"),
    )
    op.create_table(
        "site_values",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", JSONB, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "users",
        _id(),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text()),
        sa.Column("login_id", sa.Text(), nullable=False),
        _now("created_at"),
        sa.Column("disabled_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("login_id"),
    )
    op.create_index("users_name_key", "users", [sa.literal_column("lower(name)")], unique=True)
    op.create_table(
        "watchlists",
        _id(),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("edition", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("entry_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("datasets", JSONB),
        _now("imported_at"),
        sa.Column("swept_to", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "invitations",
        sa.Column("token_digest", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("token_digest"),
    )
    op.create_table(
        "api_tokens",
        _id(),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("token_digest", sa.Text(), nullable=False),
        _now("created_at"),
        sa.Column("last_used_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("token_digest"),
    )
    op.create_index("api_tokens_user_id_idx", "api_tokens", ["user_id"])
    op.create_table(
        "backlog_samples",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("pages", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("at"),
    )
    op.create_table(
        "batches",
        _id(),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        _now("created_at"),
        sa.Column("closed_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("batches_open_idx", "batches", ["id"], postgresql_where=sa.text("closed_at IS NULL"))
    op.create_table(
        "cases",
        _id(),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("due", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("version", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("merge_key", sa.Text()),
        sa.Column("home", sa.Text()),
        sa.Column("holder", JSONB),
        sa.Column("holder_name", sa.Text()),
        sa.Column("nationality", sa.Text()),
        sa.Column("page_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("verdict", sa.Text()),
        sa.Column("batch_ids", ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("finding_codes", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("countries", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("claimed_by", sa.BigInteger()),
        sa.Column("claimed_until", sa.DateTime(timezone=True)),
        _now("created_at"),
        sa.ForeignKeyConstraint(["claimed_by"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("cases_created_at_idx", "cases", ["created_at"])
    op.create_index("cases_due_idx", "cases", ["id"], postgresql_where=sa.text("due"))
    op.create_index("cases_holder_name_idx", "cases", ["holder_name"])
    op.create_index("cases_merge_key_idx", "cases", ["merge_key"])
    op.create_index("cases_nationality_idx", "cases", ["nationality"])
    op.create_index("cases_queue_idx", "cases", ["rank", "id"])
    op.create_index("cases_state_idx", "cases", ["state", "rank", "id"])
    op.create_index(
        "cases_verdict_idx", "cases", ["verdict", "rank", "id"], postgresql_where=sa.text("verdict IS NOT NULL")
    )
    for column in ("batch_ids", "finding_codes", "countries"):
        _create_inverted_index("cases", column)
    op.create_table(
        "search_keys",
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("terms", TSVECTOR, nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("case_id"),
    )
    _create_inverted_index("search_keys", "terms")
    op.create_table(
        "erasures",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        _now("at"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("case_id"),
    )
    op.create_table(
        "pages",
        _id(),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("priority", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("stage", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("attempt", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("starts", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("started", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("lease_until", sa.DateTime(timezone=True)),
        sa.Column("error", sa.Text()),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("fresh", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(["digest"], ["files.digest"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest", "number"),
    )
    op.create_index(
        "pages_finished_at_idx", "pages", ["finished_at"], postgresql_where=sa.text("finished_at IS NOT NULL")
    )
    op.create_index("pages_failed_idx", "pages", ["id"], postgresql_where=sa.text("state = 'failed'"))
    op.create_index("pages_fresh_idx", "pages", ["id"], postgresql_where=sa.text("fresh"))
    op.create_index(
        "pages_queued_idx",
        "pages",
        [sa.literal_column("priority DESC"), "id"],
        postgresql_where=sa.text("state = 'queued'"),
    )
    op.create_index("pages_running_idx", "pages", ["id"], postgresql_where=sa.text("state = 'running'"))
    op.create_table(
        "trail",
        _id(),
        _now("at"),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("case_id", sa.BigInteger()),
        sa.Column("details", JSONB),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("trail_action_idx", "trail", ["action", "id"])
    op.create_index("trail_at_idx", "trail", ["at"])
    op.create_index("trail_case_id_idx", "trail", ["case_id"])
    op.create_index("trail_user_id_idx", "trail", ["user_id"])
    op.create_table(
        "watchlist_entries",
        _id(),
        sa.Column("watchlist_id", sa.BigInteger(), nullable=False),
        sa.Column("value", JSONB, nullable=False),
        sa.Column("match_keys", ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("photo", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["watchlist_id"], ["watchlists.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("watchlist_entries_match_keys_idx", "watchlist_entries", ["match_keys"], postgresql_using="gin")
    op.create_index("watchlist_entries_watchlist_id_idx", "watchlist_entries", ["watchlist_id"])
    op.create_table(
        "booklets",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("shares_bundle", sa.Boolean(), nullable=False),
        sa.Column("cut_short", sa.Boolean(), nullable=False),
        sa.Column("key_page_id", sa.BigInteger()),
        sa.Column("document_number", sa.Text()),
        sa.Column("issuer", sa.Text()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["key_page_id"], ["pages.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("booklets_case_id_idx", "booklets", ["case_id"])
    op.create_index("booklets_document_number_idx", "booklets", ["document_number"])
    op.create_index("booklets_key_page_id_idx", "booklets", ["key_page_id"])
    op.create_table(
        "bundles",
        _id(),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("priority", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("closed", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("page_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("known_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("read_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("grouped_count", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("due", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("pending_case_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["pending_case_id"], ["cases.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("bundles_batch_id_idx", "bundles", ["batch_id"])
    op.create_index(
        "bundles_due_idx", "bundles", [sa.literal_column("priority DESC"), "id"], postgresql_where=sa.text("due")
    )
    op.create_index("bundles_pending_case_id_idx", "bundles", ["pending_case_id"])
    op.create_table(
        "corrections",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", JSONB, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        _now("created_at"),
        sa.Column("withdrawn_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("corrections_case_id_idx", "corrections", ["case_id"])
    op.create_index("corrections_page_id_idx", "corrections", ["page_id"])
    op.create_table(
        "decisions",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("fingerprints", JSONB, nullable=False),
        sa.Column("withdrawn_at", sa.DateTime(timezone=True)),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        _now("created_at"),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("decisions_case_id_idx", "decisions", ["case_id"])
    op.create_table(
        "designs",
        _id(),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("direction", sa.Text()),
        sa.Column("page_id", sa.BigInteger()),
        sa.Column("box", JSONB, nullable=False),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        _now("created_at"),
        sa.Column("undone_at", sa.DateTime(timezone=True)),
        sa.Column("swept_to", sa.BigInteger()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "designs_example_key", "designs", ["page_id", "box"], unique=True, postgresql_where=sa.text("undone_at IS NULL")
    )
    op.create_index("designs_page_id_idx", "designs", ["page_id"])
    op.create_table(
        "documents",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("zone", JSONB, nullable=False),
        sa.Column("portrait", JSONB),
        sa.Column("document_key", sa.Text()),
        sa.Column("person_key", sa.Text()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    for column in ("case_id", "page_id", "document_key", "person_key"):
        op.create_index(f"documents_{column}_idx", "documents", [column])
    op.create_table(
        "face_templates",
        _id(),
        sa.Column("page_id", sa.BigInteger()),
        sa.Column("entry_id", sa.BigInteger()),
        sa.Column("state", sa.Text(), server_default="pending", nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["entry_id"], ["watchlist_entries.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("entry_id"),
        sa.UniqueConstraint("page_id"),
    )
    op.create_index(
        "face_templates_pending_idx", "face_templates", ["id"], postgresql_where=sa.text("state = 'pending'")
    )
    op.create_table(
        "face_matches",
        sa.Column("template_id", sa.BigInteger(), nullable=False),
        sa.Column("other_id", sa.BigInteger(), nullable=False),
        sa.Column("distance", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["other_id"], ["face_templates.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["template_id"], ["face_templates.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("template_id", "other_id"),
    )
    op.create_index("face_matches_distance_idx", "face_matches", ["distance"])
    op.create_index("face_matches_other_id_idx", "face_matches", ["other_id"])
    op.create_table(
        "findings",
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("value", JSONB, nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("case_id", "position"),
    )
    op.create_index("findings_code_idx", "findings", ["code", "case_id"])
    op.create_table(
        "readings",
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("stage", sa.BigInteger(), nullable=False),
        sa.Column("value", JSONB),
        sa.Column("models", JSONB, nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", "stage"),
    )
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("erasure_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["erasure_id"], ["erasures.id"]),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("tombstones_erasure_id_idx", "tombstones", ["erasure_id"])
    op.create_table(
        "trips",
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("area", sa.Text(), nullable=False),
        sa.Column("entered", sa.Date()),
        sa.Column("left", sa.Date()),
        sa.Column("value", JSONB, nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("case_id", "position"),
    )
    op.create_index("trips_area_idx", "trips", ["area"])
    op.create_table(
        "booklet_pages",
        sa.Column("booklet_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("file_name", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("moved", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(["booklet_id"], ["booklets.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("booklet_id", "position"),
    )
    op.create_index("booklet_pages_page_id_idx", "booklet_pages", ["page_id"])
    op.create_table(
        "impressions",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("box", JSONB, nullable=False),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("country", sa.Text()),
        sa.Column("direction", sa.Text()),
        sa.Column("date", sa.Date()),
        sa.Column("design_id", sa.BigInteger()),
        sa.Column("taught_country", sa.Text()),
        sa.Column("taught_direction", sa.Text()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["design_id"], ["designs.id"]),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("impressions_case_id_idx", "impressions", ["case_id"])
    op.create_index(
        "impressions_design_id_idx", "impressions", ["design_id"], postgresql_where=sa.text("design_id IS NOT NULL")
    )
    op.create_index("impressions_page_id_idx", "impressions", ["page_id"])
    op.create_table(
        "links",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("other_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["other_id"], ["cases.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("links_case_id_idx", "links", ["case_id"])
    op.create_index("links_other_id_idx", "links", ["other_id"])
    op.create_table(
        "fingerprints",
        _id(),
        sa.Column("case_id", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("box", JSONB, nullable=False),
        sa.Column("frame", JSONB),
        sa.Column("country", sa.Text()),
        sa.Column("direction", sa.Text()),
        sa.Column("date", sa.Date()),
        sa.Column("spots", sa.LargeBinary(), nullable=False),
        sa.Column("keys", ARRAY(sa.Integer()), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("fingerprints_case_id_idx", "fingerprints", ["case_id"])
    op.create_index("fingerprints_country_idx", "fingerprints", ["country", "direction", "case_id"])
    op.create_index("fingerprints_page_id_idx", "fingerprints", ["page_id"])
    _create_inverted_index("fingerprints", "keys")
    op.create_table(
        "clones",
        sa.Column("fingerprint_id", sa.BigInteger(), nullable=False),
        sa.Column("other_id", sa.BigInteger(), nullable=False),
        sa.Column("agreement", JSONB, nullable=False),
        sa.ForeignKeyConstraint(["fingerprint_id"], ["fingerprints.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["other_id"], ["fingerprints.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("fingerprint_id", "other_id"),
    )
    op.create_index("clones_other_id_idx", "clones", ["other_id"])
    op.create_table(
        "reference_stamps",
        _id(),
        sa.Column("country", sa.Text()),
        sa.Column("direction", sa.Text()),
        sa.Column("mode", sa.Text()),
        sa.Column("picture", sa.LargeBinary(), nullable=False),
        sa.Column("dpi", sa.Double()),
        sa.Column("spots", sa.LargeBinary(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        _now("created_at"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "reference_checks",
        sa.Column("fingerprint_id", sa.BigInteger(), nullable=False),
        sa.Column("reference_id", sa.BigInteger(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("comparison", JSONB, nullable=False),
        sa.ForeignKeyConstraint(["fingerprint_id"], ["fingerprints.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["reference_id"], ["reference_stamps.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("fingerprint_id", "reference_id"),
    )
    op.create_index("reference_checks_reference_id_idx", "reference_checks", ["reference_id", "verdict"])
    op.create_table(
        "placements",
        sa.Column("bundle_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("file_name", sa.Text(), nullable=False),
        sa.Column("booklet_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(["booklet_id"], ["booklets.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["bundle_id"], ["bundles.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bundle_id", "position"),
    )
    op.create_index("placements_booklet_id_idx", "placements", ["booklet_id"])
    op.create_index("placements_page_id_idx", "placements", ["page_id"])
    op.create_index(
        "placements_ungrouped_idx", "placements", ["page_id"], postgresql_where=sa.text("booklet_id IS NULL")
    )
    op.execute("""
        CREATE FUNCTION refuse_trail_change() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE EXCEPTION 'the trail is append-only'; END $$
    """)
    op.execute("""
        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON trail
        EXECUTE FUNCTION refuse_trail_change()
    """)


def _create_inverted_index(table: str, column: str) -> None:
    name = f"{table}_{column}_idx"
    op.create_index(name, table, [column], postgresql_using="gin", postgresql_with={"fastupdate": "off"})


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False)


def _now(name: str) -> sa.Column[datetime.datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False)
