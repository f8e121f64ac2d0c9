"""Finding the pieces of a text that may be words. No piece or address spans white space."""

from collections.abc import Iterator

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}\p{{Nd}}--[{_UNSPACED}]]"
_INSIDE = rf"[\p{{L}}\p{{M}}\p{{Nd}}\u00ad\u200c\u200d--[{_UNSPACED}]]"
_ADDRESS = rf"[^\s{_UNSPACED}，。、！？；：（）「」“”]"

_PIECE = regex.compile(
    rf"""
    (?P<word> [A-Za-z]++ ) (?= [\s,;)("=>*] | $ )                   # the usual case, for speed
    | (?i: https?:// | ftp:// | www\. | mailto: ) {_ADDRESS}*
    | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}} @ \w [\w.-]*                # e-mail address
    | (?: [A-Za-z0-9-]{{1,63}} \. ){{1,4}} (?!NET|Net) [a-z]{{2,6}} / {_ADDRESS}*  # bare link
    | (?: [a-z0-9-]{{1,63}} \. ){{1,4}} (?: com | org | gov | edu | info | io | co\.uk ) \b
    | (?<= \w ) \. (?: com | org ) \b                               # leaves the name of Amazon.com
    | [@＠] (?: {_INSIDE} | _ )+ (?: @ [\w.]+ | (?: \. [a-z]+ )+ )? | \b u/ [\w-]+   # handle
    | & \#? \w{{2,8}} ; | </? [a-z]\w{{0,12}} /?> | \[ (?: email | url | link ) \]   # markup
    | (?P<word>
        (?: [A-Za-z] \. ){{1,5}} [A-Za-z] \b                        # U.K.
        | [A-Za-z] (?: \+\+ | \# ) (?! \p{{L}} )                    # C++
        | {_LETTER} {_INSIDE}* (?: ['’·״׳] \p{{L}} {_INSIDE}* )*
    )
    | (?P<unspaced> [[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+ )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_HAN = regex.compile(r"\p{Han}")
LONGEST_GUESS = 3


def pieces(text: str, stop_words: frozenset[str]) -> Iterator[tuple[int, str]]:
    """The start and text of each word. Addresses, handles and markup are passed over."""
    if text.isascii() and text.isalpha():
        yield 0, text
        return
    for match in _PIECE.finditer(text):
        if match.lastgroup == "word":
            yield match.start(), match[0]
        elif match.lastgroup == "unspaced":
            start = match.start()
            for word in _segment(match[0], stop_words):
                yield start, word
                start += len(word)


def _segment(run: str, stop_words: frozenset[str]) -> Iterator[str]:
    """Split writing that has no spaces, with ICU's dictionaries.

    A word that they lack, such as a name, comes out as lone characters. Two or three of those in
    a row are put together again.
    """
    from icu4py.breakers import WordBreaker

    lone: list[str] = []
    for word in [*WordBreaker(run, "und"), ""]:
        if _HAN.fullmatch(word) and word not in stop_words:
            lone.append(word)
            continue
        yield from ["".join(lone)] if 1 < len(lone) <= LONGEST_GUESS else lone
        lone = []
        if word:
            yield word
