"""Gives every API error one shape, `{detail, field}`. The detail starts with the field's path."""

from typing import Any

from django.http import Http404
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from core.errors import Invalid, NotFound, Refusal
from core.messages import say
from infra import outages
from infra.languages import words


def error_body(refusal: Refusal) -> dict[str, str | None]:
    return {"detail": words(refusal.detail), "field": refusal.field}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # Importing DRF's views loads the authentication classes, which need the models.
    from rest_framework.views import exception_handler

    if isinstance(error, ValidationError):
        error = _first_error(error.detail, "")
    elif isinstance(error, outages.CAUSES):
        error = outages.report_outage(error)
    elif isinstance(error, Http404):
        error = NotFound(say("There is nothing with this id in your team."), field="id")
    if isinstance(error, Refusal):
        return Response(error_body(error), status=error.status)
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"field": None, **response.data}
    return response


def add_error_schema(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the error's shape to every operation of the OpenAPI schema."""
    properties = {"detail": {"type": "string"}, "field": {"type": ["string", "null"]}}
    schema = {"type": "object", "properties": properties, "required": [*properties]}
    result["components"]["schemas"]["Error"] = schema
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["4XX"] = {"description": "Refused, with the cause.", "content": content}
    return result


def _first_error(detail: Any, path: str) -> Invalid:
    if isinstance(detail, str):
        return Invalid(detail, field=path.lstrip(".") or "body")
    pairs = detail.items() if isinstance(detail, dict) else enumerate(detail)
    key, inner = next(pair for pair in pairs if pair[1])
    if key == "non_field_errors" or (isinstance(inner, str) and isinstance(detail, list)):
        return _first_error(inner, path)
    return _first_error(inner, f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}")
