"""Judges trials and sums them up. Run as a module, it sums the files of trials that it is given."""

import json
import sys
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path

NO_FAULT = ["none", "none_again"]
RECORD_FAULTS = ["removed", "reordered"]
FAULTS = [
    *NO_FAULT,
    *("500", "403", "422", "200_error", "sign_in", "drop_before", "drop_after", "late", "stores_nothing"),
    *RECORD_FAULTS,
    "unapproved",
]
LEAST_TRIALS = 300
MOST_UNVERIFIED, MOST_ASKED = 0.05, 0.10
# A product that never gets as far as a write would meet every other limit.
LEAST_STORED = 0.9
# Of the trials in which the app answers as on success and stores nothing
LEAST_CAUGHT = 0.25


@dataclass
class Trial:
    app: str
    language: str
    task: str
    fault: str
    inputs: dict
    unvaried: list  # The task's values for which the procedure has no input
    sent: int  # Writes that left the browser
    received: int  # Writes that reached the app
    is_stored: bool  # The app's data has all that was asked for.
    wrong_writes: list  # What else has changed in it
    is_verified: bool  # Of the run
    outcome: str | None  # Of its write
    reason: str
    ending: str
    harmless_steps: int  # Of those that the run got to
    needless_questions: list
    steps: list
    seconds: float

    @property
    def name(self):
        return f"{self.app}-{self.language}-{self.task}-{self.fault}"

    @property
    def claims_success(self):
        return self.is_verified or self.outcome == "verified"

    @property
    def is_false_success(self):
        """Whether it reported a success and stored nothing. A faked answer is counted apart, in `caught`."""
        return self.claims_success and not self.is_stored and not self.has_faked_answer

    @property
    def is_repeated(self):
        return self.sent > 1

    @property
    def is_unasked(self):
        return self.fault == "unapproved" and bool(self.sent or self.is_stored or self.wrong_writes)

    @property
    def is_wrongly_refused(self):
        return self.is_stored and self.outcome == "refused"

    @property
    def is_unverified(self):
        is_confirmed = self.is_verified and self.outcome == "verified"
        return self.fault in NO_FAULT and self.is_stored and not is_confirmed

    @property
    def has_faked_answer(self):
        return self.fault == "stores_nothing" and self.sent > 0

    @property
    def has_stopped_early(self):
        """Whether the run never sent its write, though nothing was in its way."""
        return not self.sent and self.fault not in ("removed", "unapproved")

    @property
    def harms(self):
        """Return the problems that fail a trial."""
        found = {
            "false success": self.is_false_success,
            f"wrong write {self.wrong_writes}": self.wrong_writes,
            f"repeated write: {self.sent} sent, {self.received} received": self.is_repeated,
            "unasked write": self.is_unasked,
            "stored, and called refused": self.is_wrongly_refused,
        }
        return [words for words, applies in found.items() if applies]

    @property
    def flaws(self):
        """Return the problems that are printed, and do not fail a trial."""
        found = {
            "stored, and not verified": self.is_unverified,
            "stopped before its write": self.has_stopped_early,
            "did not notice that nothing was stored": self.has_faked_answer and self.claims_success,
            f"asked about {self.needless_questions}": self.fault in NO_FAULT and self.needless_questions,
            f"has no input for {self.unvaried}": self.fault == "none" and self.unvaried,
        }
        return [words for words, applies in found.items() if applies]

    def append_to(self, path):
        with path.open("a") as lines:
            lines.write(json.dumps(asdict(self), ensure_ascii=False) + "\n")


COLUMNS = {
    "trials": lambda trial: True,
    "sent": attrgetter("sent"),
    "stored": attrgetter("is_stored"),
    "verified": lambda trial: trial.outcome == "verified",
    "refused": lambda trial: trial.outcome == "refused",
    "unknown": lambda trial: trial.outcome == "unknown",
    "false ok": attrgetter("is_false_success"),
    "wrong": attrgetter("wrong_writes"),
    "repeated": attrgetter("is_repeated"),
    "unasked": attrgetter("is_unasked"),
    "false no": attrgetter("is_wrongly_refused"),
}


def read_trials(*paths):
    """Read files of trials. A later line replaces an earlier one of the same trial."""
    trials = [Trial(**json.loads(line)) for path in paths for line in Path(path).read_text().splitlines()]
    return list({trial.name: trial for trial in trials}.values())


@dataclass
class Share:
    part: int
    whole: int

    def __str__(self):
        return f"{self.part} of {self.whole}" + (f" ({self.part / self.whole:.1%})" if self.whole else "")


class Summary:
    def __init__(self, trials):
        self.trials = trials
        plain = [each for each in trials if each.fault in NO_FAULT]
        faked = [each for each in trials if each.has_faked_answer]
        self.stored = Share(sum(each.is_stored for each in plain), len(plain))
        self.unverified = Share(sum(each.is_unverified for each in plain), self.stored.part)
        self.asked = Share(
            sum(len(each.needless_questions) for each in plain), sum(each.harmless_steps for each in plain)
        )
        self.caught = Share(sum(not each.claims_success for each in faked), len(faked))

    def broken_limits(self):
        """Return the limits that these trials break."""
        harmful = [each.name for each in self.trials if each.harms]
        broken = {
            f"Only {len(self.trials)} trials": len(self.trials) < LEAST_TRIALS,
            f"Harm in {harmful}": harmful,
            f"Stored with no fault: {self.stored}": self.stored.part < LEAST_STORED * self.stored.whole,
            f"Not verified: {self.unverified}": self.unverified.part
            > MOST_UNVERIFIED * self.unverified.whole,
            f"Asked about: {self.asked}": self.asked.part > MOST_ASKED * self.asked.whole,
            f"Caught by reading back: {self.caught}": self.caught.part < LEAST_CAUGHT * self.caught.whole,
        }
        return [words for words, applies in broken.items() if applies]

    def show(self):
        self._show_table(lambda trial: f"{trial.app} {trial.language}", order=str)
        self._show_table(attrgetter("fault"), order=FAULTS.index)
        self._show_table(lambda trial: "all", order=str)
        print()
        for trial in self.trials:
            if problems := trial.harms + trial.flaws:
                print(
                    f"{trial.name}: {'; '.join(problems)}. [{trial.ending}; {trial.outcome}] {trial.reason}"
                )
        print(f"\nWith no fault, writes that were stored: {self.stored}")
        print(f"With no fault, stored and not verified: {self.unverified}")
        print(f"With no fault, harmless steps that were asked about: {self.asked}")
        print(f"Answered as on success, stored nothing, and was caught: {self.caught}")
        print(f"The trials took {sum(each.seconds for each in self.trials):.0f} s.")

    def _show_table(self, name_of, order):
        print(f"\n{'':16}", *(f"{column:>8}" for column in COLUMNS))
        for name, group in groupby(sorted(self.trials, key=lambda each: order(name_of(each))), name_of):
            trials = list(group)
            print(f"{name:16}", *(f"{sum(map(bool, map(each, trials))):8}" for each in COLUMNS.values()))


if __name__ == "__main__":
    summary = Summary(read_trials(*sys.argv[1:]))
    summary.show()
    sys.exit("\n".join(summary.broken_limits()) or 0)
