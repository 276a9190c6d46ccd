"""Weighs the ways to read a sentence: strictly, as a guess of the grammar's, after mending, and by statistics.

A strict reading comes first, unless the trials showed the statistics to be right more often where the two differ.
If they showed it beyond doubt, the grammar is asked only about lessons, and what the statistics cannot read.
Otherwise the surest reading wins. Mending counts for as much as the grammar is able to read: all for a tidy grammar,
and next to nothing for one learned from people's own words.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from arcspeak_server.atn import Act, Answer, Atn, Failure, Result, Span, understand
from arcspeak_server.atn.compiled.places import key_of
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.effort import Check, no_check
from arcspeak_server.atn.parse.parser import MAX_CHARACTERS
from arcspeak_server.atn.results import best_guesses
from arcspeak_server.errors import LimitError
from arcspeak_server.lenient.mending.search import mended_readings, refuted_meanings
from arcspeak_server.lenient.objections import strongest
from arcspeak_server.lenient.sentences import MOST_WORDS, Sentence
from arcspeak_server.lenient.shapes import widened
from arcspeak_server.meaning import Meaning, literal, to_json

if TYPE_CHECKING:
    from arcspeak_server.lenient.model import Model, Tally

TIDY = 0.02
"""A grammar is tidy if it knows no more than this share of its lessons only by rote."""
CONTENDER = 0.25
"""A sentence is ambiguous if its second reading has this share of the first one's confidence."""
DISPUTED = 0.85
"""What is left of a statistical confidence, as evidence against the grammar, when the two differ."""
TELLING = 0.2
"""What a guess loses if a grammar that reads nearly everything has refused the sentence, which is then an odd one."""
BRIEFLY = 0.1
"""The share of its usual effort that mending gets beside the statistics, which cope better with many faults."""
LIKELY = 0.5
"""Below this confidence an outdone grammar is still asked, if its strict answers were as good as the statistics."""
REFUSED = 0.9
"""A guess is not given if it is doubted so much for being like a `null` lesson."""

_counts: WeakKeyDictionary[Atn, tuple[int, int]] = WeakKeyDictionary()
"""The sentences that each grammar knows by rote, and its words."""


def rote_share(atn: Atn, lesson_count: int) -> float:
    """Of the lessons that are sentences, so that no amount of vocabulary changes it."""
    if (counts := _counts.get(atn)) is None:  # a grammar of graphs knows by rote each word that is taught alone
        alone = [it.sentence for it in atn.rote if atn.choices and not (it.meaning.edges or it.meaning.attributes)]
        named = {it.text for it in atn.vocabulary}
        counts = _counts[atn] = len(atn.rote) - len(alone), len(atn.vocabulary) + sum(it not in named for it in alone)
    sentences, words = counts
    return sentences / max(lesson_count - words, 1)


def is_tidy(atn: Atn, lesson_count: int) -> bool:
    return rote_share(atn, lesson_count) <= TIDY


def understand_leniently(
    atn: Atn,
    sentence: str,
    model: "Callable[[], Model | None] | None" = None,
    *,
    tidy: bool = False,
    limit: int = 1,
    explain: bool = False,
    check: Check | None = None,
) -> Answer:
    """Up to `limit` distinct meanings, best first. If there is none, the failure is that of strict understanding.

    The model is not asked for if a `tidy` grammar reads the sentence strictly. With none, there is only mending.
    If it is asked for and not to be had, there is only the strict answer.
    """
    wanted, check = max(limit, 2), check or no_check

    @cache
    def strictly() -> Answer:
        try:
            return understand(atn, sentence, limit=wanted, explain=True, check=check)
        except LimitError as error:
            if model is None or _is_long(atn, sentence):
                raise
            return Answer((), failure=Failure(str(error)))

    names = _call_names(atn, sentence)
    if model and not ((tidy or names or _is_long(atn, sentence)) and strictly().results):
        if own := model():
            weighing = _Weighing(atn, sentence, own, wanted, check)
            results, objection = [_with_values(it, names) for it in weighing.readings(strictly)], weighing.objection
        else:
            results, objection = list(strictly().results), ""
    else:
        results = list(best_guesses(strictly(), wanted).results) or mended_readings(atn, sentence, wanted, 1.0, check)
        objection = ""
    if not results:
        return Answer((), failure=Failure(f"the sentence is refused: {objection}") if objection else strictly().failure)
    ambiguous = len(results) > 1 and results[1].confidence >= CONTENDER * results[0].confidence
    ambiguous = ambiguous or (not results[0].guesses and strictly().ambiguous)
    return Answer(tuple(_finished(atn, it, explain) for it in results[:limit]), ambiguous)


