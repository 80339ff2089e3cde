"""Has the intent and selection advisers answer an inquiry, in the background."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import limits
from core.errors import Invalid
from core.protocol.inquiries import Findings, Intent, NewInquiry, Suggestion
from core.screen.events import Event
from guidance.advisers import intent, selection
from guidance.advisers.intent import Clues
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches, by_actions, by_screenshot, by_words
from guidance.assist.models import Inquiry
from guidance.repairs.services.health import Health, health_of
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, wait_until
from infra.llm import gateway
from procedures.services.match_index import shortlist
from teams.models import Membership, Site
from teams.services.sites import require_readable

ANSWER = JobKind("assist.answer_inquiry", Queue.LIVE)
OTHERS = 4
# A model that is less sure than this has not told one procedure from another.
SURE = 0.7
HEALTH = {"broken": "Recent runs have failed at step {}.", "drifting": "The app has changed at step {}."}


def inquire(member: Membership, asked: NewInquiry) -> Inquiry:
    question = (asked.question or "").strip()
    if not (question or asked.events):
        raise Invalid("Give a question, or the person’s last events.", field="question")
    for url in {event.url for event in asked.events} | {asked.screen.url if asked.screen else None}:
        require_readable(member.team_id, url, field="events" if asked.events else "screen.url")
    events, screens = list(map(_without_typing, asked.events)), [asked.screen] if asked.screen else []
    return put(member, asked.session_id, Clues(question=question or None, events=events, screens=screens))


def session_of(member: Membership, session_id: str) -> Inquiry:
    expiry = timezone.now() - timedelta(seconds=limits.SESSION_SECONDS)
    Inquiry.objects.filter(team=member.team, asked_at__lt=expiry).exclude(
        execution__status="running"
    ).delete()
    return Inquiry.objects.get_or_create(team=member.team, user=member.user, session_id=session_id)[0]


@transaction.atomic
def put(member: Membership, session_id: str, clues: Clues) -> Inquiry:
    inquiry = Inquiry.objects.select_for_update().get(pk=session_of(member, session_id).pk)
    inquiry.revision, inquiry.asked_at = inquiry.revision + 1, timezone.now()
    inquiry.clues, inquiry.findings, inquiry.is_final = clues.as_json(), None, False
    inquiry.save()
    ANSWER.enqueue(inquiry)
    return inquiry


def await_answer(inquiry: Inquiry, *, is_patient: bool = False) -> None:
    """Returns with the findings that need no model, or if `is_patient`, gives a model its time."""
    rows = Inquiry.objects.filter(pk=inquiry.pk, revision=inquiry.revision)
    if not wait_until(lambda: not rows.filter(findings__isnull=True).exists(), limits.INQUIRY_SECONDS):
        answer(inquiry.pk, use_model=False)
    elif is_patient:
        wait_until(lambda: not rows.filter(is_final=False).exists(), limits.ADVICE_SECONDS)
    inquiry.refresh_from_db()


def answer(inquiry_id: UUID, *, use_model: bool = True) -> None:
    """Findings are dropped if the session has asked again meanwhile."""
    inquiry = Inquiry.objects.filter(pk=inquiry_id, is_final=False).first()
    if inquiry is None:
        return
    current = Inquiry.objects.filter(pk=inquiry_id, revision=inquiry.revision, is_final=False)
    clues = Clues.read(inquiry.clues)
    fits, inferred = fits_for(inquiry.team_id, clues), intent.infer(clues)
    findings = _findings(inferred, fits.ranked, selection.select(fits))
    # Every action of someone who has opted in is an inquiry. Only a real tie is worth a model's time.
    is_open = not clues.events or (not fits.is_clear and any(each.is_enough for each in fits.ranked))
    if gateway.is_configured() and (clues.question or (is_open and fits.ranked)):
        if not (current.update(findings=findings.as_json()) and use_model):
            return
        findings = _by_model(inquiry.team_id, clues, fits, findings)
    # A client with only pixels has no memory, so its screens stay for its next.
    kept = {} if clues.question or clues.events else inquiry.clues
    current.update(findings=findings.as_json(), clues=kept, is_final=True)


def fits_for(team_id: UUID, clues: Clues) -> ProcedureMatches:
    if clues.question:
        asked = by_words.read(clues.question)
        return by_words.fits(
            asked, shortlist(team_id, by_words.cues_in(asked)), clues.screen.url if clues.screen else None
        )
    if clues.events:
        deeds = by_actions.deeds_of(clues.events, list(Site.objects.filter(team=team_id)))
        texts = {cue for deed in deeds for cue in deed.cues}
        return by_actions.fits(deeds, shortlist(team_id, texts, needing=deeds[-1].cues), clues.screen)
    texts = by_screenshot.cues_in(clues.screens[-1]) if clues.screens else set()
    return (
        by_screenshot.fits(clues.screens, shortlist(team_id, texts)) if texts else ProcedureMatches([], False)
    )


def _by_model(team_id: UUID, clues: Clues, fits: ProcedureMatches, plain: Findings) -> Findings:
    """It chooses among those that matched. To a question, its own words for the intent may match more."""
    inferred = gateway.ask(team_id, intent.question(clues), seconds=limits.ADVICE_SECONDS / 2) or plain.intent
    candidates = [each for each in fits.ranked if each.is_enough or not clues.events]
    for phrase in [inferred.description, *inferred.alternatives] if clues.question else []:
        known = {each.procedure for each in candidates}
        reworded = fits_for(team_id, clues.replace(question=phrase or clues.question)).ranked
        candidates += [each for each in reworded if each.procedure not in known]
    candidates = candidates[: limits.SHORTLIST]
    question = selection.question(inferred, clues.screen, candidates)
    chosen = gateway.ask(team_id, question, seconds=limits.ADVICE_SECONDS / 2) if candidates else None
    if chosen is None or chosen.number is None or chosen.relevance < SURE:
        return plain.replace(intent=inferred)
    return _findings(inferred, candidates, chosen)


def _findings(inferred: Intent, candidates: Sequence[ProcedureMatch], chosen: selection.Answer) -> Findings:
    rest = list(candidates)
    best = [rest.pop(chosen.number - 1)] if chosen.number else []
    best = [
        replace(each, relevance=chosen.relevance, reasons=chosen.reasons, problems=chosen.problems)
        for each in best
    ]
    shown = [*best, *rest[:OTHERS]]
    health = health_of(each.procedure for each in shown) if shown else {}
    suggestions = [_suggestion(each, health[each.procedure.pk]) for each in shown]
    return Findings(intent=inferred, selection=suggestions.pop(0) if best else None, others=suggestions)


def _suggestion(fit: ProcedureMatch, health: Health) -> Suggestion:
    warning = [HEALTH[health.status].format(health.step)] if health.status in HEALTH else []
    return Suggestion(
        procedure=fit.procedure.pk,
        title=fit.procedure.current.title,
        relevance=round(fit.relevance, 2),
        reasons=fit.reasons,
        problems=[*fit.problems, *warning],
        step=fit.step.position + 1 if fit.step else 1,
        join_at=fit.step and fit.step.key,
    )


def _without_typing(event: Event) -> Event:
    return event if event.type in ("select", "check", "key") else event.replace(value=None)
