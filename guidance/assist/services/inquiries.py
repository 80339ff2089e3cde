"""Answers inquiries in the background, with the intent and selection advisers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core import limits
from core.errors import Invalid
from core.messages import say
from core.protocol.inquiries import Findings, Intent, NewInquiry, Suggestion
from core.screen.events import Event
from guidance.advisers import intent, selection
from guidance.advisers.intent import Clues
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches, by_actions, by_screenshot, by_words
from guidance.advisers.readers import for_reader
from guidance.assist.models import Inquiry
from guidance.repairs.services.health import Health, health_of
from guidance.runs.models import Execution
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, wait_until
from infra.llm import gateway
from procedures.services.match_index import shortlist
from teams.languages import speaking_to
from teams.models import Membership, Site
from teams.services.sites import require_recordable

ANSWER = JobKind("assist.answer_inquiry", Queue.LIVE)
OTHERS = 4
# A model's choice with a lower relevance than this is ignored.
MIN_RELEVANCE = 0.7


def inquire(member: Membership, asked: NewInquiry) -> Inquiry:
    question = (asked.question or "").strip()
    if not (question or asked.events):
        raise Invalid(say("Give a question, or the person’s last events."), field="question")
    for url in {event.url for event in asked.events} | {asked.screen.url if asked.screen else None}:
        require_recordable(member.team_id, url, field="events" if asked.events else "screen.url")
    events, screens = list(map(_without_typing, asked.events)), [asked.screen] if asked.screen else []
    return submit(member, asked.session_id, Clues(question=question or None, events=events, screens=screens))


def ensure_session(member: Membership, session_id: str) -> Inquiry:
    expiry = timezone.now() - timedelta(seconds=limits.SESSION_SECONDS)
    expired = Inquiry.objects.filter(team=member.team, asked_at__lt=expiry)
    expired.exclude(execution__status="running").delete()
    session, _ = Inquiry.objects.get_or_create(team=member.team, user=member.user, session_id=session_id)
    if (
        session.execution_id
        and not Execution.objects.visible_to(member).filter(pk=session.execution_id).exists()
    ):
        session.execution = None
        session.save(update_fields=["execution"])
    return session


@transaction.atomic
def submit(member: Membership, session_id: str, clues: Clues) -> Inquiry:
    inquiry = Inquiry.objects.select_for_update().get(pk=ensure_session(member, session_id).pk)
    inquiry.revision, inquiry.asked_at = inquiry.revision + 1, timezone.now()
    inquiry.clues, inquiry.findings, inquiry.is_final = clues.as_json(), None, False
    inquiry.save()
    ANSWER.enqueue(inquiry)
    return inquiry


def await_answer(inquiry: Inquiry, *, wait_for_model: bool = False) -> None:
    """Wait for the findings that need no model. With `wait_for_model`, also wait for the final ones."""
    rows = Inquiry.objects.filter(pk=inquiry.pk, revision=inquiry.revision)
    if not wait_until(lambda: not rows.filter(findings__isnull=True).exists(), limits.INQUIRY_SECONDS):
        answer(inquiry.pk, use_model=False)
    elif wait_for_model:
        wait_until(lambda: not rows.filter(is_final=False).exists(), limits.ADVICE_SECONDS)
    inquiry.refresh_from_db()


def answer(inquiry_id: UUID, *, use_model: bool = True) -> None:
    """Compute and store an inquiry's findings, unless its session has asked again meanwhile."""
    inquiry = Inquiry.objects.filter(pk=inquiry_id, is_final=False).first()
    if inquiry and (member := Membership.objects.filter(team=inquiry.team_id, user=inquiry.user_id).first()):
        with speaking_to(inquiry.user):
            _store_findings(member, inquiry, use_model=use_model)


def _store_findings(member: Membership, inquiry: Inquiry, *, use_model: bool) -> None:
    current = Inquiry.objects.filter(pk=inquiry.pk, revision=inquiry.revision, is_final=False)
    clues = Clues.read(inquiry.clues)
    matches, inferred = find_matches(member, clues), intent.infer(clues)
    findings = _findings(inferred, matches.ranked, selection.select(matches))
    # Every action of someone who has opted in is an inquiry. Only a real tie is worth a model's time.
    is_open = not clues.events or (not matches.is_clear and any(each.is_enough for each in matches.ranked))
    if gateway.is_configured() and (clues.question or (is_open and matches.ranked)):
        if not (current.update(findings=findings.as_json()) and use_model):
            return
        findings = _refine_with_model(member, clues, matches, findings)
    # A screenshot client keeps no state, so its screens are kept for its next request.
    kept = {} if clues.question or clues.events else inquiry.clues
    current.update(findings=findings.as_json(), clues=kept, is_final=True)


def find_matches(member: Membership, clues: Clues) -> ProcedureMatches:
    if clues.question:
        words, url = by_words.parse_question(clues.question), clues.screen.url if clues.screen else None
        return by_words.match(words, shortlist(member, by_words.search_terms(words)), url)
    if clues.events:
        actions = by_actions.observe_actions(clues.events, list(Site.objects.visible_to(member)))
        terms = {term for action in actions for term in action.terms}
        return by_actions.match(
            actions, shortlist(member, terms, required_terms=actions[-1].terms), clues.screen
        )
    if clues.screens and (terms := by_screenshot.search_terms(clues.screens[-1])):
        return by_screenshot.match(clues.screens, shortlist(member, terms))
    return ProcedureMatches([], is_clear=False)


def _refine_with_model(
    member: Membership, clues: Clues, matches: ProcedureMatches, plain: Findings
) -> Findings:
    """Have a model choose among the matches. Its rewordings of a question may add more of them."""
    team_id, seconds = member.team_id, limits.ADVICE_SECONDS / 2
    inferred = gateway.ask(team_id, intent.build_question(clues), seconds=seconds) or plain.intent
    candidates = [each for each in matches.ranked if each.is_enough or not clues.events]
    for phrase in [inferred.description, *inferred.alternatives] if clues.question else []:
        known = {each.procedure for each in candidates}
        reworded = find_matches(member, clues.replace(question=phrase or clues.question)).ranked
        candidates += [each for each in reworded if each.procedure not in known]
    candidates = candidates[: limits.SHORTLIST]
    question = for_reader(selection.build_question(inferred, clues.screen, candidates), member.user)
    chosen = gateway.ask(team_id, question, seconds=seconds) if candidates else None
    if chosen is None or chosen.number is None or chosen.relevance < MIN_RELEVANCE:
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


def _suggestion(match: ProcedureMatch, health: Health) -> Suggestion:
    return Suggestion(
        procedure=match.procedure.pk,
        title=match.procedure.local_title,
        relevance=round(match.relevance, 2),
        reasons=match.reasons,
        problems=[*match.problems, *_warnings(health)],
        step=match.step.position + 1 if match.step else 1,
        join_at=match.step and match.step.key,
    )


def _warnings(health: Health) -> list[str]:
    if health.status == "broken":
        return [say("Recent runs have failed at step {step}.", step=health.step)]
    return (
        [say("The app has changed at step {step}.", step=health.step)] if health.status == "drifting" else []
    )


def _without_typing(event: Event) -> Event:
    return event if event.type in ("select", "check", "key") else event.replace(value=None)
