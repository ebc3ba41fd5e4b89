"""Bytes as people save them, to the plain text that the grammar reads."""

import math
import re
import unicodedata
from typing import Literal

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], "utf_16"
_NARROW = ["utf_8", "utf_16"], "cp1252"
_LINE_ENDS = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000\f]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\ufe0e\ufe0f]|\x1a\\Z")

# Ordering the accents on one letter takes quadratic time, so a long run's tail is left alone.
_MARK = r"[^\w\x00-\x7f]"
_MANY_MARKS = re.compile(rf"(?<=(?<!{_MARK}){_MARK}{{8}})({_MARK}{{56,}})")
# Word processors turn a typed minus into one of these. Sentences and comments keep theirs.
_DASHES = re.compile('(["“„][^"“”„\n]*["“”]|#.*)|[\u2010-\u2014\u2212]')


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252. A byte that means nothing becomes U+FFFD."""
    # Bundled rules do not come this way, so most runs are spared a slow import.
    from charset_normalizer import from_bytes

    # The library judges prose, and would take a short file with few accents for Chinese in UTF-16.
    # So it only lists the readings, and the one with the most words is taken.
    strict, lenient = _WIDE if b"\0" in data[:4] else _NARROW
    readings = map(str, from_bytes(data, cp_isolation=strict, threshold=math.inf))
    return max([*readings, data.decode(lenient, "replace")], key=lambda text: text.count(" "))


def compose(text: str) -> str:
    """Joins letters and their accents (NFC)."""
    return _normalised("NFC", text)


def decompose(text: str) -> str:
    """Parts letters from their accents (NFD), as some Mac tools do."""
    return _normalised("NFD", text)


def _normalised(form: Literal["NFC", "NFD"], text: str) -> str:
    if text.isascii():
        return text
    pieces = _MANY_MARKS.split(text)
    pieces[::2] = [unicodedata.normalize(form, piece) for piece in pieces[::2]]
    return "".join(pieces)


def tidy(text: str) -> str:
    """One kind of line end and one kind of space. Line numbers do not change."""
    text = _SPACES.sub(" ", _INVISIBLE.sub("", _LINE_ENDS.sub("\n", text)))
    text = _DASHES.sub(lambda found: found[1] or "-", text)
    text = compose(text).expandtabs(4)
    return text if text.endswith("\n") else text + "\n"
