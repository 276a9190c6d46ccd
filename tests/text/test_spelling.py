import json
import random
import unicodedata

import pytest

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.text import Spelling, learn_spelling

FRENCH = [
    "L'étoile est petite.",
    "Le carré est au-dessus d'un ovale, à 50 %.",
    "Est-il rouge\u00a0?",
    "Il a 2,5 litres.",
]
TURKISH = ["Bu ılık balık İtalyandır.", "İyi peynir lezzetlidir."]


@pytest.mark.parametrize(
    "typed",
    [
        "L’étoile est petite.",
        "L'e\u0301toile est petite.",
        "L'ÉTOILE EST PETITE.",
        "  l'étoile \t est\u00a0petite ",
        "L' étoile est petite .",
        "\ufeffLʼétoile est pe\u00adtite．",
    ],
)
def test_one_sentence_as_people_type_it(typed):
    assert learn_spelling(FRENCH).keys(typed) == ["l", "'", "étoile", "est", "petite"]


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("Jean-Luc's 12.5%?", ["jean", "-", "luc", "'", "s", "12", ".", "5", "%", "?"]),
        ("wait...", ["wait", ".", ".", "."]),
        ("यह मछली है।", ["यह", "मछली", "है"]),
        ("打开TV灯。", ["打", "开", "tv", "灯"]),
        ("ปลานี้", ["ป", "ล", "า", "นี้"]),
        ("می\u200cرود 👍🏽", ["می\u200cرود", "👍🏽"]),
        ("STRASSE Straße ΟΔΟΣ", ["strasse", "strasse", "οδοσ"]),
    ],
)
def test_tokens_in_any_script(sentence, keys):
    assert Spelling().keys(sentence) == keys


def test_turkish_has_two_letters_i():
    spelling = learn_spelling(TURKISH)
    for typed in ("ILIK İYİ", "ılık iyi", "ılık iyi".upper(), "ılık İyi".lower()):
        assert spelling.keys(typed) == ["ılık", "iyi"]
    assert spelling.keys("dır") != spelling.keys("dir")
    assert spelling.join(["iyi", "balık"]) == "İyi balık."


@pytest.mark.parametrize(
    ("lessons", "texts", "sentence"),
    [
        (
            FRENCH,
            ["l'", "", "ovale", "est", "au-dessous", "d", "'", "une croix"],
            "L'ovale est au-dessous d'une croix.",
        ),
        (FRENCH, ["mets", "à", "-7,5", "%", ",", "3", "?"], "Mets à -7,5 %, 3\u00a0?"),
        (["Al's cat naps", "Mia naps"], ["Mia", "'s", "pal"], "Mia's pal"),
        (["call Noor", "text Bo"], ["van Dam", "calls"], "van Dam calls"),
        (["The dog ran.", "cat", "fox"], ["iPhone", "rang"], "iPhone rang."),
        (['say "hi" twice', 'add "milk" now'], ["write", '"', "eggs", '"', "down"], 'write "eggs" down'),
        (["¿Quién viene?", "Ana viene."], ["¿", "él", "?"], "¿Él?"),
        (["狗追猫。", "猫看见狗。"], ["老鼠", "追", "3", "猫"], "老鼠追3猫。"),
        (["狗 追 猫", "猫 追 狗"], ["鼠", "追", "猫"], "鼠 追 猫"),
        (["ता\u095bा पनीर"], ["ताज\u093cा", "मछली"], "ता\u095bा मछली"),
    ],
)
def test_words_are_joined_as_the_lessons_join_theirs(lessons, texts, sentence):
    assert learn_spelling(lessons).join(texts) == sentence


def test_any_script_can_be_written_without_spaces():
    spelling = learn_spelling(["inuganekooou", "nekogainuomiru"])
    assert spelling.keys("ne\u0301ko") == ["n", "é", "k", "o"]
    assert spelling.join(["neko", "ga", "ou"]) == "nekogaou"
    assert not learn_spelling(["the dog barks", "elephant", "crocodile"]).unspaced


def test_contractions_are_undone_and_applied():
    spelling = Spelling(capital=True, contractions=(("de le", "du"), ("de un", "d'un")))
    assert spelling.keys("Du duc D’un dé") == ["de", "le", "duc", "de", "un", "dé"]
    sentence, spans = spelling.layout(["près de", "le", "duc", "de", "un", "dé"])
    assert sentence == "Près du duc d'un dé"
    assert [sentence[start:end] for start, end in spans] == ["Près du", "du", "duc", "d'un", "d'un", "dé"]


@pytest.mark.parametrize(
    ("lesson", "text", "number"),
    [
        ("verse 1,5 litres", "-7,75", "-7.75"),
        ("verse 1,5 litres", "1,125", "1.125"),
        ("verse 1,5 litres", "7.75", None),
        ("pour 1.5 litres", "0.0000001", "1e-07"),
        ("pour 1.5 litres", "7,75", None),
        ("pay 1,200 or 3.5", "1,234,567.5", "1234567.5"),
        ("zahle 1.200 oder 3,5", "12.000", "12000"),
        ("pour 3 litres", "1,000", None),
        ("pour 3 litres", "1.2.3", None),
        ("५ मिनट", "४२", "42"),
    ],
)
def test_numbers_as_the_lessons_write_them(lesson, text, number):
    spelling = learn_spelling([lesson])
    assert spelling.read_number(text) == number
    assert number is None or spelling.write_number(number) == text


def test_spelling_is_plain_data_that_ignores_the_order_of_lessons():
    spelling = learn_spelling(FRENCH + TURKISH)
    assert learn_spelling(reversed(FRENCH + TURKISH)) == spelling
    data = json.loads(json.dumps(spelling.to_data()))
    assert Spelling.from_data(data) == spelling
    for field in data:
        for wrong in (None, 3, [[" ", " "]], [3]):
            with pytest.raises(InvalidInputError):
                Spelling.from_data(data | {field: wrong})


def test_any_text_is_read_the_same_after_it_is_written():
    rng = random.Random(1)
    pieces = [*"aB é'’-.,?\"(1ßİı猫。ปี้ा\t\x1c\0\u200b😀", "e\u0301", "  ", "du ", "2,5"]
    for _ in range(300):
        sentences = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(4)]
        spelling = learn_spelling(sentences[1:])
        assert Spelling.from_data(spelling.to_data()) == spelling
        tokens = spelling.tokens(sentences[0])
        assert [token.key for token in tokens] == spelling.keys(sentences[0])
        assert all(unicodedata.normalize("NFC", sentences[0][start:end]) == text for _, text, start, end in tokens)
        words = [token.text for token in tokens if token.text[0].isalnum()]
        assert spelling.keys(spelling.join(words)) == [key for word in words for key in spelling.word_keys(word)]
        assert spelling.join(words) == spelling.layout(words).sentence
