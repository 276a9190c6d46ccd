import json
import random
from pathlib import Path

import penman
import pytest

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import (
    MAX_DEPTH,
    MAX_NODES,
    from_ham,
    from_json,
    ham_links,
    is_json,
    read_ham,
    read_meaning,
    read_penman,
    to_ham,
    to_json,
    write_ham,
    write_json,
    write_penman,
)
from tests.reference.random_meanings import awkward_meaning, damaged, random_json, random_meaning

ABOVE = "(p / above :subject (c / circle :definite + :subject-of (r / red)) :object (s / square :near c))"


def through_ham(meaning, separator="\n"):
    return from_ham(read_ham(write_ham(to_ham(meaning), separator)))


def test_every_meaning_comes_back_from_every_notation():
    rng = random.Random(1)
    for _ in range(800):
        meaning = awkward_meaning(rng)
        assert len(str(meaning).splitlines()) == 1
        assert read_meaning(str(meaning)) == meaning
        assert read_meaning(write_json(meaning)) == meaning
        assert through_ham(meaning, rng.choice(["\n", "; "])) == meaning


def test_every_json_object_comes_back_with_its_types_even_through_penman():
    rng = random.Random(2)
    for _ in range(500):
        value = random_json(rng)
        meaning = read_penman(str(from_json(value)))
        assert is_json(meaning)
        assert json.dumps(to_json(meaning), sort_keys=True) == json.dumps(value, sort_keys=True)


def test_the_penman_library_reads_what_we_write_and_the_reverse():
    rng = random.Random(3)
    for _ in range(200):
        meaning = random_meaning(rng, rng.randint(1, 7), 0, literals=["+", "5", '"a (b) \\" c"'])
        text, order = write_penman(meaning)
        graph = penman.decode(text)
        nodes = {f"x{number}": node for number, node in enumerate(order)}
        assert {nodes[name]: concept for name, _, concept in graph.instances()} == dict(enumerate(meaning.concepts))
        assert sorted((nodes[a], role[1:], nodes[b]) for a, role, b in graph.edges()) == sorted(meaning.edges)
        assert read_penman(penman.encode(graph, indent=2)) == meaning


def test_penman_as_corpora_write_it():
    text = '# ::snt Hi\n(s / say-01~e.1\n   :ARG0~e.0 i\n   # a note\n   :n 1.50 :url "a/b#c"~e.2 :ARG1(i/i))'
    assert read_meaning(text) == read_penman('(s / say-01 :ARG0 (x / i) :ARG1 x :n 1.5 :url "a/b#c")')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("dog", "starts with"),
        ("[1]", "starts with"),
        ("(a / b) (c / d)", "followed by more text"),
        ("(a / b) :r c", "followed by more text"),
        ("(a / b) junk", "followed by more text"),
        ("(a / b))", "too many"),
        ("(a / b :r (c / d)", r"lacks a '\)'"),
        ("(a / b :r (a / c))", "'a' is defined twice"),
        ("(a)", "variable and a concept"),
        ("(a / b :r (c))", "variable and a concept"),
        ("(a / )", "variable and a concept"),
        ('(a / "")', "empty concept"),
        ("(a / ice cream)", "expected a role"),
        ("(a / b (c / d))", "expected a role"),
        ("(a / b :r)", "no value"),
        ("(a / b :role :s c)", "no value"),
        ('(a / b :r "c)', "not closed"),
        ('(a / b :r "\\q")', "bad escape"),
        ('(a / b :r "\\ud800")', "surrogate"),
        ("(a / b :r 1e999)", "finite"),
        ('{"a": 1, "a": 2}', "'a' appears twice"),
        ('{"a": NaN}', "finite"),
        ('{"a": 1} x', "bad JSON at character 10"),
        ('{"@concept": "a", "r": {"@ref": 1}}', "no object has"),
    ],
)
def test_a_malformed_meaning_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_meaning(text)


def nested_penman(depth):
    return " :r ".join(f"(x{level} / a" for level in range(depth)) + ")" * depth


