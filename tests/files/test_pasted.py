"""Pasted rows give the same lessons in every shape that people paste."""

import json

import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files.pasted import read_pasted

SHAPES = [
    'on, please\t{"a": 1, "b": "x"}\r\n\r\nhello\tnull\r\n',
    'on, please, {"a": 1, "b": "x"}\nhello, null',
    'on, please  {"a": 1, "b": "x"}\nhello;null',
    '"on, please","{""a"": 1, ""b"": ""x""}"\nhello,null',
    "Sentence\ta\tb\non, please\t1\tx\nhello\tnull\t",
    '\ufeff{"sentence": "on, please", "meaning": {"a": 1, "b": "x"}}\n{"sentence": "hello", "meaning": null}',
    '[{"sentence": "on, please", "meaning": {"a": 1, "b": "x"}},\n{"sentence": "hello", "meaning": null}]',
]


@pytest.mark.parametrize("text", SHAPES)
def test_every_shape_gives_the_same_lessons(text):
    lessons = [(it.sentence, json.loads(it.meaning or "null")) for it in read_pasted(text)]
    assert lessons == [("on, please", {"a": 1, "b": "x"}), ("hello", None)]


@pytest.mark.parametrize(
    "text", ["a (big) cat, (c / cat :mod (b / big))", "# ::snt a (big) cat\n(c / cat :mod (b / big))"]
)
def test_a_graph_is_told_from_its_sentence(text):
    assert [it[:2] for it in read_pasted(text)] == [("a (big) cat", "(c / cat :mod (b / big))")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\t(x / a)\nb", "line 2: the lesson has no meaning"), ("a\t1\t2", "line 1: .* headings"), (" \n", "no lessons")],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_pasted(text)
