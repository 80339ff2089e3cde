"""With OCR and a model: what must not be in the pixels, and what can only be found there."""

import base64
import json
import re
import time

import pytest
from playwright.sync_api import expect

from recorder.perception.ocr import read_lines
from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.person import snap
from tests.support.server import deployed

TYPED = {
    "#key": "Plum-tiger-harbour",
    "#digits": "806417",
    "#payment": "4242 4242 4242 4242",
    "#contact": "lena.voss@mail.example",
}
ON_THE_PAGE = [
    "maria.keller",
    "7946 0958",
    "5555 4444",
    "739154",
    "7946 0111",
    "8888 1881",
    "Quince lantern",
    "linkedtokenvalue",
    "Zk8q2Lw9Xv4Tn7Rb1Mc5Hd3P",
    "hiddenvalue7391x",
    "oskar.brandt",
    "555-0132",
]
IN_THE_ADDRESS = "addresstokenvalue"
TAP = """() => {
  if (globalThis.requests) return void (requests.length = 0);
  const [real, send] = [fetch, WebSocket.prototype.send];
  globalThis.requests = [];
  globalThis.fetch = (url, options) => (requests.push(options?.body ?? ""), real(url, options));
  WebSocket.prototype.send = function (text) { requests.push(text); send.call(this, text); };
}"""
# Ids, times, fractions and the neighbouring rows of an index would now and then spell a secret's digits.
CHANCE_DIGITS = r"[\da-f-]{32,}|\d{4}-\d\d-\d\d[ T][\d:.]+|\d\.\d{3,}|[\0-\x08]"
IMAGE = r"data:image/\w+;base64,([\w+/=]+)"


@pytest.fixture(scope="module")
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def desk(tmp_path_factory, model_server):
    settings = {"STEPMARK_OCR": "on", "STEPMARK_LOG_LEVEL": "info", "OPENAI_BASE_URL": model_server.url}
    with deployed(tmp_path_factory.mktemp("pixels"), "embedded", **settings) as server:
        yield Desk(server)


def squeezed(text):
    return re.sub(r"%[0-9a-f]{2}|[\W_]", "", text.lower())


def found_in(text, phrases):
    text = squeezed(text)
    return [phrase for phrase in phrases if squeezed(phrase) in text]


def text_of(images):
    return " ".join(line.text for image in set(images) for line in read_lines(image))


def sent_by(stage):
    """All the text that left the browser, with what OCR reads in its images."""
    text = "\n".join(stage.person.worker.evaluate("requests"))
    return re.sub(IMAGE, "", text) + text_of(map(base64.b64decode, re.findall(IMAGE, text)))


def test_planted_secrets_are_nowhere(stage, desk, model_server):
    def task(me):
        me.type("#subject", "Ordinary words")
        me.type("#key", TYPED["#key"])
        me.click("Show")
        for field in ("#digits", "#payment", "#contact"):
            me.type(field, TYPED[field])
        me.click("Save")
        me.see("Saved for")
        me.click("Send")
        me.page.wait_for_url("**/plain.html?*")

    secrets = [*TYPED.values(), "4242 4242", *ON_THE_PAGE, IN_THE_ADDRESS]
    stage.person.worker.evaluate(TAP)
    stage.record(f"{stage.url('secrets')}?session={IN_THE_ADDRESS}&tab=1", task, None)
    stage.guide(task)
    # The same search finds them in the page itself.
    stage.person.page.goto(stage.url("secrets"))
    assert set(found_in(text_of([stage.person.page.screenshot()]), ON_THE_PAGE)) == set(ON_THE_PAGE) - {
        "linkedtokenvalue"
    }

    files = [path for path in [*desk.server.data.rglob("*"), desk.server.process.log] if path.is_file()]
    pictures = [path.read_bytes() for path in files if "screenshots" in path.parts]
    asked = json.dumps(model_server.requests, ensure_ascii=False)
    places = {
        "pictures": text_of(pictures),
        "requests": re.sub(IMAGE, "", "\n".join(stage.person.worker.evaluate("requests"))),
        "stored": re.sub(
            IMAGE,
            "",
            "".join(path.read_text(errors="ignore") for path in files if "screenshots" not in path.parts),
        ),
        "model": re.sub(IMAGE, "", asked),
        "the model's last picture": text_of([base64.b64decode(re.findall(IMAGE, asked)[-1])]),
    }
    for place in ("requests", "stored"):
        places[place] = re.sub(CHANCE_DIGITS, "x", places[place])
    for place, text in places.items():
        assert found_in(text, ["Ordinary words", *secrets]) == ["Ordinary words"], place


def set_rules(stage, host, **rules):
    stage.host = host
    site = stage.desk.api.post("sites/", {"name": host, "origins": [f"http://{host}:*"]})
    stage.desk.api.call("PATCH", f"sites/{site['id']}/privacy/", rules)
    stage.person.worker.evaluate(TAP)
    return site


