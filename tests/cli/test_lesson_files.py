import random

import pytest

from arcspeak_server.cli.lesson_files import FileLesson, read_lessons
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import read_meaning
from tests.reference.random_meanings import damaged

LESSONS = [("Zoé naps, soundly", '(n / nap :who "Zoé")'), ("Al sings", "(s / sing :agent (a / Al))")]
JSONL = (
    '{"sentence": "Zoé naps, soundly", "meaning": "(n / nap :who \\"Zoé\\")", "id": 7}\n'
    '{"sentence": "Al sings", "meaning": "(s / sing :agent (a / Al))"}\n'
)
CSV = 'sentence,meaning\n"Zoé naps, soundly","(n / nap :who ""Zoé"")"\nAl sings,(s / sing :agent (a / Al))\n'
TSV = 'sentence\tmeaning\nZoé naps, soundly\t(n / nap :who "Zoé")\nAl sings\t(s / sing :agent (a / Al))\n'
PENMAN = (
    '# A corpus\n\n# ::id 1\n# ::snt Zoé naps, soundly\n(n / nap\n   :who "Zoé")\n\n'
    "# ::id 2 ::snt Al sings ::date today\n# ::tok Al sings\n(s / sing :agent (a / Al))"
)
FILES = [JSONL, CSV, TSV, PENMAN]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "lessons"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_lessons(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        *FILES,
        *["\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n \r\n" for text in FILES],
        *[text.replace("\n", "\r") for text in FILES],
        *[("\ufeff" + TSV.replace("\n", "\r\n")).encode(encoding) for encoding in ("utf-16-le", "utf-16-be")],
        JSONL.replace('"sentence"', '"Sentence"'),
        "My lessons;;\n;;\n" + TSV.replace("\t", ";").replace("sentence;meaning", " Sentence ;MEANING;") + ";;\n",
        CSV.replace("sentence,meaning", '"sentence", "meaning"') + "sentence,meaning\n",
        'meaning,note,sentence\n"(n / nap\n :who ""Zoé"")",,"Zoé naps, soundly"\n(s / sing :agent (a / Al)),x,Al sings',
    ],
)
def test_files_as_people_save_them_read_the_same(read, content):
    assert [(lesson.sentence, read_meaning(lesson.meaning)) for lesson in read(content)] == [
        (sentence, read_meaning(meaning)) for sentence, meaning in LESSONS
    ]


