"""A level of bracketing as the sequence of semantic actions that a path through a network must have to take it."""

from enum import Enum
from typing import NamedTuple

from arcspeak_server.atn.networks import Act, Action
from arcspeak_server.learners.bracket import Modifiers, Phrase, Term, noun_phrase_parts
from arcspeak_server.meaning import Link


class Sort(Enum):
    """The kinds of level, each with the name that its networks are given. Only networks of one sort are merged."""

    PROPOSITION = "PHRASE"
    NOUN_PHRASE = "NP"
    BEFORE_NOUN = "ADJP"
    AFTER_NOUN = "CLAUSE"


class Slot(NamedTuple):
    """What an arc does, whichever words or network it does it with."""

    action: Action
    calls: Sort | None = None
    """None on a word arc."""

    @property
    def optional(self) -> bool:
        return self.calls in (Sort.BEFORE_NOUN, Sort.AFTER_NOUN)


class Shape(NamedTuple):
    slots: tuple[Slot, ...]
    link: Link | None = None
    """For a modifier: the link from the noun to the proposition that the slots build."""


class Level(NamedTuple):
    sort: Sort
    shape: Shape
    fillers: tuple["Term | Level | None", ...]
    """For each slot: a word, a level further down, or nothing where a noun has no modifiers."""
    more: "Level | None" = None
    """MOD -> proposition (MOD): the next modifier of the same noun."""


_Filled = tuple[Slot, Term | Level | None]


def sentence_level(phrase: Phrase) -> Level:
    return _level(Sort.PROPOSITION, _proposition(phrase))


def _level(sort: Sort, parts: list[_Filled], link: Link | None = None, more: Level | None = None) -> Level:
    return Level(sort, Shape(tuple(slot for slot, _ in parts), link), tuple(filler for _, filler in parts), more)


def _proposition(phrase: Phrase) -> list[_Filled]:
    """A noun phrase that stands for a whole sentence or modifier is still left to a noun-phrase network."""
    if phrase.is_noun_phrase:
        return [(Slot(Action(), Sort.NOUN_PHRASE), _noun_phrase(phrase))]
    return [_word(item) if isinstance(item, Term) else _argument(item) for item in phrase.items]


def _argument(phrase: Phrase) -> _Filled:
    level = _noun_phrase(phrase) if phrase.is_noun_phrase else sentence_level(phrase)
    return Slot(Action(Act.ATTACH, phrase.link or Link("")), level.sort), level


def _noun_phrase(phrase: Phrase) -> Level:
    parts = [_word(part) if isinstance(part, Term) else _modifiers(part) for part in noun_phrase_parts(phrase)]
    return _level(Sort.NOUN_PHRASE, parts)


def _modifiers(modifiers: Modifiers) -> _Filled:
    sort = Sort.BEFORE_NOUN if modifiers.before_noun else Sort.AFTER_NOUN
    level = None
    for phrase in reversed(modifiers.phrases):
        level = _level(sort, _proposition(phrase), phrase.link, level)
    return Slot(Action(), sort), level


def _word(term: Term) -> _Filled:
    if not term.senses:
        return Slot(Action()), term
    role = term.senses[0].role
    return Slot(Action(Act.CONCEPT) if role is None else Action(Act.ATTRIBUTE, Link(role))), term
