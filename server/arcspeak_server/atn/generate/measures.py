"""Which unit a command gives a number, where another value decides that.

"cpu above 80 %" and "latency over 250 ms" have one key for both numbers. Each metric keeps to its units, so "cpu above
95 ms" has no precedent, though all its neighbours have.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from arcspeak_server.atn.concord import Form, form_of
from arcspeak_server.meaning.schema.kinds import overlapping

_Outlines = Sequence[Sequence[str]]


class _Use(NamedTuple):
    unit: str
    ending: str
    values: Mapping[str, str]


class Measures:
    def __init__(self, outlines: _Outlines, confirmed: _Outlines, forms: Mapping[str, Form]) -> None:
        """A `confirmed` sentence only adds a value to those of its unit."""
        self._forms = forms
        uses = Counter(self._word(it) for keys in outlines for it in keys)
        counted = Counter(self._word(unit) for keys in outlines for *_, unit in self._followed(keys))
        lessons: dict[str, list[_Use]] = defaultdict(list)
        for keys in outlines:
            for number, ending, unit in self._followed(keys):
                if counted[word := self._word(unit)] == uses[word]:
                    lessons[number].append(_Use(word, ending, self._values(keys)))
        self._deciders: dict[tuple[str, str], tuple[str, set[str]]] = {}
        """For a kind of number and a unit: the kind of value that decides, and its words that go with the unit."""
        for number, found in lessons.items():
            if not _is_told_by_the_number(found):
                self._note(number, found)
        self._confirmed: set[tuple[str, str]] = set()
        self._confirmed = {it for keys in confirmed for it in self.mismatched(keys)}

    def _note(self, number: str, found: Sequence[_Use]) -> None:
        """Units that share a value are synonyms. With many values to each, they may be apart by chance.

        A kind that some lessons lack must repeat a value twice. The one with the fewest values has the last say.
        """
        pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for unit, _, own in found:
            for kind, value in own.items():
                pairs[kind].append((unit, self._word(value)))
        sizes = {kind: len({value for _, value in it}) for kind, it in pairs.items()}
        for kind in sorted(pairs, key=lambda it: (-sizes[it], it)):
            values = {unit: {value for it, value in pairs[kind] if it == unit} for unit, _ in pairs[kind]}
            groups, count = list(overlapping(values)), len(pairs[kind])
            repeats = count - sizes[kind] > (count < len(found))
            for units in groups if repeats and groups[1:] and sizes[kind] < 2 * len(groups) else ():
                shared = set[str]().union(*map(values.__getitem__, units))
                self._deciders |= {(number, it): (kind, shared) for it in units}

    def mismatched(self, keys: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each unit with the value that it does not go with."""
        for number, _, unit in self._followed(keys) if self._deciders else ():
            kind, fitting = self._deciders.get((number, self._word(unit)), ("", set()))
            value = self._values(keys).get(kind)
            if value and self._word(value) not in fitting and (unit, value) not in self._confirmed:
                yield unit, value

    def _followed(self, keys: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Each count's kind and ending, with the plain token after it."""
        for (_, form), (key, following) in pairwise((it, form_of(it, self._forms)) for it in keys):
            if form.is_count and not following.kind:
                yield form.kind, form.ending, key

    def _values(self, keys: Sequence[str]) -> dict[str, str]:
        """By kind."""
        return {form.kind: it for it in keys if (form := self._forms.get(it)) and form.kind and not form.is_count}

    def _word(self, key: str) -> str:
        return form_of(key, self._forms).family or key


def _is_told_by_the_number(found: Sequence[_Use]) -> bool:
    """As the "st" and the "th" of a date are, which are no units."""
    endings = {it.ending for it in found}
    return len({it[:2] for it in found}) == len(endings) < len(found)
