"""Where in a grammar the names of each key can stand, and which of the lessons' words they can be modelled on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from arcspeak_server.atn.compiled.lexicon import WordClass
from arcspeak_server.atn.compiled.states import Rule, States
from arcspeak_server.atn.networks import Act, Kind, Registers, Word
from arcspeak_server.meaning import Meaning, value_of
from arcspeak_server.meaning.json_notation import FIRST, REST
from arcspeak_server.text import shared_start

MOST_MODELS = 12
"""Of the ways in which a key's values are said, so many are consulted on how to say a name."""

_SHORTEST_STEM, _LONGEST_ENDING = 2, 3


class Model(NamedTuple):
    """A value or a concept of the lessons, with the word for it that a name takes the place of."""

    meaning: str
    text: str


class Form(NamedTuple):
    """What a wording does to a model's word: "в Лионе" puts "в " before "Лион", and turns its ending "" into "е"."""

    before: str
    old: str
    new: str
    after: str

    def of(self, name: str) -> str | None:
        if not name.endswith(self.old) or name == self.old:
            return None
        return self.before + name.removesuffix(self.old) + self.new + self.after


def form_of(wording: str, word: str) -> Form | None:
    """None if the wording has no form of the word."""
    lower, word = wording.lower(), word.lower()
    if len(lower) != len(wording):
        lower = wording
    if whole := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", lower):
        return Form(wording[: whole.start()], "", "", wording[whole.end() :])
    stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
    if found := re.search(rf"(?<!\w){re.escape(stem)}\w*", lower):
        shared = shared_start([found[0], word])
        return Form(wording[: found.start()], word[shared:], found[0][shared:], wording[found.end() :])
    before, inside, after = lower.partition(word)  # as where there are no spaces
    return Form(wording[: len(before)], "", "", wording[len(wording) - len(after) :]) if inside else None


@dataclass(eq=False)
class Place:
    keys: set[str] = field(default_factory=set)
    """The key, and those that have the same list of values. Empty if the names stand in for a concept."""
    read: list[WordClass] = field(default_factory=list)
    """The classes that take its names when parsing."""
    said: list[WordClass] = field(default_factory=list)
    copies: set[Rule] = field(default_factory=set)
    """The arcs for open values that take them."""
    conditions: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """For each value, a number for each set of a register's values that has it and some other."""

    @cached_property
    def words(self) -> dict[str, list[tuple[WordClass, Word]]]:
        """By meaning, in any of its classes."""
        found = defaultdict(list)
        for words in dict.fromkeys([*self.read, *self.said]):
            for entry in words.entries:
                if entry.keys and entry.meaning:
                    found[entry.meaning].append((words, entry.word))
        return dict(found)

    @cached_property
    def taught(self) -> dict[str, str]:
        """The shortest word that lessons have for each value."""
        texts = {
            meaning: [word.text for words, word in own if not word.guessed and words in self.read]
            for meaning, own in self.words.items()
        }
        return {meaning: min(own, key=lambda it: (len(it), it)) for meaning, own in texts.items() if own}

    @cached_property
    def registers(self) -> list[tuple[int, Registers]]:
        """Each class that reads, with what all its words have in common. What only some imply, a name does not."""
        found = []
        for words in self.read:
            shared = set.intersection(*(set(it.word.registers) for it in words.entries))
            if not any(values == {it.meaning} for it in words.entries for _, values in it.word.registers):
                found.append((words.bit, tuple(sorted(shared))))
        return found

    @cached_property
    def models(self) -> list[Model]:
        """One for each way in which values are said, the commonest way first."""
        ways = defaultdict(list)
        for meaning, text in self.taught.items():
            forms = {form_of(word.text, text) for words, word in self.words[meaning] if words in self.said}
            ways[frozenset(forms), self.conditions.get(meaning)].append(Model(meaning, text))
        return [own[0] for own in sorted(ways.values(), key=lambda it: -len(it))[:MOST_MODELS]]

    def model(self, like: str) -> Model | None:
        """The one that a user means by a word of the lessons, a part or a stem of one, or a value."""
        meaning = self._meanings.get(like.lower())
        if meaning is None:
            stemmed = [it for it, text in self.taught.items() if (form := form_of(text, like)) and not form.old[1:]]
            return Model(stemmed[0], like) if len(stemmed) == 1 else None
        is_word = any(form_of(word.text, like) for _, word in self.words[meaning])
        return Model(meaning, like if is_word else self.taught.get(meaning, like))

    @cached_property
    def _meanings(self) -> dict[str, str]:
        texts = [(word.text.lower(), it) for it, own in self.words.items() for _, word in own if not word.guessed]
        parts = {part: it for it, text in self.taught.items() for part in re.findall(r"\w+", text.lower())}
        return parts | {str(value_of(it)).lower(): it for it in self.words} | dict(texts)


