"""“How do I remvoe a user?” fits “Delete user”, and never “Add user”."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz.distance import OSA

from core.language.vocabulary import ACTIONS, KIN, NEGATING_PREFIXES, OPPOSITES, PHRASES, terms_of, words_of
from guidance.advisers.matching import ProcedureMatch, ProcedureMatches
from procedures import index_terms
from procedures.models import Procedure
from procedures.services.match_index import first_steps

ENOUGH, WORTH_LISTING = 0.6, 0.45
# What a word counts for if it is a near synonym, or only in the description or a step.
AKIN, DESCRIBED = 0.7, 0.5
# What a thing is says more than what is done to it, since every library adds and deletes.
THING = 1.5
WORDS_READ = 30
# What fits at most if it has the right things, but does something else to them.
PERHAPS = 0.55
LEAD = 0.02
DETAILS = ("called", "named", "for", "who", "whose", "that", "because", "when", "after", "with")
PREPOSITIONS = ("to", "from", "in", "into", "on", "of", "for")
OPENINGS = ("how", "what", "where", "wie")
ASKING = frozenset(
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
    """Empty if its meaning is known, so that it is no slip."""
    guesses: frozenset[str] = frozenset()
    """What it means if it is a known word, misspelt."""
    is_detail: bool = False
    """It counts only where it fits, like the name in “add a user called Ann”."""

    @property
    def readings(self) -> frozenset[str]:
        return self.guesses | {self.term}


def read(question: str) -> list[Word]:
    spelt = words_of(question)[:WORDS_READ]
    if spelt and any(_is_a_slip(spelt[0], each) for each in OPENINGS) and spelt[0] not in _VOCABULARY:
        spelt = spelt[1:]
    unknown = {term: word for word in spelt for term in terms_of([word]) if not term.startswith("=")}
    words = []
    core = terms_of(list(takewhile(lambda word: word not in DETAILS, spelt)))
    has_a_core = len(set(core) - ASKING) > 1
    for term in dict.fromkeys(terms_of(spelt)):
        spelling = unknown.get(term, "")
        guesses = frozenset(meant for word, meant in _VOCABULARY.items() if _is_a_slip(spelling, word))
        words += (
            []
            if term in ASKING
            else [Word(term, spelling, guesses, is_detail=has_a_core and term not in core)]
        )
    return words


def cues_in(words: Iterable[Word]) -> set[str]:
    return {
        cue
        for word in words
        for cue in (*map(index_terms.of_term, word.readings), *index_terms.of_spelling(word.spelling))
    }


def fits(words: Sequence[Word], procedures: Iterable[Procedure], url: str | None) -> ProcedureMatches:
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
        reason = "It has your words." if is_titled else f"It is also known as “{name}”."
        if relevance >= WORTH_LISTING:
            found.append(ProcedureMatch(procedure, relevance, [reason], is_enough=relevance >= ENOUGH))
    found.sort(key=lambda each: -each.relevance)
    is_ahead = len(found) < 2 or found[0].relevance - found[1].relevance > LEAD
    return ProcedureMatches(found, is_clear=bool(found) and found[0].is_enough and is_ahead)


def _relevance(words: Sequence[Word], name: str, described: set[str]) -> float:
    spelt = words_of(name)
    terms = set(terms_of(spelt)) - ASKING
    met, scores = set[str](), list[tuple[Word, float]]()
    for word in words:
        slips = terms_of([each for each in spelt if _is_a_slip(word.spelling, each)])
        same = terms & {*word.readings, *slips}
        akin = {each for each in terms for reading in word.readings if (reading, each) in KIN}
        if word.is_detail and not same:
            continue
        if not same and any(_are_opposed(word, each) for each in terms - {w.term for w in words}):
            return 0
        met |= same
        scores.append((word, 1 if same else AKIN if akin else DESCRIBED if word.term in described else 0))
    things = [score for word, score in scores if word.readings.isdisjoint(ACTIONS)]
    is_about_it = bool(met - ACTIONS) or (bool(met) and not things)
    if not is_about_it:
        return DESCRIBED if things and all(score for _, score in scores) else 0
    deeds = [score for word, score in scores if not word.readings.isdisjoint(ACTIONS)]
    asked = (THING * sum(things) + sum(deeds)) / (THING * len(things) + len(deeds))
    relevance = 0.75 * asked + 0.25 * len(met) / len(terms)
    # “Add a note to a customer” adds no customer, and “Delete user” removes none from a group.
    its_object = set(terms_of(list(takewhile(lambda word: word not in PREPOSITIONS, spelt)))) - ACTIONS
    is_another_verb = deeds and not any(deeds) and not (terms - met).isdisjoint(ACTIONS)
    is_another_task = (
        0 in things or is_another_verb or (things and deeds and its_object and its_object.isdisjoint(met))
    )
    return min(relevance, PERHAPS - (1 - relevance) / 10) if is_another_task else relevance


def _are_opposed(word: Word, term: str) -> bool:
    if any((reading, term) in OPPOSITES for reading in word.readings):
        return True
    one, other = sorted((word.spelling or word.term.lstrip("="), term.lstrip("=")), key=len)
    return len(one) > 3 and any(other.startswith(prefix + one) for prefix in NEGATING_PREFIXES)


def _is_a_slip(typed: str, meant: str) -> bool:
    length = max(len(typed), len(meant))
    if not typed or length < 4 or typed.isdecimal():
        return bool(typed) and sorted(typed) == sorted(meant) and not typed.isdecimal()
    slips = 2 if length >= 8 and typed[0] == meant[0] else 1
    return OSA.distance(typed, meant, score_cutoff=slips) <= slips
