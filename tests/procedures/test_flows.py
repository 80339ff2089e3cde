"""Flows as Chrome's Recorder writes them."""

import json

import pytest

from core.conditions.evaluation import validate_on_element
from core.conditions.types import ElementValue
from core.resolver import find_element
from core.screen.elements import Element, ElementState, Screen
from core.screen.targets import Target
from procedures.imports import recorder


def on(kind, *selectors, **more):
    return {
        "type": kind,
        "selectors": [each if isinstance(each, list) else [each] for each in selectors],
        **more,
    }


def typed(selector, value):
    return on("change", selector, value=value)


def read(*steps, url="https://shop.example/orders"):
    bundle = recorder.read({"steps": [{"type": "navigate", "url": url}, *steps]}, "Flow")
    return bundle.manifest.steps[1:], bundle.notes


@pytest.mark.parametrize(
    "label",
    [
        "Mot de passe",
        "密码",
        "Contraseña",
        "Senha",
        "Пароль",
        "Hasło",
        "Şifre",
        "パスワード",
        "비밀번호",
        "كلمة المرور",
        "Mật khẩu",
        "पासवर्ड",
        "Κωδικός πρόσβασης",
        "newPin",
    ],
)
def test_a_password_is_known_by_its_label_in_many_languages(label):
    (step,), notes = read(typed(f"aria/{label}", "open sesame"))
    assert step.binding.enters.kind == "secret"
    assert "sesame" not in json.dumps([step.as_json(), notes])


@pytest.mark.parametrize(
    ("url", "steps"),
    [
        (
            "https://login.example/",
            [typed("#i0116", "jo@a.example"), on("click", "#next"), typed("#i0118", "sesame")],
        ),
        ("https://a.example/signin", [typed("aria/Email", "jo@a.example"), typed("aria/Gagnaorð", "sesame")]),
        (
            "https://a.example/",
            [typed("#a", "jo@a.example"), typed("#b", "sesame"), on("click", "aria/Log in")],
        ),
        ("https://a.example/", [typed("aria/User name", "jo@a.example"), typed("#b", "sesame")]),
        ("https://a.example/", [typed("#a", "jo@a.example"), typed("#f2", "sesame42")]),
        (
            "https://a.example/",
            [typed("#a", "jo@a.example"), typed("#pwd", "sesame"), typed("aria/Again", "sesame")],
        ),
    ],
)
def test_a_password_is_known_by_where_it_is_typed(url, steps):
    found, notes = read(*steps, url=url)
    assert found[0].binding.enters.default == "jo@a.example"
    assert "sesame" not in json.dumps([[each.as_json() for each in found], notes])


def test_the_report_names_the_fields_that_kept_their_values():
    signs_in = [typed("aria/Username", "jo"), typed("aria/Password", "sesame"), on("click", "aria/Sign in")]
    _, notes = read(*signs_in, typed("aria/Passenger", "Ann Lee"), url="https://a.example/login")
    assert notes[-1].startswith("What was typed into “Username”, “Passenger” was kept.")


@pytest.mark.parametrize(("value", "default"), [("team-yearly", "team-yearly"), ("plan_2", None)])
def test_a_click_and_a_change_on_a_list_are_one_choice(value, default):
    plan = ("aria/Plan", "#plan", "xpath//html/body/form/select")
    (step,), _ = read(on("click", *plan), on("change", *plan, value=value))
    assert (step.action, step.binding.enters.default, step.example) == ("select", default, value)


def test_a_list_holds_a_value_by_its_label_or_by_its_option():
    country = Element(tag="select", state=ElementState(filled=True, value="Germany", option="DE"))
    holds = [
        validate_on_element(ElementValue(equals=each), country, Target()).holds
        for each in ("Germany", "DE", "FR")
    ]
    assert holds == [True, True, False]


def test_chromes_selectors_are_a_sure_match_on_the_same_page():
    (step,), _ = read(
        on("click", "aria/Add customer", "main a", "xpath//html/body/main/div/a", "text/Add customer")
    )
    path = "/html[1]/body[1]/main[1]/div[1]"
    link = Element(tag="a", role="link", name="Add customer", attrs={"href": "/new"}, xpath=f"{path}/a[1]")
    heading = Element(tag="h1", role="heading", name="Customers", xpath=f"{path}/h1[1]")
    found = find_element(step.target, Screen(elements=[heading, link]), careful=True)
    assert (found.status, found.index, found.changes) == ("found", 1, [])


def test_a_click_inside_a_control_is_a_click_on_it():
    (step,), _ = read(
        on("click", ["aria/Save", 'aria/[role="generic"]'], "button > span", "xpath//html/body/button/span")
    )
    assert (step.instruction, step.target.dom.xpath) == ("Click “Save”.", "/html[1]/body[1]/button[1]")


def test_an_upload_is_a_file_input_and_a_dropped_key_is_reported():
    down = [{"type": kind, "key": "ArrowDown"} for kind in ("keyDown", "keyUp")]
    (step,), notes = read(
        on("click", "aria/Receipt"), typed("aria/Receipt", "C:\\fakepath\\a.pdf"), *down, *down
    )
    assert (step.instruction, step.binding.enters.kind, step.example) == (
        "Choose a file for “Receipt”.",
        "file",
        "a.pdf",
    )
    assert [note.split(",")[0] for note in notes] == [
        "Step 3 of the flow uploads a file",
        "Step 4 of the flow presses ArrowDown",
    ]
