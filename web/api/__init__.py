"""The JSON API. Importing a module registers its operations."""

from . import batches, cases, openapi, review
from .operations import blueprint

__all__ = ["batches", "blueprint", "cases", "openapi", "review"]
