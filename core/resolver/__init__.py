"""Finding a recorded control on a live screen. Start at search.py, or read docs/internals/resolver.md."""

from core.resolver.lookalikes import with_lookalikes
from core.resolver.results import Resolution, Status, called
from core.resolver.search import find_element, says_it_writes, says_the_same

__all__ = [
    "Resolution",
    "Status",
    "called",
    "find_element",
    "says_it_writes",
    "says_the_same",
    "with_lookalikes",
]
