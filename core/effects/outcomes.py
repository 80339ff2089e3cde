"""Judging a write by the app's answer. To be verified, a write also needs its conditions to hold."""

from collections.abc import Iterator, Sequence
from typing import Literal

from core.documents import Document
from core.effects import shapes
from core.effects.recorded import StepEffects, is_same_path, is_same_request
from core.messages import Text, say
from core.screen.effects import Effect

WriteOutcome = Literal["verified", "refused", "unknown"]
"""
verified  The app answered as in the recording, and the page shows the result.
refused   The app turned it down, so nothing was saved.
unknown   It may or may not have been saved. It is never tried again by itself.
"""
# A request that timed out may still have been carried out.
_TIMEOUT = 408


class WriteProblem(Document):
    """Why a write is not verified."""

    outcome: Literal["refused", "unknown"]
    reason: Text
    may_be_a_refusal: bool = False
    """The outcome becomes `refused` if the page also shows an error."""


def find_write_problem(recorded: StepEffects, live: Sequence[Effect]) -> WriteProblem | None:
    """Return the most serious difference between a step's live effects and its recorded ones, or None."""
    found = list(_find_problems(recorded, live))
    if not found:
        return None
    first = min(found, key=lambda each: (each.outcome == "refused", each.may_be_a_refusal))
    # Of several writes, one may have been saved although another was refused.
    accepted = [
        each for each in live if each.writes and not _request_problem(_as_recorded(each, recorded), each)
    ]
    if accepted:
        return first.replace(outcome="unknown", may_be_a_refusal=False)
    refusals = [each for each in found if each.outcome == "refused"]
    return refusals[0] if refusals and first.may_be_a_refusal else first


def find_released_write_problem(held: Sequence[Effect], live: Sequence[Effect] | None) -> WriteProblem | None:
    """Return why a write that was held back and then released is not verified, or None."""
    if not all(any(is_same_request(each, own) for own in live or ()) for each in held):
        return _unknown(say("The page did not send what was held back."))
    return find_write_problem(StepEffects(), live or ())


def is_conclusive(recorded: StepEffects, live: Sequence[Effect]) -> bool:
    """Whether matching effects alone prove the step's result, even if the page shows nothing."""
    return bool(recorded.expected) or any(each.content == "file" for each in live)


def _find_problems(recorded: StepEffects, live: Sequence[Effect]) -> Iterator[WriteProblem]:
    has_writes = any(each.writes for each in live)
    for each in live:
        known = _as_recorded(each, recorded)
        failed_alike = known and known.status and known.has_failed and known.status == each.status
        if failed_alike and (recorded.expected or not each.writes):
            continue  # It failed in the recording too, and the task did not depend on it.
        # A page may cancel a script's request when a later one supersedes it.
        is_awaited = each.kind == "page" or (known is not None and each.status is not None)
        is_the_only_sign = each.is_direct and not has_writes and is_awaited
        is_flushed = each.is_unsafe and each.trigger == "timer" and known and not recorded.expected
        if (each.writes or is_the_only_sign or is_flushed) and (found := _request_problem(known, each)):
            yield found
    if not all(any(is_same_request(each, own) for own in live) for each in recorded.expected):
        reason = (
            say("The page sent another request than in the recording.")
            if has_writes
            else say("The page sent nothing, where it sent a request in the recording.")
        )
        yield _unknown(reason, may_be_a_refusal=True)
    if recorded.is_observed and not recorded.opens_a_dialog and any(each.kind == "dialog" for each in live):
        yield _unknown(say("The app opened a dialog that it did not open in the recording."))


def _as_recorded(effect: Effect, recorded: StepEffects) -> Effect | None:
    """Return the recorded request to the same address whose answer is most like this one's."""
    same = [each for each in recorded.requests or () if is_same_request(each, effect) and not each.is_repeat]
    return min(same, key=lambda each: _request_problem(each, effect) is not None, default=None)


def _request_problem(recorded: Effect | None, live: Effect) -> WriteProblem | None:
    recorded = None if recorded and recorded.has_failed else recorded
    if live.status is None:
        return _unknown(say("The app did not answer."))
    if live.status >= 400:
        is_final = live.status < 500 and live.status != _TIMEOUT and live.redirect is None
        reason = say("The app answered with the error {status}.", status=live.status)
        return WriteProblem(outcome="refused" if is_final else "unknown", reason=reason)
    is_redirected_anew = live.redirect and not (recorded and is_same_path(recorded.redirect, live.redirect))
    if live.content == "login" and is_redirected_anew:
        return WriteProblem(outcome="refused", reason=say("The app asked for a sign-in."))
    if recorded is None:
        says_no = live.is_unsafe and shapes.looks_like_a_refusal(live.shape or {})
        return (
            _unknown(say("The app’s answer looks like an error."), may_be_a_refusal=True) if says_no else None
        )
    return _difference(recorded, live)


def _difference(recorded: Effect, live: Effect) -> WriteProblem | None:
    if not is_same_path(recorded.redirect, live.redirect) and live.content != "file":
        if live.redirect:
            return _unknown(say("The app sent the browser to another page than in the recording."))
        reason = say("The app did not send the browser on, as it did in the recording.")
        return _unknown(reason, may_be_a_refusal=True)
    unlike = _unknown(say("The app’s answer is unlike the one in the recording."), may_be_a_refusal=True)
    # A form for editing a user has a password field too, and may be reported as a sign-in page.
    if recorded.content != live.content and {recorded.content, live.content} != {"html", "login"}:
        return unlike
    if recorded.shape is None or live.shape is None or not (live.writes or live.is_unsafe):
        return None
    match shapes.difference(recorded.shape, live.shape):
        case "refusal":
            return WriteProblem(outcome="refused", reason=say("The app’s answer says that it failed."))
        case "other":
            return unlike
    return None


def _unknown(reason: str, *, may_be_a_refusal: bool = False) -> WriteProblem:
    return WriteProblem(outcome="unknown", reason=reason, may_be_a_refusal=may_be_a_refusal)
