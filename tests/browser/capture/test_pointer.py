from tests.support.overlay import surrounds


def test_controls_that_act_on_pointerdown(stage):
    def task(me):
        me.click("File")
        me.click(me.page.get_by_role("menuitem"))

    stage.play("pointerdown", task, ["Click File.", "Click Export."])


def test_a_control_that_vanishes_is_pictured_before_it_does(stage):
    stage.play("vanishing", lambda me: me.click("Dismiss"), ["Click Dismiss."])
    assert min(stage.screenshot(0).getpixel((600, 400))) > 240


def test_a_page_that_stops_propagation(stage):
    stage.play("propagation", lambda me: me.click("Save"), ["Click Save."])


def test_an_icon_inside_a_button(stage):
    (event,) = stage.play("icon", lambda me: me.click("Archive", on="#icon"), ["Click Archive."])
    assert (event.target.dom.tag, event.target.a11y.role) == ("button", "button")


def test_a_cards_button_is_found_after_it_has_moved_and_become_an_icon(stage):
    (event,) = stage.record("cards", lambda me: me.click("#Billing button >> nth=0"), ["Click Edit."])
    me = stage.start_run()
    edits = me.page.locator("button:first-child")
    me.person.sees(instruction="Click Edit next to your card.", example="Billing")
    first, last = edits.first.bounding_box(), edits.last.bounding_box()
    column = first | {"height": last["y"] + last["height"] - first["y"]}
    me.person.wait_for(lambda: surrounds(me.person.overlay().ring, column, 4), me.person.overlay)
    me.person.click(me.find("#Billing button >> nth=0"))
    assert stage.expect_completion() == ["verified"]
    assert event.element.nearby.startswith("Billing")
    lookalikes = stage.procedure["published"]["steps"][0]["target"]["lookalikes"]
    assert {each["nearby"].split()[0] for each in lookalikes if each["name"] == "Edit"} == {"Legal", "Sales"}


def test_a_button_on_something_to_drag_and_a_row_that_holds_its_actions(stage):
    def task(me):
        me.click("#start")
        me.click("#edit")

    _, edit = stage.record("drag-button", task, None)
    assert (stage.rows[0]["summary"], edit.element.row) == ("Click “Start”.", "Weekly report")


def test_a_label_and_its_input_are_one_step(stage):
    def task(me):
        me.click("#urgent", on=me.page.get_by_text("Urgent"))
        me.click("#subject", on=me.page.get_by_text("Subject"))
        me.person.keys("Printer")

    stage.play("label", task, ["Tick Urgent.", "Type Printer into Subject."])


def test_a_styled_control_that_forwards_to_a_hidden_one_is_one_step(stage):
    def task(me):
        me.click("#switch")
        me.click("#proxy")

    stage.play("styled-checkbox", task, ["Tick Notify me.", "Click Accept the terms."])


def test_a_box_that_the_page_ticks_as_the_button_goes_down(stage):
    stage.play("row-checkbox", lambda me: me.click("#pick"), ["Tick Report.pdf."])


def test_what_the_pages_script_clicks_is_no_step(stage):
    stage.play("scripted", lambda me: me.click("Save"), ["Click Save."], pictured=False)


def test_clickable_divs_are_steps_and_prose_is_not(stage):
    def task(me):
        me.click("#hand")
        me.person.click(me.find("#prose"))
        me.click("#bare")

    stage.play("divs", task, ["Click Open the drawer.", "Click Mark as read."])


def test_shapes_in_an_svg(stage):
    def task(me):
        me.click("#north")
        me.click("#dot")

    stage.play("svg", task, ["Click North.", "Click Depot."])


def test_a_double_click_is_one_step(stage):
    stage.play("double-click", lambda me: me.click("#file", click_count=2), ["Double-click Report.pdf."])


def test_two_quick_clicks_that_a_button_answers_are_one_step_only_if_it_takes_double_clicks(stage):
    def task(me):
        me.click("Next", click_count=2)
        me.click("Stock", click_count=2)

    stage.record(
        "double-click-tab", task, ["Click Next.", "Click Next.", "Double-click Stock."], pictured=False
    )


def test_a_right_click(stage):
    def task(me):
        me.click("#file", button="right")
        me.click("Rename")

    stage.play("right-click", task, ["Right-click Report.pdf.", "Click Rename."])


