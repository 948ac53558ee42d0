"""The one spelling in which terms and recognised text are compared."""

import re
import unicodedata

from anyascii import anyascii

_LATIN = re.compile(r"[\u00c0-\u02ff\u1e00-\u1eff]+")
_WORD_BREAKS = re.compile(r"[-\u2010-\u2015/_]")
_PUNCTUATION = re.compile(r"[^\w\s]")


def fold(text: str) -> str:
    """Upper case, with Latin letters as plain A-Z, single spaces and no punctuation. Other scripts are kept.

    >>> fold("Entrée / Roissy-C.D.G.")
    'ENTREE ROISSY CDG'
    """
    plain = _LATIN.sub(lambda letters: anyascii(letters[0]), unicodedata.normalize("NFKC", text).upper())
    return " ".join(_PUNCTUATION.sub("", _WORD_BREAKS.sub(" ", plain.upper())).split())
