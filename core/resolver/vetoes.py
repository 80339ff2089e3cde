"""
Differences that no amount of likeness outweighs, since a control's neighbour shares nearly everything else.

These are rules and not weights: they are rare in any training data, and they are where the harm is.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.language.counts import has_a_count, has_an_amount
from core.language.meaning import Relation, Wording, act_differently, relate, wording_of
from core.language.vocabulary import ACTIONS, CHANGING, ON_A_RECORD, WHOLES
from core.resolver import signals
from core.resolver.features import Features, code_terms
from core.resolver.relabelling import relabelling
from core.resolver.results import Care
from core.resolver.signals import Pair
from core.resolver.twins import ANOTHER_ITEM, mistakable

_QUOTED = re.compile(r"[“„«「\"][^“”«»「」\"]*[”“»」\"]|(?<!\w)['‘].*['’](?!\w)")
# Any dialog may have these.
_ANSWERS = frozenset({"=yes", "=no", "=confirm", "=next", "=submit", "=save", "=apply", "=cancel", "=close"})


class Veto(NamedTuple):
    reason: str
    is_final: bool = True
    """Otherwise it may be the control, but only a person can say so."""
    is_strict: bool = False
    """It is raised only because the control may write."""


class Case(NamedTuple):
    pair: Pair
    others: Sequence[Features]
    """The other controls on the shortlist."""
    is_identified: bool
    """It alone has the target's id, name, test id or address."""
    care: Care

    @property
    def careful(self) -> bool:
        return self.care >= Care.WARY

    @property
    def twins(self) -> list[Features]:
        """The other controls that have this one's label."""
        own = self.pair
        if own.relation is not None and own.relation < Relation.KIN:
            return []
        return [each for each in self.others if each.look == own.new.look]


def what_it_says(case: Case) -> Veto | None:
    match case.pair.relation:
        case Relation.OPPOSITE:
            return Veto("It says the opposite.")
        case Relation.WIDER:
            return Veto("It reaches further, or less far.")
        case Relation.OTHER_ACTION:
            return Veto("It does something else.")
        case _ if case.pair.is_translated:
            return None
        case Relation.DOES_MORE if case.pair.old.kind not in ("field", "choice"):
            return Veto("It does more, or less.", is_final=False)
        case Relation.UNRELATED | Relation.OTHER_OBJECT if not case.pair.does_the_same_once:
            if not (case.pair.leads_to_the_same or (case.pair.has_the_same_purpose and not case.careful)):
                return Veto("It has another label.", is_final=False)
    return None


def its_reach(case: Case) -> Veto | None:
    """ "Delete" may have become "Delete comment". "Delete account" is another matter."""
    old, new = case.pair.old, case.pair.new
    if not (case.careful and old.label and new.label and "=delete" in new.label.meant):
        return None
    known = old.label.meant | old.nearby | old.names | (old.dialog.meant if old.dialog else set())
    if (new.label.meant - known) & WHOLES and not case.pair.leads_to_the_same:
        return Veto("It may reach further.", is_final=False)
    return None


