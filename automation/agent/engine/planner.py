"""Planning the act, approval or handover for a call. Neither the model nor the page can lift a guard."""

from collections.abc import Sequence
from urllib.parse import urljoin

from automation.agent.engine import calls, page_text
from automation.agent.engine.calls import Call
from automation.agent.engine.state import State
from core.effects.classifier import StepFacts, classify
from core.language.text import fold, shorten
from core.messages import say
from core.protocol.autopilot import Act, Approval, Handover
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES, MOVES
from guidance.engine.autopilot.hazards import find_hazard, signature_of
from guidance.engine.autopilot.planner import headings_around
from guidance.engine.autopilot.record_guard import identify_record, most_similar
from guidance.engine.autopilot_state import ActionPlan
from recorder.mining.screen_index import digest

UNLABELLED = say("a control with no label")
SECRET = Handover(kind="secret", words=say("This is a secret. Type it yourself."))
NO_SECRET_FIELD = Handover(
    kind="secret", words=say("This field would show the secret. Type it yourself if it belongs here.")
)
FILE = Handover(kind="file", words=say("Choose the file yourself."))


def plan_call(
    call: Call, state: State, planned: Screen, now: Screen, origins: Sequence[str]
) -> ActionPlan | None:
    """Plan the call on the current screen. Return None if that is no longer the page that the model saw."""
    action = calls.ACTIONS[call.tool]
    if action in MOVES:
        return _plan_navigation(call, now, calls.address_in(call, planned))
    named = _named_elements(call, planned)
    own, destination = (each and _find_again(each, now) for each in named)
    headings = headings_around(own, now)
    is_the_same = [each.label for each in headings] == [each.label for each in headings_around(own, planned)]
    if now.url != planned.url or not is_the_same or [own, destination].count(None) > named.count(None):
        return None
    secret = state.secret_named(call.value) if action == "input" else None
    if own and secret and not own.is_secret:
        return ActionPlan(handover=NO_SECRET_FIELD, act=Act(action="input", control=signature_of(own)))
    enters_text = action in ENTRIES or (action == "key" and len(call.value) == 1)
    if own and own.is_secret and not secret and enters_text:
        return ActionPlan(handover=SECRET, act=Act(action="input", control=signature_of(own)))
    if own and own.attr("type") == "file":
        return ActionPlan(handover=FILE, act=Act(action="upload", control=signature_of(own)))
    is_a_write = call.writes or classify(StepFacts(action, own, call.value)).may_write
    if hazard := find_hazard(now, own if action != "hover" else None, origins, commits=is_a_write):
        return ActionPlan(handover=hazard)
    name = call.record.strip() if is_a_write else ""
    others = {*state.neighbours, *rows_on(now)}
    record = identify_record(name, others, own, now.elements) if name else None
    if record and record.doubt:
        return ActionPlan(handover=Handover(kind="doubt", words=record.doubt))
    fields = [each for ref in state.entered if (each := now.element_with(ref)) and each is not own]
    act = Act(
        action=action,
        page=now.url,
        control=own and signature_of(own),
        destination=destination and signature_of(destination),
        value=None if secret else call.value,
        secret=secret,
        may_save_later=action in ENTRIES or None,
        witnesses=[
            signature_of(each).replace(state=each.state) for each in (*headings, *fields * is_a_write)
        ],
        mentions=name if name and not record else None,
        neighbours=most_similar(name, others) if name and not record else [],
    )
    about = name or (own and own.row) or (headings and headings[-1].label)
    details: list[str] = [say("On the page “{title}”", title=shorten(now.title, 80))] if now.title else []
    details += [say("For “{record}”", record=shorten(about, 80))] if about else []
    details += map(_describe_field, fields)
    words = describe_call(call, planned)
    approval = Approval(id=digest(state.turn, act.as_json()), words=words, details=details)
    return ActionPlan(act=act, commits=is_a_write, approval=approval)


def describe_call(call: Call, screen: Screen) -> str:
    """Describe the call from its arguments, so the person reads what will happen, not the model's claim."""
    name, there = (
        (page_text.text_of(each) or UNLABELLED) if each else "" for each in _named_elements(call, screen)
    )
    value = shorten(call.value, 200)
    match call.tool:
        case "type" if calls.named_by(call.element, screen).is_secret:
            return say("Fill in “{name}”.", name=name)
        case "type":
            return (
                say("Type “{value}” in “{name}”.", value=value, name=name)
                if value
                else say("Empty “{name}”.", name=name)
            )
        case "select":
            return say("Choose “{value}” in “{name}”.", value=value, name=name)
        case "check":
            return say("Tick “{name}”.", name=name) if value == "true" else say("Untick “{name}”.", name=name)
        case "key":
            return say("Press {key} in “{name}”.", key=value, name=name)
        case "scroll":
            return say("Scroll up.") if value == "up" else say("Scroll down.")
        case "drag":
            return say("Drag “{name}” to “{destination}”.", name=name, destination=there)
        case "navigate" | "switch_tab":
            return say("Go to {address}", address=calls.address_in(call, screen))
        case "double_click":
            return say("Double-click “{name}”.", name=name)
        case "hover":
            return say("Point at “{name}”.", name=name)
    return say("Click “{name}”.", name=name)


def rows_on(screen: Screen) -> list[str]:
    return list(dict.fromkeys(each.row for each in screen.elements if each.row))


def _named_elements(call: Call, screen: Screen) -> list[Element | None]:
    element = call.element if call.tool in (*calls.NEED_AN_ELEMENT, "scroll") else calls.NOTHING
    destination = call.destination if call.tool == "drag" else calls.NOTHING
    return [calls.named_by(each, screen) if each.handle else None for each in (element, destination)]


def _find_again(element: Element, screen: Screen) -> Element | None:
    """Find the element again by its signature: the one with the same ref, or else the only match."""
    wanted = signature_of(element).replace(ref=None)
    namesakes = (each for each in screen.elements if each.name == element.name)
    alike = [each for each in namesakes if signature_of(each).replace(ref=None) == wanted]
    return next((each for each in alike if each.ref == element.ref or len(alike) == 1), None)


def _plan_navigation(call: Call, screen: Screen, address: str) -> ActionPlan:
    """Plan a navigation. An address can write or leak data, so only the page's own read links are safe."""
    links = (each for each in screen.elements if each.is_link)
    link = next((each for each in links if _leads_to(each, screen) == address), None)
    is_safe = address == screen.url or (link is not None and not classify(StepFacts("click", link)).may_write)
    act = Act(action=calls.ACTIONS[call.tool], url=address)
    approval = Approval(id=digest(address), words=describe_call(call, screen), details=[])
    return ActionPlan(act=act, commits=call.writes or not is_safe, approval=approval)


def _leads_to(link: Element, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", link.attr("href"))
    except ValueError:
        return ""


def _describe_field(field: Element) -> str:
    name, now = page_text.text_of(field) or say("Value"), field.now
    if now.checked is not None:
        return (
            say("“{name}” is ticked", name=name) if now.checked else say("“{name}” is not ticked", name=name)
        )
    if now.filled and not fold(now.value or ""):
        return say("{name}: filled in", name=name)
    return say("{name}: “{value}”", name=name, value=shorten(now.value or "", 200))
