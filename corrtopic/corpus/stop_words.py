"""The words of each language that say nothing about a topic."""

import tomllib
from functools import cache
from importlib.resources import files

import stopwordsiso

from corrtopic.corpus.spelling import fold, without_accents

_BORROWED_LISTS = {"bs": "hr"}
_OFTEN_UNACCENTED = {"ar", "ca", "es", "fr", "it", "pl", "pt", "ro", "tr"}
_EVERYWHERE = "the of and with this that you from http https www mailto rt nbsp pingback trackback"
"""The web's own words, and the English that turns up in every language."""


@cache
def _changes() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("stop_words.toml").read_text("utf-8"))


def quoted_stop_words(language: str) -> list[str]:
    """Words to drop from this language's texts that are no sign of the language."""
    return [*_EVERYWHERE.split(), *_changes().get(language, {}).get("quoted", "").split()]


def has_stop_words(language: str) -> bool:
    return stopwordsiso.has_lang(language) or language in _BORROWED_LISTS


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's stop words, spelled as `fold` spells them."""
    changes = _changes().get(language, {})
    listed = stopwordsiso.stopwords(_BORROWED_LISTS.get(language, language))
    own = changes.get("add", "").split()
    words = {fold(word, language) for word in (own if language == "en" else [*listed, *own])}
    if language in _OFTEN_UNACCENTED:
        words |= {without_accents(word) for word in words}
    if language == "ar":
        words |= {conjunction + word for word in words if len(word) > 2 for conjunction in "وف"}
        words |= {
            "و" + word for word in ("ما", "لا", "لم", "لن", "قد", "عن", "مع", "كل", "أن", "هم")
        }
    return frozenset(words.difference(changes.get("keep", "").split()))
