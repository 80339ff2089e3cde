"""Full-text search, by SQLite's FTS5 or PostgreSQL's text search.

The words are cut and folded here, so that both find the same. They are stored: changing how takes a
migration that enters every procedure again.
"""

import re
from collections.abc import Iterable
from itertools import combinations

from anyascii import anyascii
from django.db import connection
from django.db.models import Case, Q, QuerySet, When
from django.db.models.expressions import RawSQL

from core import limits
from core.language.text import fold
from infra.jobs.batching import short_transaction
from procedures.models import Procedure, SearchText, Version

WORD_CHARS = 40
PAGES_A_MERGE = 50
# PostgreSQL's vectors end at a megabyte.
WORDS_A_VERSION = 8000
FILLERS = frozenset(["a", "an", "the", "how", "do", "i", "to", "of", "for", "my"])
# Letters such as ł and ø, which have no accent to take off.
_LATIN = re.compile("[\u00df-\u024f]")
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]+")


def enter(procedure: Procedure) -> None:
    """Call whenever its published version, its draft or its tags have changed."""
    SearchText.objects.filter(procedure=procedure).delete()
    tags = [each.name for each in procedure.tags.all()]
    versions = filter(None, (procedure.published, procedure.draft))
    SearchText.objects.bulk_create(_text_of(version, tags) for version in versions)


def matching(procedures: QuerySet[Procedure], query: str, *, with_drafts: bool) -> QuerySet[Procedure]:
    """Those with a word that begins with each of the query's, and first those that have them in the title.

    If there are none, one word of three or more may be missing.
    """
    typed = list(_words_of(query, is_query=True))
    if not (
        words := [_stem(each) for each in typed if each not in FILLERS][: limits.SEARCH_WORDS] or typed[:1]
    ):
        return procedures.none() if query.strip() else procedures
    choices = [words]
    if len(words) > 2 and not procedures.filter(_having(choices, False, with_drafts)).exists():
        choices = list(map(list, combinations(words, len(words) - 1)))
    anywhere, in_title = (_having(choices, only_title, with_drafts) for only_title in (False, True))
    return procedures.filter(anywhere).order_by(Case(When(in_title, then=0), default=1), "-updated_at", "pk")


def forget_old_words() -> None:
    """FTS5 keeps what was deleted until its segments are merged."""
    # A negative number begins to merge all of them, and a step that changes less than two rows has found no
    # work.
    pages, changed = -PAGES_A_MERGE, 2
    while connection.vendor == "sqlite" and changed >= 2:
        with short_transaction(), connection.cursor() as cursor:
            before = connection.connection.total_changes
            cursor.execute(
                "INSERT INTO procedures_search(procedures_search, rank) VALUES ('merge', %s)", [pages]
            )
            pages, changed = PAGES_A_MERGE, connection.connection.total_changes - before


def _having(choices: list[list[str]], only_title: bool, with_drafts: bool) -> Q:
    if connection.vendor == "sqlite":
        terms = " OR ".join(" AND ".join(f'"{word}"*' for word in words) for words in choices)
        sql = "SELECT rowid FROM procedures_search WHERE procedures_search MATCH %s"
        found = RawSQL(sql, [f"title : ({terms})" if only_title else terms])
    else:
        text = "title" if only_title else "title || ' ' || body"
        vector = f"array_to_tsvector(string_to_array({text}, ' '))"
        sql = f"SELECT id FROM procedures_searchtext WHERE {vector} @@ %s::tsquery"
        found = RawSQL(sql, [" | ".join(" & ".join(f"'{word}':*" for word in words) for words in choices)])
    texts = SearchText.objects.filter(pk__in=found)
    return Q(pk__in=(texts if with_drafts else texts.filter(is_draft=False)).values("procedure"))


def _text_of(version: Version, tags: list[str]) -> SearchText:
    steps = version.steps.only("version", "heading", "instruction", "binding")
    body = [*tags, version.description, version.phrases, *(f"{each.heading} {each.words}" for each in steps)]
    return SearchText(
        procedure_id=version.procedure_id,
        is_draft=version.is_draft,
        title=_joined(_words_of(version.title)),
        body=_joined(_words_of(" ".join(body))),
    )


def _joined(words: Iterable[str]) -> str:
    """Never empty, which PostgreSQL would take for an empty word."""
    return " ".join(list(dict.fromkeys(words))[:WORDS_A_VERSION]) or "-"


def _words_of(text: str, *, is_query: bool = False) -> Iterable[str]:
    """A script without spaces is indexed by its pairs of characters."""
    for found in _WORD.finditer(_LATIN.sub(lambda each: anyascii(each[0]), fold(text))):
        if run := found[1]:
            yield from (run[at : at + 2] for at in range(max(len(run) - is_query, 1)))
        else:
            yield found[0][:WORD_CHARS]


def _stem(word: str) -> str:
    """What is left still begins the word's other forms."""
    return re.sub(r"(?<=\w{3})(?:ing|ed|s)$", "", word)
