"""Copying a literal from a sentence into a meaning, and back."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal

from arcspeak_server.atn.compounds import number_literal
from arcspeak_server.atn.networks import OpenValue, Registers, Word
from arcspeak_server.atn.value_rules import NumberRule, trait_of
from arcspeak_server.meaning import literal, value_of
from arcspeak_server.text import Spelling, Token
from arcspeak_server.text.number_formats import DIGITS
from arcspeak_server.text.tokens import fold

KINDS = ("integer", "number", "float", "text")
CASINGS = ("", "lower", "title")

_NUMBER_TOKENS = 16
"""A sign, groups of digits and the marks between them."""
_SPACES = re.compile(r"\s{2,}")


def read_value(value: OpenValue, text: str, spelling: Spelling) -> str | None:
    """The literal that a piece of a sentence stands for, if any. Barred tokens are the caller's concern."""
    if value.kind == "text":
        text = _SPACES.sub(" ", unicodedata.normalize("NFC", text))
        return literal(text.lower() if value.casing == "lower" else text.title() if value.casing else text)
    if value.rule is not None:
        words = (number_word(value, text, said, kind, spelling) for said, kind in spelling.numbers.read(text))
        return next((word.meaning for word in words if word), None)
    number = spelling.read_number(text)
    if number in value.barred:
        return None
    if number is None or value.kind == "number":
        return number
    whole = number.lstrip("-").isdecimal()
    if value.kind == "integer":
        return number if whole else None
    if whole and abs(float(number)) == float("inf"):
        return None
    return literal(float(number))


def number_word(value: OpenValue, text: str, said: Decimal, kind: str, spelling: Spelling) -> Word | None:
    """A number that was found in a sentence, as a word of an arc with a rule for numbers; None if it takes no such."""
    rule, language = value.rule, spelling.numbers.language
    assert isinstance(rule, NumberRule)
    if kind not in rule.kinds and not (rule.format and fold(rule.format.write(said, language) or "") == fold(text)):
        return None
    meant = rule.meant(said)
    written = literal(float(meant)) if value.kind == "float" else number_literal(meant)
    if written in value.barred or (value.kind == "integer" and meant != meant.to_integral_value()):
        return None
    return Word(text, written, traits_of(value, said, spelling), weight=rule.weight(said))


def traits_of(value: OpenValue, said: Decimal | str, spelling: Spelling) -> Registers:
    language = spelling.numbers.language if value.traits else None
    return tuple([(register, frozenset([trait_of(trait, said, language)])) for register, trait in value.traits])


def value_word(value: OpenValue, written: str, spelling: Spelling) -> Word | None:
    """The word that says a literal, if the arc can say it."""
    rule, scalar = value.rule, value_of(written)
    if not isinstance(rule, NumberRule):
        text = write_value(value, written, spelling)
        weight = value.token_weight * len(spelling.word_keys(text or ""))
        return Word(text, written, traits_of(value, text, spelling), weight=weight) if text else None
    if isinstance(scalar, bool) or not isinstance(scalar, int | float) or rule.format is None or abs(scalar) > 1e29:
        return None
    said = rule.said(Decimal(written))
    text = None if rule.weight(said) else rule.format.write(said, spelling.numbers.language)
    if text is None or (value.kind == "integer" and said != said.to_integral_value()):
        return None
    places = rule.format.decimals if said != int(said) else rule.format.whole_decimals * (rule.format.style == DIGITS)
    as_written = Decimal(number_literal(said)) + Decimal(0).scaleb(-places)
    if number_literal(Decimal(written)) in value.barred:
        return None
    return Word(text, written, traits_of(value, as_written, spelling))


def value_ends(value: OpenValue, tokens: Sequence[Token], start: int) -> Iterator[int]:
    """The positions at which a value that starts at this token might end."""
    for end in range(start, len(tokens)):
        if value.kind == "text":
            if tokens[end].key in value.barred:
                return
        elif end > start and (tokens[end].start != tokens[end - 1].end or end - start == _NUMBER_TOKENS):
            return
        yield end + 1


def write_value(value: OpenValue, written: str, spelling: Spelling) -> str | None:
    """Text that reads back as the literal, if there is any."""
    if isinstance(value.rule, NumberRule):
        return word.text if (word := value_word(value, written, spelling)) else None
    scalar = value_of(written)
    if value.kind == "text":
        texts = [scalar.lower() if value.casing == "title" else scalar] if isinstance(scalar, str) else []
    elif isinstance(scalar, bool) or not isinstance(scalar, int | float):
        texts = []
    else:
        texts = [spelling.write_number(number) for number in (written.removesuffix(".0"), written)]
    for text in texts:
        keys = spelling.word_keys(text)
        allowed = value.barred.isdisjoint(keys) if value.kind == "text" else len(keys) <= _NUMBER_TOKENS
        if value.rule is not None:  # the rest of the rule is left to reading the sentence back
            allowed = value.rule.not_first.isdisjoint(keys[:1])
        if keys and allowed and text == text.strip() and read_value(value, text, spelling) == written:
            return text
    return None
