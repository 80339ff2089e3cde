from datetime import UTC, datetime
from typing import Any

from django_filters import IsoDateTimeFilter

from core.errors import Invalid
from core.messages import say


class Since(IsoDateTimeFilter):
    """A filter for the rows created at or after a time."""

    def __init__(self) -> None:
        super().__init__("created_at", "gte")

    def filter(self, qs: Any, value: datetime | None) -> Any:
        try:
            # PostgreSQL accepts fewer UTC offsets than ISO 8601 allows.
            return super().filter(qs, value and value.astimezone(UTC))
        except OverflowError:
            raise Invalid(say("This date is out of range."), field="since") from None
