"""Doubts a reading whose free text may have taken in words that were meant to do something else.

Text without quotes ends wherever the next slot begins, so it can hold a "not" that no lesson has, or a whole second
command. Neither can be known by its words. But words that negate or relate are short in any language, and a command is
what the grammar reads as one.
"""

from collections.abc import Callable, Iterator, Sequence

from arcspeak_server.atn.doubts import quoted
from arcspeak_server.atn.parse.readings import Reading
from arcspeak_server.atn.results import Doubt
from arcspeak_server.atn.value_rules import A_NUMBER, TextRule, closing_number, kind_of_token
from arcspeak_server.errors import LimitError
from arcspeak_server.text import Token
from arcspeak_server.text.tokens import is_word

_BELIEF = 0.5
_FEWEST_WORDS, _LONGEST_COMMAND = 2, 30
"""The tokens of a second command: outside its own free text, and in all."""


def swallowed(
    reading: Reading, sentence: str, tokens: Sequence[Token], readings_from: Callable[[int], Sequence[Reading]]
) -> Iterator[Doubt]:
    """`readings_from` gives those of the sentence without its first so many tokens."""
    for key, rule, start, end in _texts(reading):
        if rule.marks is None:
            continue
        if _ends_with_a_value(tokens[start:end], rule) or (tokens[end:] and _may_lead(tokens[start : end + 1], rule)):
            yield _doubt(f"whether {quoted(tokens[end - 1].text)} is part of the {key}")
        if start and _has_its_marker_within(tokens[start - 1 : end], rule):
            yield _doubt(f"whether {quoted(tokens[start].text)} is part of the {key}")
        if number := _stray_number(tokens[start:end], rule):
            yield _doubt(f"whether {quoted(sentence[number.start : tokens[end - 1].end])} is part of the {key}")
        firsts = () if rule.name else range(max(start + 1, len(tokens) - _LONGEST_COMMAND), end)
        if first := next((it for it in firsts if _may_be_a_command(it, len(tokens), readings_from)), None):
            yield _doubt(f"whether {quoted(sentence[tokens[first].start :])} is a command of its own")


def _texts(reading: Reading) -> Iterator[tuple[str, TextRule, int, int]]:
    """Each with its key, its rule, and the positions of its tokens."""
    end = 0
    for rule, _, _, width in reading.taken:
        end += width
        if (value := rule.arc.open_value) and isinstance(value.rule, TextRule):
            yield rule.arc.action.link.role, value.rule, end - width, end


def _ends_with_a_value(tokens: Sequence[Token], rule: TextRule) -> bool:
    """Whether it ends as another slot would, but for one word: "pay rent before Friday", or "pay rent on Easter"."""
    key = tokens[-1].key
    if len(tokens) <= 2 or rule.name or not is_word(key) or key in rule.ends:
        return False
    is_named = tokens[-1].text[0].isupper() and tokens[-2].key not in rule.inner
    slots = [(marker, value) for marker, value in rule.pairs if is_word(marker) and value.isalpha()]
    return any(value == key or (is_named and marker == tokens[-2].key) for marker, value in slots)


def _has_its_marker_within(tokens: Sequence[Token], rule: TextRule) -> bool:
    """Whether a word has come before the text's own marker: "remind me not about the rent".

    The first token is the one before the text.
    """
    keys = [it.key for it in tokens]
    is_unmarked = is_word(keys[0]) and keys[0] not in rule.not_first
    return is_unmarked and len(keys) > 3 and not rule.name and keys[2] in rule.not_first and keys[1] not in rule.inner


def _stray_number(tokens: Sequence[Token], rule: TextRule) -> Token | None:
    """The word before a number that ends it, if another slot takes numbers: "pay the bill before 10"."""
    if rule.name or A_NUMBER in rule.ends or all(value != A_NUMBER for _, value in rule.pairs):
        return None
    at = closing_number([kind_of_token(it) for it in tokens])
    return tokens[at - 1] if at and tokens[at - 1].key not in rule.inner else None


def _may_lead(tokens: Sequence[Token], rule: TextRule) -> bool:
    """Whether a text's last word may belong with the token after it.

    It may if it is small, comes where an example ends, or stands where a marker should.
    """
    *text, last, following = tokens
    if not (is_word(last.text) and last.text.islower() and following.key[0].isalnum()) or last.key in rule.ends:
        return False
    if not text or text[-1].key in rule.not_last or text[-1].key in rule.inner:
        return False
    return len(last.key) <= rule.small or text[-1].key in rule.ends or kind_of_token(following) not in rule.followers


def _may_be_a_command(first: int, end: int, readings_from: Callable[[int], Sequence[Reading]]) -> bool:
    """It may also be one if it takes too long to tell."""
    try:
        texts = [[range(*it[2:]) for it in _texts(reading)] for reading in readings_from(first)]
    except LimitError:
        return True
    return any(end - first - sum(map(len, own)) >= _FEWEST_WORDS and all(it.start for it in own) for own in texts)


def _doubt(description: str) -> Doubt:
    return Doubt(description, _BELIEF, f"text {description}")
