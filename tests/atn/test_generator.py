from dataclasses import replace

import pytest

from arcspeak_server.atn import Act, Pair, speak, understand
from arcspeak_server.atn import effort as efforts
from arcspeak_server.meaning import OBJECT, Meaning, from_json, read_penman
from arcspeak_server.text import Spelling
from tests.reference.small_atns import (
    ENGLISH,
    atn,
    commands,
    copy,
    head,
    hold,
    jump,
    pop,
    push,
    registers,
    word,
    words,
)

SEEING = read_penman("(v / see :agent (a / cat) :theme (b / owl))")
ADJECTIVES = sorted(word.text for word in ENGLISH.classes["ADJECTIVE"])


def sentences(grammar, meaning, limit=10, **options):
    return [result.sentence for result in speak(grammar, meaning, limit=limit, **options).results]


def reworded(grammar, sentence):
    [reading] = understand(grammar, sentence).results
    return sentences(grammar, reading.meaning, 1, mention=reading.mention)[0]


@pytest.mark.parametrize(
    "sentence",
    [
        "an old dog washes a red owl near polar bears",
        "a cat washes itself",
        "what a cat says owls say a dog washes",
        "a cat tries to try to see a dog",
    ],
)
def test_a_meaning_has_its_one_sentence(sentence):
    [reading] = understand(ENGLISH, sentence).results
    assert sentences(ENGLISH, reading.meaning) == [sentence]


def test_sentences_come_best_first_with_their_mention():
    results = speak(ENGLISH, SEEING, limit=5).results
    assert [(it.sentence, it.score, it.mention) for it in results] == [
        ("a cat sees an owl", 0, (1, 0, 2)),
        ("an owl is seen by a cat", -2, (2, 0, 1)),
    ]


@pytest.mark.parametrize(
    "sentence",
    ["cats say an owl is seen by a cat", "cats say a cat sees an owl", "red old big cats wash dogs near hot fat owls"],
)
def test_the_order_of_mention_is_kept_at_every_depth(sentence):
    assert reworded(ENGLISH, sentence) == sentence


def test_the_order_of_mention_is_no_part_of_a_score():
    results = speak(ENGLISH, SEEING, limit=2, mention=(2, 0, 1, 99)).results
    assert [result.score for result in results] == [-2, 0]


@pytest.mark.parametrize(
    ("meaning", "unsayable"),
    [
        ("(v / see :agent (a / yak) :theme (b / owl :subject-of (m / wooden)))", ("wooden", "yak")),
        ("(v / see :polarity - :agent (a / cat :plural 3) :theme (b / owl))", (":plural 3", ":polarity -")),
        ("(v / see :agent (a / cat :owner (d / dog)) :theme (b / owl))", (":owner",)),
        ("(v / see :agent (a / cat) :theme (b / owl :said (d / dog)))", ("owl", ":said")),
        ("(v / wash :agent (a / cat :plural +) :theme a)", ("wash", ":agent", ":theme")),
    ],
)
def test_a_meaning_is_said_whole_or_refused(meaning, unsayable):
    failure = speak(ENGLISH, read_penman(meaning)).failure
    assert failure.unsayable == unsayable and all(part in failure.message for part in unsayable)


def test_respectively_keeps_several_holds_open():
    clauses = [(1, "first"), (2, "second"), (3, "third")]
    networks = {
        "S": [
            *[hold(state - 1, state, "N", name) for state, name in clauses],
            jump(3, 4, Act.CONCEPT, value="and"),
            *[push(state + 3, state + 4, name, name) for state, name in clauses],
            word(7, 8, "respectively"),
            pop(8),
        ],
        "N": [head(0, 1, "N"), pop(1)],
        **{name: [jump(0, 1, Act.GAP, "agent", name), head(1, 2, "V"), pop(2)] for _, name in clauses},
    }
    grammar = atn(networks, {"N": words("Al", "Bo", "Cy"), "V": words("ran", "sat")})
    meaning = read_penman(
        "(a / and :first (r / ran :agent (x / Cy)) :second (s / sat :agent (y / Al)) :third (t / ran :agent (z / Bo)))"
    )
    assert sentences(grammar, meaning) == ["Cy Al Bo ran sat ran respectively"]
    assert [it.meaning for it in understand(grammar, "Cy Al Bo ran sat ran respectively", limit=2).results] == [meaning]


def modified(adjectives):
    edges = tuple((node, "subject", 0) for node in range(1, len(adjectives) + 1))
    return Meaning(("cat", *adjectives), edges)


