"""Full-text search, by SQLite's FTS5 or PostgreSQL's text search.

Words are split and folded here, so that both databases find the same. They are stored, so changing that
needs a migration that reindexes every procedure.
"""

import json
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
# A shorter word is one letter away from too many others.
LEAST_LETTERS_FOR_A_TYPO = 4
# Latin, Greek, Cyrillic, Hebrew and Arabic. In other scripts, only a word's own letters are tried.
_ALPHABETS = [
    "".join(map(chr, range(ord(first), ord(last) + 1))) for first, last in ("az", "αω", "аџ", "את", "ءي")
]

Spellings = list[str]
"""The prefixes of which any may stand for one word of a query."""


def reindex(procedure: Procedure) -> None:
    """Rebuild a procedure's search text. Call it when its published version, draft or tags change."""
    SearchText.objects.filter(procedure=procedure).delete()
    tags = [each.name for each in procedure.tags.all()]
    versions = filter(None, (procedure.published, procedure.draft))
    SearchText.objects.bulk_create(_build_text(version, tags) for version in versions)


def filter_by_query(procedures: QuerySet[Procedure], query: str, *, with_drafts: bool) -> QuerySet[Procedure]:
    """Filter to the procedures that have each query word as a prefix, with matches in the title first.

    A word that none of them has may have one typo. If that finds nothing either, and the query has three
    words or more, one word may be missing.
    """
    typed = list(_split_words(query, is_query=True))
    words = [each for each in typed if each not in FILLERS][: limits.SEARCH_WORDS] or typed[:1]
    if not words:
        return procedures.none() if query.strip() else procedures

    def finds(wanted: list[Spellings]) -> bool:
        return procedures.filter(_match_filter([wanted], False, with_drafts)).exists()

    choices = [wanted := [[_stem(each)] for each in words]]
    if not finds(wanted):
        is_known = [len(words) > 1 and finds([each]) for each in wanted]
        wanted = [
            own if known else own + _corrections(word)
            for word, own, known in zip(words, wanted, is_known, strict=True)
        ]
        choices = [wanted]
        if len(words) > 2 and not finds(wanted):
            choices = list(map(list, combinations(wanted, len(wanted) - 1)))
    anywhere, in_title = (_match_filter(choices, only_title, with_drafts) for only_title in (False, True))
    return procedures.filter(anywhere).order_by(Case(When(in_title, then=0), default=1), "-updated_at", "pk")


def _corrections(word: str) -> Spellings:
    """Return the stems of the indexed words that are one added, dropped, changed or swapped letter away."""
    letters = next((each for each in _ALPHABETS if word[0] in each), "".join(set(word)))
    if len(word) < LEAST_LETTERS_FOR_A_TYPO or not word.isalpha():
        return []
    # The typo cannot be further in than the first letter with which no indexed word begins.
    right = max(
        map(len, _indexed([word[:at] for at in range(1, len(word) + 1)], as_prefixes=True)), default=0
    )
    variants = set[str]()
    for start, end in ((word[:at], word[at:]) for at in range(right + 1)):
        variants |= {start + end[1:], start + end[1:2] + end[:1] + end[2:]}
        variants |= {start + letter + rest for letter in letters for rest in (end, end[1:])}
    return sorted(set(map(_stem, _indexed(variants, as_prefixes=False))))


def _indexed(words: Iterable[str], *, as_prefixes: bool) -> list[str]:
    """Return those of the words that the index has."""
    if connection.vendor == "sqlite":
        sql = """SELECT value FROM json_each(%s) WHERE EXISTS (
            SELECT 1 FROM procedures_search WHERE procedures_search MATCH '"' || value || '"' || %s)"""
    else:
        sql = """SELECT value FROM json_array_elements_text(%s::json) WHERE EXISTS (
            SELECT 1 FROM procedures_searchtext
            WHERE array_to_tsvector(string_to_array(title || ' ' || body, ' '))
            @@ (quote_literal(value) || %s)::tsquery)"""
    star = "*" if connection.vendor == "sqlite" else ":*"
    with connection.cursor() as cursor:
        cursor.execute(sql, [json.dumps(list(words)), star if as_prefixes else ""])
        return [each for (each,) in cursor.fetchall()]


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


def _match_filter(choices: list[list[Spellings]], only_title: bool, with_drafts: bool) -> Q:
    if connection.vendor == "sqlite":
        terms = _expression(choices, '"{}"*', " AND ", " OR ")
        sql = "SELECT rowid FROM procedures_search WHERE procedures_search MATCH %s"
        found = RawSQL(sql, [f"title : ({terms})" if only_title else terms])
    else:
        text = "title" if only_title else "title || ' ' || body"
        vector = f"array_to_tsvector(string_to_array({text}, ' '))"
        sql = f"SELECT id FROM procedures_searchtext WHERE {vector} @@ %s::tsquery"
        found = RawSQL(sql, [_expression(choices, "'{}':*", " & ", " | ")])
    texts = SearchText.objects.filter(pk__in=found)
    return Q(pk__in=(texts if with_drafts else texts.filter(is_draft=False)).values("procedure"))


def _expression(choices: list[list[Spellings]], prefix: str, both: str, either: str) -> str:
    return either.join(
        both.join(f"({either.join(map(prefix.format, each))})" for each in words) for words in choices
    )


def _build_text(version: Version, tags: list[str]) -> SearchText:
    steps = version.steps.only("version", "key", "heading", "instruction", "binding", "labels")
    body = [*tags, version.description, version.phrases, *(f"{each.heading} {each.words}" for each in steps)]
    rows = version.procedure.translations.filter(is_live=True).values_list("passage", "text")
    keys = {"title", "description", "phrases", *(str(each.key) for each in steps)}
    translated: dict[str, list[str]] = {key: [] for key in keys}
    for passage, text in rows:
        translated.get(passage.partition(".")[0], []).append(text)
    titles = [version.title, *translated.pop("title")]
    body += [label for each in steps for label in each.labels.values()]
    body += [text for each in translated.values() for text in each]
    return SearchText(
        procedure_id=version.procedure_id,
        is_draft=version.is_draft,
        title=_join_words(_split_words(" ".join(titles))),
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
