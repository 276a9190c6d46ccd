"""A file of meanings is a lesson file whose sentences may be missing."""

import json

import openpyxl
import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import read_meanings
from arcspeak_server.meaning import read_meaning

RECORDS = [{"do": "wait", "minutes": 5}, {"do": "stop"}]
LINES = [json.dumps(it) for it in RECORDS]
GRAPHS = ['(s / say :text ")" :agent (c / cat))', "(d / dog)"]


def read(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return [read_meaning(it) for it in read_meanings(path)]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("a.jsonl", f'{{"meaning": {LINES[0]}}}\n{{"meaning": null}}\n{{"sentence": 7, "meaning": {LINES[1]}}}', LINES),
        ("a.json", json.dumps([{"sentence": None, "meaning": it} for it in RECORDS]), LINES),
        ("a.csv", "sentence,do,minutes\n,wait,5\nhalt,stop,\n", LINES),
        ("a.csv", "Samples\n\ndo;minutes\nwait;5\nstop;\n", LINES),
        ("a.csv", "do\nstop\n", LINES[1:]),
        ("a.csv", 'Meaning\n"{""do"": ""wait"", ""minutes"": 5}"\n{"do": "stop"}\n', LINES),
        ("a.tsv", "\n".join(["meaning", *LINES]), LINES),
        ("a.txt", "\n".join(["# samples", *LINES]), LINES),
        ("a.txt", "\n".join(["meaning", *GRAPHS]), GRAPHS),
        ("a.amr", '# ::snt hi\n(s / say :text ")"\n  :agent (c / cat))\n\n(d / dog)\n', GRAPHS),
    ],
)
def test_every_format_is_read_without_sentences(tmp_path, name, text, wanted, encoding, newline):
    assert read(tmp_path / name, text.replace("\n", newline), encoding) == [read_meaning(it) for it in wanted]


def test_a_workbook_is_read_without_sentences(tmp_path):
    book = openpyxl.Workbook()
    for row in ["do", "minutes"], ["wait", 5], ["stop"]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert [json.loads(it) for it in read_meanings(tmp_path / "a.xlsx")] == RECORDS


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", "", "holds no meanings"),
        ("a.jsonl", LINES[0], "line 1: the row has no `meaning`"),
        ("a.csv", "\n".join(GRAPHS), "a column headed meaning"),
        ("a.amr", "(d / dog)\n(c / cat", "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(tmp_path / name, text)
