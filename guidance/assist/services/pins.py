"""Pins, and the help document from which a client shows them."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch

from core import limits
from core.errors import Forbidden, Invalid
from core.messages import say
from core.protocol.help import Help, Page, PinView, ProcedureHelp, Signature, SiteHelp
from core.screen.urls import url_pattern
from guidance.assist.models import Pin
from guidance.runs.services import permissions
from infra.languages import active_language
from procedures.models import Procedure
from teams.models import Membership, Site
from teams.services.sites import get_or_create_site, require_recordable

LABEL_CHARS = 60


@transaction.atomic
def add_pin(
    member: Membership,
    *,
    kind: str,
    url: str,
    signature: Signature,
    text: str = "",
    procedures: Sequence[Procedure] = (),
    everywhere: bool = False,
) -> Pin:
    member.require_editor()
    require_recordable(member.team_id, url, field="url")
    if (site := get_or_create_site(member.team, url)) is None:
        raise Invalid(say("This is not the address of a web page."), field="url")
    pin = Pin(team=member.team, site=site, author=member.user, kind=kind, signature=signature.as_json())
    page = "" if everywhere else url_pattern(url)
    return edit_pin(member, pin, text=text, page=page, procedures=procedures)


@transaction.atomic
def edit_pin(
    member: Membership,
    pin: Pin,
    *,
    text: str | None = None,
    page: str | None = None,
    procedures: Sequence[Procedure] | None = None,
) -> Pin:
    member.require_editor()
    pin.text = (pin.text if text is None else text).strip()
    pin.page = (pin.page if page is None else page).strip()
    if pin.kind == Pin.Kind.TIP and not pin.text:
        raise Invalid(say("Write what the tip says."), field="text")
    if len(pin.text) > (most := limits.INSTRUCTION_CHARS if pin.kind == Pin.Kind.TIP else LABEL_CHARS):
        raise Invalid(say("Write at most {most} characters.", most=most), field="text")
    if pin.page and not pin.page.startswith("/"):
        raise Invalid(
            say("Give the address from its first slash, as in {example}.", example="/tickets/{id}"),
            field="page",
        )
    if pin.kind == Pin.Kind.LAUNCHER and procedures is not None and len(procedures) != 1:
        raise Invalid(say("Choose the one procedure that it starts."), field="procedures")
    pin.save()
    if procedures is not None:
        pin.procedures.set([*procedures, *Procedure.objects.hidden_from(member).filter(pins=pin)])
    return pin


def delete(member: Membership, pin: Pin) -> None:
    _require_all_readable(member, pin)
    pin.put_in_trash(member.user)


def restore(member: Membership, pin: Pin) -> None:
    member.require_editor()
    pin.take_from_trash()


def purge(member: Membership, pin: Pin) -> None:
    _require_all_readable(member, pin)
    pin.delete()


def _require_all_readable(member: Membership, pin: Pin) -> None:
    member.require_editor()
    if Procedure.objects.hidden_from(member).filter(pins=pin).exists():
        raise Forbidden(say("It has a guide in a limited folder, so an owner has to delete it."))


def build_help(member: Membership) -> Help:
    published = Procedure.objects.visible_to(member).in_use().order_by("published__title", "pk")
    listed, titles = defaultdict[str, dict[UUID, list[Page]]](dict), {}
    for pk, title, translated, pages in published.values_list("pk", "published__title", "titles", "pages"):
        titles[pk] = translated.get(active_language(), title)
        for page in pages:
            listed[page["site"]].setdefault(pk, []).append(Page.read(page))
    sites, features = [], permissions.features_of(member)
    readable = Site.objects.visible_to(member).exclude(capture=Site.Capture.NEVER)
    for site in readable.prefetch_related(Prefetch("pins", Pin.objects.visible_to(member))):
        pins, own = [_pin_view(each) for each in site.pins.all()], listed[str(site.pk)]
        pinned = {each: list[Page]() for pin in pins for each in pin.procedures if each in titles}
        procedures = [
            ProcedureHelp(id=pk, title=titles[pk], pages=pages) for pk, pages in (pinned | own).items()
        ]
        sites.append(
            SiteHelp(
                id=site.pk,
                name=site.name,
                origins=site.origins,
                procedures=procedures,
                pins=pins,
                features=features[site.pk],
            )
        )
    return Help(sites=sites, can_pin=member.can_edit)


def _pin_view(pin: Pin) -> PinView:
    fields = {name: getattr(pin, name) for name in ("id", "kind", "page", "signature", "text")}
    procedures = [each.pk for each in pin.procedures.all() if each.is_in_use]
    return PinView.read({**fields, "procedures": procedures})
