"""The editor's views for steps that write text, and for the variables that they use."""

from uuid import UUID

from django.utils.translation import gettext as _

from infra.web.forms import require_valid
from procedures.forms import CaptureForm
from procedures.models import Procedure
from procedures.services import captures, compose_steps
from procedures.views.editor import redrawing
from teams.access import MemberRequest


@redrawing
def apply_template(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    compose_steps.apply_template(request.member, procedure, key)
    return _("The step has the template’s texts.")


@redrawing
def prompt(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    compose_steps.edit_composition(request.member, procedure, key, prompt=request.POST.get("prompt", ""))
    return _("Changed the prompt.")


@redrawing
def capture_add(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    captures.add_capture(request.member, procedure, key, **require_valid(CaptureForm(request.POST)))
    return _("Runs now note this value.")


@redrawing
def capture_remove(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    captures.remove_capture(request.member, procedure, key, request.POST.get("variable", ""))
    return _("Runs no longer note this value.")
