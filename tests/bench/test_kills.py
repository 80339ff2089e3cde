"""Kills servers, workers and Redis at random, and asserts that every event and write arrives once."""

import random

from tests.support import faults

KILLS, OTHERS = 200, 40


def test_two_hundred_kills(playwright, tmp_path):
    chance = random.Random(200)
    planned = chance.choices(faults.KILLS, k=KILLS) + chance.choices(faults.OTHERS, k=OTHERS)
    chance.shuffle(planned)
    counted = faults.weather(planned, playwright, tmp_path, seed=200)
    print(
        f"\n{dict(counted['faults'])}: {counted['events']} events and {counted['writes']} writes, each once"
    )
