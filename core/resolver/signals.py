"""The signals that two elements are one control. Each returns 0 to 1, or None if it does not apply.

Their weights are learnt, and are stored in weights.json under the functions' names.
"""

import math
from collections.abc import Callable
from collections.abc import Set as AbstractSet

from rapidfuzz.distance import Indel, Postfix

from core.language.meaning import Relation, Wording, relate
from core.language.vocabulary import ACTIONS, RECORD_ACTIONS, WRITE_ACTIONS
from core.messages import say
from core.resolver.features import Features, code_terms
from core.resolver.labels import same_label

Score = float | None
# In CSS pixels: as far as a control drifts when its neighbours change, and when its page is rearranged.
NEAR, FAR = 40, 500


class Pair:
    """A recorded element and a live one, with the closest two of their labels."""

    def __init__(self, old: Features, new: Features) -> None:
        self.old, self.new = old, new
        self.is_translated = False
        """The page is in another language, and its markup shows that the live element is the same."""
        self.relation: Relation | None = None
        self.labels: tuple[Wording, Wording] | None = None
        if old.label and new.label:
            self.relation, self.labels = relate(old.label, new.label), (old.label, new.label)
            live = new.element.label
            if self.relation < Relation.RENUMBERED and live and same_label(old.element.label, live):
                self.relation = Relation.SAME
            in_rows = old.row and new.row
            if self.relation < Relation.SAME and (in_rows or len(old.labels + new.labels) > 2):
                self._try_other_labels(
                    *(each.labels_in_its_row if in_rows else each.labels for each in (old, new))
                )
        self.distance = math.dist(old.rect[:2], new.rect[:2]) if old.rect and new.rect else None

    def _try_other_labels(self, old: list[Wording], new: list[Wording]) -> None:
        """Use the closest of all their labels, such as a title, unless the main labels conflict."""
        if (self.relation or 0) >= Relation.UNRELATED:
            relations = ((relate(a, b), (a, b)) for a in old for b in new)
            self.relation, self.labels = max(filter(self._may_count, relations), key=lambda each: each[0])

    def _may_count(self, found: tuple[Relation, tuple[Wording, Wording]]) -> bool:
        """Whether two labels may be used. A short label that is only a small part of a tooltip may not."""
        relation, (old, new) = found
        is_first = (old, new) == self.labels
        return is_first or relation != Relation.LONGER or (_overlap(old.meant, new.meant) or 0) >= 0.5

    @property
    def labels_agree(self) -> bool:
        if self.relation is None:
            return self.old.label is self.new.label and self.old.icon == self.new.icon
        return self.relation >= Relation.LONGER

    @property
    def has_the_same_address(self) -> bool:
        return address(self) == 1

    @property
    def shares_a_unique_verb(self) -> bool:
        """Whether both have a harmless verb that no lookalike has: "Refresh list" and "Refresh files"."""
        if not self.labels or self.old.lookalikes is None:
            return False
        old, new = (each.meant & ACTIONS - {"=show"} for each in self.labels)
        is_shared = any(each.label and old & each.label.meant for each in self.old.lookalikes)
        return bool(old) and old == new and old.isdisjoint(WRITE_ACTIONS | RECORD_ACTIONS) and not is_shared

    @property
    def has_the_same_purpose(self) -> bool:
        """Whether the markup gives both one purpose. The id `save-draft` does, and `primary` does not."""
        old, new = self.old, self.new
        if self.has_the_same_address or (field_name(self) and old.kind in ("field", "choice")):
            return True
        if not (identifier(self) or test_id(self)):
            return False
        if self.relation == Relation.SIMILAR:
            return True
        lost = old.label.meant - (new.label.meant if new.label else set()) if old.label else None
        return not lost or not lost.isdisjoint(old.names & new.names)

    def is_at_least(self, relation: Relation) -> Score:
        return None if self.relation is None else self.relation >= relation


def _equal(old: object, new: object) -> Score:
    return old == new if old and new else None


