"""Connects `scim2-server`, which speaks the protocol, to one team's data."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, cast

import scim2_models as scim
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import transaction
from django.db.models import Q
from scim2_models.path import expressions
from scim2_server.handler import ScimHandler
from scim2_server.requests import ScimRequest
from scim2_server.responses import ScimResponse
from scim2_server.service import ScimService
from scim2_server.storage import ScimStorage, SearchPage

from core import limits
from core.documents import storable_text
from core.errors import Refusal
from core.language.text import caseless
from teams.models import Team
from teams.scim import groups, users

KINDS: dict[str | None, Any] = {"User": users, "Group": groups}
CONFIG = {
    "patch": {"supported": True},
    "filter": {"supported": True, "maxResults": limits.SCIM_RESULTS},
    "bulk": {"supported": False, "maxOperations": 0, "maxPayloadSize": 0},
    **{each: {"supported": False} for each in ("changePassword", "sort", "etag")},
    "authenticationSchemes": [
        {"type": "oauthbearertoken", "name": "Token", "description": "A token that an owner has made."}
    ],
}
# Entra ID removes a member by `value`, and sets `emails[type eq "work"].value` where there is no such entry.
POLICY = scim.ScimPolicy(
    unknown=scim.ScimPolicy.Unknown.ignore,
    remove_value_as_filter=scim.ScimPolicy.RemoveValue.apply,
    unmatched_path_filter=scim.ScimPolicy.UnmatchedPathFilter.create,
    comparison_key=lambda attribute, text: text if attribute.case_exact else caseless(text),
)


class Service(ScimService):
    def patch_response(self, base_url: str, resource: Any, response_parameters: Any) -> ScimResponse:
        """Answer with a changed user, which Okta and Entra ID expect. A group may be huge, so it gets 204."""
        respond = self.replacement_response if isinstance(resource, scim.User) else super().patch_response
        return respond(base_url, resource, response_parameters)


SERVICE = Service(
    scim.ScimProvider(
        [users.LenientUser, scim.EnterpriseUser, scim.Group],
        [scim.ResourceType.from_resource(each.Resource) for each in KINDS.values()],
        scim.ServiceProviderConfig.model_validate(CONFIG),
        POLICY,
    )
)


def answer(team: Team, request: ScimRequest) -> ScimResponse:
    try:
        writes = request.method != "GET" and not request.path.endswith("/.search")
        return ScimHandler(SERVICE, TeamStorage(team, writes)).handle(request)
    except scim.SCIMException as error:
        return SERVICE.error_response(error)
    except Refusal as refusal:
        return refuse(refusal)


def refuse(refusal: Refusal) -> ScimResponse:
    invalid = "invalidSyntax" if refusal.field == "body" else "invalidValue"
    kind = invalid if refusal.status == 400 else None
    error = scim.Error(status=refusal.status, scim_type=kind, detail=str(refusal.message))
    return SERVICE.error_response(scim.SCIMException.from_error(error))


class TeamStorage(ScimStorage):
    def __init__(self, team: Team, writes: bool) -> None:
        self.team, self.writes = team, writes

    @contextmanager
    def operation(self) -> Iterator[None]:
        """Take a team's changes one at a time, since each reads a resource and then writes all of it."""
        with transaction.atomic() if self.writes else nullcontext():
            if self.writes:
                Team.objects.select_for_update(no_key=True).get(pk=self.team.pk)
            yield

    def get(self, resource_type: Any, resource_id: str, *, response_parameters: Any = None) -> Any:
        row = self._find(resource_type, resource_id)
        return KINDS[resource_type.name].to_resources(
            [row], with_members=_shows_members(response_parameters)
        )[0]

    def search(self, resource_types: list[Any], search_request: Any, *, position: Any = None) -> SearchPage:
        wanted, start, count = search_request.filter, search_request.start_index_0 or 0, search_request.count
        page, total = list[Any](), 0
        for kind in (KINDS[each.name] for each in resource_types):
            rows = kind.rows(self.team).filter(_narrow(kind, wanted))
            if wanted:
                resources = kind.to_resources(rows, with_members="members" in str(wanted).lower())
                rows = [row for row, each in zip(rows, resources, strict=True) if wanted.match(each)]
            size = len(rows) if wanted else rows.count()
            shown = list(rows[min(max(start - total, 0), size) :][: count - len(page)])
            page += kind.to_resources(shown, with_members=_shows_members(search_request))
            total += size
        return SearchPage(total, page)

    def create(self, resource_type: Any, resource: Any) -> Any:
        return self.get(resource_type, KINDS[resource_type.name].create(self.team, resource).pk)

    def update(self, resource_type: Any, resource: Any, *, expected_version: str | None = None) -> Any:
        KINDS[resource_type.name].update(self._find(resource_type, resource.id), resource)
        return self.get(resource_type, resource.id)

    def delete(self, resource_type: Any, resource_id: str, *, expected_version: str | None = None) -> None:
        KINDS[resource_type.name].delete(self._find(resource_type, resource_id))

    def _find(self, resource_type: Any, resource_id: str) -> Any:
        with suppress(ObjectDoesNotExist, ValidationError):
            return KINDS[resource_type.name].rows(self.team).get(pk=resource_id)
        raise scim.NotFoundException(detail=f"No {resource_type.name.lower()} has the id {resource_id!r}.")


def _narrow(kind: Any, wanted: Any) -> Q:
    """Let the database answer the look-up that a provider makes before it creates each resource."""
    node = wanted and wanted.ast
    if isinstance(node, expressions.Comparison) and node.op == "eq" and isinstance(node.value, str):
        return cast(Q, kind.narrow(str(node.attr_path).lower(), storable_text(node.value)))
    return Q()


def _shows_members(parameters: Any) -> bool:
    return "members" not in [
        str(each).lower() for each in getattr(parameters, "excluded_attributes", None) or []
    ]
