"""Matches procedures to a question: “How do I remvoe a user?” finds “Delete user”, and never “Add user”."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz.distance import OSA

from core.language.vocabulary import (
    ACTIONS,
    NEGATING_PREFIXES,
    OPPOSITES,
    PHRASES,
    SIMILAR,
    terms_of,
    words_of,
)
from core.messages import say
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from procedures import index_terms
from procedures.models import Procedure
from procedures.services.match_index import first_steps

ENOUGH, WORTH_LISTING = 0.6, 0.45
# A word's score if it is a near synonym, or occurs only in the description or a step.
AKIN, DESCRIBED = 0.7, 0.5
# A noun weighs more than a verb, since every library has procedures that add and delete.
NOUN_WEIGHT = 1.5
WORDS_READ = 30
# The highest relevance of a procedure that has the right nouns but another verb.
OTHER_TASK = 0.55
LEAD = 0.02
DETAILS = ("called", "named", "for", "who", "whose", "that", "because", "when", "after", "with")
PREPOSITIONS = ("to", "from", "in", "into", "on", "of", "for")
OPENINGS = ("how", "what", "where", "wie")
STOP_TERMS = frozenset(
    terms_of(
        words_of(
            "how what where which who do does did can could should would will i we you one want need like "
            "way go about get make help someone somebody some any in on at from by into up be are there "
            "or and wie wo kann ich man wir möchte 如 何 怎 么 样 我"
        )
    )
)
_VOCABULARY = {word: term for term, phrases in PHRASES.items() for word in phrases if word.isalpha()}


class Word(NamedTuple):
    term: str
    spelling: str = ""
    """The word as typed. Empty if it is in the vocabulary, and so is not a typo."""
    guesses: frozenset[str] = frozenset()
    """The terms of the known words of which it may be a typo."""
    is_detail: bool = False
    """Whether it counts only if it matches, like the name in “add a user called Ann”."""

    @property
    def readings(self) -> frozenset[str]:
        return self.guesses | {self.term}


def parse_question(question: str) -> list[Word]:
    spelt = words_of(question)[:WORDS_READ]
    if spelt and any(_is_typo(spelt[0], each) for each in OPENINGS) and spelt[0] not in _VOCABULARY:
        spelt = spelt[1:]
    unknown = {term: word for word in spelt for term in terms_of([word]) if not term.startswith("=")}
    words = []
    core = terms_of(list(takewhile(lambda word: word not in DETAILS, spelt)))
    has_a_core = len(set(core) - STOP_TERMS) > 1
    for term in dict.fromkeys(terms_of(spelt)):
        spelling = unknown.get(term, "")
        guesses = frozenset(meant for word, meant in _VOCABULARY.items() if _is_typo(spelling, word))
        if term not in STOP_TERMS:
            words.append(Word(term, spelling, guesses, is_detail=has_a_core and term not in core))
    return words


def search_terms(words: Iterable[Word]) -> set[str]:
    terms = set[str]()
    for word in words:
        terms.update(map(index_terms.from_word, word.readings), index_terms.from_spelling(word.spelling))
    return terms


def match(words: Sequence[Word], procedures: Iterable[Procedure], url: str | None) -> ProcedureMatches:
    found = []
    for procedure in procedures:
        version = procedure.current
        texts = [version.description, *(step.words for step in first_steps(list(version.steps.all())))]
        described = {term for text in texts for term in terms_of(words_of(text))}
        names = [version.title, *version.phrases.splitlines()]
        relevance, name = max((_relevance(words, each, described), each) for each in names)
        is_here = procedure.site is not None and procedure.site.covers(url)
        relevance *= 1 if is_here or not url else 0.97
        is_titled = name == version.title or relevance <= DESCRIBED
        reason = (
            say("It matches the words of your question.")
            if is_titled
            else say("It is also known as “{name}”.", name=name)
        )
        if relevance >= WORTH_LISTING:
            found.append(ProcedureMatch(procedure, relevance, [reason], is_enough=relevance >= ENOUGH))
    found.sort(key=lambda each: -each.relevance)
    is_ahead = len(found) < 2 or found[0].relevance - found[1].relevance > LEAD
    return ProcedureMatches(found, is_clear=bool(found) and found[0].is_enough and is_ahead)


def _relevance(words: Sequence[Word], name: str, described: set[str]) -> float:
    spelt = words_of(name)
    terms = set(terms_of(spelt)) - STOP_TERMS
    matched, scores = set[str](), list[tuple[Word, float]]()
    for word in words:
        typos = terms_of([each for each in spelt if _is_typo(word.spelling, each)])
        same = terms & {*word.readings, *typos}
        akin = {each for each in terms for reading in word.readings if (reading, each) in SIMILAR}
        if word.is_detail and not same:
            continue
        if not same and any(_are_opposed(word, each) for each in terms - {w.term for w in words}):
            return 0
        matched |= same
        scores.append((word, 1 if same else AKIN if akin else DESCRIBED if word.term in described else 0))
    nouns = [score for word, score in scores if word.readings.isdisjoint(ACTIONS)]
    is_about_it = bool(matched - ACTIONS) or (bool(matched) and not nouns)
    if not is_about_it:
        return DESCRIBED if nouns and all(score for _, score in scores) else 0
    verbs = [score for word, score in scores if not word.readings.isdisjoint(ACTIONS)]
    asked = (NOUN_WEIGHT * sum(nouns) + sum(verbs)) / (NOUN_WEIGHT * len(nouns) + len(verbs))
    relevance = 0.75 * asked + 0.25 * len(matched) / len(terms)
    # “Add a note to a customer” adds no customer, and “Delete user” removes none from a group.
    its_object = set(terms_of(list(takewhile(lambda word: word not in PREPOSITIONS, spelt)))) - ACTIONS
    is_another_verb = verbs and not any(verbs) and not (terms - matched).isdisjoint(ACTIONS)
    is_another_object = nouns and verbs and its_object and its_object.isdisjoint(matched)
    is_another_task = 0 in nouns or is_another_verb or is_another_object
    return min(relevance, OTHER_TASK - (1 - relevance) / 10) if is_another_task else relevance


def _are_opposed(word: Word, term: str) -> bool:
    if any((reading, term) in OPPOSITES for reading in word.readings):
        return True
    one, other = sorted((word.spelling or word.term.lstrip("="), term.lstrip("=")), key=len)
    return len(one) > 3 and any(other.startswith(prefix + one) for prefix in NEGATING_PREFIXES)


def _is_typo(typed: str, meant: str) -> bool:
    length = max(len(typed), len(meant))
    if not typed or length < 4 or typed.isdecimal():
        return bool(typed) and sorted(typed) == sorted(meant) and not typed.isdecimal()
    typos = 2 if length >= 8 and typed[0] == meant[0] else 1
    return OSA.distance(typed, meant, score_cutoff=typos) <= typos
