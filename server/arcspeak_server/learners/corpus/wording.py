"""The trees that choose every word: one for each junction between items, and one for the forms of each class."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arcspeak_server.learners.corpus.choices import Forest
from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.features import NEXT, NONE, About, Feature, Trait
from arcspeak_server.learners.corpus.phrases import CLAUSE, Is, Label, Phrase
from arcspeak_server.learners.corpus.trees import Case, Choice, Leaf, leaves
from arcspeak_server.learners.protocol import Progress

GROUP, LEFT, RIGHT, LEFT_WORD, RIGHT_WORD = (
    Feature((), Trait(About.LOCAL, name)) for name in ("class", "left", "right", "left word", "right word")
)

CASES_A_PATH = 5
"""With fewer cases for each path, a string may seem to follow from the path by chance."""

Wording = Words | None
"""A string that is free to vary with others, or None for whichever string the tree dictates."""


class Junction(NamedTuple):
    """Places for function words that share a tree, so that rare ones learn their agreement from common ones.

    The start of a phrase is one junction whatever follows, and so is its end. So are all the places beside a class's
    modifiers, and the like edges of all relative clauses.
    """

    group: str
    style: str
    left: Label | None
    right: Label | None
    kind: str


def junction(group: str, style: str, left: Label | None, right: Label | None) -> Junction:
    if left and right and (left.link.inverse or right.link.inverse):
        return Junction(group, style, None, None, "modifiers")
    if left and right:
        return Junction(group, style, left._replace(layer=0), right._replace(layer=0), "inner")
    edge = "end" if left else "start"
    return (
        Junction("", CLAUSE, None, None, edge) if style.endswith(CLAUSE) else Junction(group, style, None, None, edge)
    )


def beside(group: str, left: Label | None, right: Label | None) -> dict[Feature, str]:
    return {GROUP: group, LEFT: _label_name(left), RIGHT: _label_name(right)}


def _label_name(label: Label | None) -> str:
    if label is None:
        return NONE
    gap = label.use.gap.place if label.use and label.use.gap else ""
    return " ".join(filter(None, [label.kind, label.link.label, label.marked * "clause", gap]))


@dataclass
class Wordings:
    strings: dict[Junction, Choice] = field(default_factory=dict)
    free: dict[Junction, set[Hashable]] = field(default_factory=dict)
    """The strings that no feature tells from some other. Paths name them, so that what goes with each is kept."""
    forms: dict[str, Choice] = field(default_factory=dict)
    """By class."""

    def of(self, phrase: Phrase) -> list[Wording]:
        return [
            string if string in self.free[place] else None
            for string, (place, _, _) in zip(phrase.strings, _junctions(phrase), strict=True)
        ]


def fit_wordings(phrases: Sequence[Phrase], forest: Forest, progress: Progress) -> Wordings:
    wordings = Wordings()
    strings: dict[Junction, list[Case]] = defaultdict(list)
    for phrase in phrases:
        for string, end, (place, left, right) in zip(phrase.strings, phrase.ends, _junctions(phrase), strict=True):
            strings[place].append(
                Case(phrase, "", string, {**beside(phrase.use.group, left, right), NEXT: _letter(phrase, end)})
            )
    # The junctions with the most cases go first, so that they pay for the sets which the rest reuse.
    for done, place in enumerate(sorted(strings, key=lambda place: -len(strings[place]))):
        progress("learning agreement", done, len(strings))
        wordings.strings[place] = choice = Leaf(cases) if _follows_path(cases := strings[place]) else forest.grow(cases)
        outcomes = [{case.outcome for case in leaf.cases} for leaf in leaves(choice)]
        free = {outcome for found in outcomes if len(found) > 1 for outcome in found}
        bound = set().union(*outcomes) - free
        wordings.free[place] = free if len(bound) > 1 else free | bound
    forms: dict[str, list[Case]] = defaultdict(list)
    for phrase in phrases:
        said = wordings.of(phrase)
        for index, item in enumerate(phrase.items):
            if item.label.kind is Is.HEAD:
                near = {**surroundings(phrase, said, index), NEXT: _letter(phrase, item.end)}
                forms[phrase.use.group].append(Case(phrase, phrase.concept, phrase.head, near))
    for done, name in enumerate(sorted(forms, key=lambda name: -len(forms[name]))):
        progress("learning forms", done, len(forms))
        wordings.forms[name] = forest.grow(forms[name])
    forest.settle()
    return wordings


def _follows_path(cases: list[Case]) -> bool:
    """Whether the order of items alone decides the string, as a passive decides its "by"."""
    outcomes: dict[tuple[Label, ...], Hashable] = {}
    for case in cases:
        if outcomes.setdefault(tuple(item.label for item in case.phrase.items), case.outcome) != case.outcome:
            return False
    return len(cases) >= CASES_A_PATH * len(outcomes)


def surroundings(phrase: Phrase, said: list[Wording], index: int) -> dict[Feature, str]:
    """The items and the fixed words on either side of an item."""
    left = phrase.items[index - 1].label if index else None
    right = phrase.items[index + 1].label if index + 1 < len(phrase.items) else None
    before, after = said[index : index + 2]
    return {
        **beside(phrase.use.group, left, right),
        LEFT_WORD: before[-1] if before else NONE,
        RIGHT_WORD: after[0] if after else NONE,
    }


def _junctions(phrase: Phrase) -> list[tuple[Junction, Label | None, Label | None]]:
    labels = [item.label for item in phrase.items]
    group, style, _ = phrase.use
    return [
        (junction(group, style, left, right), left, right)
        for left, right in zip([None, *labels], [*labels, None], strict=True)
    ]


def _letter(phrase: Phrase, position: int) -> str:
    words = phrase.example.words
    return words[position][0] if position < len(words) else ""


def outcomes_by_key(cases: Sequence[Case]) -> dict[str, Counter[Hashable]]:
    found: dict[str, Counter[Hashable]] = defaultdict(Counter)
    for case in cases:
        found[case.key][case.outcome] += 1
    return found
