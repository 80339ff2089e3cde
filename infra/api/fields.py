"""Serializer fields for pydantic documents, strict text and the ids of visible objects."""

from typing import Any

from django.db import models
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.types import OpenApiTypes
from pydantic import BaseModel
from rest_framework import serializers

IMAGE = {(200, "image/*"): OpenApiTypes.BINARY}


class DocumentField(serializers.JSONField):
    """A JSON field with a document's OpenAPI schema. The service that takes the value validates it."""

    def __init__(self, document: type[BaseModel], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.document = document


class DumpedField(DocumentField):
    """A `DocumentField` whose value is a document object, not stored JSON."""

    def to_representation(self, value: Any) -> Any:
        return value.as_json()


class DocumentFieldSchema(OpenApiSerializerFieldExtension):
    target_class = DocumentField
    match_subclasses = True

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        return auto_schema.resolve_serializer(self.target.document, direction).ref


class TextField(serializers.CharField):
    """A `CharField` that refuses numbers, which DRF's own converts to text."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class ModelSerializer(serializers.ModelSerializer):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.CharField: TextField,
        models.TextField: TextField,
    }


class VisibleField(serializers.PrimaryKeyRelatedField):
    """The id of an object that the token's member may see."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(pk_field=serializers.UUIDField(), **kwargs)

    def get_queryset(self) -> Any:
        queryset: Any = super().get_queryset()
        return queryset.visible_to(self.context["request"].auth)
