"""Where each language's words for entry and exit are stamped. English ones are stamped everywhere, and say nothing."""

from .spelling import fold

_SPANISH = "AND ARG BOL CHL COL CRI CUB DOM ECU ESP GNQ GTM HND MEX NIC PAN PER PRY SLV URY VEN"
_PORTUGUESE = "AGO BRA CPV GNB MAC MOZ PRT STP TLS"
_ARABIC = "ARE BHR DZA EGY IRN IRQ JOR KWT LBN LBY MAR MRT OMN QAT SAU SDN SYR TUN YEM"
_FRENCH = "BDI BEL BEN BFA CAF CAN CHE CIV CMR COD COG COM DJI DZA FRA GAB GIN HTI LBN LUX MAR MCO MDG MLI MRT NCL NER"

_COUNTRIES_BY_WORDS = {
    "ARRIBO, EGRESO, INGRESO, LLEGADA, SALIDA": _SPANISH,
    "CHEGADA, SAIDA": _PORTUGUESE,
    "ADMITIDO, DESEMBARQUE, EMBARQUE, ENTRADA, PARTIDA": f"{_SPANISH} {_PORTUGUESE}",
    "ARRIVEE, DEBARQUEMENT, EMBARQUEMENT, ENTREE, SORTIE": f"{_FRENCH} PYF RWA SEN TCD TGO TUN",
    "الدخول, دخول, قدوم, ورود, وصول, الخروج, خروج, مغادرة": _ARABIC,
    "ВЪЕЗД, ВЫЕЗД": "BLR KAZ KGZ RUS TJK",
    "ВЇЗД, ВИЇЗД": "UKR",
    "GIRIS, CIKIS": "AZE TKM TUR",
    "KIRISH, CHIQISH": "UZB",
    "HYRJE, DALJE": "ALB RKS",
    "INTRARE, IESIRE": "MDA ROU",
    "ULAZ, IZLAZ, УЛАЗ, ИЗЛАЗ": "BIH HRV MNE SRB",
    "BERANGKAT, BERLEPAS, BERTOLAK, KEBERANGKATAN, KEDATANGAN, KELUAR, KETIBAAN, MASUK": "BRN IDN MYS",
    "NHAP CANH, XUAT CANH": "VNM",
    "入境, 出境": "CHN HKG MAC TWN",
    "上陸許可, 入国, 出国, 帰国": "CHN JPN",
    "입국, 출국": "KOR PRK",
}
_COUNTRIES = {
    fold(word): frozenset(countries.split())
    for words, countries in _COUNTRIES_BY_WORDS.items()
    for word in words.split(", ")
}


def countries_that_stamp(text: str) -> frozenset[str]:
    """Empty for a term whose language tells nothing."""
    return _COUNTRIES.get(text, frozenset())
