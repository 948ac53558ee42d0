"""Months as data pages abbreviate them: in the issuer's language, and mostly in English, French or Spanish too."""

from ..networks.vocabulary import spell
from ..stamps.months import MONTH_NAMES

_ABBREVIATIONS = {
    "Croatian": "SIJ VEL OZU TRA SVI LIP SRP KOL RUJ LIS STU PRO",
    "Czech": "LED UNO BRE DUB KVE CER CER SRP ZAR RIJ LIS PRO",
    "Dutch": "JAN FEB MAA APR MEI JUN JUL AUG SEP OKT NOV DEC",
    "Finnish": "TAM HEL MAA HUH TOU KES HEI ELO SYY LOK MAR JOU",
    "French": "JAN FEV MAR AVR MAI JUI JUI AOU SEP OCT NOV DEC",
    "Irish": "EAN FEA MAR AIB BEA MEI IUI LUN MFO DFO SAM NOL",
    "Malay": "JAN FEB MAC APR MEI JUN JUL OGO SEP OKT NOV DIS",
    "Polish": "STY LUT MAR KWI MAJ CZE LIP SIE WRZ PAZ LIS GRU",
    "Romanian": "IAN FEB MAR APR MAI IUN IUL AUG SEP OCT NOI DEC",
    "Russian": "ЯНВ ФЕВ МАР АПР МАЙ ИЮН ИЮЛ АВГ СЕН ОКТ НОЯ ДЕК",  # noqa: RUF001
    "Turkish": "OCA SUB MAR NIS MAY HAZ TEM AGU EYL EKI KAS ARA",
    "Ukrainian": "СІЧ ЛЮТ БЕР КВІ ТРА ЧЕР ЛИП СЕР ВЕР ЖОВ ЛИС ГРУ",  # noqa: RUF001
}
_LANGUAGES = [*MONTH_NAMES.values(), *("".join(spell(names)).split() for names in _ABBREVIATIONS.values())]
_MONTHS = {(name, number) for names in _LANGUAGES for number, name in enumerate(names, 1)}
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]


def months_in(text: str) -> set[int]:
    """Every month that a text may name. `LIP` is June in Zagreb and July in Warsaw."""
    letters = text.replace(" ", "")
    if letters in _ROMAN:
        return {_ROMAN.index(letters) + 1}
    return {number for name, number in _MONTHS if name in letters}
