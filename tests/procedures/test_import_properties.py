"""What the importers guarantee for generated guides and flows."""

import csv
import html
import io
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.imports.files import Reader

seeded = settings(derandomize=True, deadline=None, max_examples=100)

WORDS = st.text("abcéßжд保存12&<>*_#[]\"',;|\\", min_size=1, max_size=6)
# The first word keeps a sentence from being read as a step's number or a tip.
SENTENCES = st.lists(WORDS, min_size=1, max_size=4).map(lambda words: " ".join(["Open", *words]))
GUIDES = st.lists(SENTENCES, min_size=1, max_size=12)


def import_file(name, text, encoding="utf-8"):
    return Reader(lambda bundle: bundle).read(io.BytesIO(text.encode(encoding)), name)


def instructions(bundle):
    return [each.instruction for each in bundle.manifest.steps]


def as_text(steps):
    return "".join(f"{number}. {each}\r\n" for number, each in enumerate(steps, 1))


def as_markdown(steps):
    return "# Guide\n\n" + as_text(re.sub(r"[&<>*_#\[\]|\\]", r"\\\g<0>", each) for each in steps)


def as_html(steps):
    return f"<h1>Guide</h1><ol>{''.join(f'<li>{html.escape(each)}</li>' for each in steps)}</ol>"


def as_csv(rows, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue()


WRITERS = {"a.txt": as_text, "a.md": as_markdown, "a.html": as_html}


@seeded
@given(GUIDES, st.sampled_from(list(WRITERS)), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_numbered_list_becomes_its_steps_word_for_word(steps, name, encoding):
    (bundle,) = import_file(name, WRITERS[name](steps), encoding)
    assert instructions(bundle) == steps
    assert {each.kind for each in bundle.manifest.steps} == {"manual"}


@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from(["Refund", "Pay, then ship", "返金"]), SENTENCES), min_size=1, max_size=12
    ),
    st.permutations(range(3)),
    st.sampled_from(",;\t"),
)
def test_each_title_in_a_csv_file_gets_its_own_rows_in_order(steps, columns, delimiter):
    numbers = [[own for own, _ in steps[: at + 1]].count(title) for at, (title, _) in enumerate(steps)]
    rows = [
        ("Step", "Title", "Instruction"),
        *((number, *each) for number, each in zip(numbers, steps, strict=True)),
    ]
    bundles = import_file("a.csv", as_csv([[row[at] for at in columns] for row in rows], delimiter))
    expected = {title: [words for own, words in steps if own == title] for title, _ in steps}
    titles = [each.manifest.procedures[0].versions[0].title for each in bundles]
    assert list(zip(titles, map(instructions, bundles), strict=True)) == list(expected.items())


def import_flow(steps):
    flow = {"steps": [{"type": "navigate", "url": "https://shop.example/orders"}, *steps]}
    (bundle,) = import_file("a.json", json.dumps(flow))
    return bundle


def change(label, selector, value):
    return {"type": "change", "selectors": [[f"aria/{label}"], [selector]], "value": value}


def key_press(key):
    return [{"type": "keyDown", "key": key}, {"type": "keyUp", "key": key}]


NEXT = {"type": "click", "selectors": [["aria/Next"]]}
OTHER_STEPS = st.lists(
    st.sampled_from(
        [
            [NEXT],
            [{"type": "click", "selectors": [["aria/Password"], ["#secret"]]}],
            [{"type": "scroll"}],
            [change("City", "#city", "Oslo")],
            key_press("Tab"),
            key_press("Enter"),
        ]
    ),
    max_size=3,
).map(lambda groups: [step for group in groups for step in group])


@seeded
@given(
    OTHER_STEPS,
    st.lists(st.text("ŧþŋ", min_size=1, max_size=3), min_size=1, max_size=4),
    OTHER_STEPS,
    st.data(),
)
def test_no_letter_of_a_password_is_kept_however_it_was_typed(before, parts, after, data):
    """Chrome's Recorder writes a field's value again after each pause, and some keys as steps."""
    typing = []
    for count, part in enumerate(parts, 1):
        typing += key_press(part[0]) * data.draw(st.booleans())
        typing.append(change("Password", "#secret", "".join(parts[:count])))
    bundle = import_flow([*before, *typing, *after])
    kept = json.dumps([bundle.manifest.as_json(), bundle.notes], ensure_ascii=False)
    assert set(kept.lower()).isdisjoint("ŧþŋ")
    assert "secret" in [each.binding.enters.kind for each in bundle.manifest.steps if each.binding.enters]


@seeded
@given(st.lists(st.tuples(st.sampled_from(["City", "city", "City 2", "都市", "?"]), SENTENCES), max_size=6))
def test_each_field_of_a_flow_gets_its_own_input_even_if_labels_repeat(fields):
    pages = [[change(label, f"#field-{at}", value), NEXT] for at, (label, value) in enumerate(fields)]
    bundle = import_flow(step for page in pages for step in page)
    slots = [each.binding.enters for each in bundle.manifest.steps if each.action == "input"]
    assert [each.default for each in slots] == [value for _, value in fields]
    assert len({each.key for each in slots}) == len(fields)


def test_two_fields_in_a_row_with_one_label_are_both_kept():
    bundle = import_flow(
        {"type": "change", "selectors": [[f"aria/{part}", "aria/City"], [f"#{part}-city"]], "value": city}
        for part, city in (("Billing", "Oslo"), ("Shipping", "Bergen"))
    )
    assert [each.example for each in bundle.manifest.steps[1:]] == ["Oslo", "Bergen"]
