"""Parsing addresses, and matching them against patterns with wildcards for record ids and hosts."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urljoin, urlsplit

from core.language.text import fold
from core.screen.elements import MASK

ANY_ID = "{id}"

_ID = re.compile(
    r"""
      \d[\d_.:-]*                        # 41, 2026-03-01
    | .*\d{3}.*                          # INC0012345, ORD-2026-0041
    | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}
    | (?=.*\d)[0-9a-f]{7,}               # a hash
    | [a-z]{1,10}[-_]\d+                 # OPS-12
    | \d+-[\w-]+                         # 41-printer-on-fire
    | (?=(.*\d){2})\w{14,}               # a random key
    | [^@]+@[^@]+ | •••
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Words come in longer runs than a random key's letters do: cus_NffrFeUfNV2Hib, but not getUserV2.
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]|\d+")
# A file that a person works on is a record, and a file that serves a page is not.
_DOCUMENT_NAME = re.compile(
    r"^.+(?=\.(csv|docx?|ipynb|jpe?g|json|md|od[pst]|pdf|png|pptx?|py|txt|xlsx?)$)", re.IGNORECASE
)
_ORIGIN = re.compile(r"https?://(\[[0-9a-f:]+\]|[\w*-]+(\.[\w*-]+)*)(:(\d{1,5}|\*))?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def is_id(text: str) -> bool:
    stem = re.sub(r"\.[a-z]{2,4}$", "", text)
    runs = _RUN.findall(stem)
    is_random = len(runs) >= 5 and len(stem) / len(runs) < 2.5 and any(map(str.isdecimal, runs))
    return len(text) <= 200 and (is_random or _ID.fullmatch(stem) is not None)


def origin_of(url: str | None) -> str:
    """Return the normalised origin of an http or https address, and "" for anything else."""
    parts = _split(url)
    if parts.scheme not in _DEFAULT_PORTS:
        return ""
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
    origin = f"{parts.scheme}://{host}"
    found = _ORIGIN.fullmatch(origin)
    return origin if found and (found[4] in (None, "*") or int(found[4]) < 2**16) else ""


def origin_matches(pattern: str, url: str | None) -> bool:
    """Whether the address has this origin. A `*` is one label of the host, or in `localhost:*` any port."""
    origin = origin_of(url)
    expression = re.escape(pattern).replace(r":\*", r"(:\d+)?").replace(r"\*", r"[\w-]+")
    return bool(origin) and (origin == pattern or re.fullmatch(expression, origin) is not None)


def with_origin(url: str, origin: str) -> str:
    scheme, _, host = origin.partition("://")
    return _split(url)._replace(scheme=scheme, netloc=host).geturl()


def with_part(url: str, at: int | str, value: str | None) -> str:
    """Replace a query parameter (by name) or a segment (by index). With no value, end the address there."""
    parts = _split(url)
    if isinstance(at, str):
        if not value:
            return url.partition("?")[0]
        return re.sub(rf"(?<=[?&]){re.escape(at)}=[^&#]*", lambda _: f"{at}={quote(value, safe='')}", url)
    route, mark, query = parts.fragment.partition("?")
    start = parts._replace(path="", query="", fragment="").geturl()
    found = list(re.finditer(r"(?<=/)[^/]+", parts.path))
    if at < len(found):
        head, text, tail = start, parts.path, f"?{parts.query}" if parts.query else ""
    else:
        head, text, tail = f"{parts._replace(fragment='').geturl()}#", route, mark + query
        at -= len(found) + 1
        found = list(re.finditer(r"[^/!]+", route))
    if not 0 <= at < len(found):
        return start
    before, after = text[: found[at].start()], text[found[at].end() :]
    return head + before + (quote(value, safe="") + after + tail if value else "")


def with_pattern(url: str | None, pattern: str) -> str:
    """Return the address with the pattern's path, filled with its own ids."""
    ids = filter(is_id, segments(url))
    path = "/".join(next(ids, part) if part == ANY_ID else part for part in pattern.split("/"))
    query = urlencode(query_of(url))
    return f"{origin_of(url)}{path}{'?' * bool(query)}{query}"


def without_masked_parts(url: str) -> str:
    """Drop the masked parameters of an address, and cut its path off before a masked part."""
    parts = _split(url)
    query = "&".join(pair for pair in parts.query.split("&") if MASK not in pair)
    if MASK in parts.path:
        return parts._replace(path=parts.path.partition(MASK)[0], query="", fragment="").geturl()
    return parts._replace(query=query, fragment="" if MASK in parts.fragment else parts.fragment).geturl()


def url_pattern(url: str | None, values: Iterable[str] = ()) -> str:
    """Return the path, with `{id}` for record ids and `*` for any segment that spells one of the values."""
    slugs = {_slug(value) for value in values} - {""}
    parts = [ANY_ID if is_id(part) else "*" if _slug(part) in slugs else part for part in segments(url)]
    return "/" + "/".join(_DOCUMENT_NAME.sub("*", part) for part in parts)


def without_number(text: str) -> str:
    """Replace each number that ends a word of a path: `/case7` becomes `/case{id}`."""
    return re.sub(r"(?<=[^\W\d])\d+(?=/|$)", ANY_ID, text)


def url_matches(pattern: str, url: str | None) -> bool:
    """Whether the address matches: `{id}` is an id, `*` any text in a segment, `?q` a required parameter."""
    path, _, query = pattern.partition("?")
    wanted, found = [part for part in path.split("/") if part], segments(url)
    parameters = query_of(url)
    return (
        len(wanted) == len(found)
        and all(map(_part_matches, wanted, found))
        and all(
            name in parameters and _part_matches(value or "*", parameters[name])
            for name, value in parse_qsl(query, keep_blank_values=True)
        )
    )


def leads_to(href: str, base: str | None, url: str | None) -> bool:
    """Whether a link on the page at `base` names the page at `url`."""
    try:
        return bool(href) and segments(urljoin(base or "", href)) == segments(url)
    except ValueError:
        return False


def segments(url: str | None) -> list[str]:
    """Return the segments of the path, and of the fragment if the app keeps its routes there."""
    parts = _split(url)
    route = parts.fragment.partition("?")[0].lstrip("!")
    path = f"{parts.path}/#/{route}" if "/" in route and route != "/" else parts.path
    return [re.sub(r"[/?\0]", "-", unquote(part)) for part in path.split("/") if part]


def has_masked_parameter(url: str | None) -> bool:
    """Whether a client has masked a token in the address's query."""
    return MASK in query_of(url).values()


def query_of(url: str | None) -> dict[str, str]:
    parts = _split(url)
    return dict(parse_qsl(f"{parts.query}&{parts.fragment.partition('?')[2]}", keep_blank_values=True))


def _part_matches(wanted: str, found: str) -> bool:
    if wanted == ANY_ID:
        return is_id(found)
    if wanted.endswith(ANY_ID):
        return without_number(found).casefold() == wanted.casefold()
    return fnmatchcase(found.casefold(), wanted.casefold().replace("[", "[[]"))


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", fold(text)))


def _split(url: str | None) -> SplitResult:
    try:
        return urlsplit((url or "").strip())
    except ValueError:
        return urlsplit("")
