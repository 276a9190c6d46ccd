"""A first sharing of function words, by expectation maximization: a junction's strings are drawn from its own table.

It finds what greedy moves miss, such as a clause-final verb that only ever stands next to other function words.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from arcspeak_server.learners.corpus.stretches import Owners, Stretch
from arcspeak_server.learners.protocol import Progress

ROUNDS = 12

WORD_CHANCE = 0.1
"""The prior chance of each word of a string that a junction has not been seen with."""

_Table = list[dict[tuple[int, int], float]]
"""For each site of a stretch, the chance that it takes the words from one position to another."""


def likeliest_owners(stretches: Sequence[Stretch], progress: Progress) -> list[Owners]:
    counts: dict[Hashable, float] = {}
    for done in range(ROUNDS):
        progress("placing function words", done, ROUNDS)
        expected: dict[Hashable, float] = defaultdict(float)
        for stretch in stretches:
            for index, beliefs in enumerate(_beliefs(stretch, _chances(stretch, counts))):
                key, context = stretch.sites[index].key, stretch.sites[index].contexts[0]
                for span, belief in beliefs.items():
                    string, stopped = stretch.share(index, *span)
                    for entry in (key, (key, string), (key, context, stopped), (key, context, stopped, string)):
                        expected[entry] += belief * len(stretch.places)
        counts = expected
    return [_best(stretch, _chances(stretch, counts)) for stretch in stretches]


def _chances(stretch: Stretch, counts: dict[Hashable, float]) -> _Table:
    size, table = len(stretch.words), []
    for index, (key, (context, *_), _) in enumerate(stretch.sites):
        chances = {}
        for start in range(size + 1 if index else 1):
            for end in range(size if index == len(stretch.sites) - 1 else start, size + 1):
                string, stopped = stretch.share(index, start, end)
                prior = WORD_CHANCE ** min(len(string), 20)
                usual = (counts.get((key, string), 0.0) + prior) / (counts.get(key, 0.0) + 1)
                seen = counts.get((key, context, stopped, string), 0.0)
                chances[start, end] = (seen + usual) / (counts.get((key, context, stopped), 0.0) + 1)
        table.append(chances)
    return table


def _beliefs(stretch: Stretch, table: _Table) -> _Table:
    """Forward and backward sums."""
    size = len(stretch.words)
    before = [[float(not position) for position in range(size + 1)]]
    after = [[float(position == size) for position in range(size + 1)]]
    for early, late in zip(table, reversed(table), strict=True):
        before.append([0.0] * (size + 1))
        after.append([0.0] * (size + 1))
        for (start, end), chance in early.items():
            before[-1][end] += before[-2][start] * chance
        for (start, end), chance in late.items():
            after[-1][start] += after[-2][end] * chance
    total = before[-1][size] or 1.0
    return [
        {
            (start, end): before[index][start] * it * after[-index - 2][end] / total
            for (start, end), it in chances.items()
        }
        for index, chances in enumerate(table)
    ]


def _best(stretch: Stretch, table: _Table) -> Owners:
    best: dict[int, tuple[float, Owners]] = {0: (1.0, ())}
    for index, chances in enumerate(table):
        longer: dict[int, tuple[float, Owners]] = {}
        for (start, end), chance in chances.items():
            score, owners = best[start]
            if end not in longer or score * chance > longer[end][0]:
                longer[end] = score * chance, owners + (index,) * (end - start)
        best = longer
    return best[len(stretch.words)][1]
