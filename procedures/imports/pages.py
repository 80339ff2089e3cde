"""Clean-up of an HTML page before import: drop the site's layout, and turn tables of steps into lists."""

import re

from bs4 import BeautifulSoup
from bs4.element import Tag

from core import limits
from core.errors import TooLarge
from procedures.imports.columns import NUMBERING, is_numbering, match_columns, normalise_headers

NOT_CONTENT = "script, style, template, noscript, svg, head, title"
EMBEDDED = "iframe, video, audio, object, embed"
BOILERPLATE = "nav, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search]"
_BOILERPLATE_NAME = re.compile(
    r"(?:.*[-_])?(?:breadcrumbs?|footer|sidebar|navbar|masthead|logo|votes|skip-link|cookie-\w+)"
    r"|(?:site|page)[-_]header|related-articles",
    re.IGNORECASE,
)


class ShallowSoup(BeautifulSoup):
    """A parser that stops at the first tag that is nested too deeply."""

    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) - 2 > limits.GUIDE_DEPTH:  # The parser adds <html> and <body>.
            raise TooLarge(f"Its tags are nested deeper than {limits.GUIDE_DEPTH} levels.")
        super().pushTag(tag)


def extract_content(soup: BeautifulSoup, notes: list[str]) -> Tag:
    """Return the guide's part of a page, and add a note for each kind of thing that is left out."""
    if soup.select(EMBEDDED):
        notes.append("A video or an embedded page was left out.")
    for each in soup.select(f"{NOT_CONTENT}, {EMBEDDED}"):
        each.extract()
    whole = len("".join(soup.stripped_strings))
    root = _drop_boilerplate(soup)
    if len("".join(root.stripped_strings)) < whole:
        notes.append("The menus, header and footer around the guide were left out.")
    is_numbered = root.find("ol") is not None
    for table in root.select("table"):
        if not table.find("table") and not _convert_to_list(soup, table, is_numbered):
            _join_cells(table)
    return root


def _drop_boilerplate(soup: BeautifulSoup) -> Tag:
    root = soup.select_one("main, [role=main]") or soup
    titles = root.select("h1") or soup.select("h1")
    # A site's name may be a first-level heading too.
    title = next((each for each in titles if not _is_a_banner(each.find_parent("header"))), None)
    title = title or next(iter(titles), None)
    root = (title and len(root.select("article")) == 1 and title.find_parent("article")) or root
    around_title = {id(each) for each in (title.parents if title else ())}
    has_lost_its_title = title is not None and id(root) not in around_title
    for each in root.find_all(True):
        names = [*each.get_attribute_list("class"), *each.get_attribute_list("id")]
        is_named = any(_BOILERPLATE_NAME.fullmatch(name or "") for name in names)
        if _is_a_banner(each) and not each.find("ol", class_=False):
            has_lost_its_title |= id(each) in around_title
            each.extract()
        elif is_named and id(each) not in around_title and not each.find_parent(("li", "p")):
            _drop_unless_a_wrapper(each)
    for each in root.select(BOILERPLATE):
        if not each.find_parent("li"):
            has_lost_its_title |= id(each) in around_title
            each.extract()
    if title and has_lost_its_title:
        root.insert(0, title)
    return root


def _drop_unless_a_wrapper(tag: Tag) -> None:
    """Remove a tag unless it holds the guide, whose wrapper may have a name such as `with-sidebar`."""
    if not (tag.select("p")[2:] or tag.select("ol:not([class]) > li")[2:]):
        tag.extract()


def _is_a_banner(tag: Tag | None) -> bool:
    return tag is not None and tag.name == "header" and not tag.find_parent(("main", "article", "section"))


def _convert_to_list(soup: BeautifulSoup, table: Tag, is_numbered: bool) -> bool:
    """Replace a table of steps with a numbered list, and return whether it was one.

    If the guide already has a numbered list, a table needs a header that names steps or instructions.
    """
    rows = [cells for row in table.select("tr") if (cells := row.find_all(("td", "th"), recursive=False))]
    texts = [[cell.get_text(" ", strip=True) for cell in row] for row in rows]
    if len(rows) < 2 or table.find_parent("li"):
        return False
    has_header = not texts[0][0].rstrip(".)").isdecimal()
    header, labels = (normalise_headers(texts[0]), texts[0]) if has_header else ([], [])
    rows, texts = rows[has_header:], texts[has_header:]
    counts = [row[0].rstrip(".)") for row in texts[:3]] == ["1", "2", "3"][: len(texts)]
    at = match_columns(header, texts).get("instruction", 1 if counts and len(texts[0]) > 1 else None)
    if at is None:
        return False
    is_of_steps = any(each.startswith(("step", "instruction")) for each in header)
    if not is_of_steps and (is_numbered or not (counts or header[at] not in ("text", "description"))):
        return False
    numbers = {0} if counts else set()
    numbers |= {each for each, name in enumerate(header) if name in NUMBERING and is_numbering(texts, each)}
    steps = soup.new_tag("ol")
    for row in rows:
        if len(row) <= at:
            steps.append(soup.new_tag("h3", string=row[-1].get_text(" ", strip=True)))
            continue
        steps.append(item := soup.new_tag("li"))
        for column in sorted(set(range(len(row))) - numbers, key=lambda each: (each != at, each)):
            cell = row[column]
            if column != at and column < len(labels) and labels[column] and cell.get_text().strip():
                (cell.p or cell).insert(0, f"{labels[column]}: ")
            cell.name = "div"
            item.append(cell)
    table.replace_with(steps)
    return True


def _join_cells(table: Tag) -> None:
    """Unwrap the paragraph that Word puts in every cell, so that a row reads as one line."""
    for cell in table.select("td, th"):
        if len(paragraphs := cell.select("p")) == 1:
            paragraphs[0].unwrap()