def test_optional_fields(read):
    assert read(
        '\n{"sentence": "a", "meaning": {"n": 5.0}, "case": "c", "also": ["b"], "readings": [{"n": 5}, "(x / y)"]}\n'
        '{"sentence": "b", "event": "an event", "forced": true}'
    ) == [
        FileLesson("a", '{"n": 5.0}', 2, case="c", also=("b",), readings=('{"n": 5}', "(x / y)")),
        FileLesson("b", "", 3, event="an event", forced=True),
    ]
    assert read('sentence\tmeaning\tforced\talso\n"Hi" he said\t{"n": 1}\tTRUE\t["a", "b"]') == [
        FileLesson('"Hi" he said', '{"n": 1}', 2, forced=True, also=("a", "b"))
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no lessons"),
        ("sentence,meaning\n", "no lessons"),
        ("text,graph\na,(b / c)\n", "line 1: .*headed sentence and meaning"),
        ("sentence,meaning,Meaning\n", "line 1: two columns"),
        (CSV + "one, two,(a / b)\n", "line 4: more cells than headings"),
        (CSV + '"open,(a / b)\nmore,(a / b)\n', "line 4: .*must be closed"),
        (CSV + "alone\n", "line 4: .*no meaning"),
        (CSV.encode("cp1252"), "line 2: .*UTF-8"),
        (CSV.encode("utf-16")[:-1], "UTF-8"),
        (b"PK\x03\x04\x14\x00\xa7", "workbook.*save the sheet as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "workbook.*save the sheet as CSV"),
        (JSONL + '{"sentence": "a", "meaning": "(a / b"}', r"line 3: .*lacks a '\)'"),
        (JSONL + '{"sentence": 5, "meaning": "(a / b)"}', "line 3: the sentence must be a string"),
        (JSONL + '{"sentence": "a", "meaning": "(a / b)", "forced": "maybe"}', "line 3: forced"),
        (JSONL + '{"sentence": "a", "meaning": ' + '{"a":' * 20_000 + "1" + "}" * 20_001, "line 3: .*limit of 500"),
        (JSONL + "{", "line 3: bad JSON"),
        ("[" + JSONL, "line 1: this is a JSON list"),
        ("(a / b)\n" + PENMAN, "line 1: .*::snt"),
        (PENMAN + "\n\n(a / b)", "line 8: .*followed by more text"),
        ("# ::snt alone\n" + PENMAN, "line 1: .*no meaning"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_lesson_stops_the_file_with_its_name_line_and_cause(read, content, message):
    with pytest.raises(InvalidInputError, match=f"lessons[,:] .*{message}"):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InvalidInputError, match="absent.csv: No such file"):
        read_lessons(tmp_path / "absent.csv")


def test_a_damaged_file_is_refused_cleanly_or_has_sound_lessons(read):
    rng = random.Random(1)
    accepted = 0
    for _ in range(1500):
        try:
            lessons = read(damaged(rng, rng.choice(FILES)))
        except InvalidInputError:
            continue
        accepted += 1
        assert all(lesson.sentence.encode() and read_meaning(lesson.meaning).concepts for lesson in lessons)
    assert 100 < accepted < 1000


def test_a_quote_never_swallows_other_lessons(read):
    rows = [('"Stop he said', "(x / a)"), ("go on", "(x / b)"), ('a nail of 5"', "(x / c)")]
    plain = "sentence\tmeaning\n" + "".join(f"{sentence}\t{meaning}\n" for sentence, meaning in rows)
    turned = "meaning\tsentence\n" + "".join(f"{meaning}\t{sentence}\n" for sentence, meaning in rows)
    noted = 'sentence\tmeaning\tnote\na\t(x / a)\t"odd\nb\t(x / b)\t5"\n'
    assert [it[:2] for it in read(plain)] == [it[:2] for it in read(turned)] == rows
    assert [it.sentence for it in read(noted)] == ["a", "b"]
    with pytest.raises(InvalidInputError, match="line 2: a quote runs on to line 4"):
        read(plain.replace("\t", ","))
    (lesson,) = read('sentence\tmeaning\n"two\nlines"\t"(x / a\n\t:b (y / c))"\n')
    assert (lesson.sentence, str(read_meaning(lesson.meaning))) == ("two\nlines", "(x0 / a :b (x1 / c))")


def test_a_long_cell_is_held_to_the_limit_on_meanings(read):
    assert len(read(f"sentence,meaning\na,(x / {'b' * 200_000})\n")[0].meaning) == 200_006
    with pytest.raises(InvalidInputError, match="line 2: the number of characters in the meaning"):
        read(f"sentence,meaning\na,(x / {'b' * 1_000_000})\n")


def test_amr_corpora(read):
    first, second = read(
        "# ::id 1\n# ::tok O 'Neil 's team\n# ::alignments 0-1\n"
        '(t / team~e.3 :consist-of (n / name :op1 "O\\\'Neil" :op2 "\\\\\'"))\n\n'
        "# ::tok It 's .\n# ::snt It's.\n(i / it)\n"
    )
    assert (first.sentence, second.sentence) == ("O 'Neil 's team", "It's.")
    meaning = read_meaning(first.meaning)
    assert meaning.edges == ((0, "consist-of", 1),)
    assert [literal for _, _, literal in meaning.attributes] == ['"O\'Neil"', '"\\\\\'"']
    for text in (
        "(x0 / a :consist-of (x1 / b))",
        "(x0 / a :consist-of-of (x1 / b))",
        "(x0 / a :%63onsist-of (x1 / b))",
    ):
        assert str(read_meaning(text)) == text
    assert read_meaning("(a / a :%63onsist-of (b / b))").edges == ((1, "consist", 0),)
