"""Numbers that must not be parted, scaled or stretched beyond what they plainly are."""

import pytest

from tests.rig.records import grammar, read, said

CLOCK = [(f"wake me at {h}:{m:02}", {"hour": h, "minute": m}) for h, m in [(7, 5), (6, 30), (9, 45), (10, 15)]]
DATES = [("May", 5, 3), ("June", 6, 21), ("March", 3, 14), ("April", 4, 9)]


def test_with_no_schema_a_clock_and_a_calendar_keep_their_bounds():
    clock = grammar(CLOCK)
    assert [read(clock, f"wake me at {it}") for it in ("23:59", "25:10", "7:99")] == [
        {"hour": 23, "minute": 59},
        None,
        None,
    ]
    dates = grammar([(f"due {name} {day}", {"month": month, "day": day}) for name, month, day in DATES], language="en")
    assert [read(dates, it) for it in ("due July 31", "due July 45")] == [{"month": 7, "day": 31}, None]


@pytest.mark.parametrize("language", ["", "en"])
def test_a_decimal_point_is_no_pause_between_two_numbers(language):
    lessons = [(f"pack {a} crates {b}", {"crates": a, "dock": b}) for a, b in [(3, 7), (12, 4), (5, 9)]]
    lessons += [(f"pack {a}, {b}", {"crates": a, "dock": b}) for a, b in [(6, 2), (8, 11)]]
    atn = grammar(lessons, language=language)
    assert [read(atn, it) for it in ("pack 11, 20", "pack 11.20")] == [{"crates": 11, "dock": 20}, None]


def test_two_weekdays_bring_the_others_if_the_language_is_known():
    days = [("Montag", "monday"), ("Freitag", "friday")]
    lessons = [(f"{do} am {word}", {"do": do, "day": day}) for word, day in days for do in ("putzen", "kochen")]
    assert read(grammar(lessons, language="de"), "putzen am Sonntag") == {"do": "putzen", "day": "sunday"}
    assert read(grammar(lessons), "putzen am Sonntag") is None


@pytest.mark.parametrize(("mark", "language"), [(":", "en"), (".", "fi")])
def test_a_time_is_written_without_a_space_where_the_same_mark_has_one_elsewhere(mark, language):
    lessons = [(sentence.replace(":", mark), {"type": "wake", **it}) for sentence, it in CLOCK]
    lessons += [(f"late{mark} {it} min", {"type": "late", "by": it}) for it in (3, 8, 12, 25, 40, 70)]
    atn = grammar(lessons, language=language)
    assert said(atn, {"type": "wake", "hour": 8, "minute": 20}) == f"wake me at 8{mark}20"
    assert said(atn, {"type": "late", "by": 9}) == f"late{mark} 9 min"


def test_a_month_may_be_several_tokens_where_there_are_no_spaces():
    days = [("มีนาคม", 3, 14), ("เมษายน", 4, 9), ("มิถุนายน", 6, 21)]
    atn = grammar([(f"วันที่ {day} {name}", {"month": month, "day": day}) for name, month, day in days], language="th")
    assert read(atn, "วันที่ 4 กุมภาพันธ์") == {"month": 2, "day": 4}


def test_a_minus_may_touch_a_script_without_spaces():
    atn = grammar([(f"気温は{it}度です", {"degrees": it}) for it in (3, 18, -4, 25)], language="ja")
    assert read(atn, "気温は-12度です") == {"degrees": -12}
