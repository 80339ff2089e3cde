"""Translation of a procedure's passages: by an editor, from an XLIFF file, or as a model's draft."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language_info

from composer.text.documents import TextDocument
from core import limits
from core.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from core.messages import say
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease
from infra.llm import gateway
from procedures import rich_text
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure, Translation, TranslationJob
from procedures.services import drafts, match_index
from procedures.translations import prompts, xliff
from procedures.translations.passages import Passage, passages_of
from procedures.translations.segments import segments_of, with_segments
from teams import activity
from teams.models import Membership, User

DRAFT = JobKind("procedures.translate", Queue.MODEL)
# A small model's answer has no room for more.
PASSAGES_AT_ONCE = 8


@dataclass(frozen=True)
class Pair:
    """A passage beside its translation."""

    passage: Passage
    live: Translation | None
    waiting: Translation | None

    @property
    def latest(self) -> Translation | None:
        return self.waiting or self.live

    @property
    def status(self) -> str:
        if self.latest is None:
            return "automatic" if self.passage.is_generated else "missing"
        if self.latest.source != self.passage.digest:
            return "outdated"
        return "waiting" if self.waiting else "translated"

    @property
    def needs_translating(self) -> bool:
        return self.status in ("missing", "outdated")


def pairs_of(procedure: Procedure, language: str) -> list[Pair]:
    """Return the passages of the version that people read, with their translations."""
    require_language(procedure, language)
    rows = {(each.passage, each.is_live): each for each in procedure.translations.filter(language=language)}
    passages = passages_of(procedure.current, procedure.current.steps.all())
    return [Pair(each, rows.get((each.key, True)), rows.get((each.key, False))) for each in passages]


def other_languages(procedure: Procedure) -> dict[str, str]:
    return {code: name for code, name in settings.LANGUAGES if code != procedure.language}


def require_language(procedure: Procedure, language: str) -> None:
    if language not in (others := other_languages(procedure)):
        raise NotFound(say("It can be translated into: {codes}.", codes=", ".join(others)), field="language")


@transaction.atomic
def set_source_language(member: Membership, procedure: Procedure, language: str) -> None:
    drafts.lock(member, procedure)
    if language != procedure.language:
        if language not in other_languages(procedure):
            raise Invalid(say("Choose one of the offered languages."), field="language")
        if procedure.translations.filter(language=language).exists():
            raise Conflict(
                say("It has a translation into that language. Empty that first."), field="language"
            )
        procedure.language = language
        procedure.save(update_fields=["language"])


@transaction.atomic
def save(
    member: Membership,
    procedure: Procedure,
    language: str,
    documents: Mapping[str, TextDocument],
    unreviewed: Collection[str] = (),
) -> None:
    """Store translations by their passages' keys, all or none. An empty one is deleted."""
    drafts.lock(member, procedure)
    pairs = {each.passage.key: each for each in pairs_of(procedure, language)}
    for key, document in documents.items():
        if key not in pairs:
            raise Invalid(say("The procedure has no passage “{key}”.", key=key[:80]))
        _store(
            procedure,
            language,
            pairs[key],
            document,
            member.user,
            is_live=not (member.team.requires_review or key in unreviewed),
        )
    _announce(member, procedure, language)


@transaction.atomic
def approve(member: Membership, procedure: Procedure, language: str) -> None:
    """Give readers the translations that wait: a model's, and in a team with reviews another editor's."""
    drafts.lock(member, procedure)
    waiting = [each.waiting for each in pairs_of(procedure, language) if each.waiting]
    allowed = [
        each for each in waiting if not (member.team.requires_review and each.author_id == member.user_id)
    ]
    if waiting and not allowed:
        raise Forbidden(say("In this team, another editor has to approve your translation."))
    rows = procedure.translations.filter(language=language, passage__in=[each.passage for each in allowed])
    rows.filter(is_live=True).delete()
    rows.update(is_live=True)
    _announce(member, procedure, language)


def export_xliff(member: Membership, procedure: Procedure, language: str) -> bytes:
    require_editor_of(member, procedure)
    pairs = [each for each in pairs_of(procedure, language) if each.status != "automatic"]
    known = {
        each.passage.key: each.latest.document for each in pairs if each.latest and not each.needs_translating
    }
    return xliff.write(procedure, language, [each.passage for each in pairs], known)


