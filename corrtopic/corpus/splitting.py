"""Finding the pieces of a text that may be words. No piece or address spans white space."""

import re
from itertools import accumulate

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_HAN = regex.compile(r"\p{Han}+")

_MAY_HOLD_ADDRESS = re.compile(r"[/@＠&<\[]|\.(?:com|org|gov|edu|info|io|co\.)|[Ww]{3}\.")
_IN_LINK = r"[^\s\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef“”]"
_ADDRESS = re.compile(
    rf"""
    (?i: https?:// | ftp:// | \b www\. ) {_IN_LINK}*
    | [@＠] [^\W\u0e00-\u0eff\u3000-\u9fff]+ (?: @ [\w.]+ | (?: \. [a-z]+ )+ )?  # a handle
    | \.(?<= \w\. ) (?: com | org ) \b                          # leaves the name of Amazon.com
    | & \#? \w{{2,8}} ; | </? [a-z]\w{{0,12}} /?> | \[ (?: email | url | link ) \]  # markup
    | (?<! [A-Za-z0-9] ) (?:
        [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}}+ @ [A-Za-z0-9][A-Za-z0-9.-]*  # an e-mail address
        | (?: [A-Za-z0-9-]{{1,63}}+ \. ){{1,4}} [a-z]{{2,6}} / {_IN_LINK}*  # a link with no scheme
        | (?: [a-z0-9-]{{1,63}}+ \. ){{1,4}} (?: com | org | gov | edu | info | io | co\.uk ) \b
        | u/ [A-Za-z0-9_-]+
    )
    """,
    re.VERBOSE,
)


def _word_pattern(first: str, letter: str, inside: str) -> str:
    return rf"""
        (?: [A-Za-z] \. ){{1,5}} [A-Za-z] (?! {inside} )    # U.K.
        | [A-Za-z] (?: \+\+ | \# ) (?! {letter} )           # C++
        | {first} {inside}* (?: ['’·״׳] {letter} {inside}* )*
    """


# The standard library's engine is the faster, but it knows nothing of scripts or marks.
_ASCII_WORD = re.compile(_word_pattern("[A-Za-z0-9]", "[A-Za-z]", "[A-Za-z0-9]"), re.VERBOSE)
_WORD_OR_RUN = regex.compile(
    _word_pattern(
        rf"[\p{{L}}\p{{Nd}}--[{_UNSPACED}]]",
        rf"[\p{{L}}--[{_UNSPACED}]]",
        rf"[\p{{L}}\p{{M}}\p{{Nd}}\u00ad\u200c\u200d--[{_UNSPACED}]]",
    )
    + rf"| (?P<run> [[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+ )",
    regex.VERBOSE | regex.VERSION1,
)


def pieces(text: str, is_chinese: bool) -> list[tuple[int, str]]:
    """The start and text of each word. Addresses, handles and markup are passed over.

    `is_chinese` says whether the corpus has Chinese enough to be worth loading its segmenter.
    """
    if _MAY_HOLD_ADDRESS.search(text):
        text = _ADDRESS.sub(lambda address: " " * len(address[0]), text)
    if text.isascii():
        return [(match.start(), match[0]) for match in _ASCII_WORD.finditer(text)]
    found: list[tuple[int, str]] = []
    for match in _WORD_OR_RUN.finditer(text):
        words = _segment(match[0], is_chinese) if match.lastgroup else [match[0]]
        found += zip(accumulate(map(len, words), initial=match.start()), words, strict=False)
    return found


def _segment(run: str, is_chinese: bool) -> list[str]:
    """Split writing that has no spaces. jieba knows simplified Chinese, and its names, best."""
    if is_chinese and _HAN.fullmatch(run) and b"?" not in run.encode("gb2312", "replace"):
        import rjieba

        return list(rjieba.cut(run))
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))
