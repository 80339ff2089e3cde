"""Takes from a log what the miner must be able to do without."""

import re
from functools import cache
from random import Random

from core.screen.events import Event

CODES = ("id", "name", "placeholder", "title", "alt", "icon", "class")


def with_random_words(events):
    """Replace each word of every label, title and id by another, the same each time."""
    random = Random(0)
    word = cache(lambda _: "".join(random.choices("bcdfghjklmnpqrstvwxz", k=6)))

    def disguise(value, key=None):
        if isinstance(value, dict):
            return {name: disguise(each, name) for name, each in value.items()}
        if isinstance(value, str) and key in ("text", "nearby", "dialog", "row", *CODES):
            return re.sub(r"[^\W\d_]{2,}", lambda match: word(match[0].lower()), value)
        return value

    return [Event.read(disguise(each.as_json())) for each in events]


def without_addresses(events):
    return [each.replace(url=None, app=None, title=None) for each in events]
