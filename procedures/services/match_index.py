"""The index that shortlists published procedures for a question or for recent actions."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Sum, When

from core import limits
from core.language.text import remove_phrase
from core.protocol.help import Page
from core.screen.events import ENTRIES
from core.screen.urls import url_pattern
from infra.jobs.batching import short_transaction
from infra.jobs.services import JobKind
from procedures import index_terms
from procedures.models import IndexTerm, Procedure, Step
from procedures.services import search
from procedures.translations.passages import detail_passages
from teams.models import Membership

REINDEX_ALL = JobKind("procedures.enter_all")
# Someone who has got further needs no offer of help.
FIRST_STEPS = 20


def reindex(procedure: Procedure) -> None:
    """Rebuild a procedure's index entries. Call it when its published version or `is_in_use` changes."""
    search.reindex(procedure)
    title = detail_passages(procedure.current)[0]
    rows = procedure.translations.filter(passage=title.key, source=title.digest, is_live=True)
    titles = dict(rows.values_list("language", "text"))
    Procedure.objects.filter(pk=procedure.pk).update(titles=titles)
    procedure.titles = titles
    procedure.index_terms.all().delete()
    if (version := procedure.published) is None or not procedure.is_in_use:
        return
    steps, names = list(version.steps.all()), "\n".join([version.title, version.phrases, *titles.values()])
    texts = index_terms.from_spelling(names) | index_terms.from_text(f"{names}\n{version.description}")
    for step in first_steps(steps):
        texts |= action_terms(step) | index_terms.from_text(step.words)
        texts.add(index_terms.from_label(step.parsed_target.label if step.parsed_target else ""))
    IndexTerm.objects.bulk_create(
        IndexTerm(team_id=procedure.team_id, procedure=procedure, text=each) for each in texts
    )
    procedure.pages = list(_pages(steps))
    procedure.save(update_fields=["pages"])


def reindex_all(team_id: UUID) -> None:
    """Reindex a team's procedures, after an upgrade that changes the index."""
    for pk in list(Procedure.objects.filter(team=team_id).in_use().values_list("pk", flat=True)):
        with short_transaction():
            for procedure in Procedure.objects.select_for_update().filter(pk=pk):
                reindex(procedure)


def first_steps(steps: Sequence[Step]) -> list[Step]:
    """Return the actions that identify a procedure. They end at a question or an included procedure."""
    certain = takewhile(
        lambda step: not (step.options or step.kind in (Step.Kind.PROCEDURE, Step.Kind.END)), steps
    )
    return [step for step in certain if step.kind == Step.Kind.ACTION][:FIRST_STEPS]


def action_terms(step: Step) -> set[str]:
    if step.site_id is None:
        return set()
    record, element = step.bound.record, step.event.element
    # “Delete” in a record's menu has a fixed label. A link labelled with the record is known only by
    # position.
    is_named_for_it = (
        record and element and (record.by == "label" or not remove_phrase(element.label, element.row))
    )
    return index_terms.from_action(step.site_id, step.event, is_of_any_record=bool(is_named_for_it))


def shortlist(
    member: Membership, texts: Collection[str], *, required_terms: Collection[str] | None = None
) -> list[Procedure]:
    """Return the member's procedures with most of these terms, rare ones weighing more.

    With `required_terms`, each procedure must also have one of those.
    """
    own = IndexTerm.objects.filter(team=member.team_id)
    rows = own.filter(text__in=texts).exclude(procedure__in=Procedure.objects.hidden_from(member))
    counts = dict(rows.values_list("text").annotate(Count("procedure")))
    if not counts:
        return []
    weight = Case(*(When(text=text, then=1 / math.log(1 + count)) for text, count in counts.items()))
    if required_terms is not None:
        rows = rows.filter(procedure__in=own.filter(text__in=required_terms).values("procedure"))
    ranked = rows.values("procedure").annotate(weight=Sum(weight)).order_by("-weight", "procedure")
    best = [each["procedure"] for each in ranked[: limits.SHORTLIST]]
    procedures = Procedure.objects.filter(pk__in=best).select_related("published", "site")
    return sorted(procedures.prefetch_related("published__steps"), key=lambda each: best.index(each.pk))


def _pages(steps: Sequence[Step]) -> Iterator[dict[str, Any]]:
    known, is_a_start = set[object](), True
    for step in steps:
        # An imported step has no conditions, but an address.
        imported = [url_pattern(step.url)] if step.site_id and step.target and not step.preconditions else []
        for pattern in step.pages[:1] or imported:
            if (step.site_id, pattern) not in known:
                join_at = step.key if known else None
                page = Page(pattern=pattern, is_a_start=is_a_start or not known, join_at=join_at)
                yield {"site": str(step.site_id), **page.as_json()}
            known.add((step.site_id, pattern))
        does_work = step.action in ENTRIES or step.may_write
        is_the_way = step.kind == Step.Kind.ACTION and (step.only_leads_on or not does_work)
        is_a_start = is_a_start and is_the_way