@transaction.atomic
def import_xliff(member: Membership, procedure: Procedure, language: str, content: bytes) -> list[str]:
    """Store a file's translations. Return the places that are left out, since they have been reworded."""
    drafts.lock(member, procedure)
    if len(content) > limits.BODY_BYTES:
        raise TooLarge(say("It is larger than {size} MB.", size=limits.BODY_BYTES // limits.MB))
    passages = [each.passage for each in pairs_of(procedure, language)]
    documents, unreviewed, outdated = xliff.read(content, procedure, language, passages)
    save(member, procedure, language, documents, unreviewed)
    return outdated


@transaction.atomic
def ask_model(member: Membership, procedure: Procedure, language: str) -> None:
    drafts.lock(member, procedure)
    require_language(procedure, language)
    if not gateway.is_configured():
        raise Conflict(say("No model is set up."))
    job, _ = procedure.translation_jobs.update_or_create(
        team=member.team, language=language, defaults={"has_failed": False}
    )
    DRAFT.enqueue(job)


def draft_with_model(job_id: UUID) -> None:
    """Draft the passages that are missing or out of date. Readers get none until an editor approves."""
    rows = TranslationJob.objects.filter(pk=job_id)
    for job in rows.select_related("procedure"):
        wanted = [each.passage for each in pairs_of(job.procedure, job.language) if each.needs_translating]
        batches = (wanted[at : at + PASSAGES_AT_ONCE] for at in range(0, len(wanted), PASSAGES_AT_ONCE))
        if all(_draft(job, each) for each in batches):
            rows.delete()
        else:
            rows.update(has_failed=True)


def _draft(job: TranslationJob, passages: list[Passage]) -> bool:
    sources = [segments_of(each.document) for each in passages]
    targets = (each.step.parsed_target for each in passages if each.step)
    labels, name = [each.label for each in targets if each], get_language_info(job.language)["name"]
    answer = gateway.ask(
        job.team_id, prompts.translate([one for each in sources for one in each], labels, name)
    )
    keep_lease()
    if answer is None:
        return False
    texts = iter(answer.texts)
    with transaction.atomic():
        procedure = Procedure.objects.select_for_update().get(pk=job.procedure_id)
        # An editor may have translated or reworded some meanwhile.
        still = {(each.passage.key, each.passage.digest): each for each in pairs_of(procedure, job.language)}
        for passage, own in zip(passages, sources, strict=True):
            document = with_segments(
                passage.document, [prompts.read_answer(next(texts), each) for each in own]
            )
            if (pair := still.get((passage.key, passage.digest))) and pair.needs_translating:
                with suppress(Invalid):  # It is too long, and stays to be translated.
                    _store(procedure, job.language, pair, document, None, is_live=False)
    return True


def _store(
    procedure: Procedure,
    language: str,
    pair: Pair,
    document: TextDocument,
    author: User | None,
    *,
    is_live: bool,
) -> None:
    passage, (text, rich) = pair.passage, rich_text.to_stored(document)
    rows = procedure.translations.filter(language=language, passage=passage.key)
    if not text:
        rows.delete()
        return
    passage.require_fitting(text)
    if fault := rich_text.find_fault(document):
        raise Invalid(say("{place}: {fault}", place=passage.place, fault=fault))
    own = {"source": passage.digest, "text": text, "rich_text": rich if passage.takes_formatting else None}
    is_unchanged = pair.latest and all(getattr(pair.latest, name) == value for name, value in own.items())
    if not is_unchanged:
        (rows if is_live else rows.filter(is_live=False)).delete()
        procedure.translations.create(
            team_id=procedure.team_id,
            language=language,
            passage=passage.key,
            is_live=is_live,
            author=author,
            **own,
        )


def _announce(member: Membership, procedure: Procedure, language: str) -> None:
    match_index.reindex(procedure)
    line = say("changed the translation “{code}” of “{procedure}”.", code=language, procedure=procedure)
    activity.log(member, activity.Kind.PUBLISHED, line, procedure)
