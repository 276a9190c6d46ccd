"""What the guard has to say about one revision of a paper's learner. `Guard` describes the methods."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from arcspeak_server.atn import Atn, Pair, Result
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.guard.papers.blame import shares
from arcspeak_server.guard.papers.derivations import Derivation
from arcspeak_server.guard.papers.evidence import Doubt, Evidence, sample_of
from arcspeak_server.guard.papers.naming import named
from arcspeak_server.guard.papers.selection import best_questions, sample
from arcspeak_server.guard.values import (
    CHIEF,
    CONFIRMED,
    UNTESTED,
    Generalization,
    Probe,
    Verdict,
    generalizations_in,
    id_of,
    refusal_of,
)
from arcspeak_server.guard.verdicts import Judged, judged, key_of, taught
from arcspeak_server.learners import Course
from arcspeak_server.meaning import Meaning

POOL, POOL_PER_PROBE, LARGEST_POOL = 100, 5, 2000
"""Meanings sampled to choose probes from. More finds rarer faults, and makes every Learn slower."""
MOST_KEPT = 200_000
"""Entries remembered from results before they are dropped. Fewer would mean reading the lessons again sooner."""


def probe_of(evidence: Evidence, pair: Pair, doubt: Doubt, standing: Judged) -> Probe:
    refused, confirmed = ([it.meaning for it in pairs] for pairs in (standing.refused, standing.confirmed))
    stuck = pair.meaning in refused and pair.meaning not in confirmed
    return Probe(id_of(pair.sentence, pair.meaning.key), *pair, named(evidence, doubt, UNTESTED), stuck)


class PaperGuard:
    def __init__(self, atn: Atn, course: Course, verdicts: Sequence[Verdict], state: Any) -> None:
        self._atn, self._course, self._verdicts, self._state = atn, course, verdicts, state
        self._lock = threading.Lock()
        self._for_results: Evidence | None = None

    def probes(self, limit: int, check: Check | None = None, meanings: Sequence[Meaning] = ()) -> list[Probe]:
        check, spelling = check or no_check, self._atn.spelling
        standing, evidence = self._evidence(check)
        pool = sample(
            evidence, min(max(POOL, limit * POOL_PER_PROBE), LARGEST_POOL), check, len(self._verdicts), meanings
        )
        known = taught(self._course, (it.pair.meaning for it in pool), spelling)
        pool = [it for it in pool if it.pair.meaning not in standing.impossible]
        known |= {key_of(spelling, sentence, meaning) for sentence, meaning, _ in self._verdicts}
        blames = shares(evidence, [it for pair in standing.refused if (it := evidence.deriver.derive(pair))])
        questions = best_questions(evidence, pool, blames, lambda pair, _: key_of(spelling, *pair) not in known, check)
        return [probe_of(evidence, derivation.pair, doubt, standing) for derivation, doubt in islice(questions, limit)]

    def generalizations(self, check: Check | None = None) -> list[Generalization]:
        check = check or no_check
        standing, evidence = self._evidence(check)
        found = generalizations_in(self._state) + [refusal_of(pair) for pair in standing.refused]
        confirmed = set(standing.confirmed)
        for derivation in evidence.derivations:
            if derivation.pair in confirmed:
                found += [named(evidence, it, CONFIRMED) for it in _chief(evidence, derivation, evidence.taught)]
        doubts: dict[Doubt, float] = {}
        for derivation in sample(evidence, POOL, check, len(self._verdicts)):
            doubts |= _chief(evidence, derivation)
        found += [named(evidence, it, UNTESTED) for it in sorted(doubts, key=lambda it: -doubts[it])]
        found += [probe.generalization for probe in self.probes(POOL // POOL_PER_PROBE, check)]
        first: dict[str, Generalization] = {}
        for generalization in found:
            first.setdefault(generalization.id, generalization)
        return list(first.values())

    def untested(self, result: Result, check: Check | None = None) -> list[Generalization]:
        if not result.steps:
            return []
        check, pair = check or no_check, Pair(result.sentence, result.meaning)
        with self._lock:
            if pair.meaning in self._right.get(tuple(self._atn.spelling.keys(pair.sentence)), ()):
                return []
            evidence = self._for_results = self._for_results or self._evidence(check)[1]
            derivation = evidence.deriver.read(pair, result.steps)
            found = [named(evidence, doubt, UNTESTED) for doubt in _chief(evidence, derivation)]
            if evidence.size > MOST_KEPT:
                self._for_results = None
        return found

    @cached_property
    def _right(self) -> dict[tuple[str, ...], list[Meaning]]:
        """The meanings of the lessons and the confirmed pairs, by their sentences' keys."""
        spelling, found = self._atn.spelling, defaultdict(list)
        lessons = [Pair(*lesson[:2]) for lesson in self._course.lessons]
        for sentence, meaning in lessons + judged(self._course, self._verdicts, spelling).confirmed:
            found[tuple(spelling.keys(sentence))].append(meaning)
        return found

    def _evidence(self, check: Check) -> tuple[Judged, Evidence]:
        standing = judged(self._course, self._verdicts, self._atn.spelling)
        return standing, Evidence(self._atn, sample_of(self._course), standing.confirmed, check)


def _chief(evidence: Evidence, derivation: Derivation, shown: int = -1) -> dict[Doubt, float]:
    doubts = evidence.doubts(derivation, shown)
    return {doubt: doubts[doubt] for doubt in sorted(doubts, key=lambda it: -doubts[it])[:CHIEF]}
