"""Every API error has one shape: `{detail, field}`, where the detail starts with the field's path."""

from typing import Any

from django.http import Http404
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from core.errors import Invalid, NotFound, Refusal
from infra import outages


def body_of(refusal: Refusal) -> dict[str, str | None]:
    return {"detail": str(refusal), "field": refusal.field}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    # Importing DRF's views loads the authentication classes, which need the models.
    from rest_framework.views import exception_handler

    if isinstance(error, ValidationError):
        error = _first_fault(error.detail, "")
    elif isinstance(error, outages.CAUSES):
        error = outages.outage_for(error)
    elif isinstance(error, Http404):
        error = NotFound("There is nothing with this id in your team.", field="id")
    if isinstance(error, Refusal):
        return Response(body_of(error), status=error.status)
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"field": None, **response.data}
    return response


def describe(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Adds that shape to every operation of the schema."""
    properties = {"detail": {"type": "string"}, "field": {"type": ["string", "null"]}}
    result["components"]["schemas"]["Error"] = {
        "type": "object",
        "properties": properties,
        "required": [*properties],
    }
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["4XX"] = {"description": "Refused, with the cause.", "content": content}
    return result


def _first_fault(detail: Any, path: str) -> Invalid:
    if isinstance(detail, str):
        return Invalid(detail, field=path.lstrip(".") or "body")
    key, fault = next(
        pair for pair in (detail.items() if isinstance(detail, dict) else enumerate(detail)) if pair[1]
    )
    if key == "non_field_errors" or (isinstance(fault, str) and isinstance(detail, list)):
        return _first_fault(fault, path)
    return _first_fault(fault, f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}")
