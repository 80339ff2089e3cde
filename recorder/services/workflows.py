"""Which workflow each performance belongs to, and which of its steps each event is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from uuid import UUID

from django.db.models import F, QuerySet

from core import limits
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from recorder.mining.alignment import align, in_order
from recorder.mining.grouping import Profile, most_alike
from recorder.models import RawWorkflow, RecordedEvent, RefinedStep, RefinedWorkflow
from recorder.services.occurrences import profile_in
from teams.models import Team

MERGE = JobKind("recorder.merge", Queue.MINING)


def lock(team_id: UUID) -> None:
    """Two recordings of one new task must not each begin a workflow. Held until the transaction ends."""
    Team.objects.select_for_update(no_key=True).get(pk=team_id)


def place(
    team_id: UUID, raws: Sequence[RawWorkflow], tasks: Sequence[int], unlike: Sequence[Profile] = ()
) -> list[RefinedWorkflow]:
    """Each joins the workflow that it is most like, or else the others of its task in the recording.

    `unlike` is what an editor cut them from. What is more like that is not their task.
    """
    lock(team_id)
    stored = RefinedWorkflow.objects.filter(team=team_id).order_by("-created_at")
    known: list[tuple[Profile, UUID]] = [
        (profile_in(profile), pk)
        for pk, profiles in stored.values_list("pk", "profiles")
        for profile in profiles
    ]
    recognised = {each: most_alike(each, known, unlike) for each in {profile_in(raw.profile) for raw in raws}}
    homes = [recognised[profile_in(raw.profile)] for raw in raws]
    of_task = {task: home for task, home in zip(tasks, homes, strict=True) if home}
    joining = defaultdict(list)
    for raw, task, home in zip(raws, tasks, homes, strict=True):
        if home is None and task not in of_task:
            of_task[task] = RefinedWorkflow.objects.create(team_id=team_id).pk
        joining[home or of_task[task]].append(raw)
    found = RefinedWorkflow.objects.in_bulk(joining)
    for pk, newcomers in joining.items():
        attach(newcomers, found[pk])
    return [found[pk] for pk in joining]


def attach(raws: Sequence[RawWorkflow], workflow: RefinedWorkflow) -> None:
    """Aligns them with its steps, and reads none of its earlier events. The caller holds the lock."""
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
        order = in_order([order, list(map(str, raw.path))])
    RefinedStep.objects.bulk_create(steps)
    RefinedStep.events.through.objects.bulk_create(links)
    RawWorkflow.objects.bulk_update(raws, ["workflow", "path", "is_corrected"], batch_size=200)
    _recount(workflow)


def withdraw(team_id: UUID, raws: QuerySet[RawWorkflow]) -> list[RefinedWorkflow]:
    """Takes them out of their workflows, and gives those that are still performed."""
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
            # With a procedure it stays, unlisted, so that the task is known as covered when it is done again.
            workflow.delete()
    return [each for each in left if each.count]


def _recount(workflow: RefinedWorkflow) -> None:
    sources = workflow.sources.order_by("-started_at")
    rows = list(sources.values("seconds", "recording__author", "profile", "is_corrected", "path"))
    seconds = [each["seconds"] for each in rows]
    workflow.count, workflow.people = len(rows), len({each["recording__author"] for each in rows})
    workflow.total_seconds, workflow.typical_seconds = sum(seconds), median(seconds or [0])
    if rows:
        corrected = [each["profile"] for each in rows if each["is_corrected"]]
        workflow.profiles = _commonest(corrected, [each["profile"] for each in rows])
    workflow.revision = F("revision") + 1
    workflow.save(
        update_fields=["count", "people", "total_seconds", "typical_seconds", "profiles", "revision"]
    )
    workflow.refresh_from_db(fields=["revision"])
    positions = {pk: at for at, pk in enumerate(in_order(each["path"] for each in rows))}
    steps = list(workflow.steps.only("workflow", "position"))
    for step in steps:
        step.position = positions[str(step.pk)]
    RefinedStep.objects.bulk_update(steps, ["position"], batch_size=200)


def _commonest(*groups: Iterable[list[list[str]]]) -> list[list[list[str]]]:
    """Of each group, so that the many cannot crowd out what an editor ruled on."""
    counts = (Counter(map(profile_in, each)).most_common(limits.WORKFLOW_PROFILES) for each in groups)
    kept = dict.fromkeys(profile for each in counts for profile, _ in each)
    return [[sorted(part) for part in profile] for profile in kept]
