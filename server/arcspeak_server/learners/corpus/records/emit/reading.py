"""Writes the networks that read freely: those of objects and lists. `reading_slots` writes their slots.

An object's network follows its carrier word by word. Between any two words it may call the network of its slots,
which takes one that is not yet said, and notes that in a register. At the end it fills in what goes without saying.
"""

import json
from collections.abc import Collection
from functools import partial
from typing import Any

from arcspeak_server.atn import Act, Action, Word
from arcspeak_server.learners.corpus.records.emit.builder import Builder, Network, registers, weight_of
from arcspeak_server.learners.corpus.records.emit.reading_loosely import NEEDS, LooseWriter, needed
from arcspeak_server.learners.corpus.records.emit.reading_slots import (
    BARE_TEXT,
    MAY_ECHO,
    UNSHIFTED,
    WRAPPED,
    YES,
    SlotWriter,
    heard,
    shift_register,
)
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.frames.carriers import END, START, Stop
from arcspeak_server.learners.corpus.records.frames.implications import Clue, Implication
from arcspeak_server.learners.corpus.records.sentences import PAUSES
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import ITEM, SHIFT, WRAP, Key, Shape
from arcspeak_server.meaning import LIST, Link
from arcspeak_server.meaning.json_notation import REST
from arcspeak_server.meaning.schema import ListOf

_NEXT, _LATER = "next slot", "later item"
_UNUSUAL, _SKIPPED, _PAUSE, _DEFAULT = 2.0, 3.0, 1.0, 1.0
"""The costs of a slot after a word that lessons never have it after, of no slot where they always have one, of
punctuation, and of a value that goes without saying."""


def write_reading(builder: Builder, frames: Frames, settings: Settings) -> None:
    slots = SlotWriter(builder, frames, settings)
    for shape in frames.objects:
        _ObjectWriter(builder, frames, slots, shape, settings).write()
    for shape, separators in frames.separators.items():
        network = builder.network(heard(shape))
        start = network.jump(0, action=Action(Act.CONCEPT, value=LIST))
        state = network.push(start, slots.write(shape, ITEM)[0], agrees=slots.attempt)
        is_several = isinstance(shape.type, ListOf) and shape.type.fewest > 1
        network.pop(state, given=(_LATER,) * is_several)
        if separators:
            words = [Word(slots.text(phrase), weight=weight_of(cost)) for phrase, cost in separators.items()]
            between = network.word(state, builder.word_class(f"between {shape}", words))
            action, sends = Action(Act.ATTACH, Link(REST)), registers({_LATER: YES} if is_several else {})
            network.pop(network.push(between, heard(shape), action=action, sends=sends, agrees=slots.attempt))
    for shape in frames.objects:
        for key in (it for it in frames.shapes.slots[shape] if it.mark == WRAP):
            for wrapper in frames.shapes.wrappers(shape, key):
                network = builder.network(heard(wrapper))
                action, sends = Action(Act.ATTACH, Link(key.name)), registers({WRAPPED + key.name: YES})
                start = network.begin(wrapper)
                network.pop(network.push(start, heard(shape), action=action, sends=sends, agrees=slots.attempt))


