"""Writes the team's activity log: who published, shared, exported, redacted, deleted or changed access."""

from collections.abc import Iterable
from itertools import chain
from uuid import UUID

from django.db.models import QuerySet

from infra import languages
from infra.models import TeamOwned
from infra.spreadsheets import write_csv
from teams.models import Activity, Membership, User

Kind = Activity.Kind


def log(member: Membership, kind: Kind, words: str, about: TeamOwned | None = None) -> None:
    log_in_team(member.team_id, member.user, kind, words, about)


def log_in_team(
    team_id: UUID, user: User | None, kind: Kind, words: str, about: TeamOwned | None = None
) -> None:
    """Add an entry to a team's log. `user` is None for a command, a rule or the identity provider."""
    log_all(team_id, user, kind, [words], about)


def log_all(
    team_id: UUID, user: User | None, kind: Kind, lines: Iterable[str], about: TeamOwned | None = None
) -> None:
    same = {"team_id": team_id, "user": user, "kind": kind, "subject": about.pk if about else None}
    Activity.objects.bulk_create(Activity(**same, words=each) for each in lines)


def as_csv(entries: Iterable[Activity]) -> bytes:
    """Return the entries with their times in UTC. The server's own have no e-mail address."""
    rows = (
        [
            each.created_at.isoformat(timespec="seconds"),
            *([each.user.email, each.user.name] if each.user else ["", ""]),
            each.kind,
            languages.words(each.words),
            str(each.subject or ""),
        ]
        for each in entries
    )
    return write_csv(chain([["time", "email", "name", "kind", "action", "subject"]], rows))


def search(entries: QuerySet[Activity], text: str) -> list[UUID]:
    """Return the ids of the entries that have the text. SQL cannot see a line as its reader does."""
    wanted, rows = text.casefold(), entries.values_list("pk", "user__name", "user__email", "words")
    return [
        pk
        for pk, *texts in rows.iterator()
        if any(wanted in languages.words(each).casefold() for each in texts if each)
    ]