def open_reports(me):
    me.at("Reports").hover()
    me.click("Monthly")


def test_a_menu_that_a_stylesheet_opens_on_hover(stage):
    stage.play("hover-css", open_reports, ["Point at Reports.", "Click Monthly."])


def test_a_menu_that_was_open_when_the_recording_began(stage):
    me = stage.begin("hover-submenu")
    me.person.point_at(me.page.get_by_text("Reports"))
    me.page.reload()
    me.person.point_at(me.page.get_by_text("Reports"))
    me.person.glance()
    me.click(me.page.get_by_text("Monthly"))
    me.person.glance()
    assert [each.type for each in stage.finish()][-2:] == ["hover", "click"]


def test_a_menu_that_a_script_opens_on_hover_and_one_that_is_only_passed(stage):
    def task(me):
        me.person.point_at(me.find("Help"))
        open_reports(me)

    stage.play("hover-script", task, ["Point at Reports.", "Click Monthly."])


def test_a_rows_button_that_shows_on_hover(stage):
    def task(me):
        me.at("#sales").hover(position={"x": 5, "y": 5})
        me.click(me.find("Archive", within=me.find("#sales")))

    stage.record("hover-row", task, ["Point at Sales.", "Click Archive next to Sales."])
    me = stage.start_run()
    me.person.sees(instruction="Point at the row for your", example="Sales")
    me.find("#sales").hover(position={"x": 5, "y": 5})
    me.person.click(me.find("Archive", within=me.find("#sales")))
    assert stage.expect_completion()[-1] == "verified"


def test_native_drag_and_drop_must_end_in_the_right_place(stage):
    stage.record(
        "drag-native", lambda me: me.drag("#card", "#finished"), ["Drag Fix the printer to Finished."]
    )
    me = stage.start_run()
    me.at("#card")
    assert surrounds(me.person.overlay().drop, me.find("#finished").bounding_box())
    me.page.evaluate("$('#doing').ondragover = () => false")
    me.drag("#card", "#doing")
    me.person.sees(hint="Drop it inside the dashed outline.")
    me.drag("#card", "#finished")
    assert stage.expect_completion() == ["verified"]


def test_dragging_by_pointer(stage):
    stage.play(
        "drag-pointer", lambda me: me.drag("#card", "#finished"), ["Drag Fix the printer to Finished."]
    )


def test_sliders(stage):
    def task(me):
        volume = me.page.get_by_label("Volume")
        me.drag(volume, volume)
        me.click("#own")
        for _ in range(3):
            me.page.keyboard.press("ArrowRight")

    stage.play("sliders", task, ["Set Volume to 50.", "Set Brightness to 4."])


def test_an_upload_keeps_only_the_files_name(stage, tmp_path):
    (file := tmp_path / "march.txt").write_text("Confidential figures")

    def task(me):
        for control in ("#plain", "Attach"):
            with me.page.expect_file_chooser() as chooser:
                me.click(control)
            chooser.value.set_files(file)

    events = stage.play("upload", task, ["Choose a file for Invoice.", "Click Attach and choose a file."])
    assert [event.value for event in events] == ["march.txt", "march.txt"]
    assert "Confidential" not in str(events)


def test_ten_clicks_in_a_second_are_ten_steps_in_order(stage):
    names = ["Alfa", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett"]

    def task(me):
        me.at("Alfa")
        for box in [me.find(name).bounding_box() for name in names]:
            me.page.mouse.click(box["x"] + 9, box["y"] + 9)

    stage.play("ten", task, [f"Click {name}." for name in names], pictured=False)


def test_ten_clicks_on_one_button_are_ten_clicks(stage):
    def task(me):
        me.at("More").click(click_count=2)
        me.page.wait_for_timeout(400)
        me.find("More").click(click_count=8)

    stage.play("counter", task, ["Click More."] * 10, pictured=False)


def test_a_page_that_never_rests(stage):
    stage.play("restless", lambda me: me.click("Save"), ["Click Save."])


def test_pages_that_answer_late_or_move_by_themselves(stage):
    def task(me):
        me.click(me.page.get_by_label("Urgent"))
        me.click("#row")
        me.see("Row opened")
        me.click("#card")
        me.person.click(me.find("#prose"))

    stage.play("late-answers", task, ["Tick Urgent.", "Click Slow row.", "Click Big card."])
