from datetime import UTC, datetime
from typing import Any

from django_filters import IsoDateTimeFilter

from core.errors import Invalid


class Since(IsoDateTimeFilter):
    """What was created from then on."""

    def __init__(self) -> None:
        super().__init__("created_at", "gte")

    def filter(self, qs: Any, value: datetime | None) -> Any:
        try:
            # PostgreSQL takes fewer offsets than ISO 8601 has.
            return super().filter(qs, value and value.astimezone(UTC))
        except OverflowError:
            raise Invalid("This is outside the calendar.", field="since") from None
