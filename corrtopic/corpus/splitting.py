"""Finding the pieces of a text that may be words. No piece or address spans white space."""

from itertools import accumulate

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
_HAN = regex.compile(r"\p{Han}+")


def pieces(text: str, is_chinese: bool) -> list[tuple[int, str]]:
    """The start and text of each word. Addresses, handles and markup are passed over.

    `is_chinese` says whether Han characters with no kana among them are Chinese or Japanese.
    """
    if text.isalpha() and text.isascii():
        return [(0, text)]
    found = []
    for match in _PIECE.finditer(text):
        if match.lastgroup == "word":
            found.append((match.start(), match[0]))
        elif match.lastgroup == "unspaced":
            words = _segment(match[0], is_chinese)
            found += zip(accumulate(map(len, words), initial=match.start()), words, strict=False)
    return found


def _segment(run: str, is_chinese: bool) -> list[str]:
    """Split writing that has no spaces. jieba knows simplified Chinese, and its names, best."""
    if is_chinese and _HAN.fullmatch(run) and b"?" not in run.encode("gb2312", "replace"):
        import rjieba

        return list(rjieba.cut(run))
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))
