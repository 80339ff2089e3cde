import pytest


def subject(me):
    return me.page.get_by_label("Subject")


def test_corrections_pauses_and_coming_back_are_one_step(stage):
    def task(me):
        me.type(subject(me), "Pronter")
        for key in ["Backspace"] * 5:
            me.page.keyboard.press(key)
        me.person.wait_for(lambda: me.is_guided or me.person.listed_steps() == ["Type Pr into Subject."])
        me.person.keys("inter")
        me.click(me.page.get_by_label("Urgent"))
        me.person.click(subject(me))
        me.person.keys(" jam")
        me.click("Save")

    stage.play("field", task, ["Type Printer jam into Subject.", "Tick Urgent.", "Click Save."])


def test_an_input_method(stage):
    def task(me):
        me.click(subject(me))
        session = me.page.context.new_cdp_session(me.page)
        for text in ("に", "にほん"):
            session.send(
                "Input.imeSetComposition",
                {"text": text, "selectionStart": len(text), "selectionEnd": len(text)},
            )
        # This Enter accepts the candidate, and is not the page's.
        session.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        )
        session.send("Input.insertText", {"text": "日本"})

    stage.play("field", task, ["Type 日本 into Subject."])


def test_chromes_autofill(stage):
    def task(me):
        me.at(me.page.get_by_label("Name"))
        session = me.page.context.new_cdp_session(me.page)
        found = session.send("Runtime.evaluate", {"expression": "$('input')"})["result"]["objectId"]
        field = session.send("DOM.describeNode", {"objectId": found})["node"]["backendNodeId"]
        values = {
            "NAME_FULL": "Ada Example",
            "ADDRESS_HOME_CITY": "Leeds",
            "ADDRESS_HOME_STREET_ADDRESS": "Mill Lane",
        }
        address = {"fields": [{"name": name, "value": value} for name, value in values.items()]}
        session.send("Autofill.trigger", {"fieldId": field, "address": address})
        me.page.wait_for_function("$('[name=street]').value")

    steps = ["Type Ada Example into Name.", "Type Leeds into Town.", "Type Mill Lane into Street."]
    stage.play("autofill", task, steps, pictured=False)


def test_an_input_mask(stage):
    stage.play(
        "input-mask", lambda me: me.type(me.page.get_by_label("Part"), "abcd"), ["Type AB-CD into Part."]
    )


@pytest.mark.parametrize("editor", ["contenteditable", "draft", "prosemirror", "codemirror5", "codemirror6"])
def test_two_lines_in_an_editor_are_one_step(stage, editor):
    def task(me):
        me.type(
            ".CodeMirror" if editor == "codemirror5" else me.page.get_by_label("Notes"), "Dear all\nHello"
        )
        me.click("Save")

    stage.play(editor, task, ["Type Dear all Hello into Notes.", "Click Save."])


def test_an_input_that_react_controls(stage):
    stage.play(
        "react", lambda me: me.type(me.page.get_by_label("Notes"), "quiet"), ["Type QUIET into Notes."]
    )


def test_enter_that_sends_and_empties_a_textarea(stage):
    def task(me):
        me.type(me.page.get_by_label("Message"), "Hello")
        me.page.keyboard.press("Enter")

    stage.play("chat", task, ["Type Hello into Message.", "Press Enter in Message."], pictured=False)


def test_typing_followed_at_once_by_enter(stage):
    def task(me):
        me.type(me.page.get_by_label("Search"), "toner\n")
        me.click("Save")

    stage.play(
        "search", task, ["Type toner into Search.", "Press Enter in Search.", "Click Save."], pictured=False
    )


def test_typing_followed_at_once_by_a_navigation(stage):
    def task(me):
        me.type(me.page.get_by_label("Search"), "toner")
        me.page.get_by_role("link").click()
        me.click("Save")

    stage.play("search", task, ["Type toner into Search.", "Click Onwards.", "Click Save."], pictured=False)


def test_native_and_multiple_selects(stage):
    def task(me):
        me.choose("#level", "Highest")
        me.click("#teams", on=me.page.get_by_role("option", name="Billing"))
        me.person.click(me.page.get_by_role("option", name="Support"), modifiers=["Control"])

    stage.play("selects", task, ["Choose Highest in Level.", "Choose Billing, Support in Teams."])


def pick(me, option, instruction):
    """An option is an input, so a guided person is shown the whole list."""
    if me.is_guided:
        me.person.sees(instruction=instruction)
    click = me.person.click if me.is_guided else me.click
    click(me.page.get_by_role("option", name=option))


def test_a_custom_select(stage):
    def task(me):
        me.click("#box")
        pick(me, "High", "Click your level.")

    stage.play("custom-select", task, ["Click Level.", "Click High."])


def test_date_pickers(stage):
    def task(me):
        me.click("#from", position={"x": 14, "y": 18})
        me.person.keys("03012027")
        me.click("#until")
        me.click("#day")

    stage.play("dates", task, ["Type 2027-03-01 into From.", "Click Until.", "Click 15."])


def test_autocomplete(stage):
    def task(me):
        me.type(me.page.get_by_label("Town"), "Le")
        pick(me, "Leeds", "Click Le.")

    stage.play("autocomplete", task, ["Type Le into Town.", "Click Leeds."])
    assert [each["label"] for each in stage.procedure["published"]["inputs"]] == ["Town"]


def test_shortcuts_are_steps_and_stray_keys_are_not(stage):
    def task(me):
        me.page.keyboard.press("F9")
        for key in ("Control+k", "n", "Escape"):
            if me.is_guided:
                me.person.sees(instruction=f"Press {key.replace('Control', 'Ctrl').title()}.")
            me.press(key)
        me.person.keys("word")

    stage.play("shortcuts", task, ["Press Ctrl+K.", "Press N.", "Press Escape."])


def test_controls_pressed_by_keyboard(stage):
    def task(me):
        me.at("First").press("Enter")
        me.at("#own").press("Space")

    stage.play("keyboard", task, ["Click First.", "Click Second."], pictured=False)


def test_copy_and_paste(stage):
    def task(me):
        me.click("#reference", click_count=2)
        me.page.keyboard.press("Control+c")
        me.click(me.page.get_by_label("Note"))
        me.page.keyboard.press("Control+v")
        assert me.page.get_by_label("Note").input_value() == me.find("#reference").inner_text()

    stage.play("clipboard", task, ["Copy the marked text.", "Paste into Note."], pictured=False)


def test_fields_that_empty_or_remake_themselves(stage):
    def task(me):
        me.type("#tags", "alpha,")
        me.type("#title", "hello")

    stage.play("changing-fields", task, ["Type alpha into Tags.", "Type hello into Title."])