def nested_json(depth):
    return '{"a": ' * depth + "1" + "}" * depth


@pytest.mark.parametrize("nested", [nested_penman, nested_json, lambda size: json.dumps({"a": [0] * (size - 1)})])
def test_the_deepest_meaning_works_everywhere_and_a_deeper_one_names_the_limit(nested):
    meaning = read_meaning(nested(MAX_DEPTH))
    assert read_meaning(str(meaning)) == read_meaning(write_json(meaning)) == through_ham(meaning) == meaning
    for depth in (MAX_DEPTH + 1, 20_000):
        with pytest.raises(LimitError, match=r"limit of \d+"):
            read_meaning(nested(depth))


def test_size_is_limited():
    with pytest.raises(LimitError, match=f"nodes.*{MAX_NODES}"):
        read_penman("(top / a" + "".join(f" :r (x{node} / a)" for node in range(MAX_NODES)) + ")")


def test_ham_shows_each_proposition_with_its_origin():
    assert write_ham(to_ham(read_penman(ABOVE))).splitlines() == [
        "main p1 node: S x2, P (R (W above), O x1)",
        "p2 concept: S x1, P (W square)",
        "p3 role: S x1, P (R (W near), O x2)",
        "p4 concept: S x2, P (W circle)",
        "p5 attribute: S x2, P (R (W definite), O +)",
        "p6 node: S x2, P (W red)",
    ]


def test_ham_links():
    links = set(ham_links(to_ham(read_penman("(p / above :subject (c / dot) :object (s / dot))"))))
    assert {
        ("p1", "S", "x2"),
        ("p1", "P", "p1'"),
        ("p1'", "R", "c1"),
        ("p1'", "O", "x1"),
        ("c1", "W", '"above"'),
    } < links
    assert {("p2", "P", "c2"), ("p3", "P", "c2"), ("c2", "W", '"dot"')} < links


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p concept: S x, P (W dot)", "one proposition marked main"),
        ("main p concept: S x", "expected a HAM proposition"),
        ("main p node: S x, P (W red)", "'x' is neither"),
        ("main p concept: S x, P (W dot); q concept: S x, P (W red)", "two concepts"),
        ("main p concept: S x, P (W dot); p concept: S y, P (W dot)", "two propositions"),
        ("main p concept: S x, P (W dot); q concept: S y, P (W dot)", "not connected"),
        ("main p concept: S x, P (W dot); q role: S x, P (W near)", "lacks an object"),
        ("p concept: S x, P (W dot); main q role: S x, P (R (W near), O x)", "main proposition must be"),
    ],
)
def test_a_malformed_ham_network_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        from_ham(read_ham(text))


@pytest.mark.parametrize(
    ("write", "read"),
    [
        (str, read_meaning),
        (write_json, read_meaning),
        (lambda meaning: write_ham(to_ham(meaning)), lambda text: from_ham(read_ham(text))),
    ],
)
def test_damaged_text_is_refused_cleanly_or_is_a_sound_meaning(write, read):
    rng = random.Random(4)
    accepted = 0
    for _ in range(1500):
        text = damaged(rng, write(awkward_meaning(rng) if rng.random() < 0.7 else from_json(random_json(rng))))
        try:
            meaning = read(text)
        except (InvalidInputError, LimitError) as error:
            assert len(str(error).encode()) < 500
            continue
        accepted += 1
        assert read(write(meaning)) == read_penman(str(meaning).encode().decode()) == meaning
    assert 50 < accepted < 1000


def test_each_pair_of_examples_in_the_manual_is_one_meaning():
    page = (Path(__file__).parents[2] / "docs" / "meanings.md").read_text(encoding="utf-8")
    _, plain, graph, ham = page.split("## Limits")[0].split("```")[1::2]
    for block in (plain, graph):
        first, second = block.strip().splitlines()
        assert read_meaning(first) == read_meaning(second)
    first, second = ham.strip().split("\n\n")
    assert write_ham(to_ham(read_meaning(first))) == second
