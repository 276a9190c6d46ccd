"""Writes the part of an object's network that has leeway, which only the parser's last attempt may enter.

Each word of the carrier has two states. The object may end in one of them, which is reached by a slot or by a word
that can be the last, and not in the other: so a sentence that is cut short is still refused.
"""

from collections.abc import Callable, Mapping, Sequence

from arcspeak_server.atn import Word
from arcspeak_server.learners.corpus.records.emit.builder import Builder, Network, registers
from arcspeak_server.learners.corpus.records.emit.reading_slots import LOOSELY, YES, SlotWriter
from arcspeak_server.learners.corpus.records.frames import ObjectFrames
from arcspeak_server.learners.corpus.records.frames.carriers import END, START
from arcspeak_server.learners.corpus.records.frames.implications import Clue
from arcspeak_server.learners.corpus.records.frames.leeway import Leeway
from arcspeak_server.learners.corpus.records.sentences import PAUSES
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key

NEEDS = "needs "
_IDLE = ("an idle phrase", "a second idle phrase")
_WORD = 0.5


class LooseWriter:
    def __init__(
        self, builder: Builder, network: Network, slots: SlotWriter, frames: ObjectFrames, settings: Settings
    ) -> None:
        self._builder, self._network, self._slots = builder, network, slots
        self._frames, self._settings = frames, settings

    def write(
        self, leeway: Leeway, source: int, target: int, write_slots: Callable[[int, int, Sequence[Key]], None]
    ) -> None:
        """`write_slots` is given two states, and the slots of bare text that may be said between them."""
        network = self._network
        states = {word: (network.state(), network.state()) for word in leeway.onward}
        network.jump(source, states[START][False], self._settings.leeway, registers=LOOSELY, guessed=True)
        end = network.state()
        pauses = self._builder.word_class("pause", map(Word, sorted(PAUSES)))
        for word, (unfinished, finished) in states.items():
            network.jump(finished, unfinished)
            write_slots(unfinished, finished, sorted(leeway.texts.get(word, ())))
            network.word(finished, pauses, finished, _WORD)
            network.word(unfinished, pauses, unfinished, 2 * _WORD)
            self._write_idle(leeway, states[word])
            for follower, is_new in leeway.onward[word].items():
                cost = _WORD + self._settings.new_pair * is_new
                if follower == END:
                    if word != START or not self._frames.carrier.signs:
                        network.jump(finished, end, cost, guessed=is_new)
                    continue
                for form in leeway.forms[follower]:
                    marks = [_name(follower)] * any(follower in it for it in leeway.cues)
                    marks += needed(self._frames.carrier.needs, form)
                    marks += [str(it.clue) for it in self._frames.implications if it.clue == Clue(None, (form,))]
                    network.word(
                        unfinished,
                        self._slots.phrase_class((form,)),
                        states[follower][form in leeway.finals],
                        cost,
                        registers=registers(dict.fromkeys(marks, YES)),
                        guessed=is_new,
                    )
        for cues in leeway.cues:
            network.jump(end, target, given=tuple(sorted(map(_name, cues))))

    def _write_idle(self, leeway: Leeway, states: tuple[int, int]) -> None:
        idle = [it for it in leeway.idle if self._frames.carrier.needs.keys().isdisjoint(it)]
        for is_final, target in enumerate(states):
            words = [Word(self._slots.text(it)) for it in idle if (it[-1] in leeway.finals) == is_final]
            forms = (it for phrase in idle if not phrase[1:] and not is_final for it in self._slots.new_forms(phrase))
            words += [Word(self._slots.text(it), guessed=True) for it in forms]
            for number, name in enumerate(_IDLE if words else ()):
                self._network.word(
                    states[False],
                    self._builder.word_class("idle words", words),
                    target,
                    self._settings.idle,
                    given=_IDLE[:number],
                    missing=(name,),
                    registers=registers({name: YES}),
                    guessed=True,
                )


def _name(cue: str | Key) -> str:
    """Of the register that notes it."""
    return str(cue) if isinstance(cue, Key) else f"cue “{cue}”"


def needed(needs: Mapping[str, Key], word: str) -> list[str]:
    """The register by which a word demands a slot, if it does."""
    return [NEEDS + str(needs[word])] if word in needs else []
