"""Changes a page at random, as a release might. The rates are guesses, and the weights depend on them."""

import copy
import re
import string
from collections import defaultdict

from core.language.meaning import wording_of
from core.language.vocabulary import PHRASES, SIMILAR

# From no change to a redesign.
SEVERITIES = (0, 0.1, 0.3, 0.3, 0.6, 0.6, 1, 1)


class Release:
    """A random set of changes. It keeps the elements' order, so an element's index is its answer."""

    def __init__(self, random, pool):
        self.random, self.pool = random, pool
        self.severity = random.choice(SEVERITIES)

    def of(self, page):
        page = copy.deepcopy(page)
        for change in (self.reorder, self.rearrange, self.restyle, self.rename, self.reroute):
            change(page)
        for element in page:
            for change in (self.reword, self.recast):
                change(element)
        return page

    def happens(self, rate):
        return self.random.random() < rate * self.severity

    def word(self):
        return self.random.choice(self.random.choice(self.pool)["name"].split())

    def noise(self):
        return "".join(self.random.choices(string.ascii_lowercase, k=6))

    def reorder(self, page):
        """Shift the items of lists, as when one is added or removed."""
        for items in lists_in(page):
            if len(items) > 1 and self.happens(0.7):
                moving = items[self.random.randrange(len(items) - 1) :][:: self.random.choice([1, -1])]
                for element, place in zip(
                    moving, [place_of(each) for each in moving[1:] + moving[:1]], strict=True
                ):
                    put(element, place)

    def rearrange(self, page):
        gauss, severity = self.random.gauss, self.severity
        shift = [gauss(0, 60 * severity) * self.happens(1) for _ in "xy"]
        stretch = 1 + abs(gauss(0, 0.5)) * self.happens(1)
        regions, is_wrapped = defaultdict(list), self.happens(1.2)
        for element in page:
            regions[re.sub(r"\[\d+]", "", element["xpath"]).rsplit("/", 3)[0]].append(element)
        for elements in regions.values():
            moves, is_rebuilt = self.happens(0.45), self.happens(0.7)
            dx, dy = (each + gauss(0, 350 if moves else 25 * severity) for each in shift)
            scale = [2 ** gauss(0, 0.5) if self.happens(0.8) else 1 for _ in "wh"]
            branch = "".join(f"/div[{self.random.randint(1, 3)}]" for _ in range(self.random.randint(1, 7)))
            tail, landmark = (
                self.random.randint(1, 3),
                self.random.choice(["main", "navigation", "banner", None]),
            )
            for element in elements:
                x, y, width, height = element["rect_px"]
                element["rect_px"] = [x + dx, y * stretch + dy, width * scale[0], height * scale[1]]
                if is_rebuilt:
                    element["xpath"] = "/".join(
                        [f"/html[1]/body[1]{branch}", *element["xpath"].split("/")[-tail:]]
                    )
                elif is_wrapped:
                    element["xpath"] = element["xpath"].replace("/body[1]", "/body[1]/div[2]")
                if moves:
                    element["landmark"] = landmark
                if moves or self.happens(0.3):
                    element["nearby"] = self.random.choice(self.pool).get("nearby")

    def restyle(self, page):
        rate = 1 / max(self.severity, 0.01) if self.happens(0.6) else 0.3
        new = defaultdict(
            lambda: self.happens(rate) and self.random.choice([self.noise(), f"css-{self.noise()}"])
        )
        for attrs in attributes_of(page, "class"):
            attrs["class"] = " ".join(new[name] or name for name in attrs["class"].split())

    def rename(self, page):
        for name, rate in (("id", 0.4), ("name", 0.12), ("data-testid", 0.2)):
            is_sweeping = self.happens(rate)
            for attrs in attributes_of(page, name):
                if is_sweeping or self.happens(0.1):
                    number = self.random.randrange(100, 999)
                    attrs[name] = self.random.choice(
                        ["", f"{self.word()}-{attrs[name]}", self.noise(), f"e{number}"]
                    )

    def reroute(self, page):
        is_sweeping = self.happens(0.15)
        for attrs in attributes_of(page, "href"):
            href = attrs["href"].rstrip("/")
            if is_sweeping:
                attrs["href"] = f"/app{href}"
            elif self.happens(0.4):
                parent, word = href.rpartition("/")[0], self.word().lower()
                attrs["href"] = self.random.choice(
                    [
                        f"{href}?{word}=1",
                        f"{href}/{word}",
                        f"{parent}/{word}",
                        f"/{word}{href}",
                        f"/{word}",
                        "#",
                    ]
                )

    def reword(self, element):
        if not self.happens(0.3):
            return
        label = element.get("name") or ""
        words, terms = label.split(), wording_of(label).terms
        known = [term for term in terms if term in PHRASES]
        options = {
            f"{label} {self.word()}": 3,
            f"{self.word()} {label}": 2,
            f"{self.word()} {self.word()}": 1.5,
        }
        if len(words) > 1:
            options |= {" ".join(words[1:]): 2, " ".join(words[:-1]): 2}
            options |= {" ".join([self.word(), *words[1:]]): 1, " ".join([*words[:-1], self.word()]): 1}
        if words:
            options |= {f"{label} ({self.random.randrange(40)})": 1, f"Your {label}": 1.5, "": 1.5}
        if known:
            term = self.random.choice(
                [known[0], known[0], *sorted(b for a, b in SIMILAR if a == known[0])[:1]]
            )
            options[" ".join([self.random.choice(PHRASES[term][:3]), *words[1:]])] = 4
        element["name"] = self.random.choices(list(options), list(options.values()))[0].strip()
        if label and not element["name"]:
            picture = known[0][1:] if known and self.random.random() < 0.8 else self.noise()
            element.setdefault("attrs", {})["icon"] = f"icon-{picture}"

    def recast(self, element):
        if element.get("role") in ("link", "button") and self.happens(0.2):
            tags = {"link": "a", "button": "button", "menuitem": "li", "tab": "button", None: "div"}
            element["role"] = self.random.choice(list(tags))
            element["tag"] = tags[element["role"]]
            if element["tag"] != "a":
                element.get("attrs", {}).pop("href", None)
        if self.happens(0.15):
            element["row"] = None
        if self.happens(0.03):
            element["dialog"] = None if element.get("dialog") else self.word()
        if self.happens(0.02):
            element["frame_path"] = ["content"]


def attributes_of(page, name):
    return [element["attrs"] for element in page if element.get("attrs", {}).get(name)]


def lists_in(page):
    lists = defaultdict(list)
    for element in page:
        lists[re.sub(r"\[\d+]", "", element["xpath"])].append(element)
    return list(lists.values())


def place_of(element):
    """Return what belongs to a position in a list and not to the item: corner, path and numbered id."""
    own = element.get("attrs", {}).get("id", "")
    return element["rect_px"][:2], element["xpath"], own if re.search(r"\d", own) else None


def put(element, place):
    corner, element["xpath"], numbered_id = place
    element["rect_px"] = [*corner, *element["rect_px"][2:]]
    if numbered_id:
        element.setdefault("attrs", {})["id"] = numbered_id
