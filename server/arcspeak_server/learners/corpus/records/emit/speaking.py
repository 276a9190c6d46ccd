"""Writes the networks that speak: for each object, a path for each of its patterns.

A feature that some choice depends on is a register. Words narrow it to the values that they go with, and the slot that
has the feature narrows it to the one that it has, whichever comes first. A call passes such registers up and down.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from arcspeak_server.atn import Act, Action, Registers, Word
from arcspeak_server.atn.generate.layout import ENDS_WITH
from arcspeak_server.atn.value_rules import FIRST, LAST, TRAITS, trait_of
from arcspeak_server.learners.corpus.records.anchors import COPY
from arcspeak_server.learners.corpus.records.choose import PATTERN, WHOLE, Choices
from arcspeak_server.learners.corpus.records.choose import instances as aspects
from arcspeak_server.learners.corpus.records.choose.instances import FIRST_ITEM, OPEN, UP, Feature, slots_of
from arcspeak_server.learners.corpus.records.choose.options import Conditions, Option
from arcspeak_server.learners.corpus.records.choose.sites import AFTER, BEFORE, FORMAT, STOP, WORDS, Site
from arcspeak_server.learners.corpus.records.emit.builder import Builder, Network, registers, weight_of
from arcspeak_server.learners.corpus.records.emit.reading_slots import UNSHIFTED, WRAPPED, number_value
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import ITEM, SHIFT, WRAP, Key, Shape
from arcspeak_server.meaning import Link
from arcspeak_server.text import Spelling

_OWNER, _PLACE = Feature((), aspects.OWNER), Feature((), aspects.PLACE)
_OPEN, _PLAIN_DIGITS = 2.0, 6.0
"""The costs of saying as a number what may have a word, and of digits where lessons have none."""


class SpeakingWriter:
    def __init__(
        self, builder: Builder, frames: Frames, choices: Choices, spelling: Spelling, settings: Settings
    ) -> None:
        self._builder, self._frames, self._choices, self._settings = builder, frames, choices, settings
        self._language = spelling.numbers.language
        self._slots = {shape: slots_of(shape, frames.shapes) for shape in frames.shapes.slots}
        self._needs: dict[Shape, set[Feature]] = defaultdict(set)
        for site, options in choices.options.items():
            ranges = choices.ranges.get(site[:2], ())
            conditions = [it.conditions for it in options] + [it.conditions for it in ranges]
            for feature in {feature for it in conditions for feature, _ in it} - {_OWNER}:
                self._need(site.owner, feature)
        for (shape, key), ranges in choices.ranges.items():
            self._needs[shape] |= {Feature((key.name + SHIFT,))} if any(it.shift for it in ranges) else set()

    def _need(self, shape: Shape, feature: Feature) -> None:
        """Whoever has the feature must keep it in a register too."""
        if feature not in self._needs[shape]:
            self._needs[shape].add(feature)
            inner = Feature(feature.path[1:], feature.aspect)
            for owner, slots in self._slots.items():
                for key, slot in slots.items():
                    if feature.path[:1] == (UP,) and shape in slot.options:
                        self._need(owner, inner)
                    for option in slot.options if owner is shape and inner.path and feature.path[0] == str(key) else ():
                        self._need(option, inner)

    def unplaced(self, shape: Shape) -> Registers:
        """What a caller sends that has no place or features to tell of."""
        return registers({str(it): "" for it in self._needs[shape] if it == _PLACE or it.path[:1] == (UP,)})

    def write(self) -> None:
        for shape, patterns in self._choices.patterns.items():
            network = self._builder.network(shape.name)
            keys = {str(key) for key in self._slots[shape]} | {UP}
            absent = {str(it): "" for it in self._needs[shape] if it.path and it.path[0] not in keys}
            start = network.jump(network.begin(shape), registers=registers(absent))
            slots = {key: self._write_slot(shape, key) for key in self._slots[shape]}
            wide = {str(it) for it in self._needs[shape] if it.aspect != aspects.MARKER}
            shared = {
                key: [(it, it) for it in sorted(wide & self._builder.registers_of(name))] for key, name in slots.items()
            }
            end = self._write_end(network, shape)
            for name, pattern in patterns.items():
                state = network.state()
                for option in self._options(Site(shape, WHOLE, aspects.PATTERN)):
                    if option.outcome == name:
                        marks = self._registers(shape, option.conditions, {PATTERN: name})
                        network.jump(
                            start, state, option.cost, registers=marks, guessed=option.guessed, doubt=option.doubt
                        )
                for piece in pattern.pieces():
                    if isinstance(piece, str):
                        state = network.word(state, self._builder.word_class(f"“{piece}”", [Word(piece)]))
                        continue
                    flag = (WRAPPED + piece.name,) if piece.mark == WRAP else ()
                    after = network.push(state, slots[piece], agrees=tuple(shared[piece]), given=flag)
                    if not self._slots[shape][piece].required:
                        cost = self._settings.other_pattern * (piece in pattern.usual)
                        network.jump(
                            state,
                            after,
                            cost,
                            registers=self._registers(shape, (), self._blank(shape, piece)),
                            missing=flag,
                            guessed=piece in pattern.usual,
                        )
                    state = after
                if end:
                    network.jump(state, end)
                else:
                    network.pop(state)
        for shape in self._choices.patterns:
            for flag_key in (it for it in self._slots[shape] if it.mark == WRAP):
                self._write_wrappers(shape, flag_key)

    def _write_end(self, network: Network, shape: Shape) -> int | None:
        """The state at which a message chooses its full stop, if it does."""
        if not (options := self._options(Site(shape, WHOLE, STOP))):
            return None
        choosing, end = network.state(), network.state()
        for it in options:
            marks = self._registers(shape, it.conditions, {})
            network.jump(choosing, end, it.cost, slot=ENDS_WITH + it.outcome, registers=marks, doubt=it.doubt)
        network.pop(end)
        return choosing

    def _write_wrappers(self, shape: Shape, flag: Key) -> None:
        for wrapper in self._frames.shapes.wrappers(shape, flag):
            network = self._builder.network(wrapper.name)
            sends = tuple(sorted([*self.unplaced(shape), *registers({WRAPPED + flag.name: "yes"})]))
            marks = registers({str(it): "" for it in self._needs[wrapper] if it.path and it.path[0] != UP})
            action = Action(Act.ATTACH, Link(flag.name))
            network.pop(network.push(network.begin(wrapper), shape.name, action=action, sends=sends, registers=marks))

    def _write_slot(self, shape: Shape, key: Key) -> str:
        name = f"{key} of {shape}"
        network, path = self._builder.network(name), (str(key),)
        end, action = network.state(), Action() if key.mark else Action(Act.ATTRIBUTE, Link(key.name))
        blank = self._blank(shape, key) | {Feature(path, aspects.GIVEN): "yes"}
        words = []
        for option in self._options(Site(shape, key, WORDS)):
            [code] = option.conditions[0][1]
            marks = self._registers(
                shape, option.conditions[1:], blank | dict(self._traits(shape, key, code)) | {Feature(path): code}
            )
            if code[0] in "[{":
                self._builder.constant(
                    network,
                    network.word(0, self._class(key, [option], shape, None)),
                    key.name,
                    code,
                    end,
                    registers=marks,
                )
            else:
                words.append(
                    Word(
                        option.outcome,
                        code,
                        marks,
                        weight=weight_of(option.cost),
                        guessed=option.guessed,
                        doubt=option.doubt,
                    )
                )
        if words:
            network.word(0, self._builder.word_class(name, words), end, action=action)
        if Site(shape, key, BEFORE) in self._choices.options:
            opened = network.word(0, self._class(key, self._options(Site(shape, key, BEFORE)), shape, BEFORE))
            closing = network.state()
            self._write_open(network, shape, key, opened, closing, blank)
            self._write_objects(network, shape, key, opened, closing, blank)
            network.word(closing, self._class(key, self._options(Site(shape, key, AFTER)), shape, AFTER), end)
        network.pop(end)
        return name

    def _write_open(
        self, network: Network, shape: Shape, key: Key, source: int, target: int, blank: dict[Feature, str]
    ) -> None:
        slot = self._frames.slots.get((shape, ITEM if key == FIRST_ITEM and shape in self._frames.separators else key))
        if slot is None:
            return
        path, action = (str(key),), Action(Act.ATTRIBUTE, Link(key.name))
        wanted = sorted(it for it in self._needs[shape] if it.path == path and it.aspect in TRAITS)

        def opened(is_text: bool) -> tuple[tuple[tuple[str, str], ...], dict[Feature, str]]:
            own = [it for it in wanted if (it.aspect in (FIRST, LAST)) == is_text]
            return tuple((str(it), it.aspect) for it in own), {it: v for it, v in blank.items() if it not in own} | {
                Feature(path): OPEN
            }

        traits, values = opened(is_text=True)
        is_quoted = all(it.is_fenced for it in slot.frames if COPY in it.ways)
        for text in list(slot.texts.values())[:1] if is_quoted else list(slot.texts.values())[-1:]:
            marks = self._registers(shape, (), values)
            network.word(
                source, "", target, _OPEN, action=action, open_value=text._replace(traits=traits), registers=marks
            )
        traits, values = opened(is_text=False)
        options = self._options(Site(shape, key, FORMAT))
        for number in slot.numbers[:1] if options else ():
            for option in [*options, Option("", (), _PLAIN_DIGITS, True)]:
                format = self._choices.formats.get(option.outcome, self._choices.usual)
                for shift, bounds, conditions, doubt, _ in self._choices.ranges[shape, key]:
                    rule: dict[str, Any] = {"format": format, **bounds}
                    value = number_value(number, slot.floats, json.loads(shift) if shift else UNSHIFTED, **rule)
                    marks = self._registers(
                        shape, option.conditions + conditions, values | {Feature((key.name + SHIFT,)): shift}
                    )
                    cost = _OPEN + option.cost + self._settings.doubted * bool(doubt)
                    fields = {"registers": marks, "guessed": option.guessed, "doubt": option.doubt or doubt}
                    network.word(
                        source, "", target, cost, action=action, open_value=value._replace(traits=traits), **fields
                    )

    def _write_objects(
        self, network: Network, shape: Shape, key: Key, source: int, target: int, blank: dict[Feature, str]
    ) -> None:
        below = sorted(it for it in self._needs[shape] if len(it.path) > 1 and it.path[0] == str(key))
        values = {feature: value for feature, value in blank.items() if feature not in below}
        for option in (it for it in self._slots[shape][key].options if not it.is_scalar):
            agrees = [(str(it), str(Feature(it.path[1:], it.aspect))) for it in below]
            agrees += [
                (str(Feature(it.path[1:], it.aspect)), str(it))
                for it in sorted(self._needs[option])
                if it.path[:1] == (UP,)
            ]
            network.push(
                source,
                option.name,
                target,
                action=Action(Act.ATTACH, Link(key.name)),
                registers=self._registers(shape, (), values | {Feature((str(key),)): option.name}),
                sends=registers({str(_PLACE): str(key)} if _PLACE in self._needs[option] else {}),
                agrees=tuple(agrees),
            )

    def _options(self, site: Site) -> list[Option]:
        """Those that this object can have, where several learned together."""
        patterns = self._choices.patterns[site.owner]
        return [
            option
            for option in self._choices.options.get(site, ())
            if all(site.owner.name in values for feature, values in option.conditions if feature == _OWNER)
            and all(not values.isdisjoint(patterns) for feature, values in option.conditions if feature == PATTERN)
        ]

    def _class(self, key: Key, options: Iterable[Option], shape: Shape, choice: str | None) -> str:
        marker = Feature((str(key),), aspects.MARKER)
        words = [
            Word(
                it.outcome,
                registers=self._registers(
                    shape, it.conditions if choice else (), {marker: it.outcome} if choice == BEFORE else {}
                ),
                weight=weight_of(it.cost),
                guessed=it.guessed,
                doubt=it.doubt,
            )
            for it in options
        ]
        return self._builder.word_class(f"{choice or WORDS} {key} of {shape}", words)

    def _blank(self, shape: Shape, key: Key) -> dict[Feature, str]:
        """The features of a key, and of all under it, as they are when it is absent."""
        return {it: "" for it in self._needs[shape] if it.path[:1] == (str(key),) and it.aspect != aspects.MARKER}

    def _traits(self, shape: Shape, key: Key, code: str) -> Iterator[tuple[Feature, str]]:
        for trait in aspects.number_traits(self._language) if code[-1].isdecimal() else ():
            yield Feature((str(key),), trait), trait_of(trait, Decimal(code), self._language)

    def _registers(self, shape: Shape, conditions: Conditions, values: dict[Feature, str]) -> Registers:
        found: dict[str, frozenset[str]] = {}
        for feature, allowed in (*conditions, *((it, frozenset([value])) for it, value in values.items())):
            if feature in self._needs[shape]:
                found[str(feature)] = found.get(str(feature), allowed) & allowed
        return registers(found)
