"""What is refused, how values are written, and the command."""

import json
import os

import pytest

from composer.text.conversion import as_html, as_plain
from composer.text.outputs import as_json, read_outputs
from composer.text.rendering import render
from core import limits
from core.errors import Invalid
from tests.support.server import Stepmark
from tests.support.texts import document, output, paragraph, ref, rendered, text, translated

ROWS = {"inputs": {"rows": [{"sku": "A-1", "none": None}]}}


@pytest.mark.parametrize(
    ("value", "written"),
    [
        *((0, "0"), (False, "false"), ("", ""), (1.5, "1.5"), (10**20, "100000000000000000000")),
        *((["a", 2, True], "a, 2, true"), ([], "[]"), ([1, None], "[1, null]"), ({"é": [1]}, '{"é": [1]}')),
    ],
)
def test_how_each_kind_of_value_is_written(value, written):
    assert rendered(document(paragraph("Is ", ref("a"), "!")), {"a": value}) == f"Is {written}!"


@pytest.mark.parametrize(
    "path",
    [
        "nobody",
        "inputs.rows[1]",
        "inputs.rows[0].none",
        "inputs.rows[0].sku[0]",
        "inputs.keys",
        "inputs.__class__",
    ],
)
def test_a_missing_value_fails_everything_by_output_and_path(path):
    outputs = read_outputs([output("Fine", ref("inputs.rows[0].sku")), output("The note", ref(path))])
    assert render(outputs[:1], ROWS) == {"fine": "A-1"}
    with pytest.raises(Invalid) as refusal:
        render(outputs, ROWS)
    assert str(refusal.value) == f"outputs.the_note: “The note” refers to {path}, which has no value."


def test_keys_come_from_labels_in_any_script_and_are_unique():
    labels = ["Ticket note", "Ticket  NOTE!", "客户回复", "Ответ", "رد", "2nd try", "…", "Mine"]
    outputs = read_outputs([*map(output, labels), output("Other", key="mine")])
    keys = [
        "ticket_note",
        "ticket_note_2",
        "kehuhuifu",
        "otvet",
        "rd",
        "text_2nd_try",
        "text",
        "mine_2",
        "mine",
    ]
    assert [each.key for each in outputs] == keys
    renamed = [each | {"label": "New"} for each in as_json(outputs)]
    assert [each.key for each in read_outputs(renamed)] == keys


def nested(depth):
    return {"type": "quote", "blocks": [nested(depth - 1)]} if depth else paragraph("a")


def link(href):
    return paragraph(text("a", {"type": "link", "href": href}))


@pytest.mark.parametrize(
    ("block", "where", "words"),
    [
        ({"type": "image"}, "", "“image” is an unknown type"),
        ({"type": "bullet_list", "items": [[{"type": "video"}]]}, ".items[0][0]", "unknown type"),
        (paragraph(text("a", "underline")), ".children[0].marks[0]", "'bold'"),
        (paragraph({"type": "text", "text": 1}), ".children[0].text", "string"),
        (paragraph({"type": "text", "text": "a", "mark": "bold"}), ".children[0].mark", "Extra"),
        *(
            (paragraph(ref(path)), ".children[0].path", "is not a path")
            for path in (
                "",
                "a.",
                ".a",
                "a..b",
                "a()",
                "a + b",
                "a[-1]",
                "a['b']",
                "a|upper",
                "[0]",
                "1",
                "a[0]b",
                "a\n",
            )
        ),
        *(
            (link(href), ".children[0].marks[0].href", "is no http")
            for href in (
                "javascript:alert(1)",
                " JavaScript:x",
                "java\tscript:x",
                "data:text/html,x",
                "//a.example",
            )
        ),
        ({"type": "code_block", "children": [ref("a")]}, "", "cannot hold a reference"),
        ({"type": "heading", "children": [text("a\nb")]}, "", "line break"),
        (nested(6), ".blocks[0]" * 6, "5 deep"),
        (paragraph("a" * (limits.TEMPLATE_CHARS + 1)), ".children[0]", "2,000,000 characters"),
    ],
)
def test_a_bad_document_is_refused_with_its_location(block, where, words):
    with pytest.raises(Invalid) as refusal:
        read_outputs([output("A"), {"label": "B", "document": document(paragraph(), block)}])
    assert refusal.value.field == f"outputs[1].document.blocks[1]{where}"
    assert words in refusal.value.message


@pytest.mark.parametrize(
    ("outputs", "field"),
    [
        ([output("A", key="a"), output("B", key="a")], "outputs[1].key"),
        ([output("A", key="a.b")], "outputs[0].key"),
        ([output(" ")], "outputs[0].label"),
        ([{"label": "A", "document": {"version": 2, "blocks": []}}], "outputs[0].document.version"),
        ([], "outputs"),
    ],
)
def test_bad_outputs_are_refused(outputs, field):
    with pytest.raises(Invalid) as refusal:
        read_outputs(outputs)
    assert refusal.value.field == field


def test_values_cannot_multiply_past_the_limit():
    with pytest.raises(Invalid, match="8,000,000 characters"):
        rendered(document(paragraph(*[ref("a")] * 9)), {"a": "x" * 10**6})


def test_plain_and_rich_text_say_the_same():
    markdown = (
        "# Done\n\n**A** \\*b\\*  \n[c](https://c.example)\n\n3. d\n   - e\n\n<script>![f](https://f.example)"
    )
    assert as_plain(markdown).startswith("Done\n\nA *b*\nc (https://c.example)\n\n3. d\n   - e\n\n<script>")
    assert "<strong>A</strong> *b*<br />" in as_html(markdown)
    assert not {"<script>", "<img"} & set(as_html(markdown).replace(">", "> ").split())


def test_the_command_needs_no_database(tmp_path):
    program, file = Stepmark(tmp_path, DATABASE_URL=f"sqlite:///{os.devnull}/none"), tmp_path / "in.json"
    outputs = [output("Réponse", "Dear ", ref("inputs.rows[0].sku"))]
    file.write_text(json.dumps({"outputs": outputs, "context": ROWS}, indent=1), "utf-16", newline="\r\n")
    assert json.loads(program.run("compose", file)) == {"reponse": "Dear A-1"}
    file.write_text(json.dumps({"outputs": [translated(outputs[0], fr=["Chère"])], "language": "fr"}))
    assert json.loads(program.run("compose", file)) == {"reponse": "Chère"}
    file.write_text(json.dumps({"outputs": outputs}))
    failed = program.attempt("compose", file)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert "inputs.rows[0].sku" in failed.stderr
