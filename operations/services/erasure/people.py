"""Deletes one person's data from a team."""

import re
from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.db import models, transaction
from django.db.models import ProtectedError, QuerySet

from automation.agent.models import Task
from automation.batches.models import Batch
from core.errors import Conflict, NotFound
from core.messages import say, with_values_changed
from guidance.assist.models import Inquiry, ProcedureRequest, Upload
from guidance.runs.models import Execution, RunFile
from guidance.runs.services import files
from infra.cascades import foreign_keys_to
from infra.jobs.batching import delete_in_batches, in_batches, short_transaction
from infra.jobs.services import JobKind
from operations.models import Erasure
from operations.services.erasure import leftovers
from procedures.models import Comment, Edit, Procedure
from recorder.models import Import, Recording
from recorder.services import trash
from recorder.services.screenshots import delete_files, discard_unused, screenshots_in
from teams import activity
from teams.models import Activity, Membership, Team, User
from teams.notifications.models import Delivery, Event
from teams.services import people

DELETE_PERSON = JobKind("operations.delete_person")
FORMER, FORMER_NAME = "former-member@stepmark.invalid", "A former member"
SOMEONE = say("a former member")


def personal_rows(team: Team, person: User) -> list[QuerySet]:
    """Return the person's own rows, as opposed to their work for the team, in a safe order for deletion."""
    keyed_by_user = (Batch, Task, Execution, Inquiry, Upload, ProcedureRequest, Membership)
    return [
        *(each.objects.filter(team=team, author=person) for each in (Import, Recording, Comment)),
        *(each._base_manager.filter(team=team, user=person) for each in keyed_by_user),
    ]


def find_person(owner: Membership, email: str) -> User:
    """Return the present or former member with this address, if the team has any data of theirs."""
    owner.require_owner()
    person = User.objects.filter(email=email.strip().lower()).exclude(email=FORMER).first()
    if not (person and any(rows.exists() for rows, _ in _references_to(owner.team, person))):
        raise NotFound(say("The team has nothing of anyone with this address."), field="email")
    return person


@transaction.atomic
def queue_person_deletion(owner: Membership, person: User) -> Erasure:
    """End the person's membership now, and queue the job that deletes their data."""
    owner.require_owner()
    if person == owner.user:
        raise Conflict(say("Another owner has to do this for you."), field="email")
    files.delete(RunFile.objects.filter(team=owner.team_id, execution__user=person))
    for member in Membership.with_deactivated.filter(team=owner.team_id, user=person):
        people.end_membership(member, owner.user)
    activity.log(owner, activity.Kind.DELETED, say("deleted a person’s data."))
    DELETE_PERSON.enqueue(erasure := Erasure.create_for(owner, Erasure.Kind.PERSON, {"person": person.pk}))
    return erasure


def delete_person(erasure_id: UUID) -> None:
    """Delete a person's data. Work for the team stays anonymously; procedures pass to the requester."""
    for erasure in Erasure.objects.filter(pk=erasure_id).exclude(encrypted_order=""):
        team = erasure.team
        for person in User.objects.filter(pk=erasure.parameters["person"]):
            _anonymise(team, person)
            recordings = list(Recording.objects.filter(team=team, author=person))
            for recording in erasure.track_progress(recordings, until=60):
                trash.erase(recording.pk)
            delete_files(*Import.objects.filter(team=team, author=person).values_list("file", flat=True))
            for rows in erasure.track_progress(personal_rows(team, person), until=90):
                shown = screenshots_in(rows)
                delete_in_batches(rows)
                discard_unused(shown)
            for batch in in_batches(Procedure.objects.filter(team=team, owner=person)):
                batch.update(owner=erasure.author_id)
            defaults = {"name": FORMER_NAME, "is_active": False}
            former, _ = User.objects.get_or_create(email=FORMER, defaults=defaults)
            for rows, link in _references_to(team, person):
                for batch in in_batches(rows):
                    if link.on_delete is models.PROTECT:
                        batch.update(**{link.field.name: former})
                    else:
                        batch.delete()
            delete_account_if_unused(person)
        leftovers.clear_leftovers(team.pk)
        erasure.update(encrypted_order="", progress=100)


def _anonymise(team: Team, person: User) -> None:
    """Remove the person's address from the activity log and webhook deliveries.

    Their name is replaced only where it must mean them, since it may also be a common word.
    """
    patterns = [rf"(?<![\w.+-]){re.escape(person.email)}(?![\w-]|\.\w)"]
    namesakes = Membership.with_deactivated.filter(team=team, user__name=person.name)
    if person.name and not namesakes.exists():
        # Release 0.1.0 wrote names into these entries.
        name = re.escape(person.name)
        patterns.append(rf"(?<=^revoked ){name}(?=’s token)")
        patterns.append(rf"(?<= a recording by ){name}(?=(?: for good)?\.$)")
    pattern = re.compile("|".join(patterns), re.IGNORECASE)

    def anonymous(text: str) -> str:
        return SOMEONE if pattern.fullmatch(text) else pattern.sub(SOMEONE, text)

    for pk, words in list(Activity.objects.filter(team=team).values_list("pk", "words")):
        if (changed := with_values_changed(words, anonymous)) != words:
            with short_transaction():
                Activity.objects.filter(pk=pk).update(words=changed)
    for delivery in list(Delivery.objects.filter(team=team, data__user=person.email)):
        row = Delivery.objects.filter(pk=delivery.pk)
        with short_transaction():
            if delivery.event == Event.FINISHED:
                row.delete()  # It holds the inputs that they entered.
            else:
                row.update(data=delivery.data | {"user": None})


def _references_to(team: Team, person: User) -> Iterator[tuple[QuerySet, models.ManyToOneRel]]:
    """Yield the team's rows that refer to the person, with the relation by which they do."""
    for link in foreign_keys_to(User):
        if hasattr(link.related_model, "team") or link.related_model is Edit:
            wanted = {"draft__team" if link.related_model is Edit else "team": team, link.field.name: person}
            yield link.related_model._base_manager.filter(**wanted), link


def delete_account_if_unused(person: User) -> None:
    """Delete the account, unless it is in a team or a former team's rows still refer to it."""
    if not Membership.with_deactivated.filter(user=person).exists():
        with suppress(ProtectedError):
            person.delete()
