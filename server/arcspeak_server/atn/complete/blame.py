"""Finds the word to blame for a sentence that has no reading: the first after which no sentence can be made.

The parser's own account is quick but rough, since its chart takes a fixed phrase whole and knows nothing of tests. This
takes longer, so it is left for failures that a person will read.
"""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice

from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.complete.offers import Completer
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.parse.misreadings import MAX_EXPECTED, expecting
from arcspeak_server.atn.parse.parser import meaning_of
from arcspeak_server.atn.results import Failure
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Token

_LONGEST, _EFFORT = 40, 60_000
"""The tokens of a sentence, and the steps of search. Past either, the parser's account stands."""

_EFFORT_OF_A_CALL = 2 * _EFFORT
"""So that a batch of many refusals stays quick."""

_SUGGESTIONS, _LIKENESS = 3, 0.75
_NAMES_COMPARED, _LONGEST_WORD = 500, 40

_EXPECTED_WITH_TESTS = 12
"""Each word that is expected needs a witness, which is far dearer in a grammar with tests."""


class Blamer:
    """Serves one call, whose failures share a limit on effort."""

    def __init__(self, check: Check | None = None) -> None:
        self._check, self._left = check, _EFFORT_OF_A_CALL

    def blamed(self, atn: Atn, sentence: str, failure: Failure) -> Failure:
        """The failure of `understand` for this sentence, with a better position, expected words and suggestions."""
        tokens = atn.spelling.tokens(sentence) if failure.is_stuck else []
        if not tokens:
            return failure
        allowed = min(self._left, _EFFORT) * (len(tokens) <= _LONGEST)
        effort = Effort("finding the word to blame", self._check).part(allowed)
        try:
            if failure.unknown_words:
                return _unknown(atn, sentence, tokens, failure, effort)
            if not allowed or (atn.choices and _is_mended(atn, sentence, tokens, failure)):
                return failure
            return _misplaced(atn, sentence, tokens, effort)
        except LimitError:
            return failure
        finally:
            self._left -= allowed - effort.left


def _unknown(atn: Atn, sentence: str, tokens: list[Token], failure: Failure, effort: Effort) -> Failure:
    word = failure.unknown_words[0]
    start = next(it.start for it in tokens if it.start >= failure.position and sentence.startswith(word, it.start))
    if not effort.left:
        return replace(failure, position=start, expected=failure.expected * (start == failure.position))
    expected, has_more = _expected(atn, sentence[:start], effort)
    firsts = [key for text in expected for key in atn.spelling.word_keys(text)[:1] if text[0] != "("]
    key = "".join(atn.spelling.word_keys(word))
    suggestions = _nearest(key, [*firsts, *(_known(atn, key) if has_more or not expected else ())])
    hint = f"; did you mean {shown(suggestions[0])}?" if suggestions and not failure.unknown_words[1:] else ""
    message = failure.message + hint
    return replace(failure, message=message, position=start, expected=tuple(expected), suggestions=suggestions)


def _is_mended(atn: Atn, sentence: str, tokens: list[Token], failure: Failure) -> bool:
    """Whether a test has named a word whose other form puts all right, as "an" does in "A oval is red"."""
    end = next((it.end for it in tokens if it.start == failure.position), None)
    mended = (sentence[: failure.position] + word + sentence[end:] for word in failure.expected[:2])
    return end is not None and len(failure.expected) <= 2 and any(meaning_of(atn, it) for it in mended)


def _misplaced(atn: Atn, sentence: str, tokens: list[Token], effort: Effort) -> Failure:
    ends = sorted({it.end for it in tokens})
    low, high = 0, len(ends)
    while low < high:  # the first `low` can begin a sentence, and more than `high` cannot
        middle = (low + high + 1) // 2
        if Completer(atn, sentence[: ends[middle - 1]] + " ", effort).can_go_on():
            low = middle
        else:
            high = middle - 1
    culprit = next((it for it in tokens if low < len(ends) and it.end == ends[low]), None)
    if culprit is None:
        expected, has_more = _expected(atn, sentence[: ends[-1]] + " ", effort)
        return Failure("the sentence ends too soon" + expecting(expected, has_more), (), ends[-1], tuple(expected))
    expected, has_more = _expected(atn, sentence[: culprit.start], effort)
    message = f"{shown(sentence[culprit.start : culprit.end])} cannot come at character {culprit.start + 1}"
    suggestions = _nearest(culprit.key, [key for text in expected for key in atn.spelling.word_keys(text)[:1]])
    return Failure(message + expecting(expected, has_more), (), culprit.start, tuple(expected), suggestions=suggestions)


def _expected(atn: Atn, prefix: str, effort: Effort) -> tuple[list[str], bool]:
    """What could come after whole words, and whether more could."""
    prefix += " " * prefix[-1:].isalnum()
    try:
        found = Completer(atn, prefix, effort).completion(_EXPECTED_WITH_TESTS if atn.choices else MAX_EXPECTED - 3)
    except LimitError:
        return [], True
    others = {"(a number)" if it.kind == "number" else "(any text)" for it in found.open_values}
    return [*sorted(others), *["(the end)"] * found.is_whole, *(it.text for it in found.offers)], found.has_more


def _known(atn: Atn, key: str) -> list[str]:
    """The lessons' tokens, and those of names that begin as this one does."""
    tables = tables_of(atn)
    known = sorted(tables.lexicon.taught | tables.rote.vocabulary)
    for directory in tables.directories:
        for start in key[:4], key[:2], key[:1]:
            known += islice(directory.tokens_beginning(start), _NAMES_COMPARED // 3)
    return known


def _nearest(key: str, known: Iterable[str]) -> tuple[str, ...]:
    others = [it for it in dict.fromkeys(known) if it != key and len(key) <= _LONGEST_WORD]
    swapped = [it for it in others if len(it) > 2 and it[0] == key[0] and sorted(it) == sorted(key)]
    return tuple(dict.fromkeys([*get_close_matches(key, others, _SUGGESTIONS, _LIKENESS), *swapped]))[:_SUGGESTIONS]