def _overlap(old: AbstractSet[object], new: AbstractSet[object]) -> Score:
    return 2 * len(old & new) / (len(old) + len(new)) if old and new else None


def are_siblings(old: AbstractSet[str], new: AbstractSet[str]) -> bool:
    """Whether two names each have a shared and an own part, as `billing_street` and `shipping_street` do."""
    return bool(old & new and old - new and new - old)


def label(pair: Pair) -> Score:
    return pair.is_at_least(Relation.RENUMBERED)


def exact_label(pair: Pair) -> Score:
    """Compare labels with their numbers. Applies only if the recorded label has a number."""
    return pair.is_at_least(Relation.SAME) if pair.old.label and pair.old.label.numbers else None


def meaning(pair: Pair) -> Score:
    return pair.is_at_least(Relation.SYNONYM)


def gist(pair: Pair) -> Score:
    return pair.is_at_least(Relation.SIMILAR)


def words(pair: Pair) -> Score:
    return _overlap(pair.labels[0].meant, pair.labels[1].meant) if pair.labels else None


def spelling(pair: Pair) -> Score:
    if not pair.labels:
        return None
    return max(0, 2 * Indel.normalized_similarity(pair.labels[0].letters, pair.labels[1].letters) - 1)


def having_a_label(pair: Pair) -> Score:
    if pair.labels:
        return None
    return pair.old.label is None and pair.new.label is None


def icon(pair: Pair) -> Score:
    """Compare one element's label with the other's icon, for text that became an icon or the reverse."""
    if pair.labels or not (label := pair.old.label or pair.new.label) or not label.meant:
        return None
    unlabelled = pair.new if pair.old.label else pair.old
    said = label.meant & (unlabelled.icon | unlabelled.names)
    return 1 if any(term[0] == "=" for term in said) else len(said) / len(label.meant)


def being_no_neighbour(pair: Pair) -> Score:
    """Return 0 if the live label stood near the target in the recording, which makes it a neighbour."""
    new = pair.new.label
    if not (new and new.meant and pair.old.nearby) or pair.is_at_least(Relation.RENUMBERED):
        return None
    own = pair.old.label.meant if pair.old.label else frozenset()
    return 0 if new.meant <= pair.old.nearby and not new.meant <= own else None


def role(pair: Pair) -> Score:
    return _equal(pair.old.role, pair.new.role)


def tag(pair: Pair) -> Score:
    return _equal(pair.old.tag, pair.new.tag)


def kind(pair: Pair) -> Score:
    old, new = pair.old, pair.new
    return old.kind == new.kind if (old.tag or old.role) and (new.tag or new.role) else None


def input_type(pair: Pair) -> Score:
    return _equal(pair.old.type, pair.new.type)


def identifier(pair: Pair) -> Score:
    """Compare ids. `save-link` and `saveButton` count as nearly the same."""
    old, new = pair.old.id, pair.new.id
    if old and new and old != new and code_terms(old) and code_terms(old) == code_terms(new):
        return 0.9
    return _equal(old, new)


def numbered_id(pair: Pair) -> Score:
    return _equal(pair.old.numbered_id, pair.new.numbered_id)


def field_name(pair: Pair) -> Score:
    return _equal(pair.old.field_name, pair.new.field_name)


def test_id(pair: Pair) -> Score:
    return _equal(pair.old.test_id, pair.new.test_id)


def naming(pair: Pair) -> Score:
    return _overlap(pair.old.names, pair.new.names)


def address(pair: Pair) -> Score:
    """Compare link addresses. With a path, the host counts for little, as staging has another."""
    old, new = pair.old.address, pair.new.address
    if not (old and new):
        return None
    same_host = old.host == new.host or not (old.host and new.host)
    if old.path != new.path:
        return 0.5 if old.pattern and old.pattern == new.pattern else 0
    if not old.path:
        return same_host and old.query == new.query
    return (1 if same_host else 0.7) * (1 if old.query == new.query else 0.7)


