"""Elements and screens: the facts that a client reports."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator

from core import limits
from core.documents import Document
from core.screen.geometry import Provenance, Rect, to_global
from core.screen.lists import Reading

Text = Annotated[str, Field(max_length=limits.TEXT_CHARS)]
Value = Annotated[str, Field(max_length=limits.VALUE_CHARS)]
Url = Annotated[str, Field(max_length=limits.URL_CHARS)]
PageType = Literal["login", "form", "list", "dialog", "content"]

# What a client puts in the place of something private.
MASK = "•••"
# The tag of a line of text that was read from pixels.
READ_TEXT = "#text"
# The tag of a label that a run has asked for. Its `text` is what the page shows after it.
LABELLED_TEXT = "#value"

MESSAGE_ROLES = frozenset({"alert", "status"})
DIALOG_ROLES = frozenset({"dialog", "alertdialog"})
FIELD_ROLES = frozenset({"textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"})


class ElementState(Document):
    disabled: bool | None = None
    checked: bool | None = None
    selected: bool | None = None
    expanded: bool | None = None
    pressed: bool | None = None
    invalid: bool | None = None
    """A field that the app rejected, or a message that reports an error."""
    flagged: bool | None = None
    """The browser's validation or a style marks the field as wrong. That only shows what to correct."""
    filled: bool | None = None
    secret: bool | None = None
    """The field is secret, so only `filled` is reported of its content."""
    value: Value | None = None
    option: Text | None = None
    """The app's own value for a chosen option, if not its label. For a date field, the date as shown."""


class Element(Document):
    ref: Text | None = None
    """The client's id for the element, valid for as long as the element is in its page."""
    tag: Text | None = None
    role: Text | None = None
    name: Text | None = None
    """The accessible name."""
    text: Value | None = None
    attrs: dict[str, Value] | None = None
    nearby: Value | None = None
    selector: Value | None = None
    markup: Text | None = None
    """Two checksums, joined by a dot: of its icon's name, and of its `data-` attributes and handlers."""
    xpath: Value | None = None
    id_xpath: Value | None = None
    path: list[Text] | None = None
    """Accessibility ancestors, outermost first."""
    frame_path: list[Text] | None = None
    shadow_path: list[Text] | None = None
    landmark: Text | None = None
    dialog: Text | None = None
    """The name of the dialog that it is in."""
    row: Text | None = None
    """The record that its table row is about: the row's header, or its first cell with text."""
    state: ElementState | None = None
    occluded: bool | None = None
    """In the viewport, but behind something else or scrolled out of its container."""
    focused: bool | None = None
    """The element has the keyboard focus. Only desktop clients report this."""
    rect_px: Rect | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """Present only for an element that was recognised in a screenshot."""

    @field_validator("state")
    @classmethod
    def _forget_secrets(cls, state: ElementState | None, info: ValidationInfo) -> ElementState | None:
        """Drop a secret field's value, in case a third-party client has sent it."""
        if state and (state.secret or _is_password(info.data.get("attrs"))):
            return state.replace(
                secret=True, filled=state.filled or bool(state.value), value=None, option=None
            )
        return state

    def attr(self, name: str) -> str:
        return (self.attrs or {}).get(name, "")

    @property
    def label(self) -> str:
        """The name that a person would call the element by, or "" if that is masked."""
        wording = self.name or self.text or self.attr("placeholder") or self.attr("title") or self.attr("alt")
        return "" if wording == MASK else " ".join(wording.split()).rstrip(":：* ")

    @property
    def now(self) -> ElementState:
        """The element's state, or an empty state if none was reported."""
        return self.state or _NO_STATE

    @property
    def is_on(self) -> bool | None:
        """The state of a control that each click switches on or off. None for any other control."""
        is_a_toggle = self.role in ("switch", "checkbox", "menuitemcheckbox") and self.now.checked is not None
        return self.now.checked if is_a_toggle else self.now.pressed

    @property
    def is_secret(self) -> bool:
        return bool(self.now.secret) or _is_password(self.attrs)

    @property
    def is_link(self) -> bool:
        """Whether it only leads to another page, rather than doing something."""
        address = self.attr("href")
        return address not in ("", "#") and not address.startswith("javascript:") and self.role != "button"

    def placed(self, provenance: Provenance) -> Self:
        return self.replace(rect_px=to_global(self.rect_px, provenance)) if self.rect_px else self


class Screen(Document):
    url: Url | None = None
    first_url: Url | None = None
    """The address that the page had, if the app has since replaced it in the browser's history."""
    app: Text | None = None
    """The name of the desktop app, for a window, which has no address."""
    is_limited: bool | None = None
    """The app did not report the window's elements, so only a screenshot shows them."""
    title: Text | None = None
    language: Text | None = None
    """The language that the page declares, such as `pt-BR`."""
    shows: Annotated[dict[Text, int], Field(max_length=limits.READ_BACK_VALUES)] | None = None
    """How often each value to be read back occurs in the page's text, by the value's id."""
    page_type: PageType | None = None
    document: Text | None = None
    """The client's id for this load of the page."""
    features: list[Text] | None = None
    """What a model noticed about the page as a whole."""
    is_busy: bool | None = None
    """The client is scrolling through a list, and will report another screen."""
    reading: Reading | None = None
    text_read: bool | None = None
    """Whether its elements include the text in a screenshot of it."""
    elements: Annotated[list[Element], Field(max_length=limits.SCREEN_ELEMENTS)] = []
    provenance: Provenance | None = None

    def placed(self, provenance: Provenance) -> Self:
        """Convert a live screen from the document's CSS pixels to global pixels, in which it is stored."""
        return self.replace(
            elements=[each.placed(provenance) for each in self.elements], provenance=provenance
        )

    def element_with(self, ref: str | None) -> Element | None:
        return next((element for element in self.elements if ref and element.ref == ref), None)

    def with_role(self, *roles: str) -> list[Element]:
        return [element for element in self.elements if element.role in roles]

    @property
    def messages(self) -> list[Element]:
        return [element for element in self.with_role(*MESSAGE_ROLES) if element.label]


_NO_STATE = ElementState()


def _is_password(attrs: dict[str, str] | None) -> bool:
    return (attrs or {}).get("type", "").lower() == "password"