CONTENT = [
    "Wilhelmina",
    "Barnaby",
    "Thornbury",
    "Gwendolyn",
    "Ottoline",
    "migraine",
    "help@clinic",
    "Seen today",
]


def remark(me):
    me.type(me.page.get_by_label("Remark"), "Seen today")
    me.click("Save")


def test_an_owners_selectors_are_masked_and_contacts_may_be_shown(stage):
    set_rules(stage, "selectors.test", masked_selectors=[".customer"], mask_contacts=False)
    stage.play("customer", remark, None)
    assert found_in(sent_by(stage), CONTENT) == ["migraine", "help@clinic", "Seen today"]


def test_masking_all_content_leaves_the_controls_labels(stage):
    set_rules(stage, "labels.test", capture="labels_only")
    stage.play("customer", remark, None)
    assert found_in(sent_by(stage), CONTENT) == []
    assert found_in(
        text_of([stage.desk.api.request("GET", stage.rows[1]["screenshot"]).content]),
        ["Remark", "Flag", "Save"],
    ) == ["Remark", "Flag", "Save"]


def test_a_site_that_is_never_recorded_is_a_gap_also_in_a_frame(stage):
    site = set_rules(stage, "other.test", capture="never")
    stage.host = "app.test"
    me = stage.begin("frame-cross")
    me.person.type(me.page.frame_locator("iframe").get_by_label("Subject"), "Seen today")
    me.page.goto(f"http://other.test:{stage.port}/customer.html")
    me.person.is_recording = False
    remark(me)
    events = stage.finish()
    stage.desk.api.call("DELETE", f"sites/{site['id']}/")
    assert [event.type for event in events] == ["gap", "gap"]
    assert events[1].value == "An owner has turned off recording on this site."
    assert found_in(sent_by(stage), [*CONTENT, "Subject", "other.test"]) == []


def test_the_author_blurs_by_pointing(stage):
    me = stage.begin("customer")
    me.person.worker.evaluate(TAP)
    me.person.press_in_panel("Blur something")
    expect(me.page.locator("stepmark-overlay")).to_be_attached()
    me.person.is_recording = False
    flag = me.page.get_by_role("button", name="Flag").first
    for pointed in ("#diagnosis", flag):
        me.person.click(me.find(pointed))
    expect(me.person.panel.get_by_role("button", name="Stop blurring 2 parts")).to_be_visible()
    snap(me.page, "picking")
    snap(me.person.panel, "panel-picking")
    me.page.keyboard.press("Escape")
    expect(me.page.locator("stepmark-overlay")).to_have_count(0)
    expect(flag).not_to_have_attribute("aria-pressed", "true")
    me.page.reload()
    me.person.is_recording, me.person.acted_at = True, time.time()
    me.click("Save")
    assert [event.type for event in stage.finish()] == ["click"]
    assert found_in(sent_by(stage), ["migraine", "Wilhelmina"]) == ["Wilhelmina"]


def test_blurring_reaches_the_earlier_steps_wherever_the_part_stood_then(stage, desk):
    me = stage.begin("ward")
    me.click("Notices")
    me.click("Vitals")
    me.person.glance()
    me.person.wait_for(lambda: len(me.person.listed_steps()) == 2)
    me.person.press_in_panel("Blur something")
    expect(me.page.locator("stepmark-overlay")).to_be_attached()
    me.person.is_recording = False
    me.person.click(me.find("#finding"))
    expect(me.person.panel.get_by_role("button", name="Stop blurring 1 part")).to_be_visible()
    me.page.keyboard.press("Escape")
    stage.finish()
    pictures = [desk.api.request("GET", row["screenshot"]).content for row in stage.rows]
    assert found_in(text_of(pictures), ["Vitals", "nocturnal", "xylophobia"]) == ["Vitals"]
    assert "xylophobia" not in json.dumps(
        [stage.rows, desk.api.rows(f"recordings/{stage.recording}/screens/")]
    )


@pytest.mark.parametrize("way", ["swap", "twin", "text"])
def test_a_password_stays_secret_however_it_is_shown_and_on_the_next_page(stage, way):
    stage.person.worker.evaluate(TAP)
    me = stage.begin(f"{stage.url('reveal')}?{way}")
    me.type("#hidden", "Wrzos")
    me.click("Pokaż")
    if way != "text":
        me.click("#shown")
        me.page.keyboard.press("End")
        me.person.keys("Klon48")
    me.click("Dalej")
    me.click("Gotowe")
    stage.finish()
    assert found_in(sent_by(stage), ["Wrzos", "Klon48", "Gotowe"]) == ["Gotowe"]


