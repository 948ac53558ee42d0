"""The rules that turn readings into reasons to look. Assessment is a pure function, so it can always run again."""

from .assessment import Assessment, Holder, assess
from .case import Booklet
from .finding import SUSPICIONS, Counterpart, Finding

__all__ = ["SUSPICIONS", "Assessment", "Booklet", "Counterpart", "Finding", "Holder", "assess"]
