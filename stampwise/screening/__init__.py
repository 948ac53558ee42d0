"""Comparing holders with each other, with watchlists and by their portraits."""