def test_half_an_address_or_a_cards_number_is_not_sent_at_a_pause(stage):
    stage.person.worker.evaluate(TAP)
    me = stage.begin("field")
    field = me.page.get_by_label("Subject")
    for parts in (["ingrid.sol", "berg@fjo", "rd.example"], ["40128888", "88881881"]):
        field.clear()
        me.click(field)
        for part in parts:
            me.person.keys(part)
            me.page.wait_for_timeout(1800)  # Longer than the pause after which typing is reported.
    me.click("Save")
    stage.finish()
    assert found_in(sent_by(stage), ["ingrid.sol", "berg@", "40128888", "Subject"]) == ["Subject"]


def test_a_field_that_an_editor_calls_secret_is_not_sent_in_a_run(stage, desk):
    def task(me, words="Any words"):
        me.type(me.page.get_by_label("Subject"), words)
        me.click("Save")

    stage.record("field", task, None)
    procedure = desk.api.post("procedures/", {"workflow": stage.workflows[0]["id"]})
    step = procedure["draft"]["steps"][0]["id"]
    desk.api.post(f"procedures/{procedure['id']}/steps/{step}/input/", {"mode": "secret", "name": "Subject"})
    me = stage.start_run()
    stage.person.worker.evaluate(TAP)
    task(me, "Moonlit quarry")
    stage.expect_completion()
    assert found_in(sent_by(stage), ["Moonlit", "Subject"]) == ["Subject"]


def test_a_canvas_is_recorded_and_guided_by_ocr_after_its_controls_have_moved(stage):
    def place_of(me, label):
        x, y = me.page.evaluate("(label) => pages[at][label]", label)
        return {"x": 30 + x, "y": 30 + y, "width": 170, "height": 44}

    def is_within(ring, box):
        return ring and all(
            0 <= ring[i] - box[at] <= box[size] - ring[i + 2]
            for i, at, size in ((0, "x", "width"), (1, "y", "height"))
        )

    def press(me, label):
        box = place_of(me, label)
        if me.is_guided:
            me.person.wait_for(
                lambda: is_within(me.person.overlay().ring, box), me.person.overlay, seconds=90
            )
            snap(me.page, "canvas")
        me.person.click(
            me.page.locator("canvas"), position={"x": box["x"] - 30 + 85, "y": box["y"] - 30 + 22}
        )

    labels = ["New invoice", "Add discount", "Send now"]
    me = stage.begin("canvas")
    for label in labels:
        press(me, label)
    me.page.evaluate("localStorage.setItem('moved', 'yes')")
    events = stage.finish()
    assert [(event.target.strategy, event.target.ocr.text) for event in events] == [
        ("ocr", label) for label in labels
    ]

    me = stage.start_run()
    me.person.wait_for(lambda: me.person.overlay().ring, seconds=90)
    me.page.mouse.click(30 + 145, 30 + 82)  # Where "New invoice" used to be.
    me.person.sees(progress="Step 1 of 3", hint="Use the highlighted one.")
    for label in labels:
        press(me, label)
    assert stage.expect_completion() == ["verified", "verified", "unchecked"]
    assert me.page.evaluate("pressed") == ["Customers", *labels]


def test_redaction_in_the_portal_leaves_nothing_in_the_data_folder(stage, desk):
    def task(me):
        me.type(me.page.get_by_label("Subject"), "Quarantined Zeppelin")
        me.click("Save")

    subject, _ = stage.record("field", task, None)
    page = stage.person.page
    page.goto(f"{desk.server.url}/procedures/{desk.api.publish(stage.workflows[0])['id']}/")
    expect(page.get_by_text("Quarantined Zeppelin")).to_be_visible()
    snap(page, "badges")
    page.get_by_role("link", name="Redact").last.click()
    picture = page.get_by_role("img", name="The screenshot").bounding_box()
    x, y, width, height = (
        length * picture["width"] / stage.screenshot(1).width for length in subject.target.box_in_image()
    )
    page.mouse.move(picture["x"] + x + 1, picture["y"] + y + 1)
    page.mouse.down()
    page.mouse.move(picture["x"] + x + width - 1, picture["y"] + y + height - 1, steps=3)
    page.mouse.up()
    expect(page.get_by_label("Text to erase with it")).to_have_value(
        re.compile("^Quarantined Zeppelin\n"), timeout=90_000
    )
    snap(page, "redact")
    page.get_by_role("button", name="Show what changes").click()
    expect(page.get_by_text("Becomes: •••")).to_be_visible()
    snap(page, "redact-preview", full_page=True)
    page.get_by_role("button", name="Erase for good").click()
    page.get_by_role("link", name="Go on").click()
    page.get_by_role("link", name="Inspect").first.click()
    snap(page, "inspector")

    assert found_in(
        text_of([desk.api.request("GET", stage.rows[1]["screenshot"]).content]), ["Subject", "Zeppelin"]
    ) == ["Subject"]
    assert [
        path.name
        for path in desk.server.data.rglob("*")
        if path.is_file() and b"Zeppelin" in path.read_bytes()
    ] == []
