"""Holds the printed part of a data page against its machine readable zone."""
