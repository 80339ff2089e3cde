"""Assignment of occurrences to workflows, and of their events to steps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import median
from uuid import UUID

from django.db.models import F, QuerySet

from core import limits
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from recorder.mining.alignment import align, merge_paths
from recorder.mining.profiles import Profile, best_match
from recorder.mining.untangling import MIN_OCCURRENCES
from recorder.models import RawWorkflow, RecordedEvent, RefinedStep, RefinedWorkflow
from recorder.models.workflows import hidden_workflows
from recorder.services.occurrences import read_profile
from teams.models import Membership, Team

MERGE = JobKind("recorder.merge", Queue.MINING)
# By how much more like a workflow one task has to be than another, to have it to itself.
CLEARLY = 0.15


def lock(team_id: UUID) -> None:
    """Lock the team's workflows until commit, so that two recordings of a new task create only one."""
    Team.objects.select_for_update(no_key=True).get(pk=team_id)


def assign(
    team_id: UUID, raws: Sequence[RawWorkflow], tasks: Sequence[int], unlike: Sequence[Profile] = ()
) -> list[RefinedWorkflow]:
    """Attach each occurrence to the most similar workflow, or else to that of its task in the recording.

    `unlike` has the profiles that an editor cut them from. A workflow closer to those is not chosen.
    """
    lock(team_id)
    stored = RefinedWorkflow.objects.filter(team=team_id).order_by("-created_at")
    # An occurrence never joins a workflow that its author may not see, or they would lose it.
    for author in Membership.objects.filter(team=team_id, user__in={raw.recording.author_id for raw in raws}):
        stored = stored.exclude(pk__in=hidden_workflows(author))
    known = [(read_profile(each), pk) for pk, own in stored.values_list("pk", "profiles") for each in own]
    profiles = [read_profile(raw.profile) for raw in raws]
    recognised = {each: best_match(each, known, unlike) for each in set(profiles)}
    matches = _keep_tasks_apart([recognised[each] for each in profiles], tasks, profiles, known)
    of_task = {task: match for task, match in zip(tasks, matches, strict=True) if match}
    joining = defaultdict(list)
    for raw, task, match in zip(raws, tasks, matches, strict=True):
        if match is None and task not in of_task:
            of_task[task] = RefinedWorkflow.objects.create(team_id=team_id).pk
        joining[match or of_task[task]].append(raw)
    found = RefinedWorkflow.objects.in_bulk(joining)
    for pk, newcomers in joining.items():
        attach(newcomers, found[pk])
    return [found[pk] for pk in joining]


def _keep_tasks_apart(
    matches: list[UUID | None],
    tasks: Sequence[int],
    profiles: Sequence[Profile],
    known: Sequence[tuple[Profile, UUID]],
) -> list[UUID | None]:
    """Drop the matches of a repeated task that is like a workflow which another task here fits better."""
    likeness = cache(lambda profile, match: max(profile.similarity(own) for own, pk in known if pk == match))
    scores = defaultdict(list)
    for profile, task, match in zip(profiles, tasks, matches, strict=True):
        if match:
            scores[match, task].append(likeness(profile, match))
    best = {
        match: median(own) for (match, _), own in sorted(scores.items(), key=lambda each: median(each[1]))
    }
    others = {
        pair
        for pair, own in scores.items()
        if len(own) >= MIN_OCCURRENCES and median(own) < best[pair[0]] - CLEARLY
    }
    return [None if (match, task) in others else match for match, task in zip(matches, tasks, strict=True)]


def attach(raws: Sequence[RawWorkflow], workflow: RefinedWorkflow) -> None:
    """Align occurrences with the workflow's steps, loading no earlier events. The caller holds the lock."""
    known = {str(pk): key for pk, key in workflow.steps.values_list("pk", "key")}
    order, steps, links = list(known), [], []
    events = defaultdict(list)
    own = RecordedEvent.objects.filter(raw_workflows__in=raws)
    for raw_id, event_id in own.values_list("raw_workflows", "pk"):
        events[raw_id].append(event_id)
    for raw in raws:
        raw.workflow, raw.path = workflow, align(raw.keys, [(pk, known[pk]) for pk in order])
        for at, (key, event_id) in enumerate(zip(raw.keys, events[raw.pk], strict=True)):
            if raw.path[at] is None:
                step = RefinedStep(team_id=raw.team_id, workflow=workflow, position=len(known), key=key)
                raw.path[at], known[str(step.pk)] = str(step.pk), key
                steps.append(step)
            links.append(RefinedStep.events.through(refinedstep_id=raw.path[at], recordedevent_id=event_id))
        order = merge_paths([order, list(map(str, raw.path))])
    RefinedStep.objects.bulk_create(steps)
    RefinedStep.events.through.objects.bulk_create(links)
    RawWorkflow.objects.bulk_update(raws, ["workflow", "path", "is_corrected"], batch_size=200)
    _recount(workflow)


def withdraw(team_id: UUID, raws: QuerySet[RawWorkflow]) -> list[RefinedWorkflow]:
    """Take occurrences out of their workflows. Return the workflows that still have others."""
    lock(team_id)
    left = list(RefinedWorkflow.objects.filter(pk__in=raws.values("workflow")))
    RefinedStep.events.through.objects.filter(recordedevent__raw_workflows__in=raws).delete()
    raws.update(workflow=None, path=[])
    for workflow in left:
        workflow.steps.filter(events=None).delete()
        _recount(workflow)
        if workflow.count:
            MERGE.enqueue(workflow)
        elif not (workflow.merged_into_id or workflow.procedures.exists()):
            # One with a procedure stays, unlisted, so that the task shows as covered when it is done again.
            workflow.delete()
    return [each for each in left if each.count]


def _recount(workflow: RefinedWorkflow) -> None:
    sources = workflow.sources.order_by("-started_at")
    rows = list(
        sources.values("seconds", "recording__author", "performer", "profile", "is_corrected", "path")
    )
    seconds = [each["seconds"] for each in rows]
    people = {each["performer"] or each["recording__author"] for each in rows}
    workflow.count, workflow.people = len(rows), len(people)
    workflow.total_seconds, workflow.typical_seconds = sum(seconds), median(seconds or [0])
    if rows:
        corrected = [each["profile"] for each in rows if each["is_corrected"]]
        workflow.profiles = _commonest_profiles(corrected, [each["profile"] for each in rows])
    workflow.revision = F("revision") + 1
    figures = ["count", "people", "total_seconds", "typical_seconds"]
    workflow.save(update_fields=[*figures, "profiles", "revision"])
    workflow.refresh_from_db(fields=["revision"])
    positions = {pk: at for at, pk in enumerate(merge_paths(each["path"] for each in rows))}
    steps = list(workflow.steps.only("workflow", "position"))
    for step in steps:
        step.position = positions[str(step.pk)]
    RefinedStep.objects.bulk_update(steps, ["position"], batch_size=200)


def _commonest_profiles(*groups: Iterable[list[list[str]]]) -> list[list[list[str]]]:
    """Return the commonest of each group, so that ordinary profiles cannot crowd out corrected ones."""
    counts = (Counter(map(read_profile, each)).most_common(limits.WORKFLOW_PROFILES) for each in groups)
    kept = dict.fromkeys(profile for each in counts for profile, _ in each)
    return [[sorted(part) for part in profile] for profile in kept]
