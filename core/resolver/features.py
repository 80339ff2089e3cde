"""An element's normalised features, which the signals compare. Generated ids and classes are left out."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from core.language.meaning import Wording, wording_of
from core.language.vocabulary import RECORD_ACTIONS, terms_of, words_of
from core.screen.elements import DIALOG_ROLES, MASK, MESSAGE_ROLES, Element
from core.screen.geometry import Provenance, Rect, to_document
from core.screen.urls import is_id

Kind = Literal["press", "field", "choice", "toggle", "text", ""]

TEST_IDS = ("data-testid", "data-test", "data-test-id", "data-cy", "data-qa", "testid")
LABELLING = ("aria-label", "placeholder", "title", "alt")
NEARBY_CHARS = 240

_KINDS: dict[Kind, str] = {
    "press": """a link button summary menuitem menuitemcheckbox menuitemradio tab treeitem option
        submit reset image""",
    "field": "input textarea textbox searchbox spinbutton",
    "choice": "select combobox listbox slider",
    "toggle": "checkbox radio switch",
    "text": " ".join({"heading", "h1", "h2", "h3", "h4", "h5", "h6", "p", *DIALOG_ROLES, *MESSAGE_ROLES}),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
# `:r1:`, `ember412`, `css-1wjnrbv`, `sc-bdnylx`, `gAVopL`.
_GENERATED = re.compile(
    r"[:«]|\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|^(css|sc|jsx|svelte|ng)-|[a-z][A-Z]{2}[a-z]"
)
_MODULE_HASH = re.compile(r"(?<=[a-zA-Z])_{2,3}(?=[\w-]*[\dA-Z])[\w-]{5}$")
# An icon font draws its pictures at private code points.
_LEGIBLE = re.compile(rf"[^\s{MASK}\ue000-\uf8ff]")
_INDEX = re.compile(r"\[\d+]")
_ANCESTOR = re.compile(r"(\w+)\W*(.*)", re.DOTALL)
_LIST_ITEM = re.compile(r"(?:^|[/\s>])(?:tr|li|row|listitem)\b")
_CONVENTIONS = frozenset({"id", "btn", "js", "fa", "fas", "far", "bi", "mdi", "glyphicon", "svg"})
_BARE_ICON = re.compile(r"(\w+-)?icon")
_TRACKING = re.compile(r"utm_|next$|ref|_")


class Address(NamedTuple):
    host: str
    path: str
    query: frozenset[tuple[str, str]]
    pattern: str
    """The path without record ids."""
    terms: frozenset[str]


class Features:
    def __init__(self, element: Element, provenance: Provenance | None) -> None:
        attrs = element.attrs or {}
        self.element = element
        self.lookalikes: list[Features] | None = None
        self.is_from_ocr = False
        self.tag, self.role = (element.tag or "").strip().lower(), (element.role or "").strip().lower()
        self.type = attrs.get("type", "").lower()
        self.kind: Kind = (
            kind_of(self.role) or (self.tag == "input" and kind_of(self.type)) or kind_of(self.tag)
        )
        if not self.kind and element.path and element.path[-1].lower().startswith("menu"):
            self.kind = "press"
        texts = [element.name, element.text, *map(attrs.get, LABELLING)]
        self.labels = [wording_of(text) for text in dict.fromkeys(texts) if text and _LEGIBLE.search(text)]
        row = _within(element.row, element.path, frozenset({"row"}))
        self.row = row if row and row.letters else None
        if self.row and "checkbox" in (self.role, self.type) and self._only_names(self.row):
            self.labels = [wording_of("Select")]
        self.label = self.labels[0] if self.labels else None
        self.id, self.numbered_id = _classify_id(attrs.get("id", ""))
        self.field_name = attrs.get("name", "")
        self.test_id = next(filter(None, map(attrs.get, TEST_IDS)), "")
        self.classes = _classes(attrs.get("class", ""))
        written_id = "" if _GENERATED.search(attrs.get("id", "")) else attrs.get("id", "")
        self.names = code_terms(f"{written_id} {self.field_name} {self.test_id}")
        self.icon = code_terms(attrs.get("icon") or " ".join(self.classes))
        # A wrapper's class, such as `v-icon`, does not say which icon it is.
        self.has_a_bare_icon = bool(_BARE_ICON.fullmatch(attrs.get("icon", "")))
        self.icon_names = (
            _classes(attrs.get("icon", "")) or frozenset(attrs.get("icon", "").split()) or self.classes
        )
        appearance = self.label.words if self.label else self.icon or (self.kind == "press" and object())
        self.twin_key = (self.kind, appearance)
        """Equal for twins, which are controls of one kind with the same label or icon."""
        self.address = _address(attrs.get("href", ""))
        self.nearby = _nearby(element.nearby or "")
        self.dialog = _within(element.dialog, element.path, DIALOG_ROLES)
        self.xpath = element.xpath or ""
        self.document = (element.frame_path, element.shadow_path)
        self.rect: Rect | None = element.rect_px
        if self.rect and provenance:
            self.rect = to_document(self.rect, provenance)

    def _only_names(self, row: Wording) -> bool:
        """Whether the element has no label, or one that starts with its row's name."""
        return not self.labels or self.labels[0].letters.startswith(row.letters)

    def is_repeated_by(self, other: "Features") -> bool:
        """Whether both do one thing. Scripted links in a list may merely share an address."""
        one, two = self.element, other.element
        if self.plain_submission and self.plain_submission == other.plain_submission:
            return True
        if not self.address or any(one.attr(name) != two.attr(name) for name in ("href", "form-method")):
            return False
        # The same XPath in what seems to be one frame means two frames that cannot be told apart.
        if self.document != other.document or (one.frame_path and self.xpath == other.xpath):
            return False
        names_a_record = self.address.pattern != self.address.path
        return self.row == other.row and (
            names_a_record or one.nearby == two.nearby or self.template != other.template
        )

    @property
    def plain_submission(self) -> tuple[object, ...] | None:
        """What a button posts, if nothing in the request or in its markup tells it from another."""
        own = self.element
        form = re.match(r".*/form\[\d+\]", self.xpath) if own.attr("form-method") == "post" else None
        has_hooks = (own.markup or "").partition(".")[2] or self.field_name or self.test_id
        if not form or own.role != "button" or has_hooks:
            return None
        record = own.row if own.row != own.label else None
        return form[0], self.document, own.label, own.attr("form-action"), record, own.attr("item")

    @property
    def labels_in_its_row(self) -> list[Wording]:
        """The labels, both with and without the row's name: "Delete Ann" in Ann's row is also "Delete"."""
        row = self.row.words if self.row else ()
        shorter = (" ".join(word for word in each.words if word not in row) for each in self.labels)
        return [*self.labels, *map(wording_of, filter(None, shorter))]

    @property
    def opens_something(self) -> bool:
        return self.element.now.expanded is not None

    @property
    def is_control(self) -> bool:
        return self.kind not in ("text", "")

    @property
    def is_per_record(self) -> bool:
        """Whether a list would have such a control for each of its records."""
        said = self.label.meant if self.label else self.icon & RECORD_ACTIONS
        return bool(self.row) or (bool(said & RECORD_ACTIONS) and len(said) <= 2)

    @property
    def template(self) -> str:
        """The XPath without its indices, which is the same for all items of one list."""
        return _INDEX.sub("", self.xpath)

    @property
    def was_alone(self) -> bool:
        """Whether the recording shows that the control had no twin."""
        return self.lookalikes is not None and not self.is_in_a_list

    @property
    def is_in_a_list(self) -> bool:
        """Whether the control had twins. With no lookalikes recorded, whether its path has a list item."""
        element = self.element
        if self.lookalikes is not None:
            return any(
                each.twin_key == self.twin_key and not self.is_repeated_by(each) for each in self.lookalikes
            )
        return bool(_LIST_ITEM.search(" ".join([self.xpath, element.selector or "", *(element.path or ())])))


