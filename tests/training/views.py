"""How clients report a page: as our extension does, as a plain DOM walk does, or with hardly anything."""

import heapq
import math

from core.screen.elements import Element

OPTIONAL = ("tag", "role", "attrs", "nearby", "xpath", "rect_px", "landmark")


def choose_view(random):
    """Return a random function that reports each element of a page as a list: itself, then its wrappers."""
    dropped = {name for name in OPTIONAL if random.random() < 0.6}
    return random.choice(
        [
            lambda page: [[Element(**each)] for each in page],
            lambda page: [[Element(**without_ids(each))] for each in page],
            lambda page: [as_dom_walk(each, page, random) for each in page],
            lambda page: [as_dom_walk(each, page, random) for each in page],
            lambda page: [[Element(**{k: v for k, v in each.items() if k not in dropped})] for each in page],
        ]
    )


def without_ids(element):
    attrs = {k: v for k, v in element.get("attrs", {}).items() if k not in ("id", "name", "data-testid")}
    return element | {"attrs": attrs}


def as_dom_walk(element, page, random):
    """Return the element as a plain DOM walk reports it: with no role or name, and with its wrappers."""
    rect, text = element["rect_px"], element.get("name")
    others = (each for each in page if each is not element and each.get("name"))
    closest = heapq.nsmallest(3, others, key=lambda each: math.dist(each["rect_px"][:2], rect[:2]))
    nearby = " ".join(each["name"] for each in closest if math.dist(each["rect_px"][:2], rect[:2]) < 300)
    if random.random() < 0.25:
        nearby = random.choice(page).get("name")
    plain = Element(text=text, nearby=nearby, rect_px=rect)
    parent, _, _ = element["xpath"].rpartition("/")
    found = [plain.replace(tag=element["tag"], attrs=element.get("attrs"), xpath=element["xpath"])]
    if random.random() < 0.3:
        found.append(plain.replace(tag="span", xpath=f"{element['xpath']}/span[1]"))
    if parent.rpartition("/")[2].startswith("li"):
        found.append(plain.replace(tag="li", xpath=parent))
    return found
