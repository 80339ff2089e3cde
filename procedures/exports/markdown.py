import re
from urllib.parse import quote

from procedures.exports.handout import Handout, split_names

# Characters that some Markdown dialect reads as markup, anywhere or at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#{}]|^[-+=:]|(?<=\d)[.)](?= |$)|:(?=//)|@", re.MULTILINE)


def write(handout: Handout, folder: str) -> tuple[str, dict[str, bytes]]:
    """Return the Markdown, and its images by their relative paths."""
    blocks = [f"# {_escape(handout.title)}", _escape(handout.description), _escape(handout.byline)]
    blocks.append(_escape(handout.start))
    images = {}
    for entry in handout.entries:
        blocks.append(entry.heading and f"## {_escape(entry.heading)}")
        paragraphs = [_format_instruction(entry.instruction), *map(_escape, entry.notes)]
        if entry.jpeg:
            images[path := f"{folder}/step-{entry.number}.jpg"] = entry.jpeg
            paragraphs.append(f"![Step {entry.number}]({quote(path)})")
        marker = f"{entry.number}. "
        lines = "\n\n".join(paragraphs).split("\n")
        blocks.append(marker + "\n".join(line and " " * len(marker) + line for line in lines).lstrip())
    if handout.result:
        images[path := f"{folder}/result.jpg"] = handout.result
        blocks.append(f"![The result]({quote(path)})")
    return "\n\n".join(filter(None, blocks)) + "\n", images


def _format_instruction(text: str) -> str:
    """Escape an instruction, and put quoted names in bold where every Markdown parser would agree."""
    parts = split_names(_escape(text))
    for at in range(1, len(parts), 2):
        is_plain = parts[at][0].isalnum() and parts[at][-1].isalnum() and all(parts[at - 1 : at + 2 : 2])
        parts[at] = f"**{parts[at]}**" if is_plain else f"“{parts[at]}”"
    return "".join(parts)


def _escape(text: str) -> str:
    lines = filter(None, map(str.strip, text.split("\n")))
    return "\\\n".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)
