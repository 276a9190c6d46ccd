"""Groups a network's function words into slots: "do", "does" and "did" are one, and "not" is another.

The words of a slot never meet in one phrase. They stand in the same place, between like neighbours, and often have
like causes or like spellings. Groups are joined two at a time, the most alike first.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

from arcspeak_server.atn.phrases import HEAD, is_child_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, Pieces, is_mark, phrases_of
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats, incidence, spelling_likeness
from arcspeak_server.learners.corpus.graphs.samples import Node
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_Word = tuple[str, int]
"""A text, and which of its senses this is: the two "to"s of "wants to go to" cannot share a slot."""

_Row = tuple[str | _Word, ...]
"""A phrase's items: slots, and words that have none yet."""


def with_slots(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    phrases: dict[str, list[tuple[Node, Pieces]]] = defaultdict(list)
    for node, pieces in phrases_of(lessons):
        phrases[node.network].append((node, pieces))
    slots = {network: _Slots(own) for network, own in phrases.items()}
    return [lesson.rewritten(lambda node, pieces: slots[node.network].given_to(pieces)) for lesson in lessons]


def _outline(pieces: Pieces) -> _Row:
    said: Counter[str] = Counter()
    row: list[str | _Word] = []
    for piece in pieces:
        row.append(piece.slot or (piece.text, said[piece.text]))
        said[piece.text] += piece.is_loose
    return tuple(row)


def _surroundings(row: _Row, at: int) -> list[Hashable]:
    ends = ["", *row, ""]
    sides = [(item, place < at) for place, item in enumerate(row) if isinstance(item, str)]
    return [("after", ends[at]), ("before", ends[at + 2]), *sides]


def _with_senses(rows: Counter[_Row]) -> dict[_Row, _Row]:
    """A word that some phrases have twice takes, where it is alone, the sense that it stands most like."""
    uses = Counter(item for row in rows.elements() for item in row)
    seen: dict[_Word, Counter[Hashable]] = defaultdict(Counter)
    for row, count in rows.items():
        for at, item in enumerate(row):
            if (
                not isinstance(item, str)
                and (item[0], 1) in row
                and uses[item[0], 1] > SETTINGS.sense_slips * uses[item[0], 0]
            ):
                seen[item].update(dict.fromkeys(_surroundings(row, at), count))
    found = {}
    for row in rows:
        senses = list(row)
        for at, item in enumerate(row):
            if not isinstance(item, str) and item in seen and (item[0], 1) not in row:
                around = _surroundings(row, at)
                senses[at] = max(item, (item[0], 1), key=lambda it: sum(seen[it][key] > 0 for key in around))
        found[row] = tuple(senses)
    return found


class _Slots:
    def __init__(self, phrases: Sequence[tuple[Node, Pieces]]) -> None:
        outlines = [_outline(pieces) for _, pieces in phrases]
        self._senses = _with_senses(Counter(outlines))
        rows = [self._senses[outline] for outline in outlines]
        counts = Counter(item for row in rows for item in row if not isinstance(item, str))
        words = sorted(counts, key=lambda word: (-counts[word], word))
        groups = _grouped(words[: SETTINGS.most_function_words], [node for node, _ in phrases], rows) if words else []
        self._names: dict[_Word, str] = {}
        taken: Counter[str] = Counter()
        for group in [*groups, *([word] for word in words[SETTINGS.most_function_words :])]:
            text = max(group, key=lambda word: (counts[word], word))[0]
            taken[text] += 1
            self._names |= dict.fromkeys(group, f"“{text}”" + f" {taken[text]}" * (taken[text] > 1))

    def given_to(self, pieces: Pieces) -> list[Piece]:
        row = self._senses[_outline(pieces)]
        return [
            it if isinstance(item, str) else Piece(self._names[item], "" if it.is_swallowed else it.text)
            for it, item in zip(pieces, row, strict=True)
        ]


def _matrix(profiles: Sequence[Counter[Hashable]]) -> Floats:
    columns = {key: at for at, key in enumerate(dict.fromkeys(key for profile in profiles for key in profile))}
    matrix = np.zeros((len(profiles), len(columns)))
    for row, profile in zip(matrix, profiles, strict=True):
        row[[columns[key] for key in profile]] = list(profile.values())
    return np.sqrt(matrix)


def _cosines(matrix: Floats) -> Floats:
    units: Floats = matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)
    return units @ units.T


class _Markers:
    """Knows which groups of words just mark a link, as "with" does, or a number, as "three" does.

    A few lessons may never have such a word beside an article. But a meaning can ask for both, so they need two slots.
    """

    def __init__(self, nodes: Sequence[Node], words: Sequence[Sequence[int]]) -> None:
        """`words` are each node's."""
        self._facts = [
            {"": node.link.label} | {role: value for role, value in node.attributes if value[0].isdigit()}
            for node in nodes
        ]
        self._uses = Counter(fact for own in self._facts for fact in own.items())
        self._places: dict[int, list[int]] = defaultdict(list)
        for place, own in enumerate(words):
            for word in own:
                self._places[word].append(place)

    def differ(self, one: int, other: int) -> bool:
        ones, others = self._marked(one), self._marked(other)
        return bool(ones or others) and not ones & others

    def join(self, one: int, other: int) -> None:
        self._places[one] += self._places.pop(other)

    def _marked(self, group: int) -> set[str]:
        """The roles whose values have the group wherever they stand. The empty one is for the link."""
        facts = [self._facts[it] for it in self._places[group]]
        return {
            role
            for role in set(facts[0]).intersection(*facts)
            if len(facts) == sum(self._uses[it] for it in {(role, own[role]) for own in facts})
            and 2 * len(facts) < len(self._facts)
        }


