"""Writes the network that reads one slot of one object: a marker, the value in one of its ways, and a marker."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from arcspeak_server.atn import Act, Action, OpenValue, Word
from arcspeak_server.atn.networks import ATTEMPT, ATTEMPTS
from arcspeak_server.atn.value_rules import EXACT, NumberRule, trait_of
from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.emit.builder import Builder, Network, registers, weight_of
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.frames.endings import other_forms
from arcspeak_server.learners.corpus.records.frames.implications import Clue
from arcspeak_server.learners.corpus.records.frames.lexicon import Sense
from arcspeak_server.learners.corpus.records.frames.markers import Frame
from arcspeak_server.learners.corpus.records.frames.usage import Phrase
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import ITEM, SHIFT, Key, Shape
from arcspeak_server.learners.corpus.records.terms import BACKWARD
from arcspeak_server.meaning import Link
from arcspeak_server.meaning.json_notation import FIRST
from arcspeak_server.meaning.schema import Number
from arcspeak_server.text.numbers import KINDS

WRAPPED, MAY_ECHO, UNSHIFTED = "within ", "may echo", "0"
YES, BARE_TEXT = "yes", "bare text"
LOOSELY = registers({ATTEMPT: ATTEMPTS[2]})
_NUMBER = 1.0
"""The cost of any number."""


def heard(shape: Shape) -> str:
    return f"{shape}, freely"


def shift_register(key: Key) -> str:
    return f"{key.name} is shifted by"


def number_value(shape: Shape, floats: bool, shift: str, **rule: Any) -> OpenValue:
    """The bounds of a number that is shifted are left to the schema."""
    type = shape.type if isinstance(shape.type, Number) else Number()
    low, high = (type.low, type.high) if shift == UNSHIFTED else (0, 60)
    low, high = (None if it is None else float(it) for it in (rule.pop("low", low), rule.pop("high", high)))
    offset, backward = int(shift.removesuffix(BACKWARD)), shift.endswith(BACKWARD)
    shifted = NumberRule(low=low, high=high, offset=offset, backward=backward, **rule)
    return OpenValue("float" if floats else "integer" if type.whole else "number", rule=shifted)


class SlotWriter:
    def __init__(self, builder: Builder, frames: Frames, settings: Settings) -> None:
        self._builder, self._frames, self._settings = builder, frames, settings
        self._phrases: dict[Phrase, str] = {(): ""}
        self._needy = {word for it in frames.objects.values() for word in it.carrier.needs}
        self.attempt = ((ATTEMPT, ATTEMPT),) * any(it.leeway for it in frames.objects.values())
        """Tells a network that is called whether it has leeway."""

    def text(self, phrase: Phrase) -> str:
        return self._frames.spellings.get(phrase) or " ".join(phrase)

    def new_forms(self, phrase: Phrase) -> list[Phrase]:
        return [it for it in other_forms(phrase, self._frames.changes) if not self._frames.known.issuperset(it)]

    def phrase_class(self, phrase: Phrase) -> str:
        """It has the phrase, and those of its other forms that lessons have no use for. With leeway it has more."""
        if phrase not in self._phrases:
            forms = self.new_forms(phrase)
            guesses = [Word(self.text(it), weight=weight_of(self._settings.new_form), guessed=True) for it in forms]
            usual = set(other_forms(phrase, self._frames.changes))
            guesses += [
                Word(self.text(it), registers=LOOSELY, weight=weight_of(self._settings.new_form), guessed=True)
                for it in other_forms(phrase, self._frames.rare_changes)
                if it not in forms and (it in usual or not self._frames.known.issuperset(it))
                if self._needy.isdisjoint(set(it) - set(phrase))
            ]
            self._phrases[phrase] = self._builder.word_class(
                f"“{self.text(phrase)}”", [Word(self.text(phrase)), *guesses]
            )
        return self._phrases[phrase]

    def write(self, owner: Shape, key: Key) -> tuple[str, list[str]]:
        """Gives the network's name, and the registers that it shares with its object."""
        name = f"{owner}: {'item' if key == ITEM else key}"
        network = self._builder.network(name)
        slot = self._frames.slots[owner, key]
        words = [self._word(owner, key, sense) for sense in slot.senses]
        label = self._builder.word_class(f"{owner if key == ITEM else key} words", words) if words else ""
        end = network.state()
        opened: dict[Phrase, int] = {(): 0}
        for frame in slot.frames:
            if frame.before not in opened:
                opened[frame.before] = network.word(0, self.phrase_class(frame.before))
            closing = network.state()
            if label and PHRASE in frame.ways:
                action = Action() if key.mark else Action(Act.ATTRIBUTE, _link(key))
                network.word(opened[frame.before], label, closing, frame.ways[PHRASE], action=action)
            self._write_open(network, owner, key, frame, opened[frame.before], closing)
            self._write_objects(network, owner, key, frame, opened[frame.before], closing)
            after, marks = self.phrase_class(frame.after), LOOSELY if frame.is_loose else ()
            network.word(closing, after, end, frame.cost, guessed=frame.guessed, registers=marks)
        network.pop(end)
        return name, sorted(self._builder.registers_of(name))

    def _word(self, owner: Shape, key: Key, sense: Sense) -> Word:
        found, marks = self._frames.objects.get(owner), dict[str, Any]()
        if found and any(it.clue == Clue(key, sense.phrase) for it in found.implications):
            marks[str(Clue(key, sense.phrase))] = YES
        if key.mark == SHIFT or self._frames.slots[owner, key].shifts:
            marks[shift_register(key)] = json.loads(sense.code) if key.mark else UNSHIFTED
        for agreement in found.agreements if found else ():
            if agreement.follower == key and (sense.code, sense.phrase) in agreement.allowed:
                marks[str(agreement)] = agreement.allowed[sense.code, sense.phrase]
        marks |= LOOSELY if sense.is_loose else ()
        if sense.code[-1].isdecimal():
            marks |= {name: trait_of(trait, Decimal(sense.code), None) for name, trait in self._traits(owner, key)}
        return Word(
            self.text(sense.phrase), sense.code, registers(marks), weight=weight_of(sense.cost), guessed=sense.guessed
        )

    def _traits(self, owner: Shape, key: Key) -> Iterator[tuple[str, str]]:
        found = self._frames.objects.get(owner)
        yield from {str(it): it.trait for it in (found.agreements if found else ()) if it.number == key}.items()
        if any((it.shape, it.key) == (owner, key) for it in self._frames.echoes):
            yield f"own {key}", EXACT

    def _write_open(self, network: Network, owner: Shape, key: Key, frame: Frame, source: int, target: int) -> None:
        slot, action = self._frames.slots[owner, key], Action(Act.ATTRIBUTE, _link(key))
        if COPY in frame.ways and slot.texts:
            text = slot.texts[frame.after if frame.is_fenced else None]
            cost = frame.ways[COPY] + self._settings.text_token / 2
            marks = registers({} if frame.before or key == ITEM else {BARE_TEXT: str(key)})
            network.word(source, "", target, cost, action=action, open_value=text, registers=marks)
        for cost in sorted({cost for way, cost in frame.ways.items() if way in KINDS}):
            kinds = frozenset(way for way in KINDS if frame.ways.get(way) == cost)
            for shape, shift in ((it, shift) for it in slot.numbers for shift in (UNSHIFTED, *slot.shifts)):
                value = number_value(shape, slot.floats, shift, kinds=kinds)._replace(
                    traits=tuple(self._traits(owner, key))
                )
                marks = registers({shift_register(key): shift} if slot.shifts else {})
                fields = {"registers": marks, "given": tuple(map(str, frame.follows))}
                network.word(source, "", target, cost + _NUMBER, action=action, open_value=value, **fields)

    def _write_objects(self, network: Network, owner: Shape, key: Key, frame: Frame, source: int, target: int) -> None:
        for option in self._frames.shapes.slots[owner][key].options:
            if not option.is_scalar and option.name in frame.ways:
                echoes = [it for it in self._frames.echoes if it.owner is owner and it.shape is option]
                agrees = {(f"same {it.key}", f"own {it.key}") for it in echoes if it.giver == key}
                agrees |= {(f"{name} {it.key}",) * 2 for it in echoes if it.taker == key for name in ("same", "echoed")}
                sends = registers({MAY_ECHO: YES} if any(it.taker == key for it in echoes) else {})
                action = Action(Act.ATTACH, _link(key))
                network.push(
                    source,
                    heard(option),
                    target,
                    frame.ways[option.name],
                    action=action,
                    sends=sends,
                    agrees=(*self.attempt, *sorted(agrees)),
                )


def _link(key: Key) -> Link:
    return Link(FIRST if key == ITEM else key.name)