def kind_of(name: str) -> Kind:
    return _KIND_OF.get(name, "")


def _classify_id(text: str) -> tuple[str, str]:
    """Return (id, "") for a fixed id, and ("", id) for a generated or numbered one, which may change."""
    return ("", text) if text and (_GENERATED.search(text) or re.search(r"\d", text)) else (text, "")


@lru_cache(maxsize=20_000)
def _classes(text: str) -> frozenset[str]:
    names = (_MODULE_HASH.sub("", name) for name in text.split())
    return frozenset(name for name in names if not _GENERATED.search(name))


@lru_cache(maxsize=20_000)
def code_terms(text: str) -> frozenset[str]:
    """Return the terms in an id or class name: `btnTrash` and `delete-user` both have `=delete`."""
    words = [word for word in words_of(text) if not word.isdecimal()]
    return frozenset(terms_of(words)) - _CONVENTIONS


@lru_cache(maxsize=20_000)
def _nearby(text: str) -> frozenset[str]:
    return frozenset(terms_of(words_of(text[:NEARBY_CHARS])))


@lru_cache(maxsize=20_000)
def _address(href: str) -> Address | None:
    try:
        parts = urlsplit(href.strip().lower())
    except ValueError:
        return None
    if parts.scheme == "javascript" or href.strip() in ("", "#") or href.endswith("#"):
        return None
    steps = [step for step in f"{parts.path}/{parts.fragment}".split("/") if step.strip(".")]
    query = frozenset(
        pair for pair in parse_qsl(parts.query) if not _TRACKING.match(pair[0]) and pair[1] != MASK
    )
    named = [step for step in steps if not is_id(step)]
    host = parts.netloc.removeprefix("www.")
    terms = code_terms(" ".join([*named, *host.split(".")[:-2]]))
    return Address(host, "/".join(steps), query, "/".join(named), terms)


def _within(name: str | None, path: list[str] | None, roles: frozenset[str]) -> Wording | None:
    """Return the name of the enclosing dialog or row, which may be only in the path: "dialog Delete user"."""
    if name is None and path:
        ancestors = filter(None, map(_ANCESTOR.match, reversed(path)))
        name = next((each[2] for each in ancestors if each[1].lower() in roles), None)
    return None if name is None else wording_of(name)
