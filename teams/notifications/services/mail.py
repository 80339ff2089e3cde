"""Sends e-mail, if it is set up. A job does the sending, so that no request waits for it or fails."""

from datetime import date
from uuid import UUID

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from infra.encryption import decrypt, encrypt
from infra.jobs.services import JobKind
from infra.languages import words
from teams.languages import speaking_to
from teams.models import Membership, User
from teams.notifications.models import Mail

SEND = JobKind("outbound.send_mail")


def send(to: Membership, template: str, path: str, *, reader: User | None = None, **context: object) -> None:
    """Queue an e-mail that links to `path`. In the template, a blank line ends the subject line.

    It is in the language and time zone of `reader`, who by default is its recipient.
    """
    if not (settings.SENDS_MAIL and to.is_active) or to.user.email.endswith(".invalid"):
        return
    with speaking_to(reader or to.user):
        values = {name: _shown(each, is_one_line=name != "text") for name, each in context.items()}
        text = render_to_string(f"mail/{template}.txt", values | {"team": to.team, "link": Mail.LINK})
    subject, _, body = text.strip().partition("\n\n")
    subject, link = " ".join(subject.split()), encrypt(settings.PUBLIC_URL + path)
    sender = next((each for each in context.values() if isinstance(each, User)), None)
    mail = Mail(team_id=to.team_id, to=to, sender=sender, subject=subject, body=body, encrypted_link=link)
    mail.save()
    SEND.enqueue(mail)


def _shown(value: object, *, is_one_line: bool) -> object:
    """Put a value into words. Numbers and dates are left for the template to format."""
    if value is None or isinstance(value, int | date):
        return value
    text = words(value if isinstance(value, str) else str(value))
    return " ".join(text.split()) if is_one_line else text


def deliver(mail_id: UUID) -> None:
    if mail := Mail.objects.filter(pk=mail_id).select_related("to__user").first():
        body = mail.body.replace(Mail.LINK, decrypt(mail.encrypted_link))
        send_mail(mail.subject, body, None, [mail.to.user.email])
        mail.delete()
