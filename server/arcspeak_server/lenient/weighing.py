"""Weighs the ways to read a sentence: strictly, as a guess of the grammar's, after mending, and by statistics.

A strict reading comes first, unless the trials showed the statistics to be right more often where the two differ.
If they showed it beyond doubt, the grammar is asked only about lessons, and what the statistics cannot read.
Otherwise the surest reading wins. Mending counts for as much as the grammar is able to read: all for a tidy grammar,
and next to nothing for one learned from people's own words.

Here `parsed` results are the grammar's, and `guessed` ones are statistical.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from arcspeak_server.atn import Answer, Atn, Result
from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.results import best_guesses
from arcspeak_server.lenient.mending.search import mended_readings, refuted_meanings
from arcspeak_server.lenient.objections import strongest
from arcspeak_server.lenient.sentences import MOST_WORDS, Sentence
from arcspeak_server.lenient.widening import widened
from arcspeak_server.meaning import Meaning, to_json

if TYPE_CHECKING:
    from arcspeak_server.lenient.model import Model, Tally

STRICT_BELIEF, UNSURE_BELIEF = 0.9, 0.5
"""Before any trial: how often a strict reading, and a guess of the grammar's, is right where the statistics differ."""
DISPUTED = 0.85
"""Where the grammar and the statistics differ, the statistical confidence counts for this share against the grammar."""
TELLING = 0.2
"""The share of its confidence that a guess loses if a grammar that reads nearly everything refuses the sentence."""
BRIEFLY = 0.1
"""The share of its usual effort that mending gets beside the statistics, which cope better with many faults."""
LIKELY = 0.5
"""If the best guess is less sure than this, even a grammar that the statistics outdo is asked, unless its strict
readings lost more disputes than they won."""
REFUSED = 0.9
"""A guess is not given if it is doubted so much for being like a `null` lesson."""


class Weighing:
    """The readings of one sentence, by a grammar and its model."""

    def __init__(self, atn: Atn, text: str, model: "Model", wanted: int, check: Check) -> None:
        self._atn, self._model, self._wanted, self._check = atn, model, wanted, check
        self._sentence = Sentence(text, model.spelling, model.language)
        self._schema = widened(atn.schema, model.open_keys) if atn.induced else model.schema
        self.objection = ""
        """Why a guess was withheld, if one was."""

    def readings(self, strictly: Callable[[], Answer]) -> list[Result]:
        """Best first. `strictly` gives the strict answer, and is called only if that is needed."""
        performance, guessed = self._model.performance, self._guessed()
        is_lesson = self._sentence.checksum in self._model.taught
        if (performance.hopeless or performance.outdone) and not is_lesson and (guessed or self.objection):
            is_likely = guessed and guessed[0].confidence >= LIKELY
            if is_likely or performance.hopeless or performance.strict.losses > performance.strict.wins:
                return guessed
        strict = strictly()
        if strict.results and (is_lesson or not strict.results[0].steps):  # one known by rote has no steps
            return _pooled(strict.results, _discounted(guessed, 0), by_confidence=False)
        if strict.results:
            return _pooled(
                *_weighed(strict.results, guessed, performance.strict, STRICT_BELIEF),
                by_confidence=performance.strict.behind,
            )
        if guessed and performance.unsure.outdone:
            return guessed
        if unsure := self._allowed(best_guesses(strict, self._wanted).results):
            return _pooled(*_weighed(unsure, guessed, performance.unsure, UNSURE_BELIEF))
        return _discounted(
            self._with_mended(guessed), 1 - TELLING * performance.reach**4 * bool(self._model.statistics)
        )

    def _guessed(self) -> list[Result]:
        """The statistical readings."""
        atn, sentence, statistics = self._atn, self._sentence, self._model.statistics
        if statistics is None or not 0 < len(sentence.words) <= MOST_WORDS:
            return []
        refuted = refuted_meanings(atn, sentence.text)
        return self._allowed(statistics.readings(sentence, self._schema, refuted, self._wanted + 1, self._check))

    def _with_mended(self, guessed: list[Result]) -> list[Result]:
        """Adds the readings of the mended sentence, unless the best guess is surer than they are likely to be."""
        weight = self._model.performance.reach**2 if self._model.statistics else 1.0
        if guessed and weight < 1 and guessed[0].confidence >= weight / 2:
            return guessed
        effort = weight * (BRIEFLY if self._model.statistics else 1)
        found = mended_readings(self._atn, self._sentence.text, self._wanted, effort, self._check)
        mended = [it._replace(confidence=it.confidence * weight) for it in self._allowed(found)]
        if mended and guessed and mended[0].meaning != guessed[0].meaning:
            mended, guessed = (
                _discounted(mended, 1 - guessed[0].confidence / 2),
                _discounted(guessed, 1 - mended[0].confidence),
            )
        return _pooled(mended, guessed)

    def _allowed(self, guesses: Sequence[Result]) -> list[Result]:
        """Those that keep to the schema, each doubted as far as it is like a `null` lesson or a no."""
        schema, objections, kept = self._model.schema, self._model.objections, []
        for guess in guesses:
            if schema and not schema.accepts(to_json(guess.meaning)):
                continue
            doubt, cause = strongest(objections, self._sentence, guess.meaning) if objections else (0.0, "")
            if doubt >= REFUSED:
                self.objection = cause
                break  # a worse guess would only escape by taking the suspect words for a name
            notes = (*guess.guesses, cause) if doubt >= 1 - REFUSED else guess.guesses
            kept.append(guess._replace(confidence=guess.confidence * (1 - doubt), guesses=notes))
        return sorted(kept, key=lambda it: -it.confidence)


def _weighed(
    parsed: Sequence[Result], guessed: list[Result], tally: "Tally", belief: float
) -> tuple[list[Result], list[Result]]:
    """Adjusts the grammar's and the statistical confidences by each other.

    `belief` is how often the grammar is taken to be right in a dispute, until the tally shows otherwise.
    """
    if not guessed:
        return list(parsed), guessed
    if parsed[0].meaning == guessed[0].meaning:
        return _discounted(
            parsed, 1 - tally.wrong_together / (tally.right_together + tally.wrong_together + 5)
        ), guessed
    wins = (tally.wins + 3 * belief) / (tally.wins + tally.losses + tally.wrong_apart + 3)
    rival = max(0.5, DISPUTED * guessed[0].confidence)
    ours = wins * (1 - rival) / (wins * (1 - rival) + (1 - wins) * rival)
    return _discounted(parsed, ours), _discounted(guessed, 1 - ours * parsed[0].confidence)


def _discounted(results: Sequence[Result], factor: float) -> list[Result]:
    return [result._replace(confidence=result.confidence * factor) for result in results]


def _pooled(parsed: Sequence[Result], guessed: Sequence[Result], by_confidence: bool = True) -> list[Result]:
    """A meaning that both have is given as the grammar read it, with the higher confidence."""
    pool: dict[Meaning, Result] = {}
    for result in (*parsed, *guessed):
        first = pool.get(result.meaning, result)
        if first is not result and not first.steps:
            first = result._replace(guesses=first.guesses, score=first.score, confidence=first.confidence)
        pool[result.meaning] = first._replace(confidence=max(first.confidence, result.confidence))
    return sorted(pool.values(), key=lambda result: -result.confidence * by_confidence)
