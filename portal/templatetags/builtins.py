import re
import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, npgettext_lazy

from core.screen.bindings import PLACEHOLDER, Binding
from core.screen.framing import Framing, frame_target
from core.screen.targets import Target
from infra.languages import words
from portal.middleware import FORM_ID_FIELD
from portal.navigation import Menu, build_menu
from procedures import folder_limits
from procedures.models import Procedure
from teams.middleware import TEAM_FIELD
from teams.models import Membership

# A name in the quotation marks of English, German, French and Spanish, or Japanese.
QUOTED = re.compile(r"“([^“”]+)”|„([^„“”]+)[“”]|«\s*([^«»]+?)\s*»|「([^「」]+)」")
# Some languages decline a unit that stands with “ago”, so Django's own translations do not fit.
UNITS_AGO: dict[str, Any] = {
    "year": npgettext_lazy("ago", "%(num)d year", "%(num)d years", "num"),
    "month": npgettext_lazy("ago", "%(num)d month", "%(num)d months", "num"),
    "week": npgettext_lazy("ago", "%(num)d week", "%(num)d weeks", "num"),
    "day": npgettext_lazy("ago", "%(num)d day", "%(num)d days", "num"),
    "hour": npgettext_lazy("ago", "%(num)d hour", "%(num)d hours", "num"),
    "minute": npgettext_lazy("ago", "%(num)d minute", "%(num)d minutes", "num"),
}

register = template.Library()
register.filter(words)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Render the CSRF field with the form's team and id. It overrides Django's tag to reach every form."""
    fields = {"csrfmiddlewaretoken": context.get("csrf_token"), FORM_ID_FIELD: secrets.token_urlsafe(12)}
    if member := getattr(context.get("request"), "member", None):
        fields[TEAM_FIELD] = member.team_id
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.simple_tag(takes_context=True)
def asked_language(context: template.Context) -> str:
    """Render the query that passes a page's `?language=` on to a link."""
    return f"?language={translation.get_language()}" if "language" in context["request"].GET else ""


@register.simple_tag
def icon(name: str) -> str:
    """Render a Lucide icon. The build finds the names by reading the templates."""
    sprite = static("icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag(takes_context=True)
def section(context: template.Context, view: str, prefix: str = "") -> str:
    """Render a navigation link's attributes. It is current if the view's name has one of the prefixes."""
    name = context["request"].resolver_match.view_name
    current = name.startswith(tuple(prefix.split()) or view)
    return format_html('href="{}" aria-current="{}"', reverse(view), "page" if current else "false")


@register.simple_tag(takes_context=True)
def menu(context: template.Context) -> Menu | None:
    request = context["request"]
    return request.member and build_menu(request.member, getattr(request.resolver_match, "view_name", ""))


@register.filter
def emphasised(instruction: str) -> SafeString:
    """Set the quoted names in bold, since they are what a reader looks for in the app."""
    return mark_safe(QUOTED.sub(r"<b><bdi>\1\2\3\4</bdi></b>", escape(words(instruction))))


@register.filter
def with_placeholders(instruction: str, binding: Binding) -> SafeString:
    """Emphasise an instruction, and show each placeholder as its input's label."""
    slots = binding.placeholders

    def chip(found: re.Match[str]) -> str:
        return format_html("<var>{}</var>", words(slots[found[0]].label)) if found[0] in slots else found[0]

    return mark_safe(PLACEHOLDER.sub(chip, emphasised(instruction)))


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return ngettext("{count} s", "{count} s", round(seconds)).format(count=round(seconds))
    total = round(seconds / 60)
    hours, minutes = divmod(total, 60) if total >= 90 else (0, total)
    in_minutes = ngettext("{count} min", "{count} min", minutes).format(count=minutes)
    if not hours:
        return in_minutes
    in_hours = ngettext("{count} h", "{count} h", hours).format(count=hours)
    # Translators: A duration, such as “2 h” and “5 min”.
    return _("{hours} {minutes}").format(hours=in_hours, minutes=in_minutes)


@register.filter
def ago(moment: datetime) -> str:
    if timezone.now() - moment < timedelta(minutes=1):
        text = _("just now")
    else:
        # Translators: The time is one of the entries with the context “ago”, such as “2 days”.
        text = _("{time} ago").format(time=timesince(moment, time_strings=UNITS_AGO, depth=1))
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@register.inclusion_tag("portal/screenshot.html")
def screenshot(
    url: str,
    image: Any,
    target: Target | None,
    description: str,
    whole: bool = False,
    framing: Framing | None = None,
    small: bool = False,
    label: str = "",
) -> dict[str, Any]:
    """Render a screenshot, whole or zoomed to its target, with the marker drawn over it."""
    framing = framing or frame_target((image.width, image.height), target)
    if whole:
        framing = replace(framing, view=(0, 0, image.width, image.height))
    texts = {"description": words(description), "label": words(label)}
    return {"url": url, "image": image, "framing": framing, "small": small, **texts}


@register.filter
def readable_by(procedure: Procedure, request: HttpRequest) -> bool:
    """Whether the procedure is outside the reader's hidden folders, which are looked up once for a page."""
    known = vars(request)
    if "hidden_folders" not in known:
        known["hidden_folders"] = folder_limits.hidden_from(known["member"])
    return procedure.folder_id not in known["hidden_folders"]


@register.filter
def editable_by(procedure: Procedure, member: Membership) -> bool:
    return folder_limits.may_edit(member, procedure.folder_id)
