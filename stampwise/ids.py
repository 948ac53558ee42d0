"""The range of a row's id. It is apart from the store so that `--help` need not load that."""

LARGEST_ID = 2**63 - 1
"""Postgres answers a greater number with an error, and not with an empty result."""
