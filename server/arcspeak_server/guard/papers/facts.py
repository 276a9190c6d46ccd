"""The facts that a step of a derivation makes true of its phrase. Generalizations and repairs are stated in them.

A phrase is all the calls that build one node. A word gives facts at several grains (this form, this ending, this
concept, this gender), so that a no can be blamed on the widest that no lesson contradicts.
"""

from collections import Counter, defaultdict
from enum import StrEnum
from typing import NamedTuple

from arcspeak_server.atn import Act, Arc, Atn, Kind, Word
from arcspeak_server.text import shared_start

REPAIR = "not-"
"""How the names of the guard's own registers begin."""

SLOT = "\t"
"""Parts a link's role from the rest of its slot."""

SHORTEST_STEM = 3
"""Forms that share fewer letters are different words, not one stem with endings."""


class Sort(StrEnum):
    FORM = "form"
    """A text and its meaning, where the class has other texts for that meaning."""
    INFLECTED = "inflected"
    """The same, where those texts share a stem."""
    ENDING = "ending"
    WORD = "word"
    """A text and its meaning, where the class has no other."""
    SENSE = "sense"
    """A concept or an attribute, however it is worded."""
    REGISTER = "register"
    """A setting that all the forms of a word make, such as its gender."""
    ARC = "arc"
    LINK = "link"
    MEMBER = "member"
    """A class and a text taken from it."""
    NEXT = "next"
    """A text and the beginning of the token after it."""
    PLACE = "place"
    """A state or a class, where other facts had their chance."""


class Fact(NamedTuple):
    sort: Sort
    name: str
    value: str = ""

    @property
    def text(self) -> str:
        """What a sentence must hold for this to be true of it."""
        if self.sort is Sort.MEMBER:
            return self.value
        return self.name if self.sort in (Sort.FORM, Sort.INFLECTED, Sort.WORD, Sort.NEXT) else ""


def link_of(arc: Arc) -> str:
    """The slot that a push fills: its role, then its network and what it sends. Empty if it builds no new node."""
    act, link, *_ = arc.action
    if act not in (Act.ATTACH, Act.HOLD):
        return ""
    name = f":{link.label}" if act is Act.ATTACH else "the held phrase"
    return SLOT.join([name, arc.label, *(f"{register}={sorted(values)}" for register, values in arc.sends)])


def class_place(label: str, beginning: str = "") -> Fact:
    return Fact(Sort.PLACE, label, f"before {beginning}" if beginning else "")


class Facts:
    """The facts of one ATN, worked out as they are needed."""

    def __init__(self, atn: Atn) -> None:
        self.atn = atn
        self.places: dict[Fact, dict[Fact, None]] = defaultdict(dict)
        self._arcs: dict[tuple[str, int], tuple[Fact, ...]] = {}
        self._words: dict[tuple[str, str, str], tuple[Fact, ...]] = {}
        self._exits: dict[str, Counter[int]] = {}
        self._senses: dict[str, dict[str, list[Word]]] = {}
        self._rivals: dict[str, set[str]] = {}

    def of_arc(self, network: str, index: int) -> tuple[Fact, ...]:
        if (network, index) not in self._arcs:
            arc = self.atn.networks[network][index]
            place = Fact(Sort.PLACE, network, str(arc.source))
            self._arcs[network, index] = self._placed(place, self._arc_facts(network, index, arc))
        return self._arcs[network, index]

    def of_word(self, label: str, word: Word) -> tuple[Fact, ...]:
        key = label, word.text, word.meaning
        if key not in self._words:
            self._words[key] = self._placed(class_place(label), self._word_facts(label, word))
        return self._words[key]

    def of_pair(self, label: str, text: str, following: str) -> list[Fact]:
        """Of a word and the key of the token after it."""
        beginnings = following[:1], following
        facts = self._placed(class_place(label), [Fact(Sort.NEXT, text, it) for it in beginnings])
        return [*facts, *(class_place(label, it) for it in beginnings)]

    def senses(self, label: str) -> dict[str, list[Word]]:
        """The members of a class by meaning. Function words all have the empty one."""
        if label not in self._senses:
            self._senses[label] = {}
            for word in self.atn.classes[label]:
                self._senses[label].setdefault(word.meaning, []).append(word)
        return self._senses[label]

    def forms(self, label: str, meaning: str) -> list[str]:
        return list(dict.fromkeys(word.text for word in self.senses(label)[meaning]))

    def rivals(self, label: str) -> set[str]:
        """The texts for which the class has another with the same meaning."""
        if label not in self._rivals:
            groups = [self.forms(label, meaning) for meaning in self.senses(label)]
            self._rivals[label] = {form for forms in groups if len(forms) > 1 for form in forms}
        return self._rivals[label]

    def _placed(self, place: Fact, facts: list[Fact]) -> tuple[Fact, ...]:
        for fact in facts:
            self.places[fact][place] = None
        return place, *facts

    def _arc_facts(self, network: str, index: int, arc: Arc) -> list[Fact]:
        if network not in self._exits:
            self._exits[network] = Counter(it.source for it in self.atn.networks[network])
        facts = []
        if link := link_of(arc):
            facts.append(Fact(Sort.LINK, link))
        silent = arc.kind is Kind.JUMP and arc.action.act in (Act.CONCEPT, Act.ATTRIBUTE)
        if silent:
            role = arc.action.link.role
            facts.append(Fact(Sort.SENSE, f":{role} {arc.action.value}" if role else arc.action.value))
        if self._exits[network][arc.source] > 1 and not (silent and arc.support):
            facts.append(Fact(Sort.ARC, network, str(index)))
        return facts

    def _word_facts(self, label: str, word: Word) -> list[Fact]:
        senses, forms = self.senses(label), self.forms(label, word.meaning)
        if len(senses) == 1 and forms == [word.text]:
            return [Fact(Sort.SENSE, word.meaning)] if word.meaning else []
        facts = [Fact(Sort.MEMBER, label, word.text)]
        if forms == [word.text]:
            facts.append(Fact(Sort.WORD, word.text, word.meaning))
        else:
            stem = shared_start([*forms, word.text])
            if word.meaning and stem >= SHORTEST_STEM:
                facts += [Fact(Sort.INFLECTED, word.text, word.meaning), Fact(Sort.ENDING, word.text[stem:])]
            else:
                facts.append(Fact(Sort.FORM, word.text, word.meaning))
            if word.meaning:
                facts.append(Fact(Sort.SENSE, word.meaning))
        first, *others = senses[word.meaning]
        for name, values in first.registers if word.meaning else ():
            if not name.startswith(REPAIR) and all((name, values) in other.registers for other in others):
                facts.append(Fact(Sort.REGISTER, name, " or ".join(sorted(values))))
        return facts