def _call_names(atn: Atn, sentence: str) -> dict[tuple[str, str], str]:
    """The values of the call's own names in a sentence, by key and wording. The statistics know none of them."""
    directories = [it for it in tables_of(atn).directories if it.is_for_a_call]
    if not directories or len(sentence) > MAX_CHARACTERS:
        return {}
    tokens = atn.spelling.tokens(sentence)
    return {
        (name.key, literal(sentence[tokens[start].start : tokens[end - 1].end].lower())): name.value
        for start, end, listings in directories[0].within([it.key for it in tokens])
        for name, _, _ in listings
    }


def _with_values(result: Result, names: dict[tuple[str, str], str]) -> Result:
    """Where the statistics copied a name's wording."""
    if not names:
        return result
    meaning = result.meaning
    attributes = tuple(
        (node, role, names.get((key_of(meaning, node, role), value.lower()), value))
        for node, role, value in meaning.attributes
    )
    return result._replace(meaning=Meaning(meaning.concepts, meaning.edges, attributes))


def _is_long(atn: Atn, sentence: str) -> bool:
    """Too long for the statistics."""
    return len(sentence) > MAX_CHARACTERS or len(atn.spelling.keys(sentence)) > MOST_WORDS


class _Weighing:
    def __init__(self, atn: Atn, text: str, model: "Model", wanted: int, check: Check) -> None:
        self._atn, self._model, self._wanted, self._check = atn, model, wanted, check
        self._sentence = Sentence(text, model.spelling, model.language)
        self._schema = widened(atn.schema, model.open_keys) if atn.induced else model.schema
        self.objection = ""
        """Why a guess was withheld, if one was."""

    def readings(self, strictly: Callable[[], Answer]) -> list[Result]:
        form, guessed = self._model.form, self._guessed()
        is_lesson = self._sentence.checksum in self._model.taught
        if (form.hopeless or form.outdone) and not is_lesson and (guessed or self.objection):
            is_likely = guessed and guessed[0].confidence >= LIKELY
            if is_likely or form.hopeless or form.strict.losses > form.strict.wins:
                return guessed
        strict = strictly()
        if strict.results and (is_lesson or not strict.results[0].steps):  # one known by rote has no steps
            return _pooled(strict.results, _scaled(guessed, 0), by_confidence=False)
        if strict.results:
            return _pooled(*_weighed(strict.results, guessed, form.strict, 0.9), by_confidence=form.strict.behind)
        if guessed and form.unsure.outdone:
            return guessed
        if unsure := self._allowed(best_guesses(strict, self._wanted).results):
            return _pooled(*_weighed(unsure, guessed, form.unsure, 0.5))
        return _scaled(self._with_mended(guessed), 1 - TELLING * form.reach**4 * bool(self._model.statistics))

    def _guessed(self) -> list[Result]:
        atn, sentence, statistics = self._atn, self._sentence, self._model.statistics
        if statistics is None or not 0 < len(sentence.words) <= MOST_WORDS:
            return []
        refuted = refuted_meanings(atn, sentence.text)
        return self._allowed(statistics.readings(sentence, self._schema, refuted, self._wanted + 1, self._check))

    def _with_mended(self, guessed: list[Result]) -> list[Result]:
        weight = self._model.form.reach**2 if self._model.statistics else 1.0
        if guessed and weight < 1 and guessed[0].confidence >= weight / 2:
            return guessed
        effort = weight * (BRIEFLY if self._model.statistics else 1)
        found = mended_readings(self._atn, self._sentence.text, self._wanted, effort, self._check)
        mended = [it._replace(confidence=it.confidence * weight) for it in self._allowed(found)]
        if mended and guessed and mended[0].meaning != guessed[0].meaning:
            mended, guessed = _scaled(mended, 1 - guessed[0].confidence / 2), _scaled(guessed, 1 - mended[0].confidence)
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
        return _scaled(parsed, 1 - tally.wrong_together / (tally.right_together + tally.wrong_together + 5)), guessed
    wins = (tally.wins + 3 * belief) / (tally.wins + tally.losses + tally.wrong_apart + 3)
    rival = max(0.5, DISPUTED * guessed[0].confidence)
    ours = wins * (1 - rival) / (wins * (1 - rival) + (1 - wins) * rival)
    return _scaled(parsed, ours), _scaled(guessed, 1 - ours * parsed[0].confidence)


def _scaled(results: Sequence[Result], factor: float) -> list[Result]:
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


def _finished(atn: Atn, result: Result, explain: bool) -> Result:
    """A reading through the networks has its spans in its steps."""
    spans = list(result.spans)
    for network, number, node, start, end, _ in result.steps:
        action = atn.networks[network][number].action
        if start < end and action.act in (Act.CONCEPT, Act.ATTRIBUTE):
            spans.append(Span(start, end, node, action.link.role if action.act is Act.ATTRIBUTE else ""))
    steps = result.steps if explain else ()
    return result._replace(spans=tuple(spans), steps=steps, confidence=round(result.confidence, 4))
