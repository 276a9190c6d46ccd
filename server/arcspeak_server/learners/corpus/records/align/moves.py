"""Moves words from one role to a neighbouring one in all lessons at once.

If every lesson has "at" in its carrier, no single lesson gains by making it the marker of a time; all of them together
do. Cutting one lesson at a time would never find that.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align import roles as kinds
from arcspeak_server.learners.corpus.records.align.layout import Segment, Use
from arcspeak_server.learners.corpus.records.align.search import Alignment, Search

_MOST_WORDS = 3
_GAIN = 1e-6


class _Move(NamedTuple):
    lesson: int
    first: int
    """The position of the first segment that changes."""
    old: list[Segment]
    new: list[Segment]
    lost: list[Use]
    gained: list[Use]


def counted_in(uses: Iterable[Use]) -> float:
    """Gives what they cost."""
    return sum([fee + (role.add(phrase, base) if role else 0.0) for role, phrase, base, fee in uses])


def counted_out(uses: Iterable[Use]) -> float:
    return sum([fee + (role.remove(phrase, base) if role else 0.0) for role, phrase, base, fee in uses])


def recount(uses: Iterable[Use], step: int) -> None:
    for role, phrase, _, _ in uses:
        if role:
            role.count(phrase, step)


def replaced(old: Sequence[Use], new: Sequence[Use]) -> bool:
    """Counts the new uses in place of the old, if they cost less."""
    if counted_out(old) - counted_in(new) > _GAIN:
        return True
    recount(new, -1)
    recount(old, 1)
    return False


def move_words(searches: Sequence[Search], alignments: dict[int, Alignment]) -> tuple[bool, int]:
    """Changes the alignments wherever that lowers their cost. Says whether any changed, and the effort."""
    groups: dict[Hashable, dict[tuple[int, int], _Move]] = defaultdict(dict)
    effort = 0
    for lesson, alignment in alignments.items():
        for names, source, move in _moves(lesson, searches[lesson], alignment.segments):
            effort += 6
            for name in names:
                groups[name].setdefault((lesson, source), move)
    distinct = {tuple(map(id, group.values())): list(group.values()) for group in groups.values() if len(group) > 1}
    changed = False
    for group in sorted(distinct.values(), key=len, reverse=True):
        effort += 8 * len(group)
        changed |= _tried(group, alignments)
    return changed, effort


def _tried(group: list[_Move], alignments: dict[int, Alignment]) -> bool:
    moves: list[_Move] = []
    for move in group:
        overlaps = moves and moves[-1].lesson == move.lesson and move.first < moves[-1].first + len(moves[-1].old)
        if not overlaps and alignments[move.lesson].segments[move.first : move.first + len(move.old)] == move.old:
            moves.append(move)
    lost, gained = [it for move in moves for it in move.lost], [it for move in moves for it in move.gained]
    if not replaced(lost, gained):
        return False
    for move in moves:
        alignments[move.lesson].segments[move.first : move.first + len(move.old)] = move.new
    return True


def _moves(lesson: int, search: Search, segments: list[Segment]) -> Iterator[tuple[list[Hashable], int, _Move]]:
    """Each with the names of the groups that it belongs to, and the segment that loses words."""
    for source, (step, start, end) in enumerate(segments):
        for way in (1, -1) if start < end and not step.mode else ():
            for count in sorted({*range(1, min(_MOST_WORDS, end - start) + 1), end - start}):
                edge = end - count if way > 0 else start + count
                words = search.layout.stems[edge:end] if way > 0 else search.layout.stems[start:edge]
                kept = (step, start, edge) if way > 0 else (step, edge, end)
                left = search.use(kept)
                for target in _targets(segments, source, way) if left else ():
                    other, a, b = segments[target]
                    grown = (other, edge, b) if way > 0 else (other, a, edge)
                    uses = search.use(segments[source]), search.use(segments[target]), left, search.use(grown)
                    if uses[0] and uses[1] and uses[2] and uses[3]:
                        first, last = sorted((source, target))
                        between = [(it, edge, edge) for it, _, _ in segments[first + 1 : last]]
                        new = [kept, *between, grown] if way > 0 else [grown, *between, kept]
                        move = _Move(
                            lesson, first, segments[first : last + 1], new, [uses[0], uses[1]], [uses[2], uses[3]]
                        )
                        names: list[Hashable] = [(words, other.role), (words, step.role, other.role)]
                        names += [(words, step.role, other.kind), (words, step.kind, other.kind, way)]
                        yield [*names, (count == 1, edge in (start, end), step.role, other.role)], source, move


def _targets(segments: list[Segment], source: int, way: int) -> Iterator[int]:
    """The steps that words can be passed to: the empty ones beside their own, and the first that has words."""
    for target in range(source + way, len(segments) if way > 0 else -1, way):
        step, start, end = segments[target]
        if not step.mode:
            yield target
        if start < end or step.kind == kinds.VALUE:
            return