class _ObjectWriter:
    def __init__(self, builder: Builder, frames: Frames, slots: SlotWriter, shape: Shape, settings: Settings) -> None:
        self._builder, self._frames, self._slots, self._shape, self._settings = builder, frames, slots, shape, settings
        self._carrier, self._implications, _, self._leeway = frames.objects[shape]
        self._keys = [key for key in frames.shapes.slots[shape] if frames.slots[shape, key].frames]
        self._hub = f"slots of {shape}"
        self._shared: set[str] = set()
        self._has_bare_text = False

    def write(self) -> None:
        network = self._builder.network(heard(self._shape))
        self._write_hub()
        stops = self._carrier.stops
        fresh = {word: network.begin(self._shape) if word == START else network.state() for word in stops}
        end = network.state()
        for word, stop in stops.items():
            later, onward = network.state(), network.state()
            self._write_slots(network, stop, fresh[word], later, word)
            network.jump(later, onward)
            network.jump(fresh[word], onward, _SKIPPED * (not stop.at_once))
            for follower, cost in stop.onward.items():
                if follower == END:
                    for source in (later, fresh[word]) if END in stop.at_once else (later,):
                        self._write_exit(network, source, end, cost, self._carrier.signs if word == START else ())
                else:
                    is_clue = any(it.clue == Clue(None, (follower,)) for it in self._implications)
                    names = [str(Clue(None, (follower,)))] * is_clue + needed(self._carrier.needs, follower)
                    marks = registers(dict.fromkeys(names, YES))
                    label = self._slots.phrase_class((follower,))
                    network.word(
                        onward, label, fresh[follower], cost, registers=marks, guessed=follower in stop.guessed
                    )
        if self._leeway:
            writer = LooseWriter(self._builder, network, self._slots, self._frames.objects[self._shape], self._settings)
            writer.write(self._leeway, fresh[START], end, partial(self._call_hub, network))
        self._write_end(network, end)

    def _write_exit(self, network: Network, source: int, end: int, cost: float, signs: Collection[Key]) -> None:
        names = sorted(map(str, signs))
        for number in range(len(names) or 1):
            network.jump(source, end, cost, given=tuple(names[number : number + 1]), missing=tuple(names[:number]))

    def _call_hub(self, network: Network, source: int, target: int, texts: Collection[Key]) -> None:
        self._call(network, source, target, self._keys, texts, 0.0)

    def _call(
        self, network: Network, source: int, target: int, keys: list[Key], texts: Collection[Key], cost: float
    ) -> None:
        if keys:
            marks = {_NEXT: list(map(str, keys))} if keys != self._keys else {}
            sends = registers(marks | ({BARE_TEXT: ["", *map(str, texts)]} if self._has_bare_text else {}))
            network.push(
                source, self._hub, target, cost, sends=sends, agrees=tuple((it, it) for it in sorted(self._shared))
            )

    def _write_slots(self, network: Network, stop: Stop, fresh: int, later: int, word: str) -> None:
        allowed = self._keys
        usual = [key for key in allowed if key in stop.slots_at_once]
        others = [key for key in allowed if key not in usual]
        for source, keys, cost in ((fresh, usual, 0.0), (fresh, others, _UNUSUAL), (later, allowed, 0.0)):
            self._call(network, source, later, keys, stop.texts, cost)
        is_whole = bool(self._shape.fixed) or self._shape in self._frames.tops
        if self._carrier.pauses:
            pauses = self._builder.word_class("pause", map(Word, sorted(PAUSES)))
            for state in (later, fresh) if word != START or self._shape in self._frames.tops else (later,):
                network.word(state, pauses, state, _PAUSE if is_whole else 3 * _PAUSE)
        if is_whole and self._frames.fillers:
            fillers = self._builder.word_class("filler", [Word(self._slots.text(it)) for it in self._frames.fillers])
            for state in (later, fresh):
                network.word(state, fillers, state, self._settings.filler, guessed=True)

    def _write_hub(self) -> None:
        """A slot has an arc for each of the slots that it costs most to come after, and one for none of them."""
        if not self._keys:
            return
        hub = self._builder.network(self._hub)
        end = hub.state()
        for key in self._keys:
            name, shared = self._slots.write(self._shape, key)
            reversals = self._carrier.reversals[key]
            barred = [str(key), *(str(it) for it, cost in reversals.items() if cost is None)]
            costly = sorted(((cost, str(it)) for it, cost in reversals.items() if cost is not None), reverse=True)
            needed = (WRAPPED + key.name,) if key.mark == WRAP else ()
            state = hub.push(
                0,
                name,
                agrees=tuple((it, it) for it in shared),
                given=needed,
                missing=tuple(barred),
                registers=registers({_NEXT: str(key)}),
            )
            marks, fee = registers({str(key): YES}), self._carrier.fees[key]
            for rank, (cost, other) in enumerate(costly):
                missing = tuple(it for _, it in costly[:rank])
                hub.jump(state, end, fee + cost, registers=marks, given=(other,), missing=missing, guessed=True)
            hub.jump(state, end, fee, registers=marks, missing=tuple(it for _, it in costly))
            self._shared |= {str(key), *shared, *needed} - {BARE_TEXT}
            self._has_bare_text |= BARE_TEXT in shared
        hub.pop(end)

    def _write_end(self, network: Network, state: int) -> None:
        slots = self._frames.shapes.slots[self._shape]
        for implication in self._implications:
            state = self._write_implication(network, state, implication)
        for key, codes in {it.key: it.codes for it in self._frames.echoes if it.shape is self._shape}.items():
            label = self._builder.word_class(
                f"unsaid {key}", [Word("", it, registers({f"same {key}": it})) for it in codes]
            )
            marks, action = registers({str(key): YES, f"echoed {key}": YES}), Action(Act.ATTRIBUTE, Link(key.name))
            after = network.jump(state)
            state = network.word(
                state, label, after, _DEFAULT, action=action, given=(MAY_ECHO,), missing=(str(key),), registers=marks
            )
        for echo in (it for it in self._frames.echoes if it.owner is self._shape):
            after = network.jump(state, missing=(f"echoed {echo.key}",))
            state = network.jump(state, after, given=(f"echoed {echo.key}", str(echo.giver)))
        for key in sorted(set(self._carrier.needs.values())):
            after = network.jump(state, given=(str(key),))
            state = network.jump(state, after, missing=(str(key), NEEDS + str(key)))
        for key in slots:
            if key.mark == SHIFT:
                after = network.jump(state, missing=(str(key),), registers=registers({shift_register(key): UNSHIFTED}))
                state = network.jump(state, after, given=(str(key), key.name))
            elif key.mark == WRAP:
                after = network.jump(state, missing=(WRAPPED + key.name,))
                state = network.jump(state, after, given=(str(key),))
        network.pop(state, given=tuple(str(key) for key, slot in slots.items() if slot.required))

    def _write_implication(self, network: Network, state: int, implication: Implication) -> int:
        """It cannot be passed over, unless its key is said or its clue is not."""
        key, code, clue = implication
        given, marks = (str(clue),) if clue else (), {str(key): YES}
        after = network.jump(state, given=(str(key),))
        if clue:
            network.jump(state, after, missing=(str(key), *given))
        if key.mark == SHIFT:
            marks[shift_register(key)] = json.loads(code)
        fields: dict[str, Any] = {"given": given, "missing": (str(key),), "registers": registers(marks)}
        if key.mark:
            return network.jump(state, after, **fields)
        cost = self._settings.implied if clue else _DEFAULT
        return self._builder.constant(network, state, key.name, code, after, cost=cost, **fields)
