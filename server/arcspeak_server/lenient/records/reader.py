"""Proposes records for a sentence: for each likely tag, the CRF's likeliest paths, each completed in a few ways."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from arcspeak_server.atn.effort import Check
from arcspeak_server.lenient.classifiers import Floats
from arcspeak_server.lenient.proposals import PROPOSALS, Anchor, Prior, Proposal
from arcspeak_server.lenient.records.completion import RANKING, Completer, Judgement, surroundings
from arcspeak_server.lenient.records.crf import Crf
from arcspeak_server.lenient.records.places import Link, Path, Record, extents, path_of, walk
from arcspeak_server.lenient.sentences import Sentence
from arcspeak_server.meaning import Meaning, from_json, value_of
from arcspeak_server.meaning.json_notation import FIRST, REST

TAGS, TAG_SPREAD, PATH_SPREAD = 3, 4.0, 7.0
"""The tags tried, and how far the log of a tag's or a path's chance may be behind the best."""

PRIORS = (Prior(1.0, 0.3), Prior(1.0, 0.3), *map(Prior, RANKING, (0.3, 0.1, 0.1, 0.2, 0.3, -0.5)))
"""For the logs of the chances of the path and of the tag, and then for the `Evidence` of the objects."""
_RANK_WEIGHTS = np.array([weights.rank for weights in PRIORS])


class _Candidate(NamedTuple):
    """A completed record, before the best few are made into proposals."""

    record: Record
    evidence: Floats
    links: Sequence[Link]


@dataclass(frozen=True, eq=False)
class RecordReader:
    tag: str | None
    """The key that says what kind of record it is, if there is one."""
    crf: Crf
    completers: Mapping[Path, Completer]

    def propose(self, sentence: Sentence, check: Check) -> list[Proposal]:
        top = self.completers[()].judge(sentence.bags)
        chances = {"": 0.0} if self.tag is None else top.chances(self.tag)
        candidates: list[_Candidate] = []
        for tag in nlargest(TAGS, chances, key=chances.__getitem__):
            if chances[tag] > max(chances.values()) - TAG_SPREAD:
                check()
                candidates += self._candidates(sentence, top, tag, chances[tag])
        proposals = []
        for record, evidence, links in nlargest(
            PROPOSALS, candidates, key=lambda candidate: float(candidate.evidence @ _RANK_WEIGHTS)
        ):
            meaning = from_json(record)
            proposals.append(Proposal(meaning, evidence.tolist(), anchors_of(sentence, meaning, links, self.tag)))
        return proposals

    def _candidates(self, sentence: Sentence, top: Judgement, tag: str, tag_chance: float) -> Iterator[_Candidate]:
        """The records with this value of the tag. `top` is what the classifiers make of the whole sentence."""
        paths = self.crf.paths(sentence, tag)
        judged: dict[object, Judgement] = {}
        for chance, links in paths:
            record = _assembled(links) if chance > paths[0][0] - PATH_SPREAD else None
            if record is None:
                continue
            inner = np.zeros(len(RANKING))
            said = extents(links)
            for place, found in list(walk(record))[1:]:
                if isinstance(found, dict) and (path := path_of(place)) in self.completers:
                    bags = surroundings(sentence, said[place], found)
                    if (path, bags) not in judged:
                        judged[path, bags] = self.completers[path].judge(bags)
                    ways = judged[path, bags].ways(found, {})
                    if not ways:
                        break
                    added, evidence = max(ways, key=lambda way: float(way[1] @ _RANK_WEIGHTS[2:]))
                    found.update(added)
                    inner += evidence
            else:
                for added, evidence in top.ways(record, {} if self.tag is None else {self.tag: tag}):
                    yield _Candidate(added | record, np.concatenate([[chance, tag_chance], inner + evidence]), links)


def _assembled(links: Sequence[Link]) -> Record | None:
    """The record of some links. None if they disagree on whether a place holds a list, an object or a scalar."""
    record: Record = {}
    for link in links:
        node: Any = record
        for depth, step in enumerate(link.place, 1):
            if (type(node), type(step)) not in ((dict, str), (list, int)):
                return None
            last = depth == len(link.place)
            fresh: Any = value_of(link.value) if last else {} if isinstance(link.place[depth], str) else []
            if isinstance(step, str):
                node.setdefault(step, fresh)
            elif step == len(node):
                node.append(fresh)
            node = node[step]
    return record


def anchors_of(sentence: Sentence, meaning: Meaning, links: Sequence[Link], tag: str | None) -> list[Anchor]:
    """Follows each link's place through the meaning of a record, in which a list is a chain of cells.

    A value that was judged from the whole sentence gets an anchor too, if words that are left over spell it.
    """
    targets = {(source, role): target for source, role, target in meaning.edges}
    anchors = []
    for start, end, place, value, new in links:
        *way, role = [role for step in place for role in ([step] if isinstance(step, str) else [REST] * step + [FIRST])]
        node = 0
        for step in way:
            node = targets[node, step]
        anchors.append(Anchor(start, end, node, role, value, new))
    linked = {(0, tag), *[(anchor.node, anchor.role) for anchor in anchors]}
    for node, role, value in meaning.attributes:
        for start, end in sentence.spellings(value) if not node and (node, role) not in linked else ():
            if all(end <= other.start or other.end <= start for other in anchors):
                anchors.append(Anchor(start, end, node, role, value))
                break
    return anchors
