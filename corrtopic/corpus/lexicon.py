"""Which words are modelled, how they are spelled, and the term that each counts as."""

from collections.abc import Iterator
from functools import lru_cache

import regex
import Stemmer

from corrtopic.corpus.languages import LANGUAGES, language_of_each_script, script_of
from corrtopic.corpus.spelling import fold, without_accents
from corrtopic.corpus.splitting import pieces
from corrtopic.corpus.stop_words import stop_words
from corrtopic.corpus.tables import Preparation

LONGEST_WORD = 80

_ELISION = regex.compile(r"(?i)^(?:\p{L}{1,2}|\p{L}+qu|\p{L}{1,3}ll|quest|sant)['’]")
_CLITICS = {
    "fr": _ELISION,
    "it": _ELISION,
    "ca": regex.compile(r"(?i)^[dlmnst]['’]|['’]\p{L}{1,2}$"),
    "tr": regex.compile(r"['’].*"),
    "ko": regex.compile(
        r"(?<=\p{Hangul}{2})(?:에서는|에서|에게|에는|으로|까지|부터|보다|처럼|[은는이가을를의에와과도로])$"
    ),
}
"""What is written on to a word without being part of it."""
_ENGLISH_CLITICS = regex.compile(r"(?i)(?:['’](?:s|ll|ve|re|d|m))+$")
_NOT_A_WORD = regex.compile(
    r"""
    (?! \d [dgk] $ ) \d .*                       # a number, date or quantity, but not 5G
    | (?= (?: \D* \d ){3} ) [\da-f]{7,}          # a hash
    | (?= \D* \d ) .{21,}                        # a key
    | .* n't (?: 've )?
    | \p{Hiragana}{1,4}                          # Japanese particles and endings
    | \P{Han} \p{Inherited}*                     # one letter
    """,
    regex.VERBOSE,
)


class Lexicon:
    """The rules for one preparation's text, where it is in the given language.

    A word in another script follows the corpus's language for that script, or else the usual
    one. So the English in a Russian comment is stemmed as English.
    """

    def __init__(self, preparation: Preparation, language: str) -> None:
        self._pretokenized = preparation.pretokenized
        self._language = language
        self._languages = language_of_each_script(preparation.languages)
        self._stemmers = {script: _stemmer(code) for script, code in self._languages.items()}
        self._stop_words = stop_words(language).union(*map(stop_words, self._languages.values()))
        self._excluded: set[str] = set()
        self._excluded = {
            self.term(spelling)
            for entry in preparation.extra_stop_words
            for chunk in entry.split()
            for spelling in self._excluded_spellings(chunk)
        }

    def words(self, chunk: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and spelling of each modelled word in text that has no white space."""
        found = [(0, len(chunk), chunk)] if self._pretokenized else self._spelled_words(chunk)
        for start, end, spelling in found:
            if not self._excluded or self.term(spelling) not in self._excluded:
                yield start, end, spelling

    def term(self, spelling: str) -> str:
        """The stem that a word shares with its other forms."""
        stemmer = self._stemmers["Latin" if spelling.isascii() else script_of(spelling)]
        if (
            self._pretokenized
            or stemmer is None
            or (not spelling[-1].isalnum()
            and spelling.isascii())
        ):
            return spelling
        return str(stemmer.stemWord(spelling)) or spelling

    def _excluded_spellings(self, chunk: str) -> list[str]:
        """An excluded word stands for itself as the vocabulary spells it, and as text would."""
        spellings = [spelling for _, _, spelling in self.words(chunk)]
        if self._pretokenized:
            return spellings
        return [fold(chunk, self._language), *spellings]

    def _spelled_words(self, chunk: str) -> Iterator[tuple[int, int, str]]:
        for start, piece in pieces(chunk, self._stop_words):
            script = "Latin" if piece.isascii() else script_of(piece)
            is_own = LANGUAGES[self._language].script == script
            language = self._language if is_own else self._languages[script]
            if not piece.isalpha() or language == "ko":
                if fold(piece, language) in self._stop_words:
                    continue
                bare = _CLITICS.get(language, _ENGLISH_CLITICS).sub("", piece)
                start, piece = start + piece.rfind(bare), bare
            if spelling := self._spelling(piece, language):
                yield start, start + len(piece), spelling

    def _spelling(self, piece: str, language: str) -> str | None:
        """How the vocabulary spells the piece, or None if it is not modelled."""
        if piece in ("US", "U.S", "u.s") and language == "en":
            return "u.s."
        spelling = fold(piece, language)
        if spelling in self._stop_words or len(spelling) > LONGEST_WORD:
            return None
        if language in ("el", "ru") and without_accents(spelling) in self._stop_words:
            return None
        spelling = spelling.replace(".", "")
        return None if _NOT_A_WORD.fullmatch(spelling) else spelling


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    algorithm = LANGUAGES[language].name.lower()
    return Stemmer.Stemmer(algorithm, 0) if algorithm in Stemmer.algorithms() else None


@lru_cache(maxsize=16)
def lexicon(preparation: Preparation, language: str) -> Lexicon:
    return Lexicon(preparation, language)


def language_of_text(text: str, preparation: Preparation) -> str:
    """Which of the corpus's languages has most stop words in the text. Ties go to the main one."""
    if not preparation.other_languages:
        return preparation.language
    words = set(text.lower().split())
    return max(preparation.languages, key=lambda code: len(words & stop_words(code)))
