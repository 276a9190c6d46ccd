"""From a course and its verdicts to a paper's grammar: learn, then repair what still allows a refused pair."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arcspeak_server import learners
from arcspeak_server.atn import Atn, Pair, speak
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.papers.blame import Ban, ban_of, culprits, shares
from arcspeak_server.guard.papers.derivations import Derivation, derived, networks_of
from arcspeak_server.guard.papers.evidence import Doubt, Evidence, sample_of
from arcspeak_server.guard.papers.naming import named
from arcspeak_server.guard.papers.repairs import repaired, without_registers
from arcspeak_server.guard.values import (
    LARGE,
    REFUTED,
    Generalization,
    Guarded,
    Verdict,
    generalizations_in,
    repair_changes,
    rows_of,
)
from arcspeak_server.guard.verdicts import Judged, judged
from arcspeak_server.learners import Course, Learned, Progress
from arcspeak_server.text import Spelling

MOST_DERIVATIONS = 3
"""Passes of repair. A refused pair may have several derivations, and each pass sees its best."""


def learn(
    learner: str, course: Course, verdicts: Sequence[Verdict], known: int, previous: Guarded | None, progress: Progress
) -> Guarded:
    learned = relearn(learner, course, verdicts, known, previous, progress)
    return guarded(learned, course, verdicts, previous, amends(course, verdicts, known, previous), progress)


def amends(course: Course, verdicts: Sequence[Verdict], known: int, previous: Guarded | None) -> bool:
    """Whether the last grammar can be built on. It cannot if a yes speaks against one of its repairs."""
    if previous is None or previous.atn.schema or known < max(LARGE, len(course.lessons) - 1):
        return False
    atn = previous.atn
    confirmed = judged(course, verdicts, atn.spelling).confirmed if atn.refuted else []
    return all(pair in atn.rote or derived(atn, pair) for pair in confirmed)


def relearn(
    learner: str, course: Course, verdicts: Sequence[Verdict], known: int, previous: Guarded | None, progress: Progress
) -> Learned:
    """The learner's own grammar."""
    run, old = learners.named(learner), previous.atn if previous else None
    if old and amends(course, verdicts, known, previous):
        more = known < len(course.lessons)
        return run(course, known=known, previous=old, progress=progress) if more else Learned(old)
    old = without_registers(old) if old and old.refuted else old
    return run(course, known=known, previous=old, progress=progress)


def guarded(
    learned: Learned,
    course: Course,
    verdicts: Sequence[Verdict],
    previous: Guarded | None,
    amending: bool,
    progress: Progress,
) -> Guarded:
    """Apply the verdicts to a learner's grammar. When `amending`, it holds the repairs of `previous` already."""
    atn = learned.atn
    standing = judged(course, verdicts, atn.spelling)
    refuted = tuple(pair for pair, correct in standing.all if not correct)
    if not (refuted or atn.refuted):
        return Guarded(atn, learned.changes)
    before = generalizations_in(previous.state if previous else None)
    done = set(atn.refuted)
    fresh = standing._replace(refused=[pair for pair in standing.refused if pair not in done])
    atn, found = _repair(atn, course, fresh, lambda: progress("repairing", 0, len(fresh.refused)))
    atn = replace(atn, refuted=refuted) if atn.refuted != refuted else atn
    repairs = {it.id: it for it in [*(before if amending else ()), *found]}
    changes = repair_changes(before, list(repairs.values()))
    return Guarded(atn, (*learned.changes, *changes), rows_of(repairs.values()))


def _repair(atn: Atn, course: Course, standing: Judged, check: Check) -> tuple[Atn, list[Generalization]]:
    """Lessons beyond the sample that a repair would lose join the evidence, and the blame is shared anew."""
    networks = networks_of(atn)
    refused = [pair for pair in standing.refused if derived(networks, pair)]
    if not refused:
        return atn, []
    lessons = sample_of(course, refused)
    right = [*(Pair(*lesson[:2]) for lesson in course.lessons), *standing.confirmed]
    for _ in range(MOST_DERIVATIONS):
        mended, found = _mend(atn, lessons, standing, check)
        lost = [pair for pair in _at_risk(right, found, atn.spelling) if _is_lost(pair, networks, mended, check)]
        if not lost:
            break
        lessons += lost[:LARGE]
    return replace(mended, rote=tuple(dict.fromkeys([*atn.rote, *lost]))), list(found.values())


def _mend(atn: Atn, lessons: Sequence[Pair], standing: Judged, check: Check) -> tuple[Atn, dict[Ban, Generalization]]:
    atn = networks_of(atn)
    found: dict[Ban, Generalization] = {}
    for _ in range(MOST_DERIVATIONS):
        if not any(derived(atn, pair) for pair in standing.refused):
            break
        evidence = Evidence(atn, lessons, standing.confirmed, check)
        bans = _bans(evidence, standing.refused, check)
        if not bans:
            break
        atn = repaired(evidence.deriver.facts, list(bans))
        found |= bans
    return atn, found


def _bans(evidence: Evidence, refused: Sequence[Pair], check: Check) -> dict[Ban, Generalization]:
    """The clearest cases go first, and a pair that an earlier ban explains needs none of its own."""
    derivations: list[Derivation] = []
    for pair in refused:
        check()
        derivations += filter(None, [evidence.deriver.derive(pair)])
    cases = list(zip(derivations, shares(evidence, derivations), strict=True))
    bans = {}
    blamed: list[set[Doubt]] = []
    for derivation, blame in sorted(cases, key=lambda case: -max(case[1].values(), default=0)):
        if (doubts := culprits(blame)) and not any(blame.keys() >= it for it in blamed):
            ban = ban_of(derivation, doubts)
            bans[ban] = named(evidence, doubts[0], REFUTED, ban)
            blamed.append(set(doubts))
    return bans


def _at_risk(pairs: Sequence[Pair], bans: Collection[Ban], spelling: Spelling) -> list[Pair]:
    """Of a large course, those that have all the words that some ban names."""
    if not bans or len(pairs) < LARGE:
        return list(pairs) if bans else []
    needs = [{key for _, fact in ban for key in spelling.word_keys(fact.text)} for ban in bans]
    return [pair for pair in pairs if any(map(set(spelling.keys(pair.sentence)).issuperset, needs))]


def _is_lost(pair: Pair, before: Atn, after: Atn, check: Check) -> bool:
    """Whether the pair was understood, or its meaning spoken, and is no longer."""
    check()
    if not derived(after, pair):
        return bool(derived(before, pair))
    try:
        return not speak(after, pair.meaning).results and bool(speak(before, pair.meaning).results)
    except LimitError:
        return False
