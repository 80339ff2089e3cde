"""The lists on a page, as a client reports them when a run asks."""

from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document

_Text = Annotated[str, Field(max_length=limits.TEXT_CHARS)]
_Cell = Annotated[str, Field(max_length=limits.VALUE_CHARS)]
_Header = Annotated[list[_Text], Field(max_length=limits.LIST_COLUMNS)]


class ListOutline(Document):
    selector: _Text
    """A selector for its rows, which has no positions in it."""
    header: _Header = []
    """The names of its columns."""
    is_table: bool = False
    """Whether the page itself names the columns."""
    heading: _Text = ""
    """The last heading before it."""


class ListTarget(ListOutline):
    """A list that an editor has pointed at."""

    others: Annotated[list[_Text], Field(max_length=limits.PAGE_LISTS)] = []
    """The selectors of the page's other lists."""
    column: Annotated[int, Field(ge=0, lt=limits.LIST_COLUMNS)] | None = None
    """The index of the column that was pointed at."""
    may_have_pages: bool = False
    """A control looks like the way to its next page, and nothing else says so."""

    @property
    def column_name(self) -> str:
        return "" if self.column is None else "".join(self.header[self.column :][:1])


class ListedRow(Document):
    cells: Annotated[list[_Cell], Field(max_length=limits.LIST_COLUMNS)]
    refs: list[_Text] = []
    """The screen's elements that are in the row."""
    url: Annotated[str, Field(max_length=limits.URL_CHARS)] | None = None
    """Where its first link leads."""
    top: int = 0
    """Its distance from the top of what scrolls, in CSS pixels."""


class PageList(ListOutline):
    xpath: _Text = ""
    sought: _Cell | None = None
    """The query's text, if the cells were compared with it before they were masked."""
    rows: Annotated[list[ListedRow], Field(max_length=limits.TABLE_ROWS + 1)] = []
    next: _Text | None = None
    """The ref of a control that leads to its next page."""
    is_next_certain: bool = False
    """Whether the page's structure says so. Otherwise the control only looks like one."""
    is_last_page: bool = False
    """Whether its numbered pages end with this one."""
    is_scrolled: bool = False
    can_scroll: bool = False
    """Whether scrolling down may bring more rows."""


class Reading(Document):
    """A screen's answer to a run's `query`."""

    step: int
    turn: int = 0
    lists: Annotated[list[PageList], Field(max_length=limits.PAGE_LISTS)] = []
    is_quiet: bool = False
    """The page has loaded, awaits no answer and has stopped changing, after any scrolling that was asked."""
    has_failed: bool = False
    """A request for the page or its data has failed, so what it lacks proves nothing."""
    is_private: bool = False
    """The site's privacy rules keep the page's text from being reported."""
