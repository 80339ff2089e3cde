"""Differences that rule a control out however alike it is, since neighbours share nearly everything else.

These are rules and not weights, because such cases are rare in training data and do the most harm.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.language.counts import has_a_count, has_an_amount
from core.language.meaning import Relation, Wording, act_differently, relate, wording_of
from core.language.text import matches_text
from core.language.vocabulary import ACTIONS, CONTAINERS, RECORD_ACTIONS, WRITE_ACTIONS
from core.messages import say
from core.resolver import signals
from core.resolver.features import Features, code_terms
from core.resolver.relabelling import ANOTHER_ICON, ANOTHER_NUMBER, describe_relabelling
from core.resolver.results import Caution
from core.resolver.signals import Pair
from core.resolver.twins import ANOTHER_ITEM, find_twin_doubt

_QUOTED = re.compile(r"[“„«「\"][^“”«»「」\"]*[”“»」\"]|(?<!\w)['‘].*['’](?!\w)")
# Generic buttons, which any dialog may have.
_ANSWERS = frozenset({"=yes", "=no", "=confirm", "=next", "=submit", "=save", "=apply", "=cancel", "=close"})

# A page that grows moves its lower parts down, but seldom to this many times their depth.
SECTION_RATIO = 2.5

# The reasons are built once, since the rules run for every candidate.
OPPOSITE = say("It says the opposite.")
ANOTHER_REACH = say("It affects more, or less, than the recorded control.")
ANOTHER_ACTION = say("It does something else.")
DOES_MORE = say("It does more, or less.")
DELETES_MORE = say("It may delete more than the recorded control.")
ANOTHER_MEANING = say("Its icon stands for something else.")
ONLY_A_MENU = say("It only opens a menu.")
ONLY_A_LABEL = say("It is only a field’s label.")
NO_CONTROL = say("One is a control and the other is not.")
ANOTHER_KIND = say("It is another kind of control.")
ANOTHER_SECTION = say("It is in another part of the page.")
ANOTHER_SHORTCUT = say("It has another keyboard shortcut.")
ANOTHER_FIELD = say("It fills in another field.")
ANOTHER_ROW = say("It is in another row.")
ANOTHER_RECORD = say("It leads to another record.")
ANOTHER_TOPIC = say("The text around it is about something else.")
ANOTHER_DIALOG = say("It is in another dialog.")
NOT_IN_A_DIALOG = say("It is not in a dialog.")
IN_A_DIALOG = say("It answers a dialog.")
ANOTHER_QUESTION = say("It answers another question.")


class Veto(NamedTuple):
    reason: str
    is_final: bool = True
    """If false, the control may still be the target, but a person has to confirm it."""
    is_strict: bool = False
    """The veto applies only because the step may write."""


ANOTHER_LABEL = Veto(say("It has another label."), is_final=False)


class Case(NamedTuple):
    """A pair to judge, with what the veto rules need to know about the rest of the screen."""

    pair: Pair
    others: Sequence[Features]
    """The other controls on the shortlist."""
    is_identified: bool
    """Only this control has the target's id, name, test id or address."""
    caution: Caution

    @property
    def careful(self) -> bool:
        return self.caution >= Caution.WARY

    @property
    def twins(self) -> list[Features]:
        """The other controls that have this one's label."""
        own = self.pair
        if own.relation is not None and own.relation < Relation.SIMILAR:
            return []
        return [each for each in self.others if each.twin_key == own.new.twin_key]


def by_label(case: Case) -> Veto | None:
    match case.pair.relation:
        case Relation.OPPOSITE:
            return Veto(OPPOSITE)
        case Relation.WIDER:
            return Veto(ANOTHER_REACH)
        case Relation.OTHER_ACTION:
            return Veto(ANOTHER_ACTION)
        case _ if case.pair.is_translated:
            return None
        case Relation.DOES_MORE if case.pair.old.kind not in ("field", "choice"):
            return Veto(DOES_MORE, is_final=False)
        case Relation.UNRELATED | Relation.OTHER_OBJECT if not case.pair.shares_a_unique_verb:
            if not (case.pair.has_the_same_address or (case.pair.has_the_same_purpose and not case.careful)):
                return ANOTHER_LABEL
    return None


def by_scope(case: Case) -> Veto | None:
    """Doubt a delete that now names a container: "Delete" may be "Delete comment", not "Delete account"."""
    old, new = case.pair.old, case.pair.new
    if not (case.careful and old.label and new.label and "=delete" in new.label.meant):
        return None
    known = old.label.meant | old.nearby | old.names | (old.dialog.meant if old.dialog else set())
    if (new.label.meant - known) & CONTAINERS and not case.pair.has_the_same_address:
        return Veto(DELETES_MORE, is_final=False)
    return None


