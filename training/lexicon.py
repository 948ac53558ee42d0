"""Writes the lexicon's generated tables: country names from CLDR, and international airports from airportsdata."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import airportsdata
from babel import Locale, localedata
from babel.core import get_global
from babel.languages import get_official_languages

from stampwise.lexicon import Term, fold
from stampwise.lexicon.tables import COMPILED, FOLDER, read_table
from stampwise.mrz.countries import COUNTRIES

_AIRPORT_RANKS = Path(__file__).with_name("airports.txt")
_SHORTEST = 4
_LONGEST = 32
_READABLE = re.compile(r"[A-Z\u0400-\u04ff ]+")

# These have no border stamps of their own.
_UNNAMED = {"ALA", "ATA", "ATF", "BVT", "CCK", "CXR", "ESH", "HMD", "IOT", "SGS", "SJM", "UMI", "VAT"}
_STAMPED_BY = {"GUM": "USA", "MNP": "USA", "PRI": "USA", "VIR": "USA"}
# Everyday words, misspellings, and names better known in another place.
_MISLEADING = """
    AACHEN, ALAMA IQBAL, ANNABAH, ATLANTIQUE, BAHIAS DE, BANANA, BANDARANAIKE APT, BELGRAD, BLOEMFONTAIN, BRETAGNE,
    CAPITAL, CHARLESTON, DAVID, DEL NORTE, ENEGU, FLAMINGO, GREATER, HALLE, HAMILTON, HOWARD, INTERCONTINENTAL,
    INTERNATIONA, JEBEL, JEREZ DE LA FORNTERA, LIACHTESCHTAI, MACEDONIA, MARKA, MEDITERRANEE, MIRAMARE,
    MONT TREMBLANT INC, NAQPUR, NORFOLK, NOVY, O R TAMBO, PACIFICO, PERSIAN GULF, PETROPAVLOSK, RED SEA, REGINA,
    RESISTENCIA, RICHMOND, ROBERTS, SAINT JOHN, SALE, SANTA CLARA, SCARBOROUGH, SCHWIIZ, SIHANUKVILLE, SOLA, SPHINX,
    ST GEORGE, TESSERA, THE VALLEY, TIRUCHIRAPALLY CIVIL, UNION, USHUAHIA, VIAS, VICTORIA, VILLA, ZANDERY
"""
_GENERIC = re.compile(
    r"\b(international|internacional|intl|national|regional|municipal|metropolitan|county|airport|aeroporto?"
    r"|aeropuerto|aerodrome|airfield|air ?base|air force (base|station)|field|island|city|new)\b|\(.*?\)",
    re.IGNORECASE,
)


def _country_codes() -> dict[str, str]:
    """From two letters to three."""
    aliases = get_global("territory_aliases")
    codes = {aliases[code][0]: code for code in COUNTRIES if len(aliases.get(code, ())) == 1}
    codes["XK"] = "RKS"
    return {short: _STAMPED_BY.get(code, code) for short, code in codes.items() if code not in _UNNAMED}


def _country_names() -> Iterator[Term]:
    for territory, country in _country_codes().items():
        own = [language for language in get_official_languages(territory, de_facto=True) if localedata.exists(language)]
        for language in ("en", *own, "fr"):
            name = Locale.parse(language).territories.get(territory, "")
            text = fold(re.sub(r"\(.*\)", "", name).replace("&", "and" if language == "en" else ""))
            rank = 0 if language in ("en", *own[:1]) else 1 if language in own else 2
            yield Term(text, country, None, None, "country", rank, None)


def _airport_ranks() -> dict[str, int]:
    lines = [line.split() for line in _AIRPORT_RANKS.read_text().splitlines() if line and not line.startswith("#")]
    return {code: int(rank) for rank, *codes in lines for code in codes}


def _own_names(airport_name: str, city: str) -> Iterator[str]:
    """What sets an airport's name apart: "Heathrow" of "London Heathrow Airport"."""
    for part in re.split(r"/| - ", _GENERIC.sub(" ", airport_name)):
        words = part.replace("-", " ").split()
        city_words = len(fold(city).split())
        if fold(" ".join(words[:city_words])) == fold(city):
            words = words[city_words:]
        elif fold(" ".join(words[-city_words:])) == fold(city):
            words = words[:-city_words]
        yield " ".join(words)


def _airport_names() -> Iterator[Term]:
    airports, countries = airportsdata.load("IATA"), _country_codes()
    # In the United States, many a small airfield calls itself international.
    self_styled = {
        code: 2
        for code, airport in airports.items()
        if "Internat" in airport["name"] and countries.get(airport["country"]) not in (None, "USA")
    }
    for code, rank in (self_styled | _airport_ranks()).items():
        airport = airports[code]
        country = countries[airport["country"]]
        city = re.sub(r"[/,(].*| (City|Island|Atoll|District)$", "", airport["city"]).strip()
        # A city may have a port or a station too, so its name gives no mode.
        yield Term(fold(city), country, None, None, "place", rank, city)
        if country == "USA":
            continue  # Its stamps name a port by a code, and many of its airports bear common surnames.
        for name in _own_names(airport["name"], city):
            # Stamps seldom spell out the person whom an airport honours.
            yield Term(fold(name), country, None, "air", "place", rank if len(name.split()) <= 2 else 2, name)


def _new_terms(candidates: Iterable[Term], known: list[Term]) -> list[Term]:
    """Each text once for a country, at its best rank, unless a known term already gives it a meaning."""
    reserved = {*map(fold, _MISLEADING.split(",")), *(term.text for term in known if term.country is None)}
    taken = {(term.text, term.country) for term in known}
    kept = []
    for term in sorted(candidates, key=lambda term: (term.rank, term.mode is not None)):
        fits = _SHORTEST <= len(term.text.replace(" ", "")) <= _LONGEST and _READABLE.fullmatch(term.text)
        if fits and term.text not in reserved and (term.text, term.country) not in taken:
            taken.add((term.text, term.country))
            kept.append(term)
    return sorted(kept, key=lambda term: (term.country, term.text))


def _write(file_name: str, table: list[Term]) -> None:
    rows = ("\t".join("" if value is None else str(value) for value in row) for row in (Term._fields, *table))
    (FOLDER / file_name).write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(f"{file_name}: {len(table)} terms")


def main() -> None:
    compiled = [term for file_name in COMPILED for term in read_table(file_name)]
    countries = _new_terms(_country_names(), compiled)
    _write("countries.tsv", countries)
    _write("airports.tsv", _new_terms(_airport_names(), compiled + countries))


if __name__ == "__main__":
    main()
