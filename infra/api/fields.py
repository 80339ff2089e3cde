"""Serializer fields: typed documents with their own schemas in the API's description, and strict text."""

from typing import Any

from django.db import models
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


class DumpedField(DocumentField):
    """For a document that is not stored as JSON."""

    def to_representation(self, value: Any) -> Any:
        return value.as_json()


class DocumentFieldSchema(OpenApiSerializerFieldExtension):
    target_class = DocumentField
    match_subclasses = True

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        return auto_schema.resolve_serializer(self.target.document, direction).ref


class TextField(serializers.CharField):
    """DRF's own takes a number for text."""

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
