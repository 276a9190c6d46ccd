import itertools
import pickle
import random
from collections import defaultdict

import pytest

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import MAX_DEPTH, Link, Meaning, make_meaning, read_penman, unfold
from tests.reference.random_meanings import random_meaning, shuffled


def parts(meaning):
    return meaning.concepts, meaning.edges, meaning.attributes


def brute_force_form(meaning):
    def renumbered(new):
        return (
            sorted(zip(new, meaning.concepts, strict=True)),
            sorted((new[source], role, new[target]) for source, role, target in meaning.edges),
            sorted((new[node], role, value) for node, role, value in meaning.attributes),
        )

    return repr(min(renumbered((0, *rest)) for rest in itertools.permutations(range(1, len(meaning.concepts)))))


def under_a_hub(size, pairs):
    """Nodes that only the given undirected edges can tell apart."""
    edges = [(0, "has", node + 1) for node in range(size)]
    edges += [(a + 1, "to", b + 1) for pair in pairs for a, b in (pair, pair[::-1])]
    return Meaning(("n",) * (size + 1), tuple(edges))


def rings(*sizes):
    starts = itertools.accumulate(sizes, initial=0)
    pairs = [(at + i, at + (i + 1) % size) for at, size in zip(starts, sizes, strict=False) for i in range(size)]
    return under_a_hub(sum(sizes), pairs)


def torus(steps):
    cells = itertools.product(range(4), range(4), steps)
    return under_a_hub(16, {tuple(sorted((4 * x + y, 4 * ((x + a) % 4) + (y + b) % 4))) for x, y, (a, b) in cells})


def test_variables_edge_order_and_direction_of_writing_do_not_matter():
    one = read_penman("(w / want :agent (b / boy) :goal (r / run :agent b))")
    other = read_penman("(a / want :goal (b / run) :agent (c / boy :agent-of b))")
    assert one == other
    assert hash(one) == hash(other)
    assert pickle.loads(pickle.dumps(one)) == other


@pytest.mark.parametrize(
    "other",
    [
        "(v / see :agent (a / dog :n 5) :patient a)",
        "(v / see :agent (a / cat :n 5) :patient (b / cat :n 5))",
        "(v / see :agent (a / cat :n 5) :theme a)",
        "(v / see :agent (a / cat :n 5) :patient-of a)",
        "(v / see :agent (a / cat :n 5.0) :patient a)",
        '(v / see :agent (a / cat :n "5") :patient a)',
        "(v / see :agent (a / cat :n 5 :n 5) :patient a)",
        "(v / see :n 5 :agent (a / cat) :patient a)",
        "(a / cat :n 5 :agent-of (v / see :patient a))",
    ],
)
def test_one_difference_makes_another_meaning(other):
    assert read_penman("(v / see :agent (a / cat :n 5) :patient a)") != read_penman(other)


def test_equality_is_isomorphism():
    rng = random.Random(1)
    forms, keys = defaultdict(set), defaultdict(set)
    for _ in range(1500):
        meaning = random_meaning(rng, rng.randint(1, 5), rng.randrange(3), ["a"], ["r"], ["+"])
        form = brute_force_form(meaning)
        forms[meaning.key].add(form)
        keys[form].add(meaning.key)
        assert brute_force_form(meaning.canonical()) == form
    assert 300 < len(keys) < 1200
    assert all(len(alike) == 1 for alike in [*forms.values(), *keys.values()])


def test_equal_meanings_have_one_canonical_form_and_one_tree():
    def outline(meaning, tree, node=0):
        children = sorted((link, outline(meaning, tree, child)) for link, child in tree.children[node])
        return meaning.concepts[node], children, sorted(link for link, _ in tree.shares[node])

    rng = random.Random(2)
    for _ in range(400):
        meaning = random_meaning(rng, rng.randint(1, 14), rng.randrange(6), ["a"], rng.choice(["r", "rs"]))
        twin = shuffled(rng, meaning)
        assert parts(twin.canonical()) == parts(meaning.canonical())
        tree = unfold(meaning)
        assert outline(meaning, tree) == outline(twin, unfold(twin))
        assert sum(map(len, tree.children + tree.shares)) == len(meaning.edges)
        assert sorted(tree.order) == list(range(len(meaning.concepts)))


def test_graphs_in_which_every_node_looks_alike_are_told_apart():
    rng = random.Random(3)
    graphs = [
        rings(12),
        rings(6, 6),
        rings(3, 3, 6),
        rings(3, 4, 5),
        rings(100),
        torus([(0, 1), (0, 2), (1, 0), (2, 0)]),  # the rook's graph and Shrikhande's, which counting cannot tell apart
        torus([(0, 1), (1, 0), (1, 1)]),
        under_a_hub(30, itertools.combinations(range(30), 2)),
        under_a_hub(301, [(0, node) for node in range(1, 301)]),
    ]
    for _ in range(30):
        order = rng.sample(range(12), 12)
        graphs.append(
            under_a_hub(12, [(i, (i + 1) % 12) for i in range(12)] + list(zip(order[:6], order[6:], strict=True)))
        )
    assert len(set(graphs[:9])) == 9
    for graph in graphs:
        assert parts(shuffled(rng, graph).canonical()) == parts(graph.canonical())


def test_a_controlled_subject_belongs_to_the_upper_clause():
    meaning = read_penman("(w / want :goal (r / run :agent (b / boy)) :agent b)")
    tree = unfold(meaning)
    assert tree.parent == [-1, 0, 0]
    assert tree.shares[1] == [(Link("agent"), 2)]


def test_a_relative_clause_hangs_from_its_upper_verb():
    for upper, lower in ("want", "run"), ("ask", "go"):
        meaning = read_penman(f"(b / boy :agent-of (r / {lower} :goal-of (w / {upper} :agent b)))")
        assert unfold(meaning).children[0] == [(Link("agent", True), 2)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([[]], "no nodes"),
        ([["a", ""], [(0, "r", 1)]], "no concept"),
        ([["a"], [(0, "r", 1)]], "node 1"),
        ([["a"], [], [(-1, "r", "5")]], "node -1"),
        ([["a", "b"]], "'b' is not connected"),
        ([["a", "b", "c"], [(1, "r", 2), (2, "r", 1)]], "'b' is not connected"),
        ([["a"], [], [(0, "r", "two words")]], "double quotes"),
        ([["a"], [], [(0, "r", "")]], "double quotes"),
        ([["a"], [], [(0, "r", '"open')]], "quote"),
    ],
)
def test_untrusted_parts_are_checked(arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        make_meaning(*arguments)


def test_depth_is_limited():
    def chain(size):
        return make_meaning(["a"] * size, [(node, "r", node + 1) for node in range(size - 1)])

    assert len(chain(MAX_DEPTH).canonical().concepts) == MAX_DEPTH
    with pytest.raises(LimitError, match=f"depth.*limit of {MAX_DEPTH}"):
        chain(MAX_DEPTH + 1)
