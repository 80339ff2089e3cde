"""How the resolver's time grows with the screen."""

import statistics
import time
from random import Random

from core.resolver import find_element
from core.screen.elements import Element, Screen
from core.screen.targets import Target

ROUNDS = 40
COLUMNS = ("Open", "Assign", "Edit", "Archive", "Delete")


def table(size, first):
    """Return a table's links. `first` numbers its records anew each time, so that no cache has seen them."""
    elements = []
    for index in range(size):
        row, column = divmod(index, len(COLUMNS))
        order, action = first + row, COLUMNS[column]
        element = Element(
            tag="a",
            role="link",
            name=action,
            attrs={"class": "button small", "href": f"/orders/{order}/{action.lower()}/"},
            row=f"Order {order}",
            nearby=f"Order {order} Shipped on time",
            selector=f"tr:nth-of-type({row + 1}) > td:nth-of-type({column + 1}) > a",
            xpath=f"/html[1]/body[1]/main[1]/table[1]/tbody[1]/tr[{row + 1}]/td[{column + 1}]/a[1]",
            rect_px=(100 * column, 40 * row, 80, 30),
        )
        elements.append(element)
    return elements


def test_ten_times_the_elements():
    random, spent = Random(0), {500: [], 5000: []}
    for _ in range(ROUNDS):
        for size, times in spent.items():
            first, index = random.randrange(10**6), random.randrange(100, size)
            # Three new rows have pushed it down.
            target, screen = (
                Target(dom=table(size, first + 3)[index - 15]),
                Screen(elements=table(size, first)),
            )
            started = time.process_time()
            found = find_element(target, screen)
            times.append(1000 * (time.process_time() - started))
            assert found.index == index
    small, large = map(statistics.median, spent.values())
    print(f"\n500 elements: {small:.1f} ms; 5,000: {large:.1f} ms; {large / small:.1f} times as long")
