"""One spelling for the many ways of typing a word."""

import unicodedata

import regex

_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
_APOSTROPHES = str.maketrans("’ʼİ", "''i")
# Soft hyphens, joiners, variation selectors, and the optional vowels of Arabic and Hebrew.
_OPTIONAL = regex.compile("[\u00ad\u200d\ufe00-\ufe0f\u0640\u064b-\u0652\u0670\u0591-\u05c7]")
_ACCENT = regex.compile(r"\p{Mn}")


def fold(word: str, language: str) -> str:
    """The word in lower case and in Unicode's standard form."""
    if language in ("tr", "az"):
        word = unicodedata.normalize("NFC", word).translate(_TURKISH_CAPITALS)
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).translate(_APOSTROPHES).lower()
    # NFKC takes the Thai and Lao vowel AM apart.
    return str(_OPTIONAL.sub("", word)).replace("\u0e4d\u0e32", "ำ").replace("\u0ecd\u0eb2", "ຳ")


def without_accents(word: str) -> str:
    """The word as typed in a hurry."""
    return str(_ACCENT.sub("", unicodedata.normalize("NFD", word))).replace("ı", "i")
