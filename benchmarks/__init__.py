"""Measurements of accuracy and speed, beside peers and the papers' methods. Not installed with the product."""
