"""Seeded random meanings, JSON values and damaged texts, for property tests."""

from arcspeak_server.meaning import Meaning, literal

AWKWARD_TEXTS = (
    *("", " ", "a b", "part-of", "-of", "50%", "%20", "x0", "x1", "xx2", "5", "true", "{}", "[]", "first", "rest"),
    *('"', "\\", "a\nb", "\u2028", "\0", "(", ")", "/", ":", "~e.1", "#", "a;b", "a,b", "@id", "@ref", "é", "猫", "😀"),
    *("subject", "object"),
)
SCALARS = (None, True, False, 0, -3, 10**30, 5.0, -0.0, 2.5, 1e-7, 1e22, *AWKWARD_TEXTS)


def random_meaning(rng, size, extra_edges, concepts=("a", "b"), roles=("r", "s"), literals=("+", "-")):
    edges = []
    for node in range(1, size):
        ends = rng.sample([node, rng.randrange(node)], 2)
        edges.append((ends[0], rng.choice(roles), ends[1]))
    edges += [(rng.randrange(size), rng.choice(roles), rng.randrange(size)) for _ in range(extra_edges)]
    attributes = [(rng.randrange(size), rng.choice(roles), rng.choice(literals)) for _ in range(rng.randrange(3))]
    return Meaning(tuple(rng.choice(concepts) for _ in range(size)), tuple(edges), tuple(attributes))


def awkward_meaning(rng):
    literals = [*map(literal, SCALARS), "+", "x0", "x1", "xx1", "p1", "a;b"]
    concepts = [*AWKWARD_TEXTS[1:], *["{}", "[]"] * 8]
    return random_meaning(rng, rng.randint(1, 6), rng.choice([0, 0, 1, 3]), concepts, AWKWARD_TEXTS, literals)


def shuffled(rng, meaning):
    """The same meaning, renumbered and reordered."""
    size = len(meaning.concepts)
    new = [0, *rng.sample(range(1, size), size - 1)]
    edges = [(new[source], role, new[target]) for source, role, target in meaning.edges]
    attributes = [(new[node], role, value) for node, role, value in meaning.attributes]
    return Meaning(
        tuple(concept for _, concept in sorted(zip(new, meaning.concepts, strict=True))),
        tuple(rng.sample(edges, len(edges))),
        tuple(rng.sample(attributes, len(attributes))),
    )


def random_json(rng, depth=3):
    def value():
        kind = rng.randrange(4) if depth else 0
        if kind < 2:
            return rng.choice(SCALARS)
        inner = random_json(rng, depth - 1)
        return inner if kind == 2 else list(inner.values())

    return {key: value() for key in rng.sample(AWKWARD_TEXTS, rng.randrange(4))}


def damaged(rng, text):
    pieces = (*AWKWARD_TEXTS, *"{}[],=\t\n", "\\ud800", "\\u12", "1e999", "NaN", "9" * 5000, "null", "[[", "::snt")
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        copied = text[rng.randrange(len(text) + 1) :][: rng.randrange(20)]
        text = text[:start] + rng.choice([rng.choice(pieces), copied, ""]) + text[start + rng.choice([0, 0, 1, 5]) :]
    return text
