"""The editor of texts, and a guided run that carries one into the Django admin."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.support.apps import PASSWORD, django_admin
from tests.support.person import snap
from tests.support.stage import Stage

PASTED = """<h2>Title</h2><p><u>under</u> <s>gone</s> <b>bold</b> <img src="/healthz">
<a href="javascript:void(0)">bad</a> <a href="https://a.example/">good</a></p><hr>
<table><tr><td>Qty<td>3<tr><td>5 * 3 * 2</table>"""
PASTE = """(element, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def card(page, label):
    return page.get_by_role("region", name=label, exact=True)


def write(page, label, *parts):
    """A part in a list is a value, which is chosen by its label."""
    page.get_by_role("textbox", name=f"Text of {label}").click()
    for part in parts:
        if isinstance(part, str):
            page.keyboard.type(part)
        else:
            button(card(page, "Values"), *part).click()


def test_a_noted_value_is_composed_and_ends_up_in_a_field_of_the_app(desk, person, tmp_path):
    with django_admin(tmp_path) as url:
        stage, page = Stage(desk, person, None), person.page
        page.goto(url)
        page.locator("#id_username").fill("admin")
        page.locator("#id_password").fill(PASSWORD)
        button(page, "Log in").click()
        page.wait_for_url(url)
        me = stage.begin(f"{url}auth/user/")
        me.click("#result_list tbody a")
        me.type("#id_last_name", "Checked")
        me.click("Save")
        me.see("was changed successfully")
        person.glance()
        stage.finish()
        procedure = desk.api.publish(*stage.workflows)

        page.bring_to_front()
        page.goto(f"{desk.server.url}/procedures/{procedure['id']}/edit/")
        button(page, "Add below").first.click()
        page.get_by_role("link", name="A text to write").click()
        button(page, "Add the step").click()
        button(page, "Save").click()
        step = page.locator(".step").nth(1)
        step.get_by_text("Note a value from the page").click()
        step.get_by_label("Call it").fill("Account")
        step.get_by_label("It is in").select_option("field")
        step.get_by_label("Name or number").fill("Username")
        button(step, "Note it").click()
        expect(step.get_by_text("Notes Account")).to_be_visible()

        page.get_by_role("link", name="Edit the texts").click()
        write(page, "Text", "Checked ", ["Account"], " for ", ["Their e-mail address"])
        button(page, "Add an output").click()
        page.get_by_label("Label", exact=True).last.fill("Hand-over")
        write(page, "Hand-over")
        page.keyboard.press("Control+b")
        page.keyboard.type("Done:")
        page.keyboard.press("Control+b")
        page.keyboard.type(" ")
        button(card(page, "Values"), "Procedure’s title").click()
        expect(card(page, "Text").get_by_role("figure")).to_contain_text("Checked The account for someone@")
        button(page, "Save").click()
        field = page.locator(".step").nth(2)
        field.get_by_text("Input: Last name").click()
        field.locator("[name=mode]").select_option("markdown")
        button(field, "Change it").click()
        expect(field.get_by_text("Enters Text")).to_be_visible()

        page.get_by_role("link", name="Edit the texts").click()
        page.get_by_label("Label", exact=True).first.fill("Note")
        card(page, "Note").get_by_text("Change the key").click()
        expect(card(page, "Note").get_by_role("listitem")).to_contain_text(["Step 3"])
        expect(card(page, "Note").get_by_text("vars.text.text")).to_be_visible()
        expect(card(page, "Hand-over").get_by_role("figure")).to_be_visible()
        snap(page, "texts", full_page=True)
        button(page, "Save").click()
        expect(field.get_by_text("Enters Note")).to_be_visible()
        snap(page, "editor-with-texts", full_page=True)
        button(page, "Publish").click()
        expect(page.get_by_text("Published version 2.")).to_be_visible()

        stage.close_tabs()
        run, app = desk.guide(person, procedure), person.page
        person.click(person.is_shown(app.locator("#result_list tbody a")))
        name = person.is_shown(app.locator("#id_last_name"), example="Copy “Note”")
        snap(app, "paste-card")
        person.press_in_overlay("Copy")
        person.click(name)
        app.keyboard.press("Control+a")
        app.keyboard.press("Control+v")
        person.click(person.is_shown(button(app, "Save")))
        person.sees(instruction="You finished")
        with closing(sqlite3.connect(tmp_path / "admin.sqlite3")) as database:
            stored = database.execute("SELECT last_name FROM auth_user").fetchall()
        assert stored == [("Checked admin for owner@example.com",)]
    assert desk.api.get(f"executions/{run}/")["outcomes"] == ["verified", "unchecked", "verified", "verified"]

    def pasted(place, form):
        button(card(place, "Hand-over"), form).click()
        app.goto("data:text/html,<div contenteditable style='height:9em'></div>")
        app.locator("div").click()
        app.keyboard.press("Control+v")
        return app.locator("body > div")

    snap(person.panel, "panel-outputs")
    expect(pasted(person.panel, "Markdown")).to_have_text(f"**Done:** {procedure['title']}")
    page.goto(f"{desk.server.url}/runs/{run}/")
    snap(page, "run-outputs", full_page=True)
    expect(pasted(page, "Plain text")).to_have_text(f"Done: {procedure['title']}")
    expect(pasted(page, "Rich text").locator("strong")).to_have_text("Done:")


def test_the_editor_keeps_to_what_a_template_can_hold(desk, person):
    page = person.page
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{desk.server.url}/templates/new/")
    page.get_by_label("Name", exact=True).fill("Odd")
    write(page, "Text", "By ", ["Their name"])
    button(page, "Code block").click()
    expect(page.get_by_text("so it cannot hold a value")).to_be_visible()
    page.get_by_role("textbox", name="Text of Text").press("Enter")
    button(page, "Code block").click()
    page.evaluate("notices.replaceChildren()")
    button(card(page, "Values"), "Their name").click()
    expect(page.get_by_text("so it cannot hold a value")).to_be_visible()

    button(page, "Duplicate").click()
    button(page, "Add an output").click()
    page.get_by_role("textbox", name="Text of Text 3").evaluate(PASTE, PASTED)
    button(card(page, "Text 3"), "Move up").click()
    button(card(page, "Text"), "Remove").click()
    page.context.clear_cookies(name="stepmark_session")
    button(page, "Save").click()
    expect(page.get_by_text("Not saved. You have been signed out.")).to_be_visible()
    page.context.add_cookies([desk.cookie])
    button(page, "Save").click()
    expect(page.get_by_text("Saved “Odd”.")).to_be_visible()
    (template,) = desk.api.rows("templates/?name=Odd")
    assert list(
        desk.api.post(f"templates/{template['id']}/render/", {"context": {"user": {"name": "Jo"}}}).items()
    ) == [
        (
            "text_3",
            "## Title\n\nunder ~~gone~~ **bold** bad [good](https://a.example/)\n\n"
            "| Qty | 3 |\n| --- | --- |\n| 5 * 3 * 2 |  |",
        ),
        ("text_copy", "By Jo\n\n```\n```"),
    ]


def test_an_output_is_written_and_previewed_in_another_language(desk, person):
    page = person.page
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{desk.server.url}/templates/new/")
    page.get_by_label("Name", exact=True).fill("Greeting")
    write(page, "Text", "Hello")
    snap(page, "template-one-language")
    text, preview = (
        page.get_by_role("textbox", name="Text of Text"),
        page.get_by_role("figure").locator(".prose"),
    )
    for language in ("fr", "de"):
        page.get_by_label("Add a language").select_option(language)
        expect(text).to_have_attribute("lang", language)
        expect(text).to_have_text("Hello")
    text.press("Control+a")
    page.keyboard.type("Guten Tag, ")
    button(card(page, "Values"), "Their name").click()
    expect(preview).to_contain_text("Guten Tag, ")
    snap(page, "template-languages")
    button(page, "français").click()
    button(page, "Remove this language").click()
    expect(preview).to_have_text("Hello")
    button(page, "Save").click()
    expect(page.get_by_text("Saved “Greeting”.")).to_be_visible()
    button(page, "Deutsch").click()
    expect(text).to_contain_text("Guten Tag, ")
    (template,) = desk.api.rows("templates/?name=Greeting")
    assert list(template["outputs"][0]["translations"]) == ["de"]
