"""Recognizes a clause with a role missing as a whole clause with a gap in it.

"that Emma ate", "to run" and "what did Emma eat" are each some function words and then a path of whole clauses, less
one slot. Such a phrase is rewritten as that whole path, and the function words go to its caller. What is learned of
whole clauses then holds of gapped ones, and the other way round.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.examples import Words, is_punctuation
from arcspeak_server.learners.corpus.phrases import CLAUSE, Gap, Is, Item, Label, Phrase, Silent, Tail, Use
from arcspeak_server.meaning import Link

HELD = "displaced"
"""The name under which a sentence holds what stands at its edge."""

LEAST_DISPLACED = 3
"""Lessons that must show a concept at the sentence's edge, in paths of its own, for it to count as displaced."""

NEARLY_ALWAYS = 0.9
"""The share of its uses that those must be."""


class _Path(NamedTuple):
    labels: tuple[Label, ...]
    strings: tuple[Words, ...]


class _Match(NamedTuple):
    path: _Path
    slot: int
    """The item that is missing."""
    opening: Words
    closing: Words
    """What the gapped phrase has beyond the path."""


class _Paths:
    """The paths of whole phrases, by what is left of them without one slot."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._reduced: dict[tuple[str, str, tuple[Label, ...]], list[tuple[_Path, int]]] = defaultdict(list)
        self._heads = {(_path(phrase), phrase.head) for phrase in phrases}
        for (group, path), _ in Counter((phrase.use.group, _path(phrase)) for phrase in phrases).most_common():
            for index, label in enumerate(path.labels):
                if label.kind is Is.CHILD and not label.link.inverse:
                    rest = path.labels[:index] + path.labels[index + 1 :]
                    self._reduced[group, label.link.role, rest].append((path, index))

    def match(self, phrase: Phrase, role: str, seen: _Path) -> _Match | None:
        """The path that accounts for the most words; then one seen with this head; then the earliest gap."""
        matches = []
        first, *middle, last = seen.strings
        for path, index in self._reduced.get((phrase.use.group, role, seen.labels), ()):
            strings = path.strings
            joined = [*strings[:index], strings[index] + strings[index + 1], *strings[index + 2 :]]
            start, *inner, end = joined
            extra = len(first) - len(start)
            if inner == middle and extra >= 0 and first[extra:] == start and last[: len(end)] == end:
                matches.append(_Match(path, index, first[:extra], last[len(end) :]))
        return min(
            matches,
            key=lambda it: (len(it.opening + it.closing), (it.path, phrase.head) not in self._heads, it.slot),
            default=None,
        )


def find_gaps(roots: Sequence[Phrase]) -> None:
    """Gives every phrase its use, and every item its final label but for the layer."""
    phrases = [phrase for root in roots for phrase in list(root.walk())[1:]]
    displaced = _displaced(roots, phrases)
    paths = _Paths([phrase for phrase in phrases if not _open_ends(phrase) and phrase not in displaced])
    for phrase, index in displaced.items():
        _hold_at_edge(phrase, index, paths)
    marks = _marks(phrases)
    for phrase in phrases:
        if ends := _open_ends(phrase):
            _restore(phrase, ends, marks[phrase], paths)
    for root in roots:
        for phrase in root.walk():
            for item in phrase.items:
                if item.child and (item.child.use.style or item.child.use.gap):
                    marked = item.label.link.inverse and (marks[item.child] or item.child.use.gap is not None)
                    item.label = item.label._replace(use=item.child.use, marked=marked)


def _edge_words(phrase: Phrase) -> int:
    return sum(not is_punctuation(word) for word in (*phrase.strings[0], *phrase.strings[-1]))


def _marks(phrases: Sequence[Phrase]) -> dict[Phrase, bool]:
    """Which modifiers are clauses: those of a class that always has more than a head, and those that function words
    set off. One particle does not set a word off, unless some word also goes without it."""
    sizes = {phrase: _edge_words(phrase) for phrase in phrases if phrase.link.inverse}
    simple = {phrase.use.group for phrase in sizes if len(phrase.items) == 1}
    bare = {(phrase.concept, phrase.link) for phrase, size in sizes.items() if not size}
    markers = {(it.strings[0], it.strings[-1]) for it, size in sizes.items() if size and (it.concept, it.link) in bare}
    return {
        it: it in sizes and (it.use.group not in simple or sizes[it] > 1 or (it.strings[0], it.strings[-1]) in markers)
        for it in phrases
    }


def _path(phrase: Phrase) -> _Path:
    return _Path(tuple(item.label for item in phrase.items), tuple(phrase.strings))


def _open_ends(phrase: Phrase) -> list[Gap]:
    """What the phrase needs from outside itself."""
    ends = [Gap(Act.ATTACH, phrase.link.role)] if phrase.link.inverse else []
    up = Link(phrase.link.role, not phrase.link.inverse)
    ends += [
        Gap(Act.SHARE, it.link.role, it.route) for it, _ in phrase.tail if it.act is Act.SHARE and it.route[:1] == (up,)
    ]
    if any(item.label.kind is Is.HOLD for above in _ancestors(phrase) for item in above.items):
        below = list(phrase.walk())
        held = {item.label.link.role for part in below for item in part.items if item.label.kind is Is.HOLD}
        ends += [Gap(Act.GAP, name) for name in sorted({n for part in below for n in _gap_names(part.tail)} - held)]
    return ends


def _ancestors(phrase: Phrase) -> list[Phrase]:
    ancestors = []
    while phrase.parent:
        phrase = phrase.parent
        ancestors.append(phrase)
    return ancestors


def _gap_names(tail: Tail) -> list[str]:
    pending = list(tail)
    for silent in pending:
        pending += silent.below
    return [action.value for action, _ in pending if action.act is Act.GAP]


def _restore(phrase: Phrase, ends: list[Gap], marked: bool, paths: _Paths) -> None:
    gap = ends[0]
    assert gap.role is not None and phrase.parent
    # A bare modifier is an adjective even where a clause has no copula.
    clausal = len(ends) == 1 and (gap.act is Act.SHARE or (gap.act is Act.ATTACH and _edge_words(phrase) > 0))
    if clausal and (match := paths.match(phrase, gap.role, _path(phrase))):
        phrase.tail = tuple(silent for silent in phrase.tail if not _is_share(silent, gap))
        _rewrite(phrase, match, gap)
        return
    names = [Link(end.role or "", end.act is Act.ATTACH).label for end in ends]
    style = "+".join(
        name if end.act is Act.ATTACH else f"{end.act}-{name}" for name, end in zip(names, ends, strict=True)
    )
    phrase.use = Use(phrase.use.group, style + (CLAUSE if marked and phrase.link.inverse else ""))


def _is_share(silent: Silent, gap: Gap) -> bool:
    return silent.action.act is gap.act is Act.SHARE and (silent.action.link.role, silent.action.route) == gap[1:3]


def _rewrite(phrase: Phrase, match: _Match, gap: Gap) -> None:
    parent, index = phrase.parent, match.slot
    assert parent
    place = next(place for place, item in enumerate(parent.items) if item.child is phrase)
    parent.strings[place] += match.opening
    parent.ends[place] = phrase.ends[0] - len(phrase.strings[0]) + len(match.opening)
    parent.strings[place + 1] = match.closing + parent.strings[place + 1]
    phrase.ends[-1] -= len(match.closing)
    position = phrase.ends[index] - len(match.path.strings[index + 1])
    phrase.ends.insert(index, position)
    phrase.items.insert(index, Item(match.path.labels[index], position, position))
    phrase.strings = list(match.path.strings)
    phrase.use = Use(phrase.use.group, gap=gap)


def _displaced(roots: Sequence[Phrase], phrases: Sequence[Phrase]) -> dict[Phrase, int]:
    """The top phrases that have a word such as "what" at one edge, each with the place of that item."""
    totals = Counter(phrase.concept for phrase in phrases)
    tops = [top for root in roots if (top := root.items[0].child) and len(top.items) > 1]
    displaced: dict[Phrase, int] = {}
    for edge in (0, -1):
        fillers = {top: child.concept for top in tops if (child := top.items[edge].child) and not _open_ends(child)}
        counts = Counter(fillers.values())
        bound = {concept for concept, count in counts.items() if count >= NEARLY_ALWAYS * totals[concept]}
        ordinary = {_path(phrase) for phrase in phrases if fillers.get(phrase) not in bound}
        special = {top: concept for top, concept in fillers.items() if _path(top) not in ordinary}
        counts = Counter(special.values())
        for top, concept in special.items():
            if counts[concept] >= max(LEAST_DISPLACED, NEARLY_ALWAYS * totals[concept]):
                displaced.setdefault(top, edge % len(top.items))
    return displaced


def _hold_at_edge(top: Phrase, index: int, paths: _Paths) -> None:
    root, item, (labels, strings) = top.parent, top.items[index], _path(top)
    outer = 0 if index == 0 else index + 1
    rest = _Path(labels[:index] + labels[index + 1 :], strings[:outer] + strings[outer + 1 :])
    match = paths.match(top, item.label.link.role, rest)
    if match is None or item.label.kind is not Is.CHILD:
        return
    assert root and item.child
    top.items.pop(index)
    root.items.insert(bool(index), Item(Label(Is.HOLD, Link(HELD)), item.start, item.end, child=item.child))
    root.strings.insert(2 * bool(index), top.strings.pop(outer))
    root.ends.insert(2 * bool(index), top.ends.pop(outer))
    if index:
        root.ends[1] = top.ends[-1]
    item.child.parent, item.child.link = root, Link(HELD)
    _rewrite(top, match, Gap(Act.GAP, place="later" if match.slot else "first"))
