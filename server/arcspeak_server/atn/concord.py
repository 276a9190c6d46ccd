"""How the words of commands are compared with those that stand together in lessons.

A token is seen as itself, by its kind, such as a colour, and by its ending. Two tokens may agree if they are side by
side, or have only words that agree between them: "das" and "Quadrat" in "das kleine rote Quadrat".
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from arcspeak_server.atn.value_rules import PLURAL, UNIT, trait_of
from arcspeak_server.text import Spelling
from arcspeak_server.text.number_words import COUNT, ORDINAL

START, END = "^", "$"
NUMBER = "<number>"
"""The kind of counts. The words for one and two stand for themselves, since they agree with others."""

_LONGEST_RUN = 4

Run = tuple[str, ...]
"""The tokens that the next may have to agree with."""


class Form(NamedTuple):
    """What is known of one token."""

    kind: str = ""
    """Of the values that it says, such as `color`; empty for any other word."""
    ending: str = ""
    """With a hyphen before it, if its kind inflects. A count has its plural category here."""
    is_settled: bool = False
    """Whether the meaning decides its form, as a count does a noun's, so that no neighbour may change it."""
    others: tuple[str, ...] = ()
    """Other forms of the same word, as lessons write them."""
    guesses: tuple[str, ...] = ()
    """Those that it would have by analogy."""


def category_of(number: Decimal, spelling: Spelling) -> str:
    language = spelling.numbers.language
    return "-" + trait_of(PLURAL if language else UNIT, number, language)


def stand_ins(text: str, literal: str, spelling: Spelling) -> list[str]:
    """For a value that is copied: its kind, its ending and its style, as in `<number>:-few:digits`."""
    readings = [] if literal.startswith('"') else spelling.numbers.read(text)
    if not readings:
        return ["<text>::"]
    number, kind = readings[0]
    style = "digits" if any(map(str.isdecimal, text)) else "words"
    if kind != COUNT:
        return [f"<{kind}>:{f'-{text[-1]}' * (kind == ORDINAL and style == 'words')}:{style}"]
    if style == "words" and literal in ("1", "2"):
        return spelling.word_keys(text)
    return [f"{NUMBER}:{category_of(number, spelling)}:{style}"]


def unelided(keys: Sequence[str]) -> list[str]:
    """An apostrophe must not hide the two tokens that it joins from each other."""
    return [it for it in keys if it != "'"]


def form_of(key: str, forms: Mapping[str, Form]) -> Form:
    """Of a token or a stand-in."""
    parts = key.split(":")
    return Form(parts[0], parts[1]) if len(parts) == 3 else forms.get(key, Form())


def views_of(key: str, forms: Mapping[str, Form]) -> list[str]:
    """A token as itself, and if it inflects by its kind and ending."""
    kind, ending, *_ = form_of(key, forms)
    return [key, *[f"{kind}:{ending}"] * bool(ending)]


def run_with(run: Run, key: str, forms: Mapping[str, Form]) -> Run:
    form = form_of(key, forms)
    agrees = form.ending and not form.is_settled and form.kind != NUMBER
    return (*run[1 - _LONGEST_RUN :], key) if agrees else (key,)


def partners(run: Run, key: str, forms: Mapping[str, Form]) -> Run:
    """Those of a run that this token may agree with."""
    return run if form_of(key, forms).kind else run[-1:]


def paired(keys: Sequence[str], forms: Mapping[str, Form]) -> Iterator[tuple[int, int]]:
    """The positions of each two tokens that may agree."""
    run: Run = ()
    for position, key in enumerate(keys):
        yield from ((it, position) for it in range(position - len(partners(run, key, forms)), position))
        run = run_with(run, key, forms)


class Sequences:
    """Which tokens follow which in the lessons: as values or other words, by their kinds, and as themselves.

    If "for" comes 40 times and one token in ten ends a sentence, four lessons were to be expected to end in "for".
    Having none is the evidence against it.
    """

    def __init__(self, neighbours: Mapping[str, int], forms: Mapping[str, Form]) -> None:
        self._forms = forms
        self._counts: Counter[tuple[str, str]] = Counter()
        for pair, count in neighbours.items():
            first, _, second = pair.partition(" ")
            self._counts.update(dict.fromkeys(product(self._levels(first), self._levels(second)), count))

    def _levels(self, key: str) -> tuple[str, str, str, str]:
        kind = form_of(key, self._forms).kind
        return "", "a value" if kind else "a word" if key[:1].isalnum() else "an edge", f"any {kind or key}", key

    def missed(self, first: str, second: str, by_kind: bool) -> float | None:
        """How many such pairs were to be expected in lessons that have none; None if they have some."""
        one, other, counts = self._levels(first), self._levels(second), self._counts
        expected = (
            max(
                counts[one[i - 1], other[j]] * counts[one[i], ""] / max(counts[one[i - 1], ""], 1),
                counts[one[i], other[j - 1]] * counts["", other[j]] / max(counts["", other[j - 1]], 1),
            )
            for i, j in product((1, 2) if by_kind else (2, 3), repeat=2)
            if not counts[one[i], other[j]]
        )
        return max(expected, default=None)
