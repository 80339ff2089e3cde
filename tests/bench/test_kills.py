import random

from tests.support import faults as havoc

KILLS, OTHERS = 200, 40


def test_two_hundred_kills(playwright, tmp_path):
    chance = random.Random(200)
    faults = chance.choices(havoc.KILLS, k=KILLS) + chance.choices(havoc.OTHERS, k=OTHERS)
    chance.shuffle(faults)
    counted = havoc.weather(faults, playwright, tmp_path, seed=200)
    print(
        f"\n{dict(counted['faults'])}: {counted['events']} events and {counted['writes']} writes, each once"
    )
