"""The languages that have names here, and which of them a corpus is in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex

from corrtopic.corpus.stop_words import has_stop_words, stop_words
from corrtopic.errors import InputError

_BY_SCRIPT = {
    "Latin": """en English, af Afrikaans, sq Albanian, az Azerbaijani, eu Basque, bs Bosnian,
        br Breton, ca Catalan, hr Croatian, cs Czech, da Danish, nl Dutch, eo Esperanto,
        et Estonian, fi Finnish, fr French, gl Galician, de German, ha Hausa, hu Hungarian,
        is Icelandic, ig Igbo, id Indonesian, ga Irish, it Italian, lv Latvian, lt Lithuanian,
        ms Malay, mt Maltese, no Norwegian, pl Polish, pt Portuguese, ro Romanian, st Sesotho,
        sk Slovak, sl Slovenian, so Somali, es Spanish, sw Swahili, sv Swedish, tl Tagalog,
        tr Turkish, uz Uzbek, vi Vietnamese, cy Welsh, xh Xhosa, yo Yoruba, zu Zulu""",
    "Cyrillic": """ru Russian, be Belarusian, bg Bulgarian, kk Kazakh, ky Kyrgyz, mk Macedonian,
        mn Mongolian, sr Serbian, uk Ukrainian""",
    "Arabic": "ar Arabic, ku Kurdish, ps Pashto, fa Persian, ur Urdu",
    "Devanagari": "hi Hindi, mr Marathi, ne Nepali",
    "Han": "zh Chinese, ja Japanese",
    "Armenian": "hy Armenian",
    "Bengali": "bn Bengali",
    "Ethiopic": "am Amharic",
    "Georgian": "ka Georgian",
    "Greek": "el Greek",
    "Gujarati": "gu Gujarati",
    "Gurmukhi": "pa Punjabi",
    "Hangul": "ko Korean",
    "Hebrew": "he Hebrew",
    "Kannada": "kn Kannada",
    "Khmer": "km Khmer",
    "Lao": "lo Lao",
    "Malayalam": "ml Malayalam",
    "Myanmar": "my Burmese",
    "Sinhala": "si Sinhala",
    "Tamil": "ta Tamil",
    "Telugu": "te Telugu",
    "Thai": "th Thai",
}
"""Each script's languages. The first is assumed for stray words in that script."""


class Language(NamedTuple):
    name: str
    script: str


LANGUAGES = {
    code: Language(name, script)
    for script, entries in _BY_SCRIPT.items()
    for code, name in map(str.split, entries.split(","))
}
_SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{{script}}})" for script in _BY_SCRIPT))

SAMPLE_TEXTS = 300
SAMPLE_LENGTH = 400
SECOND_LANGUAGE_SHARE = 0.08
"""A language is a corpus's second if it has this share of the sampled letters."""
CONFIDENT = 0.5
"""The detector's probability above which a text counts for its language."""
PLAINLY_ENGLISH = 0.35
"""No other language has this share of English stop words."""
FEWEST_STOP_WORDS = 0.03
FEWEST_DISTINCT_WORDS = 50
ENOUGH_WORDS = 2000
COMMONEST = 50
SHORT_WORD = 4


def language_code(language: str) -> str:
    """The code for a language given by code, locale or English name."""
    wanted = regex.split("[-_]", language.strip().lower())[0]
    wanted = {"nb": "no", "nn": "no"}.get(wanted, wanted)
    for code, known in LANGUAGES.items():
        if wanted in (code, known.name.lower()):
            return code
    raise InputError(
        f"The language “{language}” is not known. Use one of {', '.join(sorted(LANGUAGES))}."
    )


def script_of(word: str) -> str:
    """The script of the word's first letter that is in one of the scripts above."""
    match = None if word.isascii() else _SCRIPT.search(word)
    return str(match.lastgroup) if match else "Latin"


def language_of_each_script(languages: Sequence[str]) -> dict[str, str]:
    """For every script, the first of these languages that uses it, or else its usual one."""
    return {LANGUAGES[code].script: code for code in reversed([*languages, *LANGUAGES])}


def detect_languages(*columns: pd.Series) -> list[str]:
    """The main language of the texts, then any others with a fair share. English if in doubt."""
    sample = [text for column in columns for text in _sample(column)]
    letters = sum(len(text.encode()) for text in sample)
    unsure = tuple(text for text in sample if not _is_plainly_english(text))
    votes = Counter(en=letters - sum(len(text.encode()) for text in unsure))
    # The detector takes a second to load, which plain English can do without.
    if votes["en"] < (1 - SECOND_LANGUAGE_SHARE) * letters:
        votes.update(_votes(unsure))
    main, *others = [code for code, _ in votes.most_common()]
    return [main, *(code for code in others if votes[code] > SECOND_LANGUAGE_SHARE * letters)]


def language_of_script(*columns: pd.Series) -> str:
    """The usual language of the texts' commonest script, for text that is no longer prose."""
    scripts = Counter(script_of(text) for column in columns for text in _sample(column))
    return language_of_each_script([])[max(scripts, key=scripts.__getitem__, default="Latin")]


def likely_stop_words(language: str, *columns: pd.Series) -> list[str]:
    """For a language with no list, the short ones among the commonest words of enough text."""
    if has_stop_words(language):
        return []
    counts = Counter(
        word for column in columns for text in _sample(column) for word in text.split()
    )
    if counts.total() < ENOUGH_WORDS:
        return []
    return [word for word, _ in counts.most_common(COMMONEST) if len(word) <= SHORT_WORD]


def _sample(column: pd.Series) -> list[str]:
    """The openings of evenly spaced texts, as words without addresses, codes or punctuation."""
    filled = np.flatnonzero(column != "")
    rows = filled[:: max(1, len(filled) // SAMPLE_TEXTS)]
    openings = pa.array(column.iloc[rows].str.slice(0, SAMPLE_LENGTH).str.lower())
    words = pc.replace_substring_regex(openings, r"[!-~]*[@/0-9][!-~]*|[^\pL\pM]", " ").to_pylist()
    return [text for spaced in words if (text := " ".join(spaced.split()))]


def _is_plainly_english(text: str) -> bool:
    words = text.split()
    found = [word for word in words if word in stop_words("en")]
    return len(found) >= PLAINLY_ENGLISH * len(words) and len(set(found)) >= 2


@lru_cache(maxsize=8)  # The app reads the same files again after each change of settings.
def _votes(texts: tuple[str, ...]) -> Counter[str]:
    """The letters in each language. Texts too short to tell are judged together."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    # Loaded each time: it holds 100 MB that a corpus needs once.
    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages(list(LANGUAGES))
    found: defaultdict[str | None, list[str]] = defaultdict(list)

    def judge(text: str) -> None:
        code, probability = detector.classify(text)
        found[code if probability >= CONFIDENT else None].append(text)

    for text in texts:
        judge(text)
    judge(" ".join(found.pop(None, [])))
    pooled = {code: " ".join(group) for code, group in found.items() if code}
    return Counter(
        {code: len(text.encode()) for code, text in pooled.items() if _bears_out(text, code)}
    )


def _bears_out(text: str, language: str) -> bool:
    """Lists of keywords, names or codes fool the detector, but lack the language's stop words."""
    if language == "en":
        return True
    if LANGUAGES[language].script != "Latin":
        return not text.isascii()
    words = text.split()
    if not has_stop_words(language):
        return len(set(words)) >= FEWEST_DISTINCT_WORDS
    found = sum(len(word) > 1 and word in stop_words(language) for word in words)
    return found > FEWEST_STOP_WORDS * len(words)
