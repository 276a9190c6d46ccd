"""The statistical reading of a sentence: a reader's proposals, kept to the schema, ranked, and explained."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from arcspeak_server.atn import Result, Span
from arcspeak_server.atn.effort import Check
from arcspeak_server.lenient.calibration import Calibration, ProposalTable
from arcspeak_server.lenient.familiarity import Familiarity
from arcspeak_server.lenient.graphs.reader import GraphReader
from arcspeak_server.lenient.proposals import Proposal
from arcspeak_server.lenient.records.reader import RecordReader
from arcspeak_server.lenient.sentences import Sentence, words_of
from arcspeak_server.meaning import LIST, OBJECT, Meaning, to_json, value_of
from arcspeak_server.meaning.json_notation import FIRST
from arcspeak_server.meaning.literals import shown
from arcspeak_server.meaning.schema import Schema

GUESSED = "guessed the meaning from similar lessons"


@dataclass(frozen=True, eq=False)
class Statistics:
    reader: RecordReader | GraphReader
    familiarity: Familiarity
    calibration: Calibration

    def readings(
        self, sentence: Sentence, schema: Schema | None, refuted: Collection[Meaning], limit: int, check: Check
    ) -> list[Result]:
        """Best first. There are none if no word is known."""
        if not any(self.familiarity.knows(word) for word in sentence.words if word[0].isalpha()):
            return []
        proposals = [it for it in self.reader.propose(sentence, check) if it.meaning not in refuted]
        table = table_of(sentence, proposals, self.familiarity, schema)
        if table is None:
            return []
        return [self._result(sentence, proposals[row], it) for row, it in self.calibration.confidences(table)[:limit]]

    def _result(self, sentence: Sentence, proposal: Proposal, confidence: float) -> Result:
        anchors, tokens = sorted(proposal.anchors), sentence.tokens
        return Result(
            sentence.text,
            proposal.meaning,
            float(np.log(max(confidence, 1e-9))),
            mention=tuple(dict.fromkeys(anchor.node for anchor in anchors)),
            guesses=tuple(dict.fromkeys([GUESSED, *_guesses(sentence, proposal), *self._skips(sentence, proposal)])),
            confidence=round(confidence, 4),
            spans=tuple(Span(tokens[it.start].start, tokens[it.end - 1].end, it.node, it.role) for it in anchors),
        )

    def _skips(self, sentence: Sentence, proposal: Proposal) -> Iterator[str]:
        """Notes on the words that are unknown, or that mean something which the reading lacks."""
        found = self.familiarity.unexplained(sentence, proposal.meaning, proposal.anchors)
        skipped = {*found.unknown, *found.dropped, *found.ignored, *found.misled}
        words = [place for place, word in enumerate(sentence.words) if word[0].isalnum() or place in skipped]
        for is_skipped, run in groupby(words, skipped.__contains__):
            if is_skipped:
                places = list(run)
                yield f"skipped {shown(sentence.quote(places[0], places[-1] + 1))}"


def table_of(
    sentence: Sentence, proposals: Sequence[Proposal], familiarity: Familiarity, schema: Schema | None
) -> ProposalTable | None:
    """None if no proposal keeps to the schema."""
    firsts: dict[Meaning, int] = {}
    meanings = np.array([firsts.setdefault(it.meaning, row) for row, it in enumerate(proposals)], np.intp)
    valid = {row for meaning, row in firsts.items() if schema is None or schema.accepts(to_json(meaning))}
    if not valid:
        return None
    features = [[*it.evidence, *familiarity.signs(sentence, it.meaning, it.anchors)] for it in proposals]
    return ProposalTable(np.array(features, float), meanings, np.array([row in valid for row in meanings]))


def _guesses(sentence: Sentence, proposal: Proposal) -> Iterator[str]:
    """Notes for the user on each part of the meaning that the sentence does not simply spell out."""
    numbers = [number[:3] for number in sentence.numbers]
    said = {(anchor.node, anchor.role) for anchor in proposal.anchors}
    for start, end, _, role, value, new in proposal.anchors:
        text = shown(sentence.quote(start, end))
        if new:
            yield f"took {text} as a new value" + f" of :{role}" * (role != FIRST)
        elif (
            role
            and sentence.words[start:end] != words_of(value, sentence.spelling)
            and (start, end, value_of(value)) not in numbers
        ):
            yield f"read {text} as {_part(role, value)}"
    for node, concept in enumerate(proposal.meaning.concepts):
        if node and concept not in (OBJECT, LIST) and (node, "") not in said:
            yield f"guessed {concept}"
    for node, role, value in proposal.meaning.attributes:
        if (node, role) not in said:
            yield f"guessed {_part(role, value)}"


def _part(role: str, value: str) -> str:
    return value if role == FIRST else f":{role} {value}"
