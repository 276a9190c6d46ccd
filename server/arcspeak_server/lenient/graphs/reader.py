"""Proposes trees for a sentence: classifiers judge which items it has, and the search finds how they fit together."""

from collections.abc import Iterator
from dataclasses import dataclass

from arcspeak_server.atn.effort import Check
from arcspeak_server.lenient.classifiers import Classifiers
from arcspeak_server.lenient.graphs.cues import UNIT, Cues, Scores
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, CLOSE
from arcspeak_server.lenient.graphs.observation import Observation
from arcspeak_server.lenient.graphs.options import NEW, Options
from arcspeak_server.lenient.graphs.search import Breadth, Hypothesis, Search
from arcspeak_server.lenient.proposals import PROPOSALS, Anchor, Prior, Proposal
from arcspeak_server.lenient.sentences import Sentence
from arcspeak_server.meaning import Meaning

BREADTH = Breadth(hypotheses=15, options=12, spread=4 * UNIT)
"""Wider misses fewer meanings, and takes longer."""
CONTENDING = 2 * UNIT
"""A meaning that is further behind the best is not proposed."""
CONCEPT_SHARE, VALUE_SHARE = 0.4, 0.7
"""The weight of the classifiers in the search. They say nothing of where an item belongs, which matters most for
concepts, and they are the surer guide to which values there are."""

PRIORS = (Prior(3.0, 0.5), Prior(0.3, 1.0), Prior(0.3, 0.5))
"""For how far a meaning's score is behind the best, and for the items that the classifiers doubt in it or miss."""


@dataclass(frozen=True, eq=False)
class GraphReader:
    cues: Cues
    judged: tuple[str, ...]
    """The labels and slots of which the classifiers say whether a sentence's meaning has them."""
    classifiers: Classifiers

    def propose(self, sentence: Sentence, check: Check) -> list[Proposal]:
        observed = Observation(self.cues, sentence)
        margins = dict(zip(self.judged, self.classifiers.margins(observed.bags)[1::2].tolist(), strict=True))
        hypotheses: dict[object, Hypothesis] = {}
        for beam in Search(Options(observed, hints(margins)), BREADTH).beams():
            check()
            hypotheses |= {
                hypothesis.items: hypothesis for hypothesis in beam if hypothesis.items and not hypothesis.node
            }
        ranked = sorted(hypotheses.values(), key=lambda hypothesis: -hypothesis.score)[:PROPOSALS]
        ranked = [hypothesis for hypothesis in ranked if hypothesis.score > ranked[0].score - CONTENDING]
        expected = {label: it for label, it in margins.items() if it > 0 and label in self.cues.inventory.by_label}
        proposals: dict[Meaning, Proposal] = {}
        for hypothesis in ranked:
            doubted = sum(min(0.0, margins.get(label, 0.0)) for label in dict.fromkeys(hypothesis.labels))
            missed = -sum(margin for label, margin in expected.items() if label not in hypothesis.labels)
            evidence = (hypothesis.score - ranked[0].score) / UNIT, doubted, missed
            meaning = hypothesis.meaning()
            proposals.setdefault(meaning, Proposal(meaning, evidence, list(_anchors(hypothesis))))
        return list(proposals.values())


def hints(margins: dict[str, float], share: float = 1.0) -> Scores:
    """The classifiers' part in the scores of the search."""
    return {
        label: round(margin * share * UNIT * (VALUE_SHARE if label[0] == ATTRIBUTE else CONCEPT_SHARE))
        for label, margin in margins.items()
    }


def _anchors(hypothesis: Hypothesis) -> Iterator[Anchor]:
    for before, node, option in hypothesis.history():
        slot, filler = option.item
        if option.end and option.item != CLOSE:
            if slot[0] == ATTRIBUTE:
                yield Anchor(option.start, option.end, node.number, slot[1:], filler, option.how == NEW)
            else:
                yield Anchor(option.start, option.end, before.nodes, "", filler)
