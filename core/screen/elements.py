"""Elements and screens: the facts that a client reports."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator

from core import limits
from core.documents import Document
from core.screen.geometry import Provenance, Rect, to_global

Text = Annotated[str, Field(max_length=limits.TEXT_CHARS)]
Value = Annotated[str, Field(max_length=limits.VALUE_CHARS)]
Url = Annotated[str, Field(max_length=limits.URL_CHARS)]
PageType = Literal["login", "form", "list", "dialog", "content"]

# What a client puts in the place of something private.
MASK = "•••"
# The tag of a line of text that was read from pixels.
READ_TEXT = "#text"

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
    filled: bool | None = None
    secret: bool | None = None
    """Of a secret field only `filled` is known."""
    value: Value | None = None
    option: Text | None = None
    """The app's own value for a list's chosen option, if that is not its label. A date as it is shown."""


class Element(Document):
    ref: Text | None = None
    """The client's handle, good for as long as the element is in its page."""
    tag: Text | None = None
    role: Text | None = None
    name: Text | None = None
    """The accessible name."""
    text: Value | None = None
    attrs: dict[str, Value] | None = None
    nearby: Value | None = None
    selector: Value | None = None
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
    """What its table row is about: the row's header, or its first cell with text."""
    state: ElementState | None = None
    occluded: bool | None = None
    """In the viewport, but behind something else or scrolled out of its container."""
    focused: bool | None = None
    """Typing goes into it. Only desktop clients tell."""
    rect_px: Rect | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """For an element that was recognised in pixels."""

    @field_validator("state")
    @classmethod
    def _forget_secrets(cls, state: ElementState | None, info: ValidationInfo) -> ElementState | None:
        """Our clients never send a secret. Should another client do so, it stops here."""
        if state and (state.secret or _is_password(info.data.get("attrs"))):
            return state.replace(
                secret=True, filled=state.filled or bool(state.value), value=None, option=None
            )
        return state

    def attr(self, name: str) -> str:
        return (self.attrs or {}).get(name, "")

    @property
    def label(self) -> str:
        """What a person would call it."""
        wording = self.name or self.text or self.attr("placeholder") or self.attr("title") or self.attr("alt")
        return "" if wording == MASK else " ".join(wording.split()).rstrip(":：* ")

    @property
    def now(self) -> ElementState:
        return self.state or _NO_STATE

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
    """For a desktop app's window, which has no address."""
    is_limited: bool | None = None
    """The app did not say what its window holds, so only a screenshot can."""
    title: Text | None = None
    language: Text | None = None
    """The page's own word for it, such as `pt-BR`."""
    shows: Annotated[dict[Text, int], Field(max_length=limits.READ_BACK_VALUES)] | None = None
    """How often the page's text has each value that is to be read back, by the value's id."""
    page_type: PageType | None = None
    document: Text | None = None
    """The client's handle for this load of the page."""
    features: list[Text] | None = None
    """What a model noticed about the page as a whole."""
    text_read: bool | None = None
    """Whether its elements include the text in a screenshot of it."""
    elements: Annotated[list[Element], Field(max_length=limits.SCREEN_ELEMENTS)] = []
    provenance: Provenance | None = None

    def placed(self, provenance: Provenance) -> Self:
        """A live screen, measured in the document's CSS pixels, as it is stored: in global pixels."""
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
