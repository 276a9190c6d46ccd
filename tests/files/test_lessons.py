import random

import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import FileLesson, read_lessons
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
LIST = "[\n" + ",\n".join(JSONL.splitlines()) + "\n]\n"
FILES = [("jsonl", JSONL), ("json", LIST), ("csv", CSV), ("TSV", TSV), ("txt", TSV), ("amr", PENMAN), ("txt", PENMAN)]


@pytest.fixture
def read(tmp_path):
    def read(extension, content):
        path = tmp_path / f"lessons.{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_lessons(path)

    return read


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        *FILES,
        *[(name, "\ufeff\r\n" + text.replace("\n", "\r\n") + "\r\n \r\n") for name, text in FILES],
        *[(name, text.replace("\n", "\r")) for name, text in FILES],
        *[("txt", ("\ufeff" + TSV.replace("\n", "\r\n")).encode(encoding)) for encoding in ("utf-16-le", "utf-16-be")],
        ("jsonl", JSONL.replace('"sentence"', '"Sentence"')),
        (
            "csv",
            "My lessons;;\n;;\n" + TSV.replace("\t", ";").replace("sentence;meaning", " Sentence ;MEANING;") + ";;\n",
        ),
        ("csv", CSV.replace("sentence,meaning", '"sentence", "meaning"') + "sentence,meaning\n"),
        (
            "csv",
            'meaning,note,sentence\n"(n / nap\n :who ""Zoé"")",,"Zoé naps, soundly"\n'
            "(s / sing :agent (a / Al)),x,Al sings",
        ),
    ],
)
def test_files_as_people_save_them_read_the_same(read, extension, content):
    assert [(lesson.sentence, read_meaning(lesson.meaning)) for lesson in read(extension, content)] == [
        (sentence, read_meaning(meaning)) for sentence, meaning in LESSONS
    ]


def test_optional_fields(read):
    assert read(
        "jsonl",
        '\n{"sentence": "a", "meaning": {"n": 5.0}, "case": "c", "also": ["b"], "readings": [{"n": 5}, "(x / y)"]}\n'
        '{"sentence": "b", "event": "an event", "forced": true}',
    ) == [
        FileLesson("a", '{"n": 5.0}', 2, case="c", also=("b",), readings=('{"n": 5}', "(x / y)")),
        FileLesson("b", "", 3, event="an event", forced=True),
    ]
    assert read("tsv", 'sentence\tmeaning\tforced\talso\n"Hi" he said\t{"n": 1}\tTRUE\t["a", "b"]') == [
        FileLesson('"Hi" he said', '{"n": 1}', 2, forced=True, also=("a", "b"))
    ]


@pytest.mark.parametrize(
    ("extension", "content", "message"),
    [
        ("csv", "", "no lessons"),
        ("csv", "sentence,meaning\n", "no lessons"),
        ("csv", "text,graph\na,(b / c)\n", "line 1: .*headed sentence and meaning"),
        ("csv", "sentence,meaning,Meaning\n", "line 1: two columns"),
        ("csv", CSV + "one, two,(a / b)\n", "line 4: more cells than headings"),
        ("csv", CSV + '"open,(a / b)\nmore,(a / b)\n', "line 4: .*must be closed"),
        ("csv", CSV + "alone\n", "line 4: .*no meaning"),
        ("csv", CSV.encode("cp1252"), "line 2: .*UTF-8"),
        ("csv", CSV.encode("utf-16")[:-1], "UTF-8"),
        ("xlsx", b"PK\x03\x04\x14\x00\xa7", "not a workbook"),
        ("xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1", "not a workbook"),
        ("jsonl", JSONL + '{"sentence": "a", "meaning": "(a / b"}', r"line 3: .*lacks a '\)'"),
        ("jsonl", JSONL + '{"sentence": 5, "meaning": "(a / b)"}', "line 3: the sentence must be a string"),
        ("jsonl", JSONL + '{"sentence": "a", "meaning": "(a / b)", "forced": "maybe"}', "line 3: forced"),
        (
            "jsonl",
            JSONL + '{"sentence": "a", "meaning": ' + '{"a":' * 20_000 + "1" + "}" * 20_001,
            "line 3: .*limit of 500",
        ),
        ("jsonl", JSONL + "{", "line 3: bad JSON"),
        ("jsonl", "[" + JSONL, "line 1: .*belongs in a .json file"),
        ("json", JSONL, "line 1: .*name JSON Lines .jsonl"),
        ("json", LIST.replace("Al sings", ""), "line 3: .*no sentence"),
        ("json", LIST[:-3], "line 3: .*one list"),
        ("doc", CSV, "ends in its format"),
        ("amr", "(a / b)\n" + PENMAN, "line 1: .*::snt"),
        ("amr", PENMAN + "\n\n(a / b)", "line 8: .*followed by more text"),
        ("amr", "# ::snt alone\n" + PENMAN, "line 1: .*no meaning"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_lesson_stops_the_file_with_its_name_line_and_cause(read, extension, content, message):
    with pytest.raises(InvalidInputError, match=f"lessons.{extension}[,:] .*{message}"):
        read(extension, content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InvalidInputError, match="absent.csv: No such file"):
        read_lessons(tmp_path / "absent.csv")


def test_a_damaged_file_is_refused_cleanly_or_has_sound_lessons(read):
    rng = random.Random(1)
    accepted = 0
    for _ in range(1500):
        try:
            extension, text = rng.choice(FILES)
            lessons = read(extension, damaged(rng, text))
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
    assert [it[:2] for it in read("tsv", plain)] == [it[:2] for it in read("tsv", turned)] == rows
    assert [it.sentence for it in read("tsv", noted)] == ["a", "b"]
    with pytest.raises(InvalidInputError, match="line 2: a quote runs on to line 4"):
        read("csv", plain.replace("\t", ","))
    (lesson,) = read("tsv", 'sentence\tmeaning\n"two\nlines"\t"(x / a\n\t:b (y / c))"\n')
    assert (lesson.sentence, str(read_meaning(lesson.meaning))) == ("two\nlines", "(x0 / a :b (x1 / c))")


def test_a_long_cell_is_held_to_the_limit_on_meanings(read):
    assert len(read("csv", f"sentence,meaning\na,(x / {'b' * 200_000})\n")[0].meaning) == 200_006
    with pytest.raises(InvalidInputError, match="line 2: the number of characters in the meaning"):
        read("csv", f"sentence,meaning\na,(x / {'b' * 1_000_000})\n")


def test_amr_corpora(read):
    first, second = read(
        "amr",
        "# ::id 1\n# ::tok O 'Neil 's team\n# ::alignments 0-1\n"
        '(t / team~e.3 :consist-of (n / name :op1 "O\\\'Neil" :op2 "\\\\\'"))\n\n'
        "# ::tok It 's .\n# ::snt It's.\n(i / it)\n",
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
