"""Times rendering against Django's template engine. Both are compiled first, and both escape."""

import statistics
import time

import pytest
from django.template import Context, Engine

from composer.text.outputs import read_outputs
from composer.text.rendering import Renderer
from tests.support.texts import document, paragraph, ref, text

ROUNDS = 15
USUAL = {"name": "Jo Kim", "email": "jo_kim@example.test", "number": 4711, "note": "Call back on Monday."}
AWKWARD = {"name": "*Jo* <Kim>", "email": "[jo](x)", "number": "1. `4711`", "note": "One\n# Two & _three_"}
SOURCE = (
    "## Ticket {{ R.number }}\n\n**Customer:** {{ R.name }} ({{ R.email }})\n\n"
    "We looked into your request, and here is what we found.\n\n- {{ R.note }}\n- Asked for by *{{ R.name }}*"
)


def section(row):
    number, name, email, note = (f"rows[{row}].{each}" for each in ("number", "name", "email", "note"))
    return [
        {"type": "heading", "level": 2, "children": [text("Ticket "), ref(number)]},
        paragraph(text("Customer:", "bold"), " ", ref(name), " (", ref(email), ")"),
        paragraph("We looked into your request, and here is what we found."),
        {
            "type": "bullet_list",
            "items": [[paragraph(ref(note))], [paragraph("Asked for by ", ref(name, "italic"))]],
        },
    ]


def microseconds(works, repeats):
    """Return each function's median time. They take turns, so that a busy moment slows all."""
    times = [[] for _ in works]
    for _ in range(ROUNDS):
        for work, own in zip(works, times, strict=True):
            started = time.perf_counter()
            for _ in range(repeats):
                work()
            own.append(1e6 * (time.perf_counter() - started) / repeats)
    return map(statistics.median, times)


@pytest.mark.parametrize("rows", [1, 10, 100, 1000])
def test_beside_django(rows):
    outputs = [{"label": "A", "document": document(*(each for row in range(rows) for each in section(row)))}]
    source = "\n\n".join(SOURCE.replace("R.", f"rows.{row}.") for row in range(rows))
    ours, theirs = Renderer(read_outputs(outputs)), Engine().from_string(source)
    usual, awkward = ({"rows": [each] * rows} for each in (USUAL, AWKWARD))
    assert ours.render(usual)["a"] == theirs.render(Context(usual))
    pairs = {
        "usual values": [lambda: ours.render(usual), lambda: theirs.render(Context(usual))],
        "every value escaped": [lambda: ours.render(awkward), lambda: theirs.render(Context(awkward))],
        "with compiling": [
            lambda: Renderer(read_outputs(outputs)).render(usual),
            lambda: Engine().from_string(source).render(Context(usual)),
        ],
    }
    for name, works in pairs.items():
        own, django = microseconds(works, max(100 // rows, 1))
        each = f"{own / rows:.0f} µs each, Django {django / rows:.0f}"
        print(f"\n{rows} sections, {name}: {each}; {own / django:.2f} times", end="")
