"""E-mail, if the operator has set it up. A job sends it, so no request waits for it or fails with it."""

from uuid import UUID

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from core.jobs.services import JobKind
from core.outbound.models import Mail
from core.teams.models import Membership

SEND = JobKind("outbound.send_mail")


def send(to: Membership, template: str, path: str, **context: object) -> None:
    """In the template, a blank line ends the subject. `path` is the page that it leads to."""
    if not settings.SENDS_MAIL:
        return
    values = {
        name: " ".join(str(each).split()) if each and name != "text" else each
        for name, each in context.items()
    }
    text = render_to_string(
        f"mail/{template}.txt", values | {"team": to.team, "link": settings.PUBLIC_URL + path}
    )
    subject, _, body = text.strip().partition("\n\n")
    SEND.enqueue(Mail.objects.create(team_id=to.team_id, to=to, subject=" ".join(subject.split()), body=body))


def deliver(mail_id: UUID) -> None:
    if mail := Mail.objects.filter(pk=mail_id).select_related("to__user").first():
        send_mail(mail.subject, mail.body, None, [mail.to.user.email])
        mail.delete()
