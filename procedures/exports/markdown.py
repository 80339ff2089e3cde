import re
from urllib.parse import quote

from procedures.exports.handout import Handout, parts_of

# Whatever some dialect reads as markup, and what only has a meaning at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#{}]|^[-+=:]|(?<=\d)[.)](?= |$)|:(?=//)|@", re.MULTILINE)


def write(handout: Handout, folder: str) -> tuple[str, dict[str, bytes]]:
    """The text, and its images by their paths beside it."""
    blocks, images = [f"# {_text(handout.title)}", _text(handout.description), _text(handout.byline)], {}
    for entry in handout.entries:
        blocks.append(entry.heading and f"## {_text(entry.heading)}")
        paragraphs = [_sentence(entry.instruction), *map(_text, entry.notes)]
        if entry.jpeg:
            images[path := f"{folder}/step-{entry.number}.jpg"] = entry.jpeg
            paragraphs.append(f"![Step {entry.number}]({quote(path)})")
        marker = f"{entry.number}. "
        lines = "\n\n".join(paragraphs).split("\n")
        blocks.append(marker + "\n".join(line and " " * len(marker) + line for line in lines).lstrip())
    return "\n\n".join(filter(None, blocks)) + "\n", images


def _sentence(text: str) -> str:
    """A name is in bold where Markdown is sure to read it so."""
    parts = parts_of(_text(text))
    for at in range(1, len(parts), 2):
        is_plain = parts[at][0].isalnum() and parts[at][-1].isalnum() and all(parts[at - 1 : at + 2 : 2])
        parts[at] = f"**{parts[at]}**" if is_plain else f"“{parts[at]}”"
    return "".join(parts)


def _text(text: str) -> str:
    lines = filter(None, map(str.strip, text.split("\n")))
    return "\\\n".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)
