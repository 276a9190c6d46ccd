"""What words mean in Conceptual Dependency: the knowledge that Synner has before it learns any syntax."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.cd.events import Event, Range, stem
from arcspeak_server.meaning.cd.notation import write_range
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Spelling

SPELLING = Spelling()
"""Words are looked up before any language's own spelling has been learned."""

Keys = tuple[str, ...]


class Category(StrEnum):
    """The kinds of word in Appendix B of the thesis."""

    CLASS = "class"
    INDIVIDUAL = "individual"
    ADJECTIVE = "adjective"
    VERB = "verb"


NOUNS = (Category.CLASS, Category.INDIVIDUAL)


class Definition(NamedTuple):
    concept: str
    """Its name in meanings: the first of its words."""
    category: Category
    forms: tuple[tuple[str, ...], ...]
    """Of each of its words: `petit/petite` is one word with two."""
    kinds: frozenset[str] = frozenset()
    """Noun: its own concept and every class above it."""
    ranges: tuple[tuple[str, Range], ...] = ()
    """Adjective: the part of each scale that it names."""
    template: Event = Event()
    """Verb: an event whose things are slots."""

    @property
    def words(self) -> list[str]:
        """Every form of every word."""
        return list(dict.fromkeys(form for word in self.forms for form in word))

    def synonyms(self, text: str) -> list[str]:
        """The like form of each word that has as many forms as this one."""
        keys = keys_of(text)
        places = {(len(word), at) for word in self.forms for at, form in enumerate(word) if keys_of(form) == keys}
        return [form for word in self.forms for at, form in enumerate(word) if (len(word), at) in places]


class Scale(NamedTuple):
    name: str
    extent: Range


def keys_of(word: str) -> Keys:
    return tuple(SPELLING.word_keys(word))


@dataclass(frozen=True, eq=False)
class Dictionary:
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    """By concept."""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """By each of their names."""

    @cached_property
    def senses(self) -> Mapping[Keys, list[tuple[str, Definition]]]:
        """By its keys: each word as the dictionary spells it, with a definition."""
        senses: dict[Keys, list[tuple[str, Definition]]] = {}
        for definition in self.definitions.values():
            for word in definition.words:
                senses.setdefault(keys_of(word), []).append((word, definition))
        return senses

    @cached_property
    def word_lengths(self) -> list[int]:
        """In tokens, longest first."""
        return sorted(set(map(len, self.senses)), reverse=True)

    def all(self, category: Category) -> list[Definition]:
        return self._by_category[category]

    @cached_property
    def _by_category(self) -> Mapping[Category, list[Definition]]:
        return {kind: [it for it in self.definitions.values() if it.category is kind] for kind in Category}

    def noun(self, name: str) -> Definition:
        """The class or the individual that a thing in an event is named after."""
        for word in (name, stem(name)):
            nouns = [definition for _, definition in self.senses.get(keys_of(word), ()) if definition.category in NOUNS]
            if word in self.definitions and self.definitions[word].category in NOUNS:
                nouns = [self.definitions[word]]
            if nouns and word != name and nouns[0].category is Category.INDIVIDUAL:
                raise InvalidInputError(f"{word} is an individual, so it takes no number as in {shown(name)}")
            if nouns:
                return nouns[0]
        raise InvalidInputError(f"the dictionary has no class or individual {shown(stem(name))}")

    def state(self, name: str, value: Range) -> tuple[str, Range]:
        """The scale's first name, and the value with an open end closed at the end of the scale."""
        scale = self.scales.get(name.lower())
        if scale is None:
            raise InvalidInputError(f"the dictionary has no scale {shown(name)}")
        closed = value.meet(scale.extent)
        if closed.low > closed.high or any(
            end != kept and abs(end) != float("inf") for end, kept in zip(value, closed, strict=True)
        ):
            raise InvalidInputError(f"{name} {write_range(value)} is off the scale, {write_range(scale.extent)}")
        return scale.name, closed
