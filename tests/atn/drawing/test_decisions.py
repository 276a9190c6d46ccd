from arcspeak_server.atn.choices import Branch, Choices, Condition, Leaf, Option, Question, Register, Test
from arcspeak_server.atn.drawing import decision_lines


def test_a_test_is_printed_with_its_rulings_first():
    vowel = Question(Register(("next",), "start"), frozenset("ae"))
    past = Question(Register((), ":tense"), frozenset({"past"}))
    tables = ({"": {"n'": Option(1)}}, {"": {"ne": Option(1), "": Option(0.5)}})
    tree = Branch(vowel, Leaf(0), Leaf(1, (Condition(past, False, 0.5),)))
    test = Test(((1.0, tree),), tables, rulings=(Leaf(0, (Condition(past, True, 1.0),)),))
    assert decision_lines({"clause": Choices(words={"“ne”": test})}, {}) == [
        "clause: the word for “ne”",
        "  by a verdict, if :tense is past:",
        "    n'",
        "  if next/start is a, e:",
        "    n'",
        "  ne or nothing?   [met only where :tense is not past]",
    ]
