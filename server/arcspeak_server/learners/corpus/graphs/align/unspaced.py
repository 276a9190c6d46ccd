"""Finds words in text that is written without spaces.

First come stems: runs of characters that come and go with one part of the meaning. What lies between them is then cut
into the fewest recurring pieces that spell it all.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import log

from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.text import Token
from arcspeak_server.text.tokens import is_word

Run = tuple[str, ...]


def is_unspaced(sentences: Sequence[Sequence[Token]]) -> bool:
    touching = sum(any(_touch(tokens, at) for at in range(1, len(tokens))) for tokens in sentences)
    return 2 * touching > len(sentences)


def _touch(tokens: Sequence[Token], at: int) -> bool:
    before, after = tokens[at - 1], tokens[at]
    return before.end == after.start and before.key[0].isalpha() and after.key[0].isalpha()


class _Text:
    """A sentence's characters, and the stretches of them that no word has claimed."""

    def __init__(self, tokens: Sequence[Token], taken: set[int]) -> None:
        self.keys = tuple(token.key for token in tokens)
        self.starts = {at for at in range(len(tokens)) if not at or not _touch(tokens, at) or {at, at - 1} & taken}
        self.claimed = set(taken) | {at for at, key in enumerate(self.keys) if not key[0].isalpha()}

    def words(self) -> list[tuple[int, Run]]:
        """As it is cut so far, each with its start."""
        cuts = sorted(self.starts | {len(self.keys)})
        return [(at, self.keys[at:end]) for at, end in zip(cuts, cuts[1:], strict=False)]

    def stretches(self) -> list[tuple[int, Run]]:
        return [it for it in self.words() if it[0] not in self.claimed]

    def claim(self, stem: Run) -> bool:
        """Whether it was found unclaimed."""
        before = len(self.claimed)
        for start, run in self.stretches():
            at = 0
            while at <= len(run) - len(stem):
                if run[at : at + len(stem)] == stem:
                    self.starts |= {start + at, start + at + len(stem)}
                    self.claimed |= set(range(start + at, start + at + len(stem)))
                    at += len(stem) - 1
                at += 1
        return len(self.claimed) > before


def _runs(stretch: Run) -> list[Run]:
    return [
        stretch[at:end]
        for at in range(len(stretch))
        for end in range(at + 1, min(len(stretch), at + SETTINGS.longest_stem) + 1)
    ]


def cut_unspaced(
    samples: Sequence[Sample], tokens: Sequence[Sequence[Token]], taken: Sequence[set[int]]
) -> list[set[int]]:
    """For each sentence, the tokens at which its words start. `taken` are those of values that it spells out."""
    texts = [_Text(*pair) for pair in zip(tokens, taken, strict=True)]
    lessons: dict[Hashable, int] = defaultdict(int)
    for number, sample in enumerate(samples):
        for node in sample.nodes:
            lessons[node.concept] |= 1 << number
            for attribute in node.attributes:
                lessons[attribute] |= 1 << number
    unsaid = dict(lessons)
    for least in SETTINGS.stem_passes:
        for stem, part, holders in _stems(texts, lessons, unsaid, least):
            for number, text in enumerate(texts):
                if holders >> number & 1 and text.claim(stem):
                    unsaid[part] &= ~(1 << number)
    pieces = _pieces(Counter(run for text in texts for _, run in text.stretches()))
    for text in texts:
        for start, run in text.stretches():
            for piece in pieces[run]:
                text.starts.add(start)
                start += len(piece)
    _free_particles(texts)
    return [text.starts for text in texts]


def _free_particles(texts: Sequence[_Text]) -> None:
    """Cuts off a word's end if nearly all other sentences have it as a word, and those with this one do not.

    A noun that happens to be the topic in each of its lessons has taken the particle that marks one into its stem.
    """
    having: dict[Run, set[int]] = defaultdict(set)
    words = [text.words() for text in texts]
    for number, own in enumerate(words):
        for _, word in own:
            having[word].add(number)

    def is_particle(word: Run, end: Run) -> bool:
        others = having.get(end, set())
        is_usual = len(others) >= (1 - SETTINGS.free_share) * (len(texts) - len(having[word]))
        return is_usual and len(others) > len(having[word]) and others.isdisjoint(having[word])

    cuts = {word: [at for at in range(1, len(word)) if is_particle(word, word[at:])] for word in having}
    for text, own in zip(texts, words, strict=True):
        text.starts.update(start + at for start, word in own for at in cuts[word][:1])


def _stems(
    texts: Sequence[_Text], lessons: dict[Hashable, int], unsaid: dict[Hashable, int], least: float
) -> list[tuple[Run, Hashable, int]]:
    """For each part, the run that implies it and covers most of its lessons that have no word for it yet."""
    places: dict[Run, int] = defaultdict(int)
    for number, text in enumerate(texts):
        for run in {run for _, stretch in text.stretches() for run in _runs(stretch)}:
            places[run] |= 1 << number
    counted = [(run, where, where.bit_count()) for run, where in places.items() if where.bit_count() > 1]
    stems = []
    for part, having in lessons.items():
        size, needed = having.bit_count(), unsaid[part]
        if size == len(texts) or needed.bit_count() < max(2, least * size):
            continue
        options = [
            ((where & needed).bit_count(), len(run), run, where)
            for run, where, count in counted
            if least * size <= count <= size / SETTINGS.stem_precision
            and (where & having).bit_count() >= SETTINGS.stem_precision * count
        ]
        if options and (best := max(options))[0] >= max(2, least * size):
            stems.append((best[0], best[1], best[2], str(part), part, best[3] & having))
    return [
        (stem, part, holders) for _, _, stem, _, part, holders in sorted(stems, key=lambda it: it[:4], reverse=True)
    ]


def _pieces(stretches: Counter[Run]) -> dict[Run, list[Run]]:
    """Splits stretches in two, again and again, wherever that shortens the description of them all (as Morfessor does).

    Each different piece is paid for by its letters, and each use of it by how rare it is.
    """
    letters = Counter(key for run in stretches for key in run)
    spelled = {key: log(letters.total() / count) + is_word(key) for key, count in letters.items()}
    cuts = {run: [run] for run in sorted(stretches, key=lambda run: (len(run), run))}
    counts = Counter(stretches)
    for _ in range(3):
        for run, pieces in cuts.items():
            for piece in pieces:
                counts[piece] -= 1 if piece != run else stretches[run]
            total = counts.total() + 1

            def price(piece: Run, total: int = total) -> float:
                known = counts[piece] > 0
                return log(total / counts[piece]) if known else log(total) + sum(map(spelled.__getitem__, piece))

            best: list[tuple[float, list[Run]]] = [(0.0, [])]
            for end in range(1, len(run) + 1):
                best.append(min((best[at][0] + price(run[at:end]), [*best[at][1], run[at:end]]) for at in range(end)))
            cuts[run] = best[-1][1]
            for piece in cuts[run]:
                counts[piece] += 1 if piece != run else stretches[run]
    return cuts
