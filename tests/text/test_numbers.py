"""Numbers as people write them, by language."""

import random
from decimal import Decimal

import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.text import Spelling
from arcspeak_server.text.language import language_of
from arcspeak_server.text.number_formats import NumberFormat, formats_like
from arcspeak_server.text.numbers import NumberReader


@pytest.mark.parametrize(
    ("language", "text", "number", "kind"),
    [
        ("en", "twenty seven", 27, "count"),
        ("en", "One Hundred and Twenty-one", 121, "count"),
        ("en", "minus four", -4, "count"),
        ("en", "twenty-second", 22, "ordinal"),
        ("en", "22nd", 22, "ordinal"),
        ("en", "-1,250,000.50", "-1250000.5", "count"),
        ("en", "Sep", 9, "month"),
        ("en-IN", "12,50,000", 1250000, "count"),
        ("de", "zweihunderteinundzwanzig", 221, "count"),
        ("de", "dritten", 3, "ordinal"),
        ("de", "3.", 3, "ordinal"),
        ("de", "1.500", 1500, "count"),
        ("de", "1,500", "1.5", "count"),
        ("fr", "2 400", 2400, "count"),
        ("fr", "2\u202f400,5", "2400.5", "count"),
        ("fr", "19.5", "19.5", "count"),
        ("fr", "vingt et une", 21, "count"),
        ("fr", "1er", 1, "ordinal"),
        ("it", "centottanta", 180, "count"),
        ("pl", "marca", 3, "month"),
        ("ja", "三百二十", 320, "count"),
        ("", "2 400", 2400, "count"),
        ("", "1,5", "1.5", "count"),
    ],
)
def test_a_number_is_read(language, text, number, kind):
    assert NumberReader(language=language).read(text) == [(Decimal(number), kind)]


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "seven twenty"), ("en", "2 400"), ("en", "4pm"), ("en", "2th"), ("", "1,500"), ("", "1.500"), ("", "two")],
)
def test_what_is_no_number_or_may_be_two(language, text):
    assert NumberReader(language=language).read(text) == []


@pytest.mark.parametrize("tag", ["en", "de", "fr", "es", "it", "nl", "pt", "cs", "tr", "sv", "zh", "hi"])
def test_whatever_is_spelled_is_read_back(tag):
    words, rng = language_of(tag).number_words, random.Random(0)
    for number in [rng.randrange(10**digits) for digits in (2, 3, 3, 4, 5, 7) * 4]:
        assert (number, "count") in words.read(words.write(number, "spellout-numbering"))


def test_numbers_are_found_with_their_parts_and_a_hyphen_is_no_sign():
    sentence = "3-5 or twenty one"
    found = NumberReader(language="en").find(sentence, Spelling().tokens(sentence))
    assert [(it.start, it.end, it.value) for it in found] == [(0, 1, 3), (2, 3, 5), (4, 5, 20), (4, 6, 21), (5, 6, 1)]


@pytest.mark.parametrize(
    ("text", "number", "other", "written"),
    [
        ("05", 5, 7, "07"),
        ("1 030,00", 1030, "12480.5", "12 480,50"),
        ("+2", 2, 14, "+14"),
        ("2nd", 2, 42, "42nd"),
        ("thirty-five", 35, 21, "twenty-one"),
        ("March", 3, 12, "December"),
    ],
)
def test_a_format_is_taken_from_one_number_and_writes_another(text, number, other, written):
    english = language_of("en")
    assert next(formats_like(text, Decimal(number), english)).write(Decimal(other), english) == written


def test_a_format_never_rounds():
    assert NumberFormat(decimals=2).write(Decimal("0.125")) == "0.125"


def test_a_language_has_categories_and_names():
    russian = language_of("ru-RU")
    assert [russian.plural(it) for it in (21, 22, 11, Decimal("1.5"))] == ["one", "few", "many", "other"]
    assert russian.names("monday") == ("понедельник",)
    assert language_of("en").ordinal(23) == "few"


@pytest.mark.parametrize("tag", ["", "english", "../en", "xx"])
def test_an_unknown_language_is_refused(tag):
    with pytest.raises(InvalidInputError, match="not a language"):
        language_of(tag)
