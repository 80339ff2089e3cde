"""Reads whom to invite from pasted text, a CSV file or a workbook."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import translation

from core import limits
from core.errors import Invalid, TooLarge
from core.language.text import caseless, shorten
from core.messages import say, sentences
from infra import text_files
from infra.zips import Zip
from teams.models import Role
from teams.services.people import clean_email

# Anything with an @, so that a mistyped address is refused and not passed over.
_ADDRESS = re.compile(r"""(?<![^\s<>(),;|"])(?:mailto:)?([^\s<>(),;|"]*@[^\s<>(),;|"]*)""")
_NAME_BEFORE = re.compile(r"""(?:"([^"]*)"|([^<>;"@\t]*?))\s*<$""")
# An address with the name before it, if there is one.
_NAMED = re.compile(
    r"""(?:(?:"[^"]*"|[^<>;@]{0,200})\s*<|(?<![^\s<>(),;|"]))[^\s<>(),;|"]*@[^\s<>(),;|"]*>?"""
)
# What is left of a line may be an address that lacks its @, and a word before an address may be its start.
_MISTYPED = re.compile(r"<[^<>]*>|(?<![\w.])\w+(?:\.[\w-]+)+\.[a-z]{2,}")
_START_OF_ADDRESS = re.compile(r"\s*[a-z][a-z.]*[ ,]")
_SEPARATOR = re.compile(r"[,;|\t]")
# The headers of each column, as Stepmark's own languages and the common directories' exports have them.
HEADERS = {
    "email": "email, emailaddress, mail, primaryemail, workemail, emailadresse, adresseemail, courriel, "
    "correo, correoelectrónico, メール, メールアドレス",
    "login": "userprincipalname",
    "role": "role, rolle, rôle, rol, ロール, 役割",
    "groups": "group, groups, gruppe, gruppen, groupe, groupes, grupo, grupos, グループ",
    "name": "name, fullname, displayname, anzeigename, nom, nombre, 名前, 氏名",
    "first_name": "firstname, givenname, vorname, prénom, 名",
    "last_name": "lastname, surname, familyname, nachname, apellido, apellidos, 姓",
}
COLUMNS = {header: column for column, headers in HEADERS.items() for header in headers.split(", ")}
PROBLEMS_SHOWN = 5
TOO_MANY = say("A list has {most:,} people at most. Split it.", most=limits.INVITATIONS)
# A sheet may claim a million rows. This is enough for the most people with an empty row after each.
MOST_ROWS, MOST_COLUMNS = limits.INVITATIONS * 2 + 20, 100


class Invitee(NamedTuple):
    email: str
    role: str
    name: str = ""
    groups: tuple[str, ...] = ()


Numbered = tuple[int, Invitee]


def read_file(name: str, content: bytes, role: str) -> list[Invitee]:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Invalid(say("It is an old Excel file, or has a password. Save it as XLSX or CSV."))
    if not content.startswith(b"PK\x03\x04"):
        return read_text(text_files.decode(content, limits.INVITATION_BYTES)[0], role)
    rows = _read_workbook(name, content)
    return _clean(_from_table(rows) or _from_lines("\t".join(each) for each in rows), role)


def read_text(text: str, role: str) -> list[Invitee]:
    """Return each person once, with `role` unless the list gives one. Any mistake refuses the whole list."""
    lines = text.splitlines()
    has_header = _find_header([_SEPARATOR.split(each) for each in lines]) is not None
    rows = list(text_files.read_csv(text, lambda each: bool(_column(each)))) if has_header else []
    return _clean(_from_table(rows) or _from_lines(lines), role)


def _read_workbook(name: str, content: bytes) -> list[list[str]]:
    """Return the rows of the one visible sheet that has addresses."""
    import openpyxl  # It takes a third of a second to import.

    Zip(io.BytesIO(content), name, limits.WORKBOOK_BYTES).require_few_tags(limits.INVITATION_TAGS)
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
        sheets = [_visible_rows(each) for each in book.worksheets if each.sheet_state == "visible"]
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise Invalid(say("It is damaged, or is no Excel workbook.")) from None
    first, *others = [rows for rows in sheets if any("@" in "".join(each) for each in rows)] or [[]]
    if others:
        raise Invalid(say("Several sheets have addresses. Keep only the one with the people to invite."))
    if any(map(any, first[limits.INVITATIONS * 2 :])):
        raise TooLarge(TOO_MANY)
    return first


def _visible_rows(sheet: Any) -> list[list[str]]:
    """Return the cells' texts. A row that a filter hides counts as empty."""
    rows = sheet.iter_rows(
        1, min(sheet.max_row, MOST_ROWS), 1, min(sheet.max_column, MOST_COLUMNS), values_only=True
    )
    return [
        [] if sheet.row_dimensions[number].hidden else ["" if each is None else str(each) for each in row]
        for number, row in enumerate(rows, 1)
    ]


def _column(header: str) -> str | None:
    """Return the column that a header names. A remark in brackets, such as “[Required]”, is left out."""
    return COLUMNS.get(re.sub(r"[(\[].*|[\W_]", "", caseless(header)))


def _find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the row that names the columns. It stands above the first address."""
    first = next((at for at, row in enumerate(rows) if "@" in "".join(row)), 0)
    above = [at for at in range(first) if any(map(str.strip, rows[at]))]
    named = [at for at in above if any(map(_column, rows[at]))]
    as_wide = [at for at in above[-1:] if sum(map(bool, rows[at])) >= max(2, sum(map(bool, rows[first])))]
    return next(reversed(named or as_wide), None)


def _from_table(rows: Sequence[Sequence[str]]) -> list[Numbered]:
    if (top := _find_header(rows)) is None:
        return []
    header, body = rows[top], rows[top + 1 :]
    filled = sorted({at for row in body for at, cell in enumerate(row) if "@" in cell})
    named, logins = (
        [at for at, name in enumerate(header) if at in filled and _column(name) == kind]
        for kind in ("email", "login")
    )
    address, *others = named or logins or filled
    if others:
        raise Invalid(say("Several columns have addresses. Give only the right one the header “Email”."))
    found = []
    for number, row in enumerate(body, top + 2):
        cells = {_column(name): cell.strip() for name, cell in zip(header, row, strict=False)}
        if any(map(str.strip, row)) and row != header:
            groups = tuple(filter(None, map(str.strip, re.split(r"[;|\n]", cells.get("groups", "")))))
            for each in _from_line("".join(row[address : address + 1]).strip() or cells.get("login", "")):
                found.append(
                    (number, Invitee(each.email, cells.get("role", ""), _name_in(cells) or each.name, groups))
                )
    return found


def _name_in(cells: Mapping[str | None, str]) -> str:
    name, first, last = (cells.get(each, "") for each in ("name", "first_name", "last_name"))
    # One word under “Name” is a login beside a last name, and otherwise is the last name, as in German.
    return name if " " in name or not (first or last) else f"{first} {last or name}".strip()


def _from_lines(lines: Iterable[str]) -> list[Numbered]:
    """Read a list without columns. Lines above the first address are its title."""
    found: list[Numbered] = []
    for number, line in enumerate(lines, 1):
        if "@" in line or (any(map(str.isalnum, line)) if found else _MISTYPED.search(line)):
            found += [(number, each) for each in _from_line(line)]
    return found


def _from_line(line: str) -> Iterator[Invitee]:
    """Yield the people in a line such as `Ann Lee <ann@example.com>, bo@example.com`."""
    line = "".join(each for each in line if unicodedata.category(each) != "Cf")  # Such as a zero-width space.
    addresses, end = list(_ADDRESS.finditer(line)), 0
    roles = [each.strip('" ') for each in _SEPARATOR.split(line) if caseless(each.strip('" ')) in _roles()]
    role = roles[0] if roles and len(addresses) == 1 else ""
    if _roles().get(caseless(role)) == Role.OWNER:
        raise Invalid(say("To invite owners, give the list a header with the columns Email and Role."))
    if not addresses:
        yield Invitee(line.strip(), "")
    elif rest := _MISTYPED.search(_NAMED.sub("", line)):
        yield Invitee(rest[0], "")
    for address in addresses:
        before, end = line[max(end, address.start() - 200) : address.start()], address.end()
        named, broken = _NAME_BEFORE.search(before), _START_OF_ADDRESS.fullmatch(before)
        name = (named[1] or named[2] or "").strip(", ") if named else ""
        yield Invitee((broken[0].lstrip() if broken else "") + address[1].strip("'."), role, name)


@cache
def _roles() -> dict[str, str]:
    """Return the roles by their names in every language."""
    roles: dict[str, str] = {}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            roles |= {caseless(str(label)): role for role, label in Role.choices}
    return roles


def _clean(listed: Sequence[Numbered], default_role: str) -> list[Invitee]:
    people: dict[str, Invitee] = {}
    problems: list[str] = []
    for number, each in listed:
        try:
            each = each._replace(
                email=_clean_address(each.email), role=_clean_role(each.role) or default_role
            )
            if (known := people.setdefault(each.email, each)).role != each.role:
                raise Invalid(say("{email} is listed with two roles.", email=each.email))
        except Invalid as refusal:
            problems.append(say("Row {number}: {problem}", number=number, problem=refusal.message))
        else:
            groups = tuple(dict.fromkeys(known.groups + each.groups))
            people[each.email] = known._replace(name=shorten(known.name or each.name, 150), groups=groups)
    if problems:
        raise Invalid(sentences(*problems[:PROBLEMS_SHOWN]))
    if not people:
        raise Invalid(say("There is no e-mail address in it."))
    if len(people) > limits.INVITATIONS:
        raise TooLarge(TOO_MANY)
    return list(people.values())


def _clean_address(text: str) -> str:
    if not text:
        raise Invalid(say("There is no e-mail address in it."))
    return clean_email(shorten(text, 300))


def _clean_role(name: str) -> str:
    if name and caseless(name) not in _roles():
        raise Invalid(say("“{role}” is not a role. Write member, editor or owner.", role=shorten(name, 60)))
    return _roles().get(caseless(name), "")