class Places:
    def __init__(self, states: States) -> None:
        self._states = states
        self._found: dict[str, Place] = {}
        self._shared: dict[tuple[int, ...], Place] = {}

    def of(self, key: str) -> Place | None:
        """None if the grammar has no such key or concept."""
        if key not in self._found and (place := self._of_key(key) if key in self.keys else self.of_concept(key)):
            self._found[key] = place
        return self._found.get(key)

    def key_of(self, rule: Rule) -> str:
        """The key whose value an arc takes."""
        role = rule.arc.action.link.role
        return next((key for key, rules in self.keys.items() if rule in rules), role) if role == FIRST else role

    def of_concept(self, concept: str) -> Place | None:
        """Concepts of the same classes share one."""
        if (classes := self._concepts.get(concept)) and (key := tuple(it.bit for it in classes)) not in self._shared:
            self._shared[key] = Place(read=classes, said=classes)
        return self._shared[key] if classes else None

    def _of_key(self, key: str) -> Place:
        values_of = cache(_values)
        lists = {values_of(it.words) for it in self.keys[key] if it.words and it in self._reading}
        keys = {key} | {
            other
            for other, rules in self.keys.items()
            for it in rules
            if it.words and it in self._reading and len(values := values_of(it.words)) > 1 and values in lists
        }
        rules = [rule for it in sorted(keys) for rule in self.keys[it]]
        return Place(
            keys,
            list(dict.fromkeys(it.words for it in rules if it.words and it.words.entries and it in self._reading)),
            list(dict.fromkeys(it.words for it in rules if it.words and it in self._speaking)),
            {it for it in rules if it.arc.open_value and it in self._reading},
            self._conditions,
        )

    @cached_property
    def keys(self) -> dict[str, list[Rule]]:
        """The arcs that read or say a value of each key. The items of a list are values of the list's key."""
        found = defaultdict(list)
        for rule in self._states.rules:
            role = rule.arc.action.link.role
            if _gives_a_value(rule) and role != FIRST:
                found[role].append(rule)
            elif rule.act is Act.ATTACH and role not in (FIRST, REST):
                inside = self._called([rule], lambda it: it.act is Act.NONE or it.arc.action.link.role in (FIRST, REST))
                if items := [it for it in inside if _gives_a_value(it) and it.arc.action.link.role == FIRST]:
                    found[role] += items
        return {key: list(dict.fromkeys(rules)) for key, rules in found.items()}

    @cached_property
    def _concepts(self) -> dict[str, list[WordClass]]:
        found = defaultdict(list)
        for words in dict.fromkeys(it.words for it in self._states.rules if it.act is Act.CONCEPT and it.words):
            for concept in {it.meaning for it in words.entries if it.keys and it.meaning}:
                found[concept].append(words)
        return found

    @cached_property
    def _reading(self) -> set[Rule]:
        """Where some networks only read, they alone take names: the others have a value's markers in its words."""
        only_reading = [it for it in self._states.start.rules if it.callee and not it.arc.spoken]
        return set(self._called(only_reading, bool) if only_reading else self._states.rules)

    @cached_property
    def _speaking(self) -> set[Rule]:
        return set(self._called([it for it in self._states.start.rules if it.callee and it.arc.spoken], bool)) | set(
            self._states.start.rules
        )

    @cached_property
    def _networks(self) -> dict[str, list[Rule]]:
        found = defaultdict(list)
        for rule in self._states.rules:
            found[rule.network].append(rule)
        return found

    def _called(self, pushes: Iterable[Rule], is_followed: Callable[[Rule], bool]) -> Iterator[Rule]:
        names = list(dict.fromkeys(it.arc.label for it in pushes))
        for name in names:
            for rule in self._networks[name]:
                yield rule
                if rule.callee and rule.arc.label not in names and is_followed(rule):
                    names.append(rule.arc.label)

    @cached_property
    def _conditions(self) -> dict[str, frozenset[int]]:
        sets = {values for it in self._speaking for _, values in it.arc.registers}
        for words in {it.words for it in self._speaking if it.words}:
            sets |= {own for it in words.entries for _, own in it.word.registers if own != {it.meaning}}
        found = defaultdict(set)
        for number, values in enumerate(sets):
            for value in values:
                found[value].add(number)
        return {value: frozenset(numbers) for value, numbers in found.items()}


def key_of(meaning: Meaning, node: int, role: str) -> str:
    """The key that an attribute is a value of: its own role, or that of the list which it is in."""
    while role in (FIRST, REST) and (edge := next((it for it in meaning.edges if it[2] == node != 0), None)):
        node, role, _ = edge
    return role


def _gives_a_value(rule: Rule) -> bool:
    return rule.act is Act.ATTRIBUTE and rule.kind is Kind.WORD


def _values(words: WordClass) -> frozenset[str]:
    return frozenset(it.meaning for it in words.entries if it.keys and it.meaning.startswith('"'))
