"""Months as daters abbreviate them, without accents."""

_ABBREVIATIONS = {
    "English": "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC",
    "Spanish": "ENE FEB MAR ABR MAY JUN JUL AGO SEP OCT NOV DIC",
    "Portuguese": "JAN FEV MAR ABR MAI JUN JUL AGO SET OUT NOV DEZ",
    "French": "JANV FEV MARS AVR MAI JUIN JUIL AOUT SEPT OCT NOV DEC",
    "Italian": "GEN FEB MAR APR MAG GIU LUG AGO SET OTT NOV DIC",
    "German": "JAN FEB MRZ APR MAI JUNI JULI AUG SEP OKT NOV DEZ",
    "Indonesian": "JAN FEB MAR APR MEI JUN JUL AGU SEP OKT NOV DES",
}
MONTH_NAMES = {language: names.split() for language, names in _ABBREVIATIONS.items()}
MONTH_NUMBERS = {name: number for names in MONTH_NAMES.values() for number, name in enumerate(names, 1)}