def by_icon(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    before, after = (each.label.meant if each.label else each.icon for each in (old, new))
    if not case.pair.labels and act_differently(before, after):
        return Veto(ANOTHER_MEANING)
    are_pictures = old.element.attr("icon") and new.element.attr("icon") and before and after
    if are_pictures and not old.has_a_bare_icon and before.isdisjoint(after) and not case.is_identified:
        return Veto(ANOTHER_ICON, is_final=False)
    return None


def by_kind(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    kinds = {old.kind, new.kind}
    if case.careful and kinds == {"press"} and new.opens_something and not old.opens_something:
        return None if case.is_identified else Veto(ONLY_A_MENU, is_final=False)
    if old.kind == "field" and new.tag == "label":
        return Veto(ONLY_A_LABEL, is_final=False)
    if len(kinds) == 1 or "" in kinds:
        return None
    if "text" in kinds:
        return Veto(NO_CONTROL) if old.role and new.role else None
    return Veto(ANOTHER_KIND) if "field" in kinds and "choice" not in kinds else None


def by_section(case: Case) -> Veto | None:
    """Doubt a control at the other end of a long page, since a footer repeats the header's links."""
    pair, old, new = case.pair, case.pair.old, case.pair.new
    if not (old.rect and new.rect) or old.row or signals.selector(pair) or signals.identifier(pair):
        return None
    upper, lower = sorted([old.rect[1], new.rect[1]])
    if lower - upper < 2 * signals.FAR or lower < SECTION_RATIO * upper:
        return None
    # A recording that shows no other such control vouches for this one, unless a namesake has stayed put.
    has_stayed = any((signals.Pair(old, each).distance or math.inf) < signals.FAR for each in case.twins)
    is_doubtful = has_stayed or old.lookalikes is None
    return Veto(ANOTHER_SECTION, is_final=False) if is_doubtful else None


def by_shortcut(case: Case) -> Veto | None:
    old, new = (each.label and each.label.keys for each in (case.pair.old, case.pair.new))
    if old and new and old != new and not case.is_identified:
        return Veto(ANOTHER_SHORTCUT, is_final=False)
    return None


def by_field_name(case: Case) -> Veto | None:
    old, new = (code_terms(each.field_name) for each in (case.pair.old, case.pair.new))
    if case.pair.old.kind != "press" and signals.are_siblings(old, new):
        return Veto(ANOTHER_FIELD, is_final=False)
    return None


def by_number(case: Case) -> Veto | None:
    """Veto a changed number that identifies a record, as in "Invoice 2", but not a count or an amount."""
    pair = case.pair
    if not pair.labels or (pair.relation or 0) < Relation.SIMILAR or pair.relation == Relation.SAME:
        return None
    old, new = pair.labels
    if not (old.numbers and new.numbers) or set(old.numbers) & set(new.numbers) == set(old.numbers):
        return None
    if case.is_identified and signals.address(pair) in (None, 1):
        return None
    if any(twin.label and twin.label.numbers != new.numbers for twin in case.twins):
        return Veto(ANOTHER_NUMBER)
    labels = [each.element.label for each in (pair.old, pair.new)]
    if any(map(has_a_count, labels)) and signals.address(pair) != 0.5:
        return None
    if has_an_amount(labels[0]) and pair.old.was_alone:
        return None
    return Veto(ANOTHER_NUMBER, is_final=False)


def by_row(case: Case) -> Veto | None:
    old, new = case.pair.old.row, case.pair.new.row
    if not (old and new) or old.letters == new.letters:
        return None
    is_reworded = relate(old, new) >= Relation.LONGER and set(old.numbers) <= set(new.numbers)
    if case.is_identified and (is_reworded or signals.address(case.pair) == 1):
        return None
    return Veto(ANOTHER_ROW, is_final=not is_reworded)


def by_record(case: Case) -> Veto | None:
    """Veto a control in another item of a list that is no table, judging by its link and the nearby text."""
    old, new = case.pair.old, case.pair.new
    if (old.row and new.row) or signals.address(case.pair) == 1:
        return None
    twins = [twin for twin in case.twins if twin.template == new.template and not new.is_repeated_by(twin)]
    # A record's own page has one "Delete" too, which serves whichever record is open.
    is_listed = twins or (old.is_per_record and (old.is_in_a_list or (case.careful and not old.was_alone)))
    if is_listed and signals.address(case.pair) == 0.5:
        return Veto(ANOTHER_RECORD, is_final=bool(twins))
    said = old.label.meant if old.label else old.icon & RECORD_ACTIONS
    if not is_listed or (old.role, old.tag) != (new.role, new.tag) or old.dialog != new.dialog:
        return None
    usual = new.nearby.intersection(*(twin.nearby for twin in twins)) if twins else frozenset()
    before, after = (each.nearby - usual - said for each in (old, new))
    if not (before and after) or (case.is_identified and not old.is_in_a_list):
        return None
    ids = [{term for term in each if term.isdecimal() and len(term) > 2} for each in (before, after)]
    if (all(ids) and ids[0].isdisjoint(ids[1])) or len(before & after) <= min(len(before), len(after)) / 2:
        return Veto(ANOTHER_TOPIC, is_final=False)
    return None


def by_dialog(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    if old.dialog and new.dialog and old.dialog.letters and new.dialog.letters:
        # A `*` stands for the record that the recorded title named.
        if "*" in (title := old.element.dialog or "") and matches_text(title, new.element.dialog or ""):
            return None
        titles = _dialog_title(old), _dialog_title(new)
        relation = relate(*titles)
        # "Delete user" is not "Delete user group".
        is_narrower = relation == Relation.LONGER and all(each.meant - ACTIONS for each in titles)
        if (
            (relation >= Relation.SIMILAR and not is_narrower)
            or _start_alike(old, new)
            or (case.is_identified and relation >= Relation.UNRELATED and not case.careful)
        ):
            return None
        is_final = relation < Relation.OTHER_OBJECT and not case.pair.is_translated
        return Veto(ANOTHER_DIALOG, is_final=is_final)
    if old.label and not old.label.meant <= ACTIONS | {"=yes", "=no"}:
        return None
    if old.dialog and not new.dialog and not case.is_identified:
        return Veto(NOT_IN_A_DIALOG, is_final=False)
    if not (old.label and old.label.meant <= _ANSWERS):
        return None
    topic = old.nearby - _ANSWERS
    if new.dialog and not old.dialog and topic and topic.isdisjoint(new.nearby | new.dialog.meant):
        return None if case.is_identified else Veto(IN_A_DIALOG, is_final=False)
    agrees = old.label.meant <= {"=yes", "=confirm", "=next", "=submit"}
    if agrees and act_differently(old.nearby & WRITE_ACTIONS, new.nearby & WRITE_ACTIONS):
        return Veto(ANOTHER_QUESTION, is_final=False)
    return None


def _start_alike(old: Features, new: Features) -> bool:
    """Whether two dialogs' names share their first sentence. Some names include the whole message."""
    one, other = (re.split(r"(?<=[?？.])\s", each.element.dialog or "")[0] for each in (old, new))
    return bool(one) and wording_of(one).letters == wording_of(other).letters


def _dialog_title(element: Features) -> Wording:
    """Return a dialog's title without the quoted record, as in: Delete “Alice”?"""
    assert element.dialog is not None
    title = element.element.dialog
    return wording_of(_QUOTED.sub("", title) or title) if title else element.dialog


def _veto_for_write(case: Case) -> Veto | None:
    """Veto a control that may write unless it has the recorded label and is distinct from its twins."""
    pair = case.pair
    reason = find_twin_doubt(pair.old, pair.new, case.others)
    if not (reason or pair.is_translated):
        reason = describe_relabelling(pair, case.is_identified)
    if not (reason or case.is_identified):
        reason = _crosses_a_dialog(pair.old, pair.new)
    return Veto(reason, is_final=reason is ANOTHER_ITEM, is_strict=True) if reason else None


def _crosses_a_dialog(old: Features, new: Features) -> str | None:
    """Return a reason if only one is in a dialog, whose button often has its opener's label."""
    if old.dialog and not new.dialog:
        return NOT_IN_A_DIALOG
    if new.dialog and not old.dialog and old.nearby and old.nearby.isdisjoint(new.nearby | new.dialog.meant):
        return IN_A_DIALOG
    return None


RULES: tuple[Callable[[Case], Veto | None], ...] = (
    by_label,
    by_scope,
    by_icon,
    by_kind,
    by_section,
    by_shortcut,
    by_field_name,
    by_number,
    by_row,
    by_record,
    by_dialog,
)


def find_vetoes(case: Case) -> list[Veto]:
    """Return every veto against the pair, final ones first."""
    raised = [found for rule in RULES if (found := rule(case))]
    if case.caution == Caution.STRICT and (strict := _veto_for_write(case)):
        raised.append(strict)
    return sorted(raised, key=lambda each: not each.is_final)
