"""Full-text search, by SQLite's FTS5 or PostgreSQL's text search.

Words are split and folded here, so that both databases find the same. They are stored, so changing that
needs a migration that reindexes every procedure.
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


def reindex(procedure: Procedure) -> None:
    """Rebuild a procedure's search text. Call it when its published version, draft or tags change."""
    SearchText.objects.filter(procedure=procedure).delete()
    tags = [each.name for each in procedure.tags.all()]
    versions = filter(None, (procedure.published, procedure.draft))
    SearchText.objects.bulk_create(_build_text(version, tags) for version in versions)


def filter_by_query(procedures: QuerySet[Procedure], query: str, *, with_drafts: bool) -> QuerySet[Procedure]:
    """Filter to the procedures that have each query word as a prefix, with matches in the title first.

    If there are none, and the query has three words or more, one word may be missing.
    """
    typed = list(_split_words(query, is_query=True))
    words = [_stem(each) for each in typed if each not in FILLERS][: limits.SEARCH_WORDS] or typed[:1]
    if not words:
        return procedures.none() if query.strip() else procedures
    choices = [words]
    if len(words) > 2 and not procedures.filter(_match_filter(choices, False, with_drafts)).exists():
        choices = list(map(list, combinations(words, len(words) - 1)))
    anywhere, in_title = (_match_filter(choices, only_title, with_drafts) for only_title in (False, True))
    return procedures.filter(anywhere).order_by(Case(When(in_title, then=0), default=1), "-updated_at", "pk")


def purge_deleted_words() -> None:
    """Merge FTS5's segments, which keep deleted words until then."""
    # A negative count starts a full merge. A pass that changes fewer than two rows has found no work.
    pages, changed = -PAGES_A_MERGE, 2
    while connection.vendor == "sqlite" and changed >= 2:
        with short_transaction(), connection.cursor() as cursor:
            before = connection.connection.total_changes
            cursor.execute(
                "INSERT INTO procedures_search(procedures_search, rank) VALUES ('merge', %s)", [pages]
            )
            pages, changed = PAGES_A_MERGE, connection.connection.total_changes - before


def _match_filter(choices: list[list[str]], only_title: bool, with_drafts: bool) -> Q:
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


def _build_text(version: Version, tags: list[str]) -> SearchText:
    steps = version.steps.only("version", "heading", "instruction", "binding")
    body = [*tags, version.description, version.phrases, *(f"{each.heading} {each.words}" for each in steps)]
    return SearchText(
        procedure_id=version.procedure_id,
        is_draft=version.is_draft,
        title=_join_words(_split_words(version.title)),
        body=_join_words(_split_words(" ".join(body))),
    )


def _join_words(words: Iterable[str]) -> str:
    """Join the distinct words. Never return "", which PostgreSQL would take for an empty word."""
    return " ".join(list(dict.fromkeys(words))[:WORDS_A_VERSION]) or "-"


def _split_words(text: str, *, is_query: bool = False) -> Iterable[str]:
    """Yield the folded words. A script without spaces is split into pairs of characters."""
    for found in _WORD.finditer(_LATIN.sub(lambda each: anyascii(each[0]), fold(text))):
        if run := found[1]:
            yield from (run[at : at + 2] for at in range(max(len(run) - is_query, 1)))
        else:
            yield found[0][:WORD_CHARS]


def _stem(word: str) -> str:
    """Strip an English suffix, leaving a prefix of the word's other forms."""
    return re.sub(r"(?<=\w{3})(?:ing|ed|s)$", "", word)
