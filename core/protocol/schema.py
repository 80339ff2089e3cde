"""Prints the JSON Schema from which `make protocol` generates the TypeScript types."""

import json
import sys
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from core.documents import Document
from core.protocol.help import Help
from core.protocol.inquiries import InquiryView, NewInquiry
from core.protocol.messages import ClientMessage, ServerMessage
from core.protocol.uploads import BlurUpload, EffectsUpload, EventUpload, ResultUpload, ScreenUpload


class Protocol(Document):
    client: ClientMessage
    server: ServerMessage
    upload: EventUpload | BlurUpload | EffectsUpload | ResultUpload | ScreenUpload
    inquiry: NewInquiry | InquiryView
    help: Help


class ForTypeScript(GenerateJsonSchema):
    """Drops what would only clutter the types, and writes tuples in the form the generator reads."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().tuple_schema(schema)
        result["items"] = result.pop("prefixItems")
        return result

    def list_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "array", "items": self.generate_inner(schema["items_schema"])}

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_field_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().model_field_schema(schema)
        if "$ref" in result:
            # A reference with a description of its own would become a second copy of the type.
            return {"allOf": [result]}
        return result


if __name__ == "__main__":
    json.dump(Protocol.model_json_schema(schema_generator=ForTypeScript), sys.stdout)
