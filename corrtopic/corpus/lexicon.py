"""Which words are modelled, how they are spelled, and the term that each counts as."""

import re
from functools import lru_cache

import regex
import Stemmer

from corrtopic.corpus.languages import LANGUAGES, language_of_each_script, script_of
from corrtopic.corpus.spelling import fold, without_accents
from corrtopic.corpus.splitting import pieces
from corrtopic.corpus.stop_words import quoted_stop_words, stop_words
from corrtopic.corpus.tables import Preparation

Word = tuple[int, int, str]
"""Its start, end and spelling."""

LONGEST_WORD = 80

_CHUNK = re.compile(r"\S+")
_NAMES = {"en": {"US": "u.s.", "U.S": "u.s.", "u.s": "u.s."}, "es": {"Podemos": "podemos"}}
"""Names that would pass for stop words once folded."""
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
_SHORT_GENDERED = re.compile(r"\w{2,4}(?P<vowel>[ao])s?")
"""In a short Spanish or Portuguese word the last vowel often makes another word: casa, caso."""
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
        self._languages = language_of_each_script([language, *preparation.languages])
        self._is_chinese = self._languages["Han"] == "zh" and "zh" in preparation.languages
        own_lists = map(stop_words, self._languages.values())
        self._stop_words = frozenset(quoted_stop_words(language)).union(*own_lists)
        # A spelling has one term throughout the corpus, whichever text it is in.
        stemmed_as = language_of_each_script(preparation.languages)
        self._stemmers = {script: _stemmer(code) for script, code in stemmed_as.items()}
        self._keeps_gender = stemmed_as["Latin"] in ("es", "pt")
        self._excluded: set[str] = set()
        self._excluded = set().union(*map(self._excluded_terms, preparation.extra_stop_words))

    def words(self, text: str) -> list[Word]:
        """The modelled words of a text."""
        if self._pretokenized:
            found = [(*chunk.span(), chunk[0]) for chunk in _CHUNK.finditer(text)]
        elif text.isalpha() and text.isascii():  # Most chunks are one plain word.
            found = [word] if (word := self._word(text)) else []
        else:
            found = []
            for start, piece in pieces(text, self._is_chinese):
                if word := self._word(piece):
                    found.append((start + word[0], start + word[1], word[2]))
        if self._excluded:
            return [word for word in found if self.term(word[2]) not in self._excluded]
        return found

    def term(self, spelling: str) -> str:
        """The stem that a word shares with its other forms."""
        stemmer = self._stemmers[script_of(spelling)]
        if self._pretokenized or stemmer is None:
            return spelling
        stem: str = stemmer.stemWord(spelling) or spelling
        if self._keeps_gender and (short := _SHORT_GENDERED.fullmatch(spelling)):
            return stem + str(short["vowel"])
        return stem

    def _excluded_terms(self, entry: str) -> list[str]:
        """An excluded word stands for itself as the vocabulary spells it, and as text would."""
        spellings = [spelling for _, _, spelling in self.words(entry)]
        if not self._pretokenized:
            spellings.append(fold(entry.strip(), self._language))
        return [self.term(spelling) for spelling in spellings]

    def _word(self, piece: str) -> Word | None:
        """The modelled part of a piece of text, if it has one."""
        language = self._languages[script_of(piece)]
        if piece in _NAMES.get(language, ()):
            return 0, len(piece), _NAMES[language][piece]
        spelling = fold(piece, language)
        if spelling in self._stop_words or not 0 < len(spelling) <= LONGEST_WORD:
            return None
        if piece.isascii() and piece.isalpha():
            return (0, len(piece), spelling) if len(piece) > 1 else None
        bare = _CLITICS.get(language, _ENGLISH_CLITICS).sub("", piece)
        if bare != piece:
            start, word = piece.rfind(bare), self._word(bare)
            return word and (start + word[0], start + word[1], word[2])
        if language == "zh" and len(piece) == 1:
            return None
        if language in ("el", "ru") and without_accents(spelling) in self._stop_words:
            return None
        spelling = spelling.replace(".", "")
        return None if _NOT_A_WORD.fullmatch(spelling) else (0, len(piece), spelling)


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
