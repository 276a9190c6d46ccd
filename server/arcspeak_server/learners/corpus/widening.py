"""Widens anchors into expressions of several words: "right" into "to the right of".

An anchor takes the words that always stand beside it, up to the kind of neighbour that the rest of its class has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.examples import Example, Part, Place, Words, is_punctuation
from arcspeak_server.learners.corpus.forms import begin_alike
from arcspeak_server.learners.corpus.lexicon import FUNCTION_WORDS

NEARLY_ALL = 0.9
"""The share that counts as always, so that one odd lesson does not decide."""

UNIVERSAL = 0.7
"""A neighbour that this share of a class has is a function word, however faithful it is to one member."""

FEW = 0.34
"""The most of a class that may share a word of their expressions. A word that more share is like an article."""

_EDGE = ""
"""The neighbour of an anchor that has no free word beside it."""


_Form = tuple[Part, Words]


class _Use(NamedTuple):
    example: Example
    place: Place
    beside: Words
    """The free words on one side, nearest first."""


def widen(examples: Sequence[Example], copied_roles: frozenset[str | None]) -> None:
    totals: Counter[str] = Counter()
    company: Counter[tuple[str, Part]] = Counter()
    for example in examples:
        taken = example.anchored()
        totals.update(word for position, word in enumerate(example.words) if position not in taken)
        near = {
            (at, part)
            for (_, part), span in example.anchors.items()
            for step in (1, -1)
            for at in _beside(example, taken, span, step)
        }
        company.update((example.words[at], part) for at, part in near)
    peculiar = {(word, part) for (word, part), count in company.items() if count >= NEARLY_ALL * totals[word]}
    general = {word for word, _ in totals.most_common(FUNCTION_WORDS)} - {word for word, _ in peculiar}
    peculiar = {(word, part) for word, part in peculiar if not any(begin_alike(word, other) for other in general)}
    for step in (1, -1):
        for forms in _uses(examples, step, copied_roles).values():
            usual, shared = _usual_neighbours(forms), _shared_words(forms, totals)
            for form, uses in forms.items():
                part, others = form[0], {word for word, found in usual.items() if len(found) > (form in found)}
                own = {word for use in uses for word in use.beside if (word, part) in peculiar}
                _widen_form(uses, step, others, own, shared)


def _beside(example: Example, taken: set[int], span: tuple[int, int], step: int) -> Iterator[int]:
    position = span[1] if step > 0 else span[0] - 1
    while 0 <= position < len(example.words) and position not in taken:
        yield position
        position += step


def _uses(
    examples: Sequence[Example], step: int, copied_roles: frozenset[str | None]
) -> dict[str, dict[_Form, list[_Use]]]:
    """By class, and then by part and form."""
    uses: dict[str, dict[_Form, list[_Use]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        taken = example.anchored()
        for place, (start, end) in example.anchors.items():
            node, part = place
            if part.role in copied_roles:
                continue
            beside = [example.words[position] for position in _beside(example, taken, (start, end), step)]
            group = example.groups[node] if part.role is None else f":{part.role}"
            uses[group][part, tuple(example.words[start:end])].append(_Use(example, place, tuple(beside)))
    return uses


def _usual_neighbours(forms: dict[_Form, list[_Use]]) -> dict[str, set[_Form]]:
    """The words that stand beside a form of the class without being part of it, each with those forms."""
    usual: dict[str, set[_Form]] = defaultdict(set)
    anywhere: Counter[str] = Counter()
    members: dict[str, set[_Form]] = defaultdict(set)
    for form, uses in forms.items():
        depth = _faithful_words(uses)
        for words in [(*use.beside, _EDGE)[: depth + 1] for use in uses]:
            anywhere.update(set(words))
            usual[words[-1]].add(form)
            for word in words:
                members[word].add(form)
    total, sizes = sum(map(len, forms.values())), Counter(part for part, _ in forms)
    for word, count in anywhere.items():
        parts = Counter(part for part, _ in members[word])
        # As "to" does with an infinitive, it goes with one form of several words and not with their other forms.
        inflects = len(parts) > 1 and any(found < sizes[part] for part, found in parts.items())
        if inflects or count >= UNIVERSAL * total or len(parts) >= max(2, len(sizes) / 2):
            usual[word] |= members[word]
    return usual


def _shared_words(forms: dict[_Form, list[_Use]], totals: Counter[str]) -> set[str]:
    """The words that belong to the expressions of a small part of the class, and are found nowhere else."""
    found: dict[str, list[_Use]] = defaultdict(list)
    for uses in forms.values():
        depth = _faithful_words(uses)
        for use in uses:
            for word in use.beside[:depth]:
                found[word].append(use)
    size = len({part for part, _ in forms})
    return {
        word
        for word, uses in found.items()
        if len(uses) >= NEARLY_ALL * totals[word] and len({use.place[1] for use in uses}) <= FEW * size
    }


def _faithful_words(uses: list[_Use]) -> int:
    """How many words beside the anchor are the same in nearly every use."""
    depth = 0
    while len(uses) > 1:
        runs = Counter(use.beside[: depth + 1] for use in uses if len(use.beside) > depth)
        if max(runs.values(), default=0) < NEARLY_ALL * len(uses):
            break
        depth += 1
    return depth


def _widen_form(uses: list[_Use], step: int, usual: set[str], peculiar: set[str], shared: set[str]) -> None:
    faithful = _faithful_words(uses) if len(uses) > 2 else 0
    widths = []
    for use in uses:
        words = (*use.beside, _EDGE)
        stop = next((at for at, word in enumerate(words) if word in usual), None)
        if stop is None:
            stop = next(at for at, word in enumerate(words) if word not in peculiar)
            # With no function word beyond it, a word stands in for the one that the rest of the class has there.
            if stop == len(use.beside):
                stop = 0 if usual else min(faithful, stop)
        own = [
            at + 1
            for at in range(stop)
            if words[at] in peculiar or (at < faithful and (words[at] in shared or _is_joined(use, step, at + 1)))
        ]
        widths.append(max(own, default=0))
    # A use with an unfamiliar neighbour follows the others.
    runs = {use.beside[:width] for use, width in zip(uses, widths, strict=True) if width}
    if 2 * sum(map(bool, widths)) > len(uses):
        widths = [
            width or max([len(run) for run in runs if use.beside[: len(run)] == run], default=0)
            for use, width in zip(uses, widths, strict=True)
        ]
    if sum(map(bool, widths)) >= NEARLY_ALL * len(uses):
        for (example, place, _), width in zip(uses, widths, strict=True):
            start, end = example.anchors[place]
            taken = {at for other, span in example.anchors.items() if other != place for at in range(*span)}
            wider = (start, end + width) if step > 0 else (start - width, end)
            if taken.isdisjoint(range(*wider)):
                example.anchors[place] = wider


def _is_joined(use: _Use, step: int, width: int) -> bool:
    """Whether the anchor and so many words beside it are written as one run of letters."""
    start, end = use.example.anchors[use.place]
    text = use.example.text(end - 1, end + width) if step > 0 else use.example.text(start - width, start + 1)
    return " " not in text and not any(map(is_punctuation, text))
