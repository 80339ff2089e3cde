"""Logs of a made-up app whose tasks differ with the seed. No label means anything."""

from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from core.screen.events import Event


@dataclass(frozen=True)
class Style:
    tasks: int = 5
    times: int = 15
    strays: float = 0.03
    """The chance of a stray click before each action."""
    detours: float = 0.1
    batches: float = 0
    """The chance that a task is done again at once."""
    interruptions: float = 0
    has_one_address: bool = False
    nameless: float = 0
    """The share of controls with no name, whose paths shift."""
    has_common_start: bool = False
    """Every task begins with the same steps."""


STYLES = {
    "plain": Style(),
    "few": Style(times=4, strays=0.02),
    "batches": Style(batches=0.75),
    "one address": Style(has_one_address=True, nameless=0.5, times=25),
    "common start": Style(has_common_start=True, has_one_address=True, nameless=0.3, times=25),
    "noisy": Style(strays=0.1, detours=0.25, tasks=8),
    "interrupted": Style(interruptions=0.12),
    "two tasks": Style(tasks=2, times=30, has_one_address=True),
}


@dataclass
class Control:
    kind: str
    role: str
    name: str | None
    path: str
    page: int


@dataclass
class Form:
    fields: list
    optional: list
    button: Control
    after: list = field(default_factory=list)


class App:
    def __init__(self, random, style):
        self.random, self.style, self.numbers = random, style, count(1)
        self.home = self.clicks(random.randint(1, 2)) if style.has_common_start else []
        self.ways = [self.clicks(random.randint(1, 3)) for _ in range(max(1, style.tasks // 2))]
        self.leaving = self.clicks(1, "button") if random.random() < 0.3 else []
        self.strays = self.clicks(12, "button")
        self.tasks = []
        for _ in range(style.tasks):
            self.tasks.append(self.task())

    def control(self, kind, role, page):
        random = self.random
        name = None if random.random() < self.style.nameless else "".join(random.choices("bdfgklmnprst", k=7))
        tag = {"textbox": "input", "link": "a"}.get(role, role)
        steps = [f"{random.choice(['div', 'div', 'span'])}[{random.randint(1, 6)}]" for _ in range(3)]
        return Control(kind, role, name, "/".join([*steps, f"{tag}[1]"]), page)

    def clicks(self, number, role="link"):
        return [self.control("click", role, next(self.numbers)) for _ in range(number)]

    def form(self, like=None):
        """A new form, or another's with some of its fields changed."""
        random, page = self.random, like.button.page if like else next(self.numbers)
        fields = [self.control("input", "textbox", page) for _ in range(random.randint(2, 5))]
        if like:
            return Form([*like.fields[:2], *fields], like.optional, like.button, like.after)
        optional = [self.control("input", "textbox", page) for _ in range(random.randint(0, 2))]
        confirmation = self.clicks(1, "button") if random.random() < 0.3 else []
        return Form(
            fields[: random.randint(1, 5)], optional, self.control("click", "button", page), confirmation
        )

    def task(self):
        """A task is a list of parts. It may share its way, its form, or its whole first half with another."""
        random = self.random
        way = [*self.home, *random.choice(self.ways), *self.clicks(random.randint(0, 1))]
        other, kind = self.tasks and random.choice(self.tasks), random.random()
        if other and kind < 0.25:
            return [other[0], self.form(other[1])]
        if other and kind < 0.35 and len(other) > 2:
            return [*other[:2], self.clicks(2), self.form()]
        if other and kind < 0.45:  # The same fields and button, on another page
            form, page = other[1], next(self.numbers)
            *fields, button = (replace(each, page=page) for each in (*form.fields, form.button))
            return [[*self.home, *self.clicks(2)], Form(fields, [], button)]
        if kind > 0.65:  # It saves halfway, and may go on by the menu with which tasks begin.
            onwards = random.choice([[], [*self.home, *random.choice(self.ways)]])
            return [way, self.form(), [*onwards, *self.clicks(1)], self.form()]
        return [way, self.form()]

    def perform(self, task):
        random, controls = self.random, []
        for part in task:
            if isinstance(part, list):
                controls += part
                continue
            fields = [*part.fields, *(each for each in part.optional if random.random() < 0.4)]
            fields = random.sample(fields, len(fields)) if random.random() < 0.3 else fields
            slip = [part.button, random.choice(fields)] if random.random() < 0.07 else []
            controls += [*fields, *slip, part.button, *part.after]
        events = []
        for each in [*controls, *self.leaving]:
            if events and random.random() < self.style.strays:
                events.append(self.event(random.choice(self.strays), each.page))
            events.append(self.event(each))
        return events

    def event(self, control, page=None):
        number = page or control.page
        address = (
            "" if self.style.has_one_address else "page-" + "abcdefghij"[number % 10] * (1 + number // 10)
        )
        shifting = f"div[{self.random.randint(1, 9)}]/div[{self.random.randint(1, 3)}]"
        path = f"/html[1]/body[1]/{shifting}/{control.path}"
        return Event(
            type=control.kind,
            url=f"https://app.example/{address}",
            target={"dom": {"role": control.role, "name": control.name, "xpath": path}},
            value=f"v{next(self.numbers)}" if control.kind == "input" else None,
        )


def made_up_log(seed, style):
    """Return the events, and the true tasks as `(places, task)`."""
    random = Random(seed)
    app, events, true, task = App(random, style), [], [], 0
    weights = [random.uniform(1, 3) for _ in app.tasks]

    def add(own, task=None, places=None):
        if places is None and task is not None:
            true.append((places := [], task))
        if places is not None:
            places += range(len(events), len(events) + len(own))
        events.extend(own)
        return places

    def switch(own):
        return [Event(type="tab", url=own[0].url), *own]

    for _ in range(style.tasks * style.times):
        if random.random() >= style.batches:
            (task,) = random.choices(range(style.tasks), weights)
        if events and random.random() < style.detours:
            add(
                [
                    app.event(each)
                    for each in random.sample([*app.strays, *app.clicks(6)], random.randint(1, 3))
                ]
            )
        own = app.perform(app.tasks[task])
        if len(own) < 4 or random.random() >= style.interruptions:
            add(own, task)
            continue
        other = random.choice([each for each in range(style.tasks) if each != task])
        theirs, at = app.perform(app.tasks[other]), random.randint(2, len(own) - 2)
        middle = random.choice([len(theirs), len(theirs) // 2])
        first, second = add(own[:at], task), add(switch(theirs[:middle]), other)
        add(switch(own[at:]), places=first)
        if theirs[middle:]:
            add(switch(theirs[middle:]), places=second)
    return events, true
