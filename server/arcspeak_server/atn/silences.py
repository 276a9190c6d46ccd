"""Finds the attributes that a sentence leaves unsaid: with another value, it would pass all its tests just the same.

"I" says nothing of the speaker's sex, and the lessons show that it need not. They never leave out a negation, so a
sentence that would be the same without one is not to be trusted, however sure its tests are.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from arcspeak_server.atn.choices import NO, Choices, Contrast
from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.deciders import Decider, Holders
from arcspeak_server.atn.phrases import UNSAID, Phrase

_MOST_RIVALS = 3
"""The other values that are tried in place of one."""


def contrasts_in(choosers: Mapping[str, Chooser], top: Phrase) -> Iterator[tuple[Phrase, Contrast]]:
    """Each attribute that is not spelled out, beside each other value that like nodes have."""
    for phrase in top.walk():
        registers = phrase.registers
        for role, decider in choosers[phrase.network].attributes.items():
            if (value := registers.get(f":{role}")) and f"says ={role}" not in registers:
                for rival in decider.hope((phrase, None, None)).best[:_MOST_RIVALS]:
                    if rival != value:
                        yield phrase, (role, value, rival)


def is_silent(choosers: Mapping[str, Chooser], top: Phrase, phrase: Phrase, contrast: Contrast) -> bool:
    """Whether the other value would surely be worded the same. The phrases must hold their words."""
    name, own = f":{contrast[0]}", phrase.registers

    def objects(decider: Decider, holders: Holders, value: str) -> bool:
        return name in decider.names and value not in decider.hope(holders).settled

    stop, alone = choosers[top.network].full_stop, (top, None, None)
    ending = stop.hope(alone).best[0] if stop else NO
    phrase.registers = {**own, name: contrast[2]}
    try:
        if stop and objects(stop, alone, ending):
            return False
        words = top.words()
        for at, (owner, (slot, word)) in enumerate(words):
            if decider := choosers[owner.network].words.get(slot):
                before = words[at - 1][1].filler if at else None
                after = words[at + 1][1].filler if at + 1 < len(words) else None
                if objects(decider, (owner, before, after), word.registers["text"]):
                    return False
        return not any(_is_laid_out_otherwise(choosers[it.network], it, objects) for it in [phrase, *top.walk()])
    finally:
        phrase.registers = own


def _is_laid_out_otherwise(chooser: Chooser, phrase: Phrase, objects: Callable[[Decider, Holders, str], bool]) -> bool:
    registers, alone = phrase.registers, (phrase, None, None)
    placing = registers.get("placing", "")
    for slot, decider in chooser.applicable(phrase) if placing != UNSAID else []:
        if objects(decider, alone, registers.get(f"says {slot}", NO)):
            return True
    if chooser.placing and phrase.parent and objects(chooser.placing, alone, placing):
        return True
    return any(objects(it.decider, it.holders, it.value) for it in chooser.order_checks(phrase) if not it.distant)


def may_be_silent(choices: Choices, concept: str) -> frozenset[Contrast]:
    return choices.silences.get(concept, choices.silences.get("", frozenset()))


def unsaid_parts(choosers: Mapping[str, Chooser], top: Phrase) -> list[tuple[Phrase, Contrast]]:
    """Those that are silent here, though no lesson shows that they may be."""
    return [
        (phrase, it)
        for phrase, it in contrasts_in(choosers, top)
        if it not in may_be_silent(choosers[phrase.network].choices, phrase.concept)
        and is_silent(choosers, top, phrase, it)
    ]


def with_silence(choices: Choices, concept: str, contrast: Contrast) -> Choices:
    """One wording serves for both values, so each may be silent beside the other."""
    role, value, rival = contrast
    both = {contrast, (role, rival, value)} if rival else {contrast}
    return replace(choices, silences={**choices.silences, concept: may_be_silent(choices, concept) | both})
