"""Reads an HTML page, without the layout of the site that it was saved from."""

import email
import email.policy
import re
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import Tag

from composer.text.documents import Heading
from core import limits
from core.errors import TooLarge
from core.language.text import fold
from core.messages import say, say_count
from procedures.imports.contents import CONTENTS
from procedures.imports.html import HEADINGS, Converter
from procedures.imports.markers import find_number
from procedures.imports.sources import Files, NoGuide, Source, says

NOT_CONTENT = "script, style, template, noscript, svg, head, title, .mw-editsection"
FLOATING = """
    [style*="float:" i], [align=right], [align=left], .alignright, .alignleft, .tright, .tleft,
    .mw-halign-right, .mw-halign-left, figure[typeof*=Thumb]
"""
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
            raise TooLarge(
                say_count(
                    "Its tags are nested deeper than {count} level.",
                    "Its tags are nested deeper than {count} levels.",
                    limits.GUIDE_DEPTH,
                )
            )
        super().pushTag(tag)


def read(html: str, name: str, files: Files) -> Source:
    soup = ShallowSoup(html, "lxml")
    title = " ".join(soup.title.get_text().split()) if soup.title else ""
    source, styles = Source(title or name, files), _class_styles(soup)
    blocks = Converter(source, styles).blocks(_extract_content(soup, source.notes))
    start = next((at for at, each in enumerate(blocks) if isinstance(each, Heading) and each.level == 1), 0)
    heading = says(blocks[start : start + 1])
    if says(blocks[:start]) and fold(heading) in fold(title) and not find_number(heading):
        source.notes.append(say("What stood above the guide’s title was left out."))
        blocks = blocks[start:]
    source.blocks = blocks
    return source


def unpack(content: bytes) -> tuple[bytes, Files]:
    """Return the page and the pictures of an MHTML file, which is a page saved as a single file."""
    message: Any = email.message_from_bytes(content, policy=email.policy.default)
    if (page := message.get_body(["html"])) is None:
        raise NoGuide(say("There is no page in it."))
    parts = {str(each["Content-Location"]): each for each in message.walk() if each["Content-Location"]}

    def picture(address: str) -> Any:
        found = (
            each for location, each in parts.items() if f"/{location}".endswith(f"/{address.lstrip('./')}")
        )
        return next((each.get_payload(decode=True) for each in found), None)

    return page.get_payload(decode=True), picture


def _class_styles(soup: BeautifulSoup) -> dict[str, str]:
    """Return the styles of single classes, by which word processors mark bold or struck words."""
    rules = (rule.partition("{") for each in soup.select("style") for rule in each.get_text().split("}"))
    return {
        name[1]: style
        for selector, _, style in rules
        if (name := re.fullmatch(r"\s*\.([\w-]+)\s*", selector))
    }


def _extract_content(soup: BeautifulSoup, notes: list[str]) -> Tag:
    """Return the guide's part of a page, and add a note for each kind of thing that is left out."""
    if soup.select(EMBEDDED):
        notes.append(say("A video or an embedded page was left out."))
    for each in soup.select(f"{NOT_CONTENT}, {EMBEDDED}"):
        each.extract()
    whole = len("".join(soup.stripped_strings))
    root = _drop_boilerplate(soup)
    if len("".join(root.stripped_strings)) < whole:
        notes.append(say("The menus, header and footer around the guide were left out."))
    for each in root.select(", ".join(f"{name} :has(> a), {name} > a[href^='#']" for name in HEADINGS)):
        # A link beside a heading's own words edits it, or copies its address.
        if not re.search(r"\w", each.get_text()) or re.fullmatch(r"\s*\[.*\]\s*", each.get_text(), re.DOTALL):
            each.extract()
    if not root.h1 and (title := root.select_one("p.title, p.MsoTitle")):
        title.name = "h1"
    _drop_contents(root, notes)
    _flatten_footnotes(root)
    _lift_floating_pictures(root)
    _lower_leading_pictures(root)
    _nest_flat_lists(root)
    return root


def _lift_floating_pictures(root: Tag) -> None:
    """Move a picture that floats beside a text to after that text, which is where a step's picture goes."""
    for each in reversed(root.select(FLOATING)):
        beside = each.find_next_sibling(("p", "ol", "ul", *HEADINGS))
        if (
            (each.name == "img" or each.img)
            and beside
            and beside.name not in HEADINGS
            and not each.find_parent(("li", "p"))
        ):
            (beside.li or beside).append(each)


def _lower_leading_pictures(root: Tag) -> None:
    """In rows that each have a picture and then its text, put the text first."""
    for parent in root.find_all(("body", "main", "article", "section", "div")):
        rows = [
            each.find_all(True, recursive=False)
            for each in parent.find_all(("div", "section"), recursive=False)
        ]
        led = [row for row in rows if row[1:] and _is_a_picture(row[0]) and row[-1].get_text().strip()]
        for row in led if 2 * len(led) > max(len(rows), 2) else ():
            row[-1].insert_after(row[0])


def _is_a_picture(tag: Tag) -> bool:
    return bool(tag.name == "img" or tag.img) and not tag.get_text().strip()


def _drop_contents(root: Tag, notes: list[str]) -> None:
    """Remove a list that only links to places on the page, and its box if that has only a label besides."""
    for each in root.select("ul:has(a[href^='#']), ol:has(a[href^='#'])"):
        linked = "".join(text for link in each.select("a[href^='#']") for text in link.stripped_strings)
        if linked and linked == "".join(each.stripped_strings) and not each.find_parent("li"):
            box = each.parent
            is_boxed = (
                box is not None
                and box.name == "div"
                and len(box.get_text(" ").split()) - len(each.get_text(" ").split()) < 5
            )
            if is_boxed or len(each.select("li")) < 2:
                (box if is_boxed and box else each).extract()
                notes.append(CONTENTS)


def _flatten_footnotes(root: Tag) -> None:
    """Turn a list that superscripts link to into paragraphs, since its items are no steps."""
    targets = {str(each["href"])[1:] for each in root.select("sup a[href^='#'], a[href^='#']:has(sup)")}
    for each in root.select("ol:has(> li[id])"):
        if (items := each.find_all("li", recursive=False))[0].get("id") in targets:
            each.name = "div"
            for number, item in enumerate(items, 1):
                item.insert(0, f"[{number}] ")


def _nest_flat_lists(root: Tag) -> None:
    """Google Docs saves a sub-list after its list, with its level in a class."""
    items: dict[int, Tag] = {}
    for each in root.select("ol[class*=lst-kix], ul[class*=lst-kix]"):
        found = re.search(r"lst-kix\S*-(\d)\b", " ".join(map(str, each.get_attribute_list("class"))))
        if found and (own := each.find_all("li")):
            if above := items.get(int(found[1]) - 1):
                above.append(each)
            items[int(found[1])] = own[-1]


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
