import pytest

from core.conditions.types import PageIs, TextShown
from core.effects.classifier import StepFacts, classify
from core.effects.recorded import StepEffects
from core.screen.effects import Effect, NativeDialog
from core.screen.elements import Element, ElementState
from tests.support.no_words import without_words

BUTTON = Element(role="button", name="Wywal")
LINK = Element(role="link", name="Wywal", attrs={"href": "/docks/7/off"})
FIELD = Element(role="textbox", name="Piętro")
POST, GET = (Effect(method=each, pattern="/docks/7/off", status=200) for each in ("POST", "GET"))
OPENS = [PageIs(page_type="dialog")]


def of_a_form(method, control=BUTTON):
    return control.replace(attrs={"form-method": method})


def sent(*requests, **more):
    return StepEffects(requests=list(requests), **more)


CASES = {
    "an unsafe method": (StepFacts("click", LINK, effects=sent(POST)), "write"),
    "a field that saves itself": (
        StepFacts("input", FIELD, effects=sent(POST.replace(trigger="leaving"))),
        "write",
    ),
    "a token": (StepFacts("click", LINK, effects=sent(GET.replace(has_token=True))), "write"),
    "a confirmation": (
        StepFacts("click", LINK, effects=sent(GET, dialog=NativeDialog(message="Na pewno?", accepted=True))),
        "write",
    ),
    "its row went": (StepFacts("click", LINK, effects=sent(GET, removes_row=True)), "write"),
    "a posted form": (StepFacts("click", of_a_form("post")), "write"),
    "Enter in a posted form": (StepFacts("key", of_a_form("post", FIELD), "Enter"), "write"),
    "a link with a masked token": (StepFacts("click", LINK.replace(attrs={"href": "/off?k=•••"})), "write"),
    "an editor's write": (StepFacts("click", LINK, editor_override="write"), "write"),
    "an unrecorded button": (StepFacts("click", BUTTON, success=OPENS), "unknown"),
    "a script's form": (StepFacts("click", of_a_form("script"), effects=sent()), "unknown"),
    "a redirect elsewhere": (
        StepFacts("click", LINK, effects=sent(GET.replace(redirect="/docks"))),
        "unknown",
    ),
    "a socket": (StepFacts("click", BUTTON, effects=sent(Effect(kind="socket"))), "unknown"),
    "the browser's storage": (StepFacts("click", BUTTON, effects=sent(Effect(kind="storage"))), "unknown"),
    "a later flush": (StepFacts("click", BUTTON, effects=sent(POST.replace(trigger="timer"))), "unknown"),
    "a GET that shows nothing": (StepFacts("click", BUTTON, effects=sent(GET)), "unknown"),
    "a message": (StepFacts("click", BUTTON, effects=sent(), success=[TextShown(pattern="Już")]), "unknown"),
    "a page that posts": (
        StepFacts("click", LINK, effects=sent(GET, POST.replace(trigger="load"))),
        "unknown",
    ),
    "a switch": (StepFacts("check", Element(role="switch", name="Tryb")), "unknown"),
    "a shortcut": (StepFacts("key", None, "Ctrl+S"), "unknown"),
    "a drag": (StepFacts("drag", BUTTON, effects=sent()), "unknown"),
    "any control": (StepFacts("click", LINK, control_varies=True), "unknown"),
    "an editor's read": (StepFacts("click", BUTTON, effects=sent(POST), editor_override="read"), "read"),
    "a plain link": (StepFacts("click", LINK), "read"),
    "a redirect inwards": (
        StepFacts("click", LINK, effects=sent(GET.replace(redirect="/docks/{id}/off/map"))),
        "read",
    ),
    "a heartbeat": (StepFacts("click", BUTTON, effects=sent(POST.replace(trigger="idle"))), "read"),
    "a GraphQL query": (
        StepFacts("click", BUTTON, effects=sent(POST.replace(only_asks=True)), success=OPENS),
        "read",
    ),
    "a search": (StepFacts("key", of_a_form("get", FIELD), "Enter"), "read"),
    "a menu": (StepFacts("click", BUTTON.replace(state=ElementState(expanded=False))), "read"),
    "typing": (StepFacts("input", FIELD), "read"),
    "silence": (StepFacts("click", BUTTON, effects=sent()), "read"),
}


@pytest.mark.parametrize(("step", "access"), CASES.values(), ids=CASES)
def test_evidence_decides_with_or_without_words(step, access):
    assert classify(step).access == access
    with without_words():
        assert classify(step).access == access


def test_an_effect_keeps_no_host_query_or_record_id():
    effect = Effect(pattern="https://app.example/orders/4711?pin=1234", redirect="/orders/4711?name=Ann")
    assert (effect.pattern, effect.redirect) == ("/orders/{id}", "/orders/{id}")