class _Grouping:
    """Words are numbered, and a group goes by the number of its commonest word."""

    def __init__(self, words: Sequence[_Word], nodes: Sequence[Node], rows: Sequence[_Row]) -> None:
        self.groups = {number: [word] for number, word in enumerate(words)}
        self._rows = Counter(rows)
        self._spelled = np.sqrt(spelling_likeness([text.lower() for text, _ in words]).toarray())
        self._is_mark = np.array([is_mark(text) for text, _ in words])
        numbers = {word: number for number, word in enumerate(words)}
        causes, _ = incidence(
            [[it.concept, it.link, *it.attributes, *((role,) for role, _ in it.attributes)] for it in nodes]
        )
        said = [[numbers[it] for it in row if it in numbers] for row in rows]
        having, _ = incidence([range(len(words)), *said])
        self._causes, self._usual = (having[1:].T @ causes).toarray(), causes.mean(0)
        self._uses = having[1:].sum(0)
        self._markers = _Markers(nodes, said)
        fixed = sorted({item for row in self._rows for item in row if isinstance(item, str)})
        items: dict[Hashable, int] = {item: number for number, item in enumerate([*words, *fixed])}
        self._is_child = np.array([isinstance(item, str) and is_child_slot(item) for item in items])
        self._before = np.zeros((len(items), len(items)))
        for row, count in self._rows.items():
            for one, other in combinations([items[item] for item in row if item in items], 2):
                self._before[one, other] += count

    def _likeness(self) -> Floats:
        """Between groups. Neighbours are taken by group too, so each round builds on the last."""
        size = len(self._uses)
        numbers = {word: number for number, words in self.groups.items() for word in words}
        neighbours, sides, distances = ([Counter[Hashable]() for _ in range(size)] for _ in range(3))
        for row, count in self._rows.items():
            named = tuple(item if isinstance(item, str) else (str(numbers.get(item)), 0) for item in row)
            head = row.index(HEAD) if HEAD in row else None
            for at, item in enumerate(row):
                if not isinstance(item, str) and item in numbers:
                    number, around = numbers[item], _surroundings(named, at)
                    neighbours[number].update(dict.fromkeys(around[:2], count))
                    sides[number].update(dict.fromkeys(around[2:], count))
                    if head is not None:
                        between = row[min(at, head) + 1 : max(at, head)]
                        distances[number][at < head, min(2, sum(not isinstance(it, str) for it in between))] += count
        causes = np.maximum(self._causes / self._uses[:, None] - self._usual, 0)
        likeness: Floats = (
            self._spelled
            + SETTINGS.like_causes * _cosines(causes)
            + sum(_cosines(_matrix(it)) for it in (neighbours, sides, distances))
        )
        likeness[self._is_mark[:, None] != self._is_mark] = -np.inf
        gone = [number for number in range(size) if number not in self.groups]
        likeness[gone] = likeness[:, gone] = -np.inf
        np.fill_diagonal(likeness, -np.inf)
        return likeness.round(6)

    def join_above(self, least: float) -> None:
        likeness, before = self._likeness(), self._before
        while likeness.max() > least:
            one, other = pair = sorted(divmod(int(likeness.argmax()), len(likeness)))
            leads = (before[pair] + 0.5) / (before[pair] + before[:, pair].T + 1)
            apart = (abs(leads[0] - leads[1]) > 0.85) & ~(
                self._is_child & (self._spelled[one, other] > SETTINGS.one_word)
            )
            is_unlike = self._markers.differ(one, other) and self._spelled[one, other] < SETTINGS.like_marker
            if before[one, other] or before[other, one] or apart.any() or is_unlike:
                likeness[one, other] = likeness[other, one] = -np.inf
                continue
            shares = np.sqrt(self._uses[pair]) / np.sqrt(self._uses[pair]).sum()
            likeness[one] = likeness[:, one] = np.round(shares[0] * likeness[one] + shares[1] * likeness[other], 6)
            likeness[other] = likeness[:, other] = -np.inf
            self._spelled[one] = self._spelled[:, one] = np.maximum(self._spelled[one], self._spelled[other])
            for counts in before, before.T, self._causes:
                counts[one] += counts[other]
            before[other] = before[:, other] = 0
            self._uses[one] += self._uses[other]
            self._markers.join(one, other)
            self.groups[one] += self.groups.pop(other)


def _grouped(words: Sequence[_Word], nodes: Sequence[Node], rows: Sequence[_Row]) -> list[list[_Word]]:
    grouping = _Grouping(words, nodes, rows)
    for least in SETTINGS.slot_rounds:
        grouping.join_above(least)
    return list(grouping.groups.values())
