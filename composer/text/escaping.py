"""Minimal escaping that keeps plain text from being read as Markdown.

The rules are CommonMark's, with GitHub's strikethrough, tables and task lists, since most tools have those.
In the input, each NUL is a placeholder for a piece of markup, which always begins and ends in punctuation.
"""

import re
from functools import cache

MARKUP = "\0"

_ALWAYS = r"\\(?=[!-/:-@\[-`{-~\0]|\s*\n)|&(?=#?[A-Za-z0-9]+;)"
_TAG = r"<(?=[A-Za-z/!?]|[^\s<>]*@)"
# Delimiters between white space, or underscores between letters, can neither open nor close emphasis.
_INERT = r"(?P<inert>(?<!\S)(?:\*+|_+|~+)(?!\S)|(?<=[^\W_])_+(?=[^\W_]))"
_PAIRS = {
    "*": (re.compile(r"\*[^\s*]"), re.compile(r"[^\s*]\*")),
    "~": (re.compile(r"~[^\s~]"), re.compile(r"[^\s~]~")),
    "_": (re.compile(r"(?<!\w)_+[^\s_]"), re.compile(r"[^\s_]_+(?!\w)")),
}
_BACKTICKS = re.compile("`+")
_STARTS_A_BLOCK = re.compile(
    r"""^(?:
        (?:\#(?=\#{0,5}(?!\S)) | > | [-+*](?!\S) | <(?=[A-Za-z/!?]) | `{3,} | ~{3,} | \[(?=[ xX]\](?!\S))
        | =(?==*[ \t]*$) | -(?=[-|: \t]*$) | [|:](?=[|: \t]*-[-|: \t]*$)
        | (?=(?:[*_][ \t]*){2,}$)(?:\*+|_+))
      | (?P<number>[0-9]{1,9})[.)](?!\S)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_CLOSES_A_HEADING = re.compile(r"(?<!\S)#(?=#*$)")


def escape_text(text: str, markup: str, *, is_heading: bool) -> str:
    """Escape a whole paragraph or heading. `markup` is all the markup that its NULs stand for."""
    is_emphasised, has_link = any(each in markup for each in _PAIRS), "[" in markup
    delimiters = "".join(each for each in _PAIRS if each in text and (is_emphasised or _has_pair(each, text)))
    has_span = "`" in text and ("`" in markup or len(_BACKTICKS.findall(text)) > 1)
    has_label = has_link or "](" in text or "]:" in text or ("]" in markup and "[" in text)
    pattern = _pattern(delimiters, has_span, has_label, ">" in text or ">" in markup)
    text = pattern.sub(_escape, text)
    return _CLOSES_A_HEADING.sub(r"\\#", text) if is_heading else _STARTS_A_BLOCK.sub(_escape_start, text)


def _has_pair(delimiter: str, text: str) -> bool:
    opener, closer = _PAIRS[delimiter]
    return bool((opened := opener.search(text)) and closer.search(text, opened.end() - 1))


@cache
def _pattern(delimiters: str, has_span: bool, has_label: bool, has_tag: bool) -> re.Pattern[str]:
    optional = {
        f"{_INERT}|[{delimiters}]": delimiters,
        "`": has_span,
        r"[\[\]]|!(?=\0)": has_label,
        _TAG: has_tag,
    }
    return re.compile("|".join([_ALWAYS, *(each for each, is_needed in optional.items() if is_needed)]))


def _escape(found: re.Match[str]) -> str:
    return found[0] if found.lastgroup else f"\\{found[0]}"


def _escape_start(found: re.Match[str]) -> str:
    if number := found["number"]:
        return f"{number}\\{found[0][-1]}"
    return "".join(f"\\{char}" for char in found[0])
