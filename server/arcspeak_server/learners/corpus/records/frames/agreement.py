"""The two kinds of agreement that reading does check: both tie the words of one slot to the number in another.

Some forms go only with a count of one, or never with it, so "one teas" is refused. And where no language is declared,
"six" may be 6 after "half past" and 5 after "quarter to"; each such word is then read only beside what lessons have.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from arcspeak_server.atn.value_rules import EXACT, UNIT
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, Usage
from arcspeak_server.learners.corpus.records.likeness import alike
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Sort

_FEWEST_VALUES = 2
_ONE, _NOT_ONE = frozenset(["1", "-1", "…1"]), frozenset(["0", "-1", "…1", "more", "fraction"])

_Seen = Mapping[tuple[str, Phrase], set[str]]
"""For each literal and phrase of one slot, the numbers that another has beside it."""


class Agreement(NamedTuple):
    number: Key
    trait: str
    follower: Key
    allowed: Mapping[tuple[str, Phrase], frozenset[str]]
    """The values of the number's trait that each literal and phrase goes with. Others go with any."""

    def __str__(self) -> str:
        return f"{self.number} {self.trait}"


def agreements_in(shape: Shape, usage: Usage, has_number_words: bool) -> Iterator[Agreement]:
    seen: dict[tuple[Key, Key], dict[tuple[str, Phrase], set[str]]] = defaultdict(lambda: defaultdict(set))
    slots = usage.shapes.slots[shape].values()
    numbers = [it for it in slots if any(option.sort == Sort.NUMBER for option in it.options)]
    worded = {it.key for it in numbers if any(use.way == PHRASE for use in usage.slots.get(it.label, ()))}
    for use in usage.objects[shape]:
        words, placed = use.cut.example.sentence.words, use.said.slots
        for number in (it for it in placed if it.value.node.shape.sort == Sort.NUMBER):
            for key, _, _, value in (it for it in placed if it.value.mode == PHRASE and it is not number):
                seen[number.key, key][value.node.code, words[value.start : value.end]].add(number.value.node.code)
    for (key, follower), found in sorted(seen.items()):
        if not has_number_words and {key, follower} <= worded and _is_shifted(found):
            yield Agreement(key, EXACT, follower, {it: frozenset(numbers) for it, numbers in found.items()})
        elif forms := _singulars_and_plurals(found):
            yield Agreement(key, UNIT, follower, forms)


def _is_shifted(seen: _Seen) -> bool:
    """Whether some phrase is two numbers or some number two phrases, and the number beside it tells which."""
    pairs = [
        (a, b)
        for a in seen
        for b in seen
        if a < b and (a[1] == b[1] or (a[0] == b[0] != "1" and not _are_forms(a[1], b[1])))
    ]
    return bool(pairs) and all(seen[a].isdisjoint(seen[b]) for a, b in pairs)


def _singulars_and_plurals(seen: _Seen) -> dict[tuple[str, Phrase], frozenset[str]]:
    """Several values must have both forms, and no form of theirs be seen with both counts.

    A word with a third form agrees with more than the count.
    """
    varying = [a for a in seen if any(a[0] == b[0] and _are_forms(a[1], b[1]) for b in seen)]
    if any(
        ("1" in seen[it] and len(seen[it]) > 1) or sum(it[0] == other[0] for other in varying) > 2 for it in varying
    ):
        return {}
    paired = {it[0] for it in varying if "1" in seen[it]} & {it[0] for it in varying if "1" not in seen[it]}
    forms = {it: _ONE if "1" in seen[it] else _NOT_ONE for it in varying if it[0] in paired}
    return forms if len(paired) >= _FEWEST_VALUES else {}


def _are_forms(one: Phrase, other: Phrase) -> bool:
    return one != other and len(one) == len(other) and all(map(alike, one, other))
