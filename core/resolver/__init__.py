"""Finding a recorded control on a live screen. Start at search.py, or read docs/internals/resolver.md."""

from core.resolver.context import StepContext
from core.resolver.lookalikes import with_lookalikes
from core.resolver.results import Resolution, Status, target_name
from core.resolver.search import find_element, same_wording, suggests_write

__all__ = [
    "Resolution",
    "Status",
    "StepContext",
    "find_element",
    "same_wording",
    "suggests_write",
    "target_name",
    "with_lookalikes",
]