def what_it_shows(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    before, after = (each.label.meant if each.label else each.icon for each in (old, new))
    if not case.pair.labels and act_differently(before, after):
        return Veto("Its icon stands for something else.")
    are_pictures = old.element.attr("icon") and new.element.attr("icon") and before and after
    if are_pictures and before.isdisjoint(after) and not case.is_identified:
        return Veto("It has another icon.", is_final=False)
    return None


def what_it_is(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    kinds = {old.kind, new.kind}
    if case.careful and kinds == {"press"} and new.opens_something and not old.opens_something:
        return None if case.is_identified else Veto("It only opens a menu.", is_final=False)
    if len(kinds) == 1 or "" in kinds:
        return None
    if "text" in kinds:
        return Veto("One is a control and the other is not.") if old.role and new.role else None
    return Veto("It is another kind of control.") if "field" in kinds and "choice" not in kinds else None


def its_shortcut(case: Case) -> Veto | None:
    old, new = (each.label and each.label.keys for each in (case.pair.old, case.pair.new))
    if old and new and old != new and not case.is_identified:
        return Veto("It has another keyboard shortcut.", is_final=False)
    return None


def its_field(case: Case) -> Veto | None:
    old, new = (code_terms(each.field_name) for each in (case.pair.old, case.pair.new))
    if case.pair.old.kind != "press" and signals.are_siblings(old, new):
        return Veto("It fills in another field.", is_final=False)
    return None


def its_number(case: Case) -> Veto | None:
    """A number may be a counter. Among "Invoice 1" and "Invoice 2" it is what tells them apart."""
    pair = case.pair
    if not pair.labels or (pair.relation or 0) < Relation.KIN or pair.relation == Relation.SAME:
        return None
    old, new = pair.labels
    if not (old.numbers and new.numbers) or set(old.numbers) & set(new.numbers) == set(old.numbers):
        return None
    if case.is_identified and signals.address(pair) in (None, 1):
        return None
    if any(twin.label and twin.label.numbers != new.numbers for twin in case.twins):
        return Veto("It has another number.")
    labels = [each.element.label for each in (pair.old, pair.new)]
    if any(map(has_a_count, labels)) and signals.address(pair) != 0.5:
        return None
    if has_an_amount(labels[0]) and pair.old.was_alone:
        return None
    return Veto("It has another number.", is_final=False)


def its_row(case: Case) -> Veto | None:
    old, new = case.pair.old.row, case.pair.new.row
    if not (old and new) or old.letters == new.letters:
        return None
    is_reworded = relate(old, new) >= Relation.LONGER and set(old.numbers) <= set(new.numbers)
    if case.is_identified and (is_reworded or signals.address(case.pair) == 1):
        return None
    return Veto("It is in another row.", is_final=not is_reworded)


def its_record(case: Case) -> Veto | None:
    """A list need not be a table. Then only the words around a control say whose it is."""
    old, new = case.pair.old, case.pair.new
    if (old.row and new.row) or signals.address(case.pair) == 1:
        return None
    twins = [twin for twin in case.twins if twin.template == new.template and not new.is_repeated_by(twin)]
    # A record's own page has one "Delete" too, which serves whichever record is open.
    is_listed = twins or (old.is_a_records and (old.is_in_a_list or (case.careful and not old.was_alone)))
    if is_listed and signals.address(case.pair) == 0.5:
        return Veto("It leads to another record.", is_final=bool(twins))
    said = old.label.meant if old.label else old.icon & ON_A_RECORD
    if not is_listed or (old.role, old.tag) != (new.role, new.tag) or old.dialog != new.dialog:
        return None
    usual = new.nearby.intersection(*(twin.nearby for twin in twins)) if twins else frozenset()
    before, after = (each.nearby - usual - said for each in (old, new))
    if not (before and after) or (case.is_identified and not old.is_in_a_list):
        return None
    ids = [{term for term in each if term.isdecimal() and len(term) > 2} for each in (before, after)]
    if (all(ids) and ids[0].isdisjoint(ids[1])) or len(before & after) <= min(len(before), len(after)) / 2:
        return Veto("The text around it is about something else.", is_final=False)
    return None


def its_dialog(case: Case) -> Veto | None:
    old, new = case.pair.old, case.pair.new
    if old.dialog and new.dialog and old.dialog.letters and new.dialog.letters:
        subjects = _subject(old), _subject(new)
        relation = relate(*subjects)
        # "Delete user" is not "Delete user group".
        is_narrower = relation == Relation.LONGER and all(each.meant - ACTIONS for each in subjects)
        if (
            (relation >= Relation.KIN and not is_narrower)
            or _goes_on(old, new)
            or (case.is_identified and relation >= Relation.UNRELATED and not case.careful)
        ):
            return None
        return Veto(
            "It is in another dialog.",
            is_final=relation < Relation.OTHER_OBJECT and not case.pair.is_translated,
        )
    if old.label and not old.label.meant <= ACTIONS | {"=yes", "=no"}:
        return None
    if old.dialog and not new.dialog and not case.is_identified:
        return Veto("It is not in a dialog.", is_final=False)
    if not (old.label and old.label.meant <= _ANSWERS):
        return None
    subject = old.nearby - _ANSWERS
    if new.dialog and not old.dialog and subject and subject.isdisjoint(new.nearby | new.dialog.meant):
        return None if case.is_identified else Veto("It answers a dialog.", is_final=False)
    agrees = old.label.meant <= {"=yes", "=confirm", "=next", "=submit"}
    if agrees and act_differently(old.nearby & CHANGING, new.nearby & CHANGING):
        return Veto("It answers another question.", is_final=False)
    return None


def _goes_on(old: Features, new: Features) -> bool:
    """Some dialogs are named by their title and their whole message."""
    one, other = (re.split(r"(?<=[?？.])\s", each.element.dialog or "")[0] for each in (old, new))
    return bool(one) and wording_of(one).letters == wording_of(other).letters


def _subject(element: Features) -> Wording:
    """A dialog's title without the record in it: Delete “Alice”?"""
    assert element.dialog is not None
    title = element.element.dialog
    return wording_of(_QUOTED.sub("", title) or title) if title else element.dialog


def _strict_objection(case: Case) -> Veto | None:
    """For a control that may write: it must say what it said, and be told from its twins."""
    pair = case.pair
    reason = mistakable(pair.old, pair.new, case.others)
    if not (reason or pair.is_translated):
        reason = relabelling(pair, case.is_identified)
    if not (reason or case.is_identified):
        reason = _crosses_a_dialog(pair.old, pair.new)
    return Veto(reason, is_final=reason == ANOTHER_ITEM, is_strict=True) if reason else None


def _crosses_a_dialog(old: Features, new: Features) -> str | None:
    """A dialog's button often has the label of the one that opened it, or of any other dialog's."""
    if old.dialog and not new.dialog:
        return "It is not in a dialog."
    if new.dialog and not old.dialog and old.nearby and old.nearby.isdisjoint(new.nearby | new.dialog.meant):
        return "It answers a dialog."
    return None


OBJECTIONS: tuple[Callable[[Case], Veto | None], ...] = (
    what_it_says,
    its_reach,
    what_it_shows,
    what_it_is,
    its_shortcut,
    its_field,
    its_number,
    its_row,
    its_record,
    its_dialog,
)


def objection_to(case: Case) -> Veto | None:
    raised = [found for objection in OBJECTIONS if (found := objection(case))]
    if case.care == Care.STRICT and (strict := _strict_objection(case)):
        raised.append(strict)
    return max(raised, key=lambda each: each.is_final, default=None)
