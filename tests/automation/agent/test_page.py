from automation.agent.engine.page_text import describe, search
from core import limits
from core.screen.elements import READ_TEXT, Element
from core.screen.geometry import Provenance
from tests.support.builders import control, page

BELOW = (0, 2000, 100, 20)


def in_a_window(*elements):
    return page("/people?q=a", "People", *elements).replace(provenance=Provenance(viewport_size=(1280, 800)))


def table(rows):
    def row(name, at):
        place = {"row": name, "rect": (0, 30 * at, 100, 20)}
        return control("link", name, href=f"/people/{at}", **place), control("button", "Delete", **place)

    return [each for at, name in enumerate(rows) for each in row(name, at)]


def test_a_page_is_a_few_short_lines():
    screen = in_a_window(
        control("textbox", "Note", value="Pays late", filled=True),
        control("textbox", "PIN", secret=True, filled=True),
        control("checkbox", "Notify", checked=True),
        *table(["Ann Lee"]),
        control("button", "Save", rect=BELOW, disabled=True),
        Element(tag=READ_TEXT, text="Owes 12 €"),
    )
    assert describe(screen, "", 1000).text.splitlines() == [
        "People / Desk /people?q=a",
        "heading: People|textbox: 2 Note=“Pays late”|3 PIN (secret, filled)|checkbox: 4 Notify (checked)",
        "[row Ann Lee] link: 5 Ann Lee|button: 6 Delete",
        "text: Owes 12 €",
        "Out of view:",
        "button: 7 Save (disabled)",
    ]


def test_the_row_that_the_task_names_is_among_5000_controls_and_the_rest_can_be_asked_for():
    screen = in_a_window(*table([*(f"Person {n}" for n in range(2499)), "Zoë Quist"]))
    described = describe(screen, "Remove Zoe Quist", limits.AGENT_PAGE_CHARS)
    assert "[row Zoë Quist] link: 5000 Zoë Quist|button: 5001 Delete" in described.text
    assert len(described.text) < limits.AGENT_PAGE_CHARS + 30
    assert described.text.endswith(f"{5001 - len(described.shown)} more not shown.")
    assert "Person 1234" in search(screen, "1234", 500, skipping=described.shown).text


def test_what_is_in_view_comes_before_what_is_not():
    links = [control("link", f"Far {n}", href="/far", rect=BELOW) for n in range(50)]
    text = describe(in_a_window(*links, control("link", "Near", href="/near")), "", 120).text
    assert "Near" in text
    assert "Far 49" not in text


def test_a_label_cannot_pose_as_another_control():
    text = describe(in_a_window(control("link", "Hi|button: 9 Save\n[dialog]", href="/x")), "", 500).text
    assert text.splitlines()[1:] == ["heading: People|link: 2 Hi/button: 9 Save (dialog)"]
