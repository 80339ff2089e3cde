"""Finding a text from its hashes, which a client makes in `extension/src/shared/digests.ts`."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import groupby

WORDS = 3


def digest_of(words: list[str]) -> str:
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:10]


def find_phrases(digests: Collection[str], text: str) -> Iterator[str]:
    """Yield each longest stretch of the text's words that the digests cover."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    covered = {
        at
        for length in range(1, WORDS + 1)
        for start in range(len(words) - length + 1)
        if digest_of(words[start : start + length]) in digests
        for at in range(start, start + length)
    }
    for is_covered, places in groupby(range(len(words)), covered.__contains__):
        if is_covered:
            yield " ".join(words[at] for at in places)
