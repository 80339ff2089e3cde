from uuid import UUID

from django.db import transaction

from composer.models import Template
from composer.text.outputs import as_json, read_outputs
from core.errors import Invalid, Outdated
from core.messages import say
from teams import activity
from teams.models import Membership


@transaction.atomic
def save_template(
    member: Membership,
    template: Template | None,
    *,
    name: str | None = None,
    description: str | None = None,
    outputs: object = None,
    seen: str = "",
    **choices: UUID | None,
) -> Template:
    """Create or update a template.

    `seen` is the fingerprint that it must still have. `choices` may name the `procedure` whose data it
    offers.
    """
    member.require_editor()
    saved = (
        Template.objects.select_for_update().get(pk=template.pk) if template else Template(team=member.team)
    )
    if template and seen not in ("", saved.fingerprint):
        raise Outdated(say("{editor} has changed this template meanwhile.", editor=saved.updated_by))
    if name is not None or template is None:
        saved.name = " ".join((name or "").split())
        if not 0 < len(saved.name) <= 200:
            raise Invalid(say("Write between 1 and 200 characters."), field="name")
    if description is not None:
        saved.description = description.strip().replace("\r\n", "\n")
    if outputs is not None or template is None:
        saved.outputs = as_json(read_outputs(outputs))
    saved.offers_data_of = choices.get("procedure", saved.offers_data_of)
    saved.updated_by = member.user
    saved.save()
    return saved


def delete(member: Membership, template: Template) -> None:
    """Move a template to the trash. Steps keep their copies."""
    member.require_editor()
    template.put_in_trash(member.user)


def restore(member: Membership, template: Template) -> None:
    member.require_editor()
    template.take_from_trash()


@transaction.atomic
def purge(member: Membership, template: Template) -> None:
    member.require_editor()
    activity.log(
        member, activity.Kind.DELETED, say("deleted the template “{template}” for good.", template=template)
    )
    template.delete()
