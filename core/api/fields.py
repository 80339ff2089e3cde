"""Typed documents inside serializers, with their own schemas in the API's description."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.types import OpenApiTypes
from pydantic import BaseModel
from rest_framework import serializers

IMAGE = {(200, "image/*"): OpenApiTypes.BINARY}


class DocumentField(serializers.JSONField):
    """Only describes. The service that takes the value validates it."""

    def __init__(self, document: type[BaseModel], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.document = document


class DocumentFieldSchema(OpenApiSerializerFieldExtension):
    target_class = DocumentField

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        return auto_schema.resolve_serializer(self.target.document, direction).ref
