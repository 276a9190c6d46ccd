"""How sure an answer has to be.

The engine refuses as `unsure` what the lessons do not settle. A caller moves that line either way: `lenient` takes the
best guesses, marked, and `min_confidence=0.9` refuses as `unsure` any result that is less likely than that.
"""

from typing import NamedTuple

from arcspeak_server.atn import Answer, Failure, Result
from arcspeak_server.atn.results import best_guesses
from arcspeak_server.errors import InvalidInputError


class Standard(NamedTuple):
    lenient: bool
    min_confidence: float

    def checked(self) -> "Standard":
        if not 0 <= self.min_confidence <= 1:
            raise InvalidInputError(f"the least confidence is from 0 to 1, not {self.min_confidence:g}")
        return self

    def applied(self, answer: Answer, limit: int, reading: Result | None = None) -> Answer:
        """`reading` is what a spoken answer was made from. The answer is no surer than that, and shares its guesses."""
        if self.lenient:
            answer = best_guesses(answer, limit)
        if reading and (reading.guesses or reading.confidence < 1):
            answer = answer._replace(results=tuple(_resting_on(reading, result) for result in answer.results))
        if not self.min_confidence or not answer.results:
            return answer
        if kept := tuple(result for result in answer.results if result.confidence >= self.min_confidence):
            return answer._replace(results=kept)
        best = answer.results[0]
        cause = f"the best guess has confidence {best.confidence:g}, below the {self.min_confidence:g} asked for"
        return Answer((), failure=Failure("; ".join([f"unsure: {cause}", *best.guesses]), unsure=answer.results))


def _resting_on(reading: Result, wording: Result) -> Result:
    confidence = reading.confidence * wording.confidence
    return wording._replace(guesses=(*reading.guesses, *wording.guesses), confidence=confidence)
