"""Proposes trees for a sentence: classifiers judge which items it has, and the search finds how they fit together."""

from collections.abc import Iterator
from dataclasses import dataclass

from arcspeak_server.atn.effort import Check
from arcspeak_server.lenient.classifiers import Classifiers
from arcspeak_server.lenient.graphs.cues import UNIT, Cues, Scores
from arcspeak_server.lenient.graphs.evidence import Evidence
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, CLOSE
from arcspeak_server.lenient.graphs.options import NEW, Options
from arcspeak_server.lenient.graphs.search import Breadth, Draft, Search
from arcspeak_server.lenient.proposals import PROPOSALS, Anchor, Proposal, Weights
from arcspeak_server.lenient.sentences import Sentence
from arcspeak_server.meaning import Meaning

BREADTH = Breadth(drafts=15, options=12, spread=4 * UNIT)
"""Wider misses fewer meanings, and takes longer."""
CONTENDING = 2 * UNIT
"""A meaning that is further behind the best is not proposed."""
CONCEPT_SHARE, VALUE_SHARE = 0.4, 0.7
"""The weight of the classifiers in the search. They say nothing of where an item belongs, which matters most for
concepts, and they are the surer guide to which values there are."""

PRIORS = (Weights(3.0, 0.5), Weights(0.3, 1.0), Weights(0.3, 0.5))
"""For how far a meaning's score is behind the best, and for the items that the classifiers doubt in it or miss."""


@dataclass(frozen=True, eq=False)
class GraphReader:
    cues: Cues
    judged: tuple[str, ...]
    """The labels and slots of which the classifiers say whether a sentence's meaning has them."""
    classifiers: Classifiers

    def propose(self, sentence: Sentence, check: Check) -> list[Proposal]:
        evidence = Evidence(self.cues, sentence)
        margins = dict(zip(self.judged, self.classifiers.margins(evidence.bags)[1::2].tolist(), strict=True))
        drafts: dict[object, Draft] = {}
        for beam in Search(Options(evidence, hints(margins)), BREADTH).beams():
            check()
            drafts |= {draft.items: draft for draft in beam if draft.items and not draft.node}
        ranked = sorted(drafts.values(), key=lambda draft: -draft.score)[:PROPOSALS]
        ranked = [draft for draft in ranked if draft.score > ranked[0].score - CONTENDING]
        expected = {label: it for label, it in margins.items() if it > 0 and label in self.cues.inventory.by_label}
        proposals: dict[Meaning, Proposal] = {}
        for draft in ranked:
            doubted = sum(min(0.0, margins.get(label, 0.0)) for label in set(draft.labels))
            missed = -sum(margin for label, margin in expected.items() if label not in draft.labels)
            evidence_for = (draft.score - ranked[0].score) / UNIT, doubted, missed
            meaning = draft.meaning()
            proposals.setdefault(meaning, Proposal(meaning, evidence_for, list(_anchors(draft))))
        return list(proposals.values())


def hints(margins: dict[str, float], share: float = 1.0) -> Scores:
    """The classifiers' part in the scores of the search."""
    return {
        label: round(margin * share * UNIT * (VALUE_SHARE if label[0] == ATTRIBUTE else CONCEPT_SHARE))
        for label, margin in margins.items()
    }


def _anchors(draft: Draft) -> Iterator[Anchor]:
    for before, node, option in draft.history():
        slot, filler = option.item
        if option.end and option.item != CLOSE:
            if slot[0] == ATTRIBUTE:
                yield Anchor(option.start, option.end, node.number, slot[1:], filler, option.how == NEW)
            else:
                yield Anchor(option.start, option.end, before.nodes, "", filler)
