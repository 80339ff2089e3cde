"""Takes pieces of text out of stored documents, however they were spelt or shortened there."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any
from urllib.parse import quote

from core.screen.elements import MASK

# Where a page's words can be. The other keys hold a document's structure, which must stay readable.
TEXT_KEYS = frozenset(
    {
        "name",
        "text",
        "nearby",
        "row",
        "dialog",
        "value",
        "option",
        "title",
        "url",
        "first_url",
        "path",
        "frame_path",
        "features",
    }
    | {
        "href",
        "alt",
        "placeholder",
        "selector",
        "id_xpath",
        "message",
        "label",
        "reason",
        "hint",
        "unmet",
        "errors",
        "changes",
        "words",
        "prefix",
        "suffix",
        "choices",
        "instruction",
        "hints",
        "default",
        "options",
        "problem",
    }
    | {"goal", "thought", "evidence", "doubt", "details", "summary", "remark", "question", "description"}
    | {"cells", "header", "notes", "import_notes", "inputs", "pages", "remedy", "example", "plan", "effect"}
)
# Summaries quote 60 characters of a text, and instructions no fewer.
QUOTED_WORDS_CHARS = 30
_BETWEEN_WORDS = r"(?:%[0-9A-F]{2}|[\W_]){0,12}"
_WORD_EDGE = r"[^\W_\u3040-\u9fff]"


class Eraser:
    def __init__(self, phrases: Iterable[str]) -> None:
        patterns = [
            _pattern(words)
            for phrase in sorted(set(phrases), key=len, reverse=True)
            if (words := _words(phrase))
        ]
        self.count = len(patterns)
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def text(self, text: str, mask: str = MASK) -> str:
        return self._pattern.sub(mask, text)

    def document(self, data: Any, is_text: bool = False) -> Any:
        if isinstance(data, str):
            return self.text(data) if is_text else data
        if isinstance(data, list):
            return [self.document(item, is_text) for item in data]
        if not isinstance(data, dict) or data.get("type") == "reference":
            return data
        erased = {key: self.document(item, key in TEXT_KEYS) for key, item in data.items() if key != "attrs"}
        if "attrs" in data:
            erased["attrs"] = {
                key: item if key == "type" else self.text(item) for key, item in data["attrs"].items()
            }
        if isinstance(texts := data.get("vars"), dict):
            erased["vars"] = {name: {key: self.text(own[key]) for key in own} for name, own in texts.items()}
        # A check goes on holding for the words that it may no longer know.
        for key in ("pattern", "redirect"):
            if data.get(key):
                erased[key] = self.text(data[key], "*")
        if data.get("equals") and self._pattern.search(data["equals"]):
            del erased["equals"]
        return erased


def _words(phrase: str) -> list[str]:
    return re.findall(r"[^\W_]+", phrase)


def _pattern(words: list[str]) -> str:
    """Also as a slug or in an address, and cut short with an ellipsis."""
    spelt = [f"(?:{re.escape(word)}|{quote(word)})" if not word.isascii() else word for word in words]
    pattern = rf"{_BETWEEN_WORDS.join(spelt)}(?!{_WORD_EDGE})"
    lengths = accumulate(len(word) + 1 for word in words)
    start = [word for word, length in zip(spelt, lengths, strict=True) if length <= QUOTED_WORDS_CHARS]
    if len(start) < len(words):
        opening = _BETWEEN_WORDS.join(start) if start else re.escape(words[0][:QUOTED_WORDS_CHARS])
        pattern += f"|{opening}[^“”…]{{0,200}}…"
    return rf"(?:(?<!{_WORD_EDGE})|(?<=%[0-9A-F]{{2}}))(?:{pattern})"
