"""Sheets with a column for each key, as text and as workbooks."""

import datetime
import json

import openpyxl
import pytest
from odf import opendocument, table, text

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import Known, read_lessons

ROWS = [
    ["My commands"],
    [],
    ["Sentence", "intent", "room", "time.hour", "loud", "# note"],
    ["wake me at 7", "alarm", None, 7, True, "checked"],
    ["light in 101", "light", 101],
    ["light in the hall", "light", "hall"],
    ["sing", "null"],
]
MEANINGS = [
    '{"intent": "alarm", "time": {"hour": 7}, "loud": true}',
    '{"intent": "light", "room": "101"}',
    '{"intent": "light", "room": "hall"}',
    "",
]


@pytest.fixture
def read(tmp_path):
    def read(content, properties=None, records=()):
        (tmp_path / "lessons.csv").write_text(content)
        known = Known(json.dumps({"properties": properties}) if properties else "", records)
        return [it.meaning for it in read_lessons(tmp_path / "lessons.csv", lambda: known)]

    return read


def xlsx(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def ods(path, lessons):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1")
    for values in lessons:
        sheet.addElement(row := table.TableRow())
        for value in values or [None]:
            kinds = {int: {"valuetype": "float", "value": value}, str: {"valuetype": "string"}}
            kinds[bool] = {"valuetype": "boolean", "booleanvalue": "true"}
            row.addElement(cell := table.TableCell(**kinds.get(type(value), {})))
            if value is not None:
                cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


def csv(path, lessons):
    path.write_text("".join(";".join("" if it is None else str(it) for it in row) + "\n" for row in lessons))


@pytest.mark.parametrize("save", [csv, xlsx, ods])
def test_a_sheet_reads_the_same_in_every_format(tmp_path, save):
    save(path := tmp_path / f"lessons.{save.__name__}", lessons=ROWS)
    assert [(it.line, it.meaning) for it in read_lessons(path)] == list(enumerate(MEANINGS, 4))


def test_of_several_sheets_only_the_one_named_lessons_is_read(tmp_path):
    path, tests = tmp_path / "a.xlsx", [["sentence", "intent"], ["held out", "x"]]
    xlsx(path, test=tests, Lessons=ROWS)
    assert [it.meaning for it in read_lessons(path)] == MEANINGS
    xlsx(path, test=tests, train=ROWS)
    with pytest.raises(InvalidInputError, match="test, train all hold lessons"):
        read_lessons(path)


def test_a_failed_formula_in_a_workbook_is_not_an_empty_cell(tmp_path):
    xlsx(path := tmp_path / "a.xlsx", lessons=[["sentence", "intent", "n"], ["a", "x", 1], ["b", "x", "#DIV/0!"]])
    with pytest.raises(InvalidInputError, match="line 3: under 'n', #DIV/0! is a spreadsheet's error"):
        read_lessons(path)


def test_times_and_merged_cells(tmp_path):
    rows = [["sentence", "intent", "at"], ["a", "alarm", datetime.time(7, 30)], ["b", None, datetime.date(2026, 1, 2)]]
    book = xlsx(path := tmp_path / "a.xlsx", lessons=rows)
    book["lessons"].merge_cells("B2:B3")
    book.save(path)
    assert [json.loads(it.meaning) for it in read_lessons(path)] == [
        {"intent": "alarm", "at": it} for it in ("07:30", "2026-01-02")
    ]


@pytest.mark.parametrize(
    ("cells", "schema", "values"),
    [
        (["5", "-2.5", "1,5"], None, [5, -2.5, 1.5]),
        (["7.0", "1.25E+03", "０．５"], None, [7, 1250, 0.5]),
        (["5", "007"], None, ["5", "007"]),
        (["TRUE", "false"], None, [True, False]),
        (["[1, 2]", "[]"], None, [[1, 2], []]),
        (["5", "1,250"], {"type": "string"}, ["5", "1,250"]),
        (["07", "8.0"], {"type": "integer"}, [7, 8]),
        (["yes", "FALSE"], {"type": "boolean"}, [True, False]),
        (["5", "max"], {"anyOf": [{"type": "integer"}, {"const": "max"}]}, [5, "max"]),
        (["1", "2"], {"enum": ["1", 2]}, ["1", 2]),
        (["5", '["a", "b"]'], {"type": "array", "items": {"type": "string"}}, [["5"], ["a", "b"]]),
    ],
)
def test_the_schema_or_else_the_whole_column_gives_the_type(read, cells, schema, values):
    found = read("sentence;v\n" + "".join(f"s;{cell}\n" for cell in cells), schema and {"v": schema})
    assert found == [json.dumps({"v": value}) for value in values]


def test_a_cell_takes_the_schemas_way_of_saving_an_accent(read):
    found = read("sentence,v\na,cafe\u0301\nb,th\u00e9\n", {"v": {"enum": ["caf\u00e9", "the\u0301"]}})
    assert [json.loads(it)["v"] for it in found] == ["caf\u00e9", "the\u0301"]


def test_a_key_that_was_taught_as_text_stays_text(read):
    assert read("sentence,room\na,101\n", records=[{"room": "hall"}]) == ['{"room": "101"}']


def test_headings(read):
    assert read("sentence,ROOM,n\na,hall,\nb,,null\n", records=[{"room": "den"}]) == ['{"room": "hall"}', ""]
    assert read("sentence,items.1.n,items.0.n,meaning.case\na,2,1,x\n") == [
        '{"items": [{"n": 1}, {"n": 2}], "case": "x"}'
    ]
    assert read("SENTENCE,ROOM\na,5\n", {"room": {"type": "string"}}) == ['{"room": "5"}']
    assert read("sentence,room,meaning\na,hall,\nb,,null\n") == ['{"room": "hall"}', ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,n\na,1\nb,\n", "line 3: .*no meaning; .*write null"),
        ("sentence;n\na;1.250\n", "line 2: under 'n', '1.250' may have a thousands mark"),
        ('sentence,n\na,"1,250"\n', "line 2: .*thousands mark"),
        ("sentence,hour\na,noon\n", "line 2: under 'hour', the schema does not allow 'noon'"),
        ("sentence,t,t.h\na,1,2\n", "line 2: under 't.h', another cell"),
        ("sentence,n\na,1\nb,#DIV/0!\n", "line 3: .*a spreadsheet's error"),
        ("sentence,n,n\na,1,2\n", "line 1: two columns are headed n"),
        ("sentence,,n\na,1,2\n", "line 2: column 2 has no heading"),
        ('sentence,n\n"a,1\nb,2\n5",3\n', "line 2: a quote runs on"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_line(read, content, message):
    with pytest.raises(InvalidInputError, match=message):
        read(content, {"hour": {"type": "integer"}})