@pytest.mark.parametrize("lists", ["loop", "left", "right", "layers"])
def test_many_children_in_one_role_take_little_effort(lists, monkeypatch):
    first, later = registers(layer="1"), registers(layer="2")
    one = push(1, 2, "A", "subject-of")
    layers = [push(0, 0, "A", "subject-of", sends=first), jump(0, 1), replace(one, target=1, sends=later), pop(1)]
    modifiers = {
        "loop": [jump(0, 1), replace(one, target=1), pop(1)],
        "left": [push(0, 1, "M"), jump(0, 1), one, pop(2)],
        "right": [jump(0, 1), one, push(2, 3, "M"), pop(2), pop(3)],
        "layers": layers,
    }
    networks = {"S": [push(0, 1, "M"), head(1, 2, "N"), pop(2)], "M": modifiers[lists], "A": [head(0, 1, "A"), pop(1)]}
    adjectives = tuple(it._replace(registers=first if it.text > "g" else later) for it in words(*ADJECTIVES))
    grammar = atn(networks, {"N": words("cat"), "A": adjectives})
    monkeypatch.setattr(efforts, "MAX_EFFORT", 100_000)
    meaning = modified(ADJECTIVES[::-1])
    order = ADJECTIVES[5:] + ADJECTIVES[:5] if lists == "layers" else ADJECTIVES
    assert sentences(grammar, meaning, 1) == [" ".join([*order, "cat"])]
    found = sentences(grammar, meaning, 4)
    assert len(set(found)) == 4 and {understand(grammar, it).results[0].meaning for it in found} == {meaning}
    assert sentences(grammar, modified(["red"] * 16), 3) == ["red " * 16 + "cat"]
    kept = " ".join([*ADJECTIVES[:4:-1], *ADJECTIVES[4::-1], "cat"])
    assert reworded(grammar, kept) == kept


def test_many_attributes_in_any_order(monkeypatch):
    arcs = [jump(0, 1, Act.CONCEPT, value=OBJECT), pop(1)]
    for state, key in enumerate(ADJECTIVES, 2):
        arcs += [word(1, state, key), copy(state, 1, key, "number")]
    meaning = from_json({key: len(key) for key in ADJECTIVES})
    monkeypatch.setattr(efforts, "MAX_EFFORT", 100_000)
    assert sentences(atn({"S": arcs}, {}), meaning, 1) == [" ".join(f"{key} {len(key)}" for key in ADJECTIVES)]


def test_the_deepest_meaning_needs_no_recursion():
    sentence = "cats see dogs" + " near an owl" * 498
    assert reworded(ENGLISH, sentence) == sentence


@pytest.mark.parametrize(
    ("value", "literal", "expected"),
    [
        (("number",), -2.5, "-2.5"),
        (("number",), 3.0, "3.0"),
        (("float",), 3.0, "3"),
        (("float",), 3, None),
        (("integer",), 2.5, None),
        (("number", "", frozenset(["1"])), 1, None),
        (("number",), "3", None),
        (("number",), True, None),
        (("text",), "McCoy", "McCoy"),
        (("text",), 3, None),
        (("text",), "", None),
        (("text",), " padded", None),
        (("text",), "Bob Jr.", None),
        (("text", "lower"), "McCoy", None),
        (("text", "title"), "Living Room", "living room"),
        (("text", "", frozenset(["the"])), "The room", None),
    ],
)
def test_an_open_value_is_said_only_if_it_reads_back(value, literal, expected):
    answer = speak(commands(*value), from_json({"to": literal}))
    assert [result.sentence for result in answer.results] == ([f"set {expected}"] if expected else [])
    assert bool(answer.failure) == (expected is None)


def test_a_capital_that_would_change_a_value_leads_to_another_wording():
    arcs = [jump(0, 1, Act.CONCEPT, value=OBJECT), word(1, 2, "buy", weight=-1), jump(1, 2), copy(2, 3, "item", "text")]
    grammar = atn({"S": [*arcs, pop(3)]}, {}, spelling=Spelling(capital=True, full_stop="."))
    assert sentences(grammar, from_json({"item": "milk"}), 1) == ["Buy milk."]
    assert sentences(grammar, from_json({"item": "Milk"}), 1) == ["Milk."]


def test_rote_comes_first_and_refuted_never():
    grammar = replace(ENGLISH, rote=(Pair("Whoo!", SEEING), Pair("An owl is seen by a cat.", SEEING)))
    assert sentences(grammar, SEEING) == ["Whoo!", "An owl is seen by a cat.", "a cat sees an owl"]
    grammar = replace(ENGLISH, refuted=(Pair("A cat sees an owl.", SEEING),))
    assert sentences(grammar, SEEING, 1) == ["an owl is seen by a cat"]
    grammar = replace(grammar, refuted=(*grammar.refuted, Pair("an owl is seen by a cat", SEEING)))
    assert "judged wrong" in speak(grammar, SEEING).failure.message


def test_check_cancels_long_work():
    def cancel():
        raise TimeoutError

    [reading] = understand(ENGLISH, "cats see dogs" + " near red old hot fat cats" * 50).results
    with pytest.raises(TimeoutError):
        speak(ENGLISH, reading.meaning, check=cancel)