def leading_somewhere(pair: Pair) -> Score:
    """Return 0 if only one is a link, since a link and the menu that holds it often share their label."""
    old, new = pair.old, pair.new
    return 0 if old.kind == new.kind and bool(old.address) != bool(new.address) else None


def address_words(pair: Pair) -> Score:
    old, new = pair.old.address, pair.new.address
    return _overlap(old.terms, new.terms) if old and new else None


def style(pair: Pair) -> Score:
    return _overlap(pair.old.classes, pair.new.classes)


def picture(pair: Pair) -> Score:
    """Compare the icons of two controls that have no label."""
    return None if pair.old.label or pair.new.label else _overlap(pair.old.icon, pair.new.icon)


def surroundings(pair: Pair) -> Score:
    own = pair.old.label.meant if pair.old.label else frozenset()
    return _overlap(pair.old.nearby - own, pair.new.nearby - own)


def landmark(pair: Pair) -> Score:
    return _equal(pair.old.element.landmark, pair.new.element.landmark)


def dialog(pair: Pair) -> Score:
    old, new = pair.old.dialog, pair.new.dialog
    if old and new:
        return 1 if relate(old, new) >= Relation.SIMILAR else 0.5
    return 0 if old or new else None


def row(pair: Pair) -> Score:
    old, new = pair.old.row, pair.new.row
    if old and new:
        return 1 if old.letters == new.letters else 0.5
    return 0 if old or new else None


def frame(pair: Pair) -> Score:
    old, new = pair.old.element.frame_path, pair.new.element.frame_path
    return 0 if bool(old) != bool(new) else _equal(old, new)


def selector(pair: Pair) -> Score:
    old, new = pair.old.element, pair.new.element
    said = (
        _equal(old.xpath, new.xpath),
        _equal(old.id_xpath, new.id_xpath),
        _equal(old.selector, new.selector),
    )
    return None if said == (None, None, None) else any(said)


def structure(pair: Pair) -> Score:
    old, new = pair.old.xpath, pair.new.xpath
    return Indel.normalized_similarity(old, new) ** 2 if old and new else None


def parents(pair: Pair) -> Score:
    """Compare the ends of the XPaths, which stay the same when a whole block moves."""
    old, new = pair.old.xpath, pair.new.xpath
    return min(Postfix.similarity(old, new) / 24, 1) if old and new else None


def position(pair: Pair) -> Score:
    return None if pair.distance is None else math.exp(-pair.distance / NEAR)


def region(pair: Pair) -> Score:
    return None if pair.distance is None else math.exp(-pair.distance / FAR)


def size(pair: Pair) -> Score:
    old, new = pair.old.rect, pair.new.rect
    if not (old and new and min(*old[2:], *new[2:]) > 0):
        return None
    return min(old[2] / new[2], new[2] / old[2]) * min(old[3] / new[3], new[3] / old[3])


# Each signal, with its name in a candidate's reason. One with no name is not mentioned there.
SIGNALS: dict[Callable[[Pair], Score], str] = {
    # Translators: This and the next words are listed in “It has the same {features}.”
    label: say("label"),
    exact_label: "",
    meaning: say("meaning"),
    gist: "",
    words: "",
    spelling: "",
    having_a_label: "",
    icon: say("icon"),
    being_no_neighbour: "",
    role: say("role"),
    tag: "",
    kind: "",
    input_type: "",
    identifier: say("id"),
    numbered_id: "",
    field_name: say("field name"),
    test_id: say("test id"),
    naming: "",
    address: say("link address"),
    leading_somewhere: "",
    address_words: "",
    style: say("style"),
    picture: say("icon"),
    surroundings: say("surroundings"),
    landmark: "",
    dialog: say("dialog"),
    row: say("row"),
    frame: "",
    selector: say("place in the page’s structure"),
    structure: "",
    parents: "",
    position: say("position"),
    region: "",
    size: "",
}
IDENTIFYING = (identifier, field_name, test_id, address)
