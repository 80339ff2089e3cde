"""An exported document, imported again, has the same steps, formatting and pictures."""

import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from procedures.imports.files import Reader
from procedures.services import creation, editing, pictures, step_order
from procedures.services.exporting import export
from recorder.images import read_picture
from tests.support.builders import image
from tests.support.texts import document, marks, paragraph, text

WORDS = st.sampled_from(
    ["go", "Größe", "保存", "שמור", "a_b", "2*3", "<b>", "&amp;", "[x]", "a|b", "c:\\d", "`", "~", "#", "(1)"]
)
PHRASES = st.lists(WORDS, min_size=1, max_size=2).map(" ".join)
RUNS = st.one_of(
    st.builds(lambda words, own: text(words, *own), PHRASES, marks.filter(lambda own: "`" not in str(own))),
    st.sampled_from([text("“Save”"), text("https://wiki.example/a_(b)"), text("so\nthen")]),
)
# Formats differ in what they do with space at the edge of a mark, so the space stands between plain words.
LINES = st.lists(RUNS, max_size=3).map(
    lambda runs: [text("Do"), *(each for run in runs for each in (text(" "), run))]
)
PARAGRAPHS = LINES.map(lambda runs: paragraph(*runs))
CODE = st.lists(st.sampled_from(["a:", "  - b", "\tc", "1. ```", "<p>"]), min_size=1, max_size=3).map(
    lambda lines: {"type": "code_block", "text": "\n".join(lines)}
)
TABLES = st.lists(st.lists(LINES, min_size=2, max_size=2), min_size=2, max_size=3).map(
    lambda rows: {"type": "table", "rows": rows}
)


def bodies(*others):
    return st.builds(
        lambda first, rest: [first, *rest], PARAGRAPHS, st.lists(st.one_of(PARAGRAPHS, *others), max_size=2)
    )


def lists(items):
    kinds = st.sampled_from([{"type": "bullet_list"}, {"type": "ordered_list"}])
    return st.builds(lambda kind, own: kind | {"items": own}, kinds, st.lists(items, min_size=1, max_size=2))


STEPS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["manual", "manual", "note", "tip", "warning"]),
        "heading": st.just("") | PHRASES.map("Part {}".format),
        "blocks": bodies(CODE, TABLES, lists(bodies(CODE, lists(bodies())))),
        "picture": st.none()
        | st.tuples(st.sampled_from(["red", "navy"]), st.just("") | PHRASES.map("Shows {}".format)),
    }
)


def stored(document):
    return document and document.as_json()


@pytest.mark.parametrize("format", ["markdown", "html", "docx"])
@settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))
@given(
    title=PHRASES.map("How {}".format),
    description=bodies(CODE, lists(bodies())),
    steps=st.lists(STEPS, min_size=1, max_size=3),
)
def test_a_guide_comes_back_the_same(editor, format, title, description, steps):
    member, after = editor.member, None
    procedure = creation.create_empty(member, title)
    editing.edit_details(member, procedure, rich_description=document(*description))
    for each in steps:
        after = step_order.add_step(
            member, procedure, kind=each["kind"], after=after, rich_instruction=document(*each["blocks"])
        ).key
        editing.edit_step(member, procedure, after, heading=each["heading"])
        if each["picture"]:
            picture = read_picture(image(colour=each["picture"][0]))
            pictures.set_picture(member, procedure, after, picture=picture, alt_text=each["picture"][1])
    file = export(draft := procedure.draft, format, reader=None)
    (bundle,) = Reader(lambda each: each).read(io.BytesIO(file.content), file.name)
    (version,) = bundle.manifest.procedures[0].versions
    assert (version.title, version.description, stored(version.rich_description)) == (
        draft.title,
        draft.description,
        draft.rich_description,
    )
    assert [
        (
            each.kind,
            each.heading,
            each.instruction,
            stored(each.rich_instruction),
            each.alt_text,
            each.screenshot and bundle.pictures[each.screenshot].content,
        )
        for each in version.steps
    ] == [
        (
            each.kind,
            each.heading,
            each.instruction,
            each.rich_instruction,
            each.alt_text,
            each.screenshot and each.screenshot.content(),
        )
        for each in draft.steps.all()
    ]
