"""Lists of words in text files."""

import re

from sufscan.io import streams
from sufscan.runtime.errors import SufscanError

_LINE = re.compile(r"""[\s"']*([^\s,;"']*)["']?(.*)""")
_ANOTHER_WORD = re.compile(r"""[\s,;"']+[ACGTUacgtu]{2,}(?![^\s,;"'])""")
_WORD = re.compile("[ACGTUNRYSWKMBDHV]+", re.IGNORECASE)


def read_words(source: streams.Input) -> list[str]:
    """The word that starts each line. Blank lines, # comments and a "word" heading are skipped."""
    name = streams.name_of(source)
    text = b"".join(streams.blocks(source)).decode("utf-8-sig", errors="replace")
    words: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        if _WORD.fullmatch(line):
            words.append(line)
            continue
        word, rest = _LINE.findall(line)[0]
        if _WORD.fullmatch(word) and not _ANOTHER_WORD.match(rest):
            words.append(word)
        elif line.strip(" \t,;") and not word.startswith("#") and word.lower() != "word":
            raise SufscanError(
                f"{name}, line {number}: {line[:40]!r} is not one word of IUPAC letters; "
                "start each line with one word"
            )
    if not words:
        raise SufscanError(f"{name} holds no words; write one on each line")
    return words
