"""Two parsers that we did not write must find the document's own structure, and each value as text."""

import os
import re
from html.parser import HTMLParser
from itertools import chain, combinations, product
from urllib.parse import unquote

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import HealthCheck, given, settings
from markdown_it import MarkdownIt

from composer.text.documents import TextDocument
from tests.support.texts import contexts, document, documents, paragraph, paragraphs, ref, rendered, text

SETTINGS = settings(
    max_examples=int(os.environ.get("EXAMPLES", 400)),
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
MARKS = {
    "strong": "bold",
    "em": "italic",
    "code": "code",
    "s": "strike",
    "del": "strike",
    "sup": "superscript",
    "sub": "subscript",
}
PARSERS = [
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
    lambda markdown: cmarkgfm.markdown_to_html_with_extensions(
        markdown, Options.CMARK_OPT_UNSAFE, ["table", "strikethrough", "tasklist"]
    ),
]


class Outline(HTMLParser):
    """Blocks as they open and close, and in each of them every character with its marks."""

    def __init__(self, html):
        super().__init__()
        self.found, self.marks = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag in (*MARKS, "a"):
            self.marks.append(MARKS.get(tag) or unquote(attributes["href"]))
        elif tag != "br":
            self.found.append(f"<{tag}{attributes.get('start', '')}>")

    def handle_startendtag(self, tag, attributes):
        self.handle_starttag(tag, attributes)

    def handle_endtag(self, tag):
        self.marks.pop() if tag in (*MARKS, "a") else self.found.append(f"</{tag}>")

    def handle_data(self, data):
        self.found += letters(data, self.marks)


def letters(words, marks):
    """Space goes outside the delimiters, so it has no marks."""
    return [(char, frozenset(() if char.isspace() else marks)) for char in words]


def parsed(parse, markdown):
    html = re.sub(
        r"(</(?:ul|ol|li|blockquote|p|pre|h\d)>|<(?:ul|ol|li|blockquote)\b[^>]*>)\n", r"\1", parse(markdown)
    )
    html = re.sub(r"(</?(?:table|thead|tbody|tr)>|</t[hd]>)\n", r"\1", html)
    html = re.sub(r"</?(?:thead|tbody)>", "", html).replace("<br>", "\n")
    return Outline(html).found


def expected(blocks, context):
    for block in blocks:
        match block.type:
            case "quote":
                yield from ("<blockquote>", *expected(block.blocks, context), "</blockquote>")
            case "bullet_list" | "ordered_list":
                tag, start = ("ul", 1) if block.type == "bullet_list" else ("ol", block.start)
                yield f"<{tag}{'' if start == 1 else start}>"
                for item in block.items:
                    yield from ("<li>", *expected(item, context), "</li>")
                yield f"</{tag}>"
            case "table":
                yield "<table>"
                for at, row in enumerate(block.rows):
                    tag = "td" if at else "th"
                    cells = ((f"<{tag}>", *said_in_a_cell(cell, context), f"</{tag}>") for cell in row)
                    yield from ("<tr>", *chain.from_iterable(cells), "</tr>")
                yield "</table>"
            case "code_block":
                yield from ("<pre>", *letters(block.text and f"{block.text}\n", ["code"]), "</pre>")
            case _:
                tag = f"h{block.level}" if block.type == "heading" else "p"
                if (own := said(block.children, context)) or tag != "p":
                    yield from (f"<{tag}>", *own, f"</{tag}>")


def said(children, context):
    """The author's own space is dropped at a block's ends and before a break. A value keeps all of its."""
    chars = []
    for node, following in zip(children, [*children[1:], None], strict=False):
        marks = [getattr(each, "href", each) for each in getattr(node, "marks", [])]
        is_exact = node.type == "reference" or "code" in marks
        words = (
            context[node.path].replace("\r\n", "\n")
            if node.type == "reference"
            else getattr(node, "text", "\n")
        )
        if following and following.type == "break" and not is_exact:
            words = words.rstrip(" ")
        chars += [(each, is_exact) for each in letters(words, marks)]
    for end in (0, -1):
        while chars and chars[end][0][0].isspace() and not chars[end][1]:
            chars.pop(end)
    return [each for each, _ in chars]


def said_in_a_cell(children, context):
    """Each of its lines is trimmed."""
    if (at := next((at for at, each in enumerate(children) if each.type == "break"), None)) is None:
        return said(children, context)
    return [*said(children[:at], context), *letters("\n", []), *said_in_a_cell(children[at + 1 :], context)]


def comparable(found, has_a_label):
    """An item of a tight list has no paragraph tags, so a newline at the end of its text cannot be told."""
    depth, kept = [], []
    for each in found:
        if isinstance(each, tuple):
            # In a link, code with `]:` is written as plain text.
            kept.append((each[0], each[1] - {"code"}) if has_a_label else each)
            continue
        while depth[-1:] == ["<li>"] and kept[-1][0] == "\n":
            kept.pop()
        if each not in ("<p>", "</p>") or depth[-1:] != ["<li>"]:
            depth.pop() if each.startswith("</") else depth.append(each)
            kept.append(each)
        elif each == "<p>" and isinstance(kept[-1], tuple):
            kept.append("¶")
    return kept


def check(given_document, context):
    markdown = rendered(given_document, context)
    wanted = list(expected(TextDocument.read(given_document).blocks, context))
    has_a_label = "]:" in "".join(each[0] for each in wanted)
    for parse in PARSERS:
        assert comparable(parsed(parse, markdown), has_a_label) == comparable(wanted, has_a_label), markdown


@SETTINGS
@given(paragraphs, contexts)
def test_any_value_stays_text_beside_any_marks(block, context):
    check(document(block), context)


@SETTINGS
@given(documents, contexts)
def test_any_document_keeps_its_structure(given_document, context):
    check(given_document, context)


def test_a_cells_lines_do_not_pair_up_and_a_tag_does_not_stand_alone():
    for words in ("*\n\n*", "`\n`", "[a\n](b)"):
        check(document({"type": "table", "rows": [[[text(words)]]]}), {})
    check(document(paragraph(ref("c", "superscript"))), {"c": "\n\n"})


def test_any_marks_hold_beside_any_others():
    marks = [each for size in range(4) for each in combinations(("strike", "bold", "italic"), size)]
    for three in product(marks, repeat=3):
        for words in ("a", ".a."):
            check(document(paragraph(*(text(words, *each) for each in three))), {})


@pytest.mark.parametrize(
    "value",
    [
        *(
            "jo_kim@example.test",
            "5*3 = 15",
            "a * b",
            "C:\\temp\\new",
            "R&D",
            "1 < 2 > 0",
            "a<b",
            "#1 fan",
            "-5",
        ),
        *(
            "3.5 kg",
            "[urgent] Call",
            "_draft",
            "~5 min to ~9",
            "it`s",
            "Wow!",
            "a|b",
            "https://a.example/b_c?d=1&e=2",
        ),
    ],
)
def test_what_means_nothing_is_not_escaped(value):
    assert rendered(document(paragraph(ref("a"))), {"a": value}) == value


@pytest.mark.parametrize(
    ("children", "value", "markdown"),
    [
        ([text("Name: ", "bold"), ref("a"), " "], "*Kim*", "**Name:** \\*Kim\\*"),
        ([ref("a", "bold"), "s"], "(x)", "**(x)**&#115;"),
        ([ref("a"), ". Go"], "1", "1\\. Go"),
        ([ref("a", "code")], "`x`", "`` `x` ``"),
        ([ref("a")], "One\r\n\r\n# Two", "One  \n\\\n\\# Two"),
        (["Hello ", ref("a", "bold")], "", "Hello"),
        ([text("a", "bold", "italic"), text("b", "bold")], "", "**_a_&#98;**"),
    ],
)
def test_how_it_is_written(children, value, markdown):
    assert rendered(document(paragraph(*children)), {"a": value}) == markdown
