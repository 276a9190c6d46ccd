"""The shapes world in five languages, written without the product's code: random meanings, and their right wordings.

A noun phrase has an article, at most one size, at most one colour, a noun, and at most one relative clause. Each
language adds a difficulty: French has gender, elision and contraction; German case, adjective endings and verb-final
clauses; Japanese clauses before the noun and no spaces; Russian case endings on nouns and no copula.
"""

import itertools
import random
import re
from typing import NamedTuple

import penman

SHAPES = ("square", "circle", "triangle", "oval", "star", "cross")
SIZES = ("large", "small")
COLOURS = ("red", "blue", "green", "orange")
PROPERTIES = SIZES + COLOURS
RELATIONS = ("above", "right-of")
PLACES = tuple(itertools.product(RELATIONS, ("subject", "object")))
"""A relation with the role of the shape that is spoken of: the object of `above` is below."""


class Shape(NamedTuple):
    concept: str
    definite: bool
    predicates: tuple["Predicate", ...]


class Predicate(NamedTuple):
    """What is said of a shape: a property, or its role in a relation to another."""

    concept: str
    role: str = "subject"
    other: Shape | None = None


def _table(keys, words):
    return dict(zip(keys, words.split(", "), strict=True))


class English:
    property_clauses = True
    places = _table(PLACES, "above, below, to the right of, to the left of")

    def phrase(self, shape, adjectives, clause, case):
        words = " ".join([*adjectives, shape.concept])
        article = "the" if shape.definite else "an" if words[0] in "aeiou" else "a"
        return f"{article} {words}" + (f" which is {clause}" if clause else "")

    def quality(self, concept, shape):
        return concept

    def case(self, place):
        return 0

    def place(self, place, phrase):
        return f"{self.places[place]} {phrase}"

    def sentence(self, subject, predicate, located):
        return f"{subject} is {predicate}."


class French(English):
    nouns = _table(SHAPES, "carré, cercle, triangle, ovale, étoile, croix")
    adjectives = _table(PROPERTIES, "grand, petit, rouge, bleu, vert, orange")
    places = _table(PLACES, "au-dessus, au-dessous, à droite, à gauche")
    feminine = ("star", "cross")

    def phrase(self, shape, adjectives, clause, case):
        before = [self.quality(it, shape) for it in adjectives if it in SIZES]
        after = [self.quality(it, shape) for it in adjectives if it in COLOURS]
        words = " ".join([*before, self.nouns[shape.concept], *after])
        articles = ("le ", "la ") if shape.definite else ("un ", "une ")
        article = "l'" if shape.definite and words[0] in "oé" else articles[shape.concept in self.feminine]
        return article + words + (f" qui est {clause}" if clause else "")

    def quality(self, concept, shape):
        word = self.adjectives[concept]
        return word + "e" * (shape.concept in self.feminine and word[-1] != "e")

    def place(self, place, phrase):
        joined = re.sub("^de le ", "du ", re.sub("^de un", "d'un", f"de {phrase}"))
        return f"{self.places[place]} {joined}"

    def sentence(self, subject, predicate, located):
        return f"{subject} est {predicate}."


class German(English):
    nouns = _table(SHAPES, "Quadrat, Kreis, Dreieck, Ellipse, Stern, Kreuz")
    genders = dict(zip(SHAPES, (2, 0, 2, 1, 0, 2), strict=True))
    adjectives = _table(PROPERTIES, "groß, klein, rot, blau, grün, orangefarben")
    places = _table(PLACES, "über, unter, rechts von, links von")
    definite = (("der", "die", "das"), ("dem", "der", "dem"))
    indefinite = (("ein", "eine", "ein"), ("einem", "einer", "einem"))

    def phrase(self, shape, adjectives, clause, case):
        gender = self.genders[shape.concept]
        article = (self.definite if shape.definite else self.indefinite)[case][gender]
        ending = "en" if case else "e" if shape.definite else ("er", "e", "es")[gender]
        words = " ".join([article, *(self.adjectives[it] + ending for it in adjectives), self.nouns[shape.concept]])
        return words + (f", {self.definite[0][gender]} {clause} ist," if clause else "")

    def quality(self, concept, shape):
        return self.adjectives[concept]

    def case(self, place):
        return 1

    def sentence(self, subject, predicate, located):
        return f"{subject} ist {predicate.rstrip(',')}."


class Japanese(English):
    property_clauses = False
    nouns = _table(SHAPES, "四角, 丸, 三角, 楕円, 星, 十字")
    adjectives = _table(PROPERTIES, "大きい, 小さい, 赤い, 青い, 緑の, オレンジの")
    places = _table(PLACES, "上, 下, 右, 左")

    def phrase(self, shape, adjectives, clause, case):
        words = ["その" if shape.definite else "一つの", *map(self.adjectives.get, adjectives)]
        return (f"{clause}ある" if clause else "") + "".join(words) + self.nouns[shape.concept]

    def quality(self, concept, shape):
        return self.adjectives[concept].removesuffix("の")

    def place(self, place, phrase):
        return f"{phrase}の{self.places[place]}に"

    def sentence(self, subject, predicate, located):
        return f"{subject}は{predicate}{'あります' if located else 'です'}。"


class Russian(English):
    """Forms are listed as nominative, instrumental and genitive; the masculine three, then the feminine."""

    nouns = _table(SHAPES, "квадрат, круг, треугольник, овал, звезд, крест")
    places = _table(PLACES, "над, под, справа от, слева от")
    hard = "ый ым ого ая ой ой"
    adjectives = {
        "large": ("больш", "ой им ого ая ой ой"),
        "small": ("маленьк", "ий им ого ая ой ой"),
        "red": ("красн", hard),
        "blue": ("син", "ий им его яя ей ей"),
        "green": ("зелён", hard),
        "orange": ("оранжев", hard),
        "definite": ("эт", "от им ого а ой ой"),
        "indefinite": ("од", "ин ним ного на ной ной"),
        "which": ("котор", hard),
    }

    def phrase(self, shape, adjectives, clause, case):
        words = [self.quality(it, shape, case) for it in ["definite" if shape.definite else "indefinite", *adjectives]]
        noun = self.nouns[shape.concept] + ("", "ом", "а", "а", "ой", "ы")[self._form(shape, case)]
        relative = f", {self.quality('which', shape)} {clause.rstrip(',')}," if clause else ""
        return " ".join([*words, noun]) + relative

    def quality(self, concept, shape, case=0):
        stem, endings = self.adjectives[concept]
        return stem + endings.split()[self._form(shape, case)]

    def case(self, place):
        return 1 + RELATIONS.index(place[0])

    def sentence(self, subject, predicate, located):
        return f"{subject} {predicate.rstrip(',')}."

    def _form(self, shape, case):
        return case + 3 * (shape.concept == "star")


LANGUAGES = {"en": English(), "fr": French(), "de": German(), "ja": Japanese(), "ru": Russian()}


def wordings(language, meaning):
    """Every right sentence for a meaning in PENMAN, sorted: none if it is not a meaning of this world."""
    rules, graph = LANGUAGES[language], penman.decode(meaning)
    try:
        statements = _Reader(graph).statements()
    except ValueError:
        return []
    sentences = [
        rules.sentence(subject, said, predicate.other is not None)
        for shape, predicate in statements
        for subject in _phrases(rules, shape, 0)
        for said in _predicates(rules, shape, predicate)
    ]
    return sorted({sentence[0].upper() + sentence[1:] for sentence in sentences})


def _phrases(rules, shape, case):
    clauses = [at for at, it in enumerate(shape.predicates) if it.other or rules.property_clauses]
    for clause in [None, *clauses]:
        rest = [it.concept for at, it in enumerate(shape.predicates) if at != clause]
        sizes, colours = [it for it in rest if it in SIZES], [it for it in rest if it in COLOURS]
        if len(sizes) <= 1 and len(colours) <= 1 and len(sizes + colours) == len(rest):
            for said in [""] if clause is None else _predicates(rules, shape, shape.predicates[clause]):
                yield rules.phrase(shape, sizes + colours, said, case)


def _predicates(rules, shape, predicate):
    if predicate.other is None:
        return [rules.quality(predicate.concept, shape)]
    place = predicate.concept, predicate.role
    return [rules.place(place, phrase) for phrase in _phrases(rules, predicate.other, rules.case(place))]


class _Reader:
    """Raises ValueError at anything that the world lacks."""

    def __init__(self, graph):
        self.top, self.edges, self.attributes = graph.top, graph.edges(), graph.attributes()
        self.concepts = {node: concept for node, _, concept in graph.instances()}
        if len(self.edges) != len(self.concepts) - 1:
            raise ValueError("not a tree")

    def statements(self):
        arguments = self.arguments(self.top)
        return [(self.shape(node, self.top), self.predicate(self.top, role)) for role, node in arguments.items()]

    def arguments(self, node):
        concept, edges = self.concepts[node], [edge for edge in self.edges if node in (edge.source, edge.target)]
        roles = [":object", ":subject"] if concept in RELATIONS else [":subject"] if concept in PROPERTIES else None
        described = any(it.source == node for it in self.attributes)
        if described or sorted(it.role for it in edges) != roles or any(it.target == node for it in edges):
            raise ValueError("not a predicate")
        return {edge.role[1:]: edge.target for edge in edges}

    def predicate(self, node, role):
        others = [self.shape(it, node) for its_role, it in self.arguments(node).items() if its_role != role]
        return Predicate(self.concepts[node], role, *others)

    def shape(self, node, parent):
        attributes = [(it.role, it.target) for it in self.attributes if it.source == node]
        known = attributes in ([(":definite", "+")], [(":definite", "-")]) and self.concepts[node] in SHAPES
        if not known or any(edge.source == node for edge in self.edges):
            raise ValueError("not a shape")
        edges = [edge for edge in self.edges if edge.target == node and edge.source != parent]
        predicates = tuple(self.predicate(edge.source, edge.role[1:]) for edge in edges)
        return Shape(self.concepts[node], attributes[0][1] == "+", predicates)


def random_meaning(rng, depth=1):
    """PENMAN text, with relations nested in relative clauses at most `depth` deep."""
    numbers = itertools.count()

    def node(concept, *parts):
        return f"(x{next(numbers)} / {' '.join([concept, *parts])})"

    def shape(depth):
        parts = [f":definite {rng.choice('+-')}"]
        parts += [f":subject-of {node(rng.choice(kind))}" for kind in (SIZES, COLOURS) if rng.random() < 0.4]
        if depth and rng.random() < 0.25:
            role, other = rng.sample(["subject", "object"], 2)
            parts.append(f":{role}-of {node(rng.choice(RELATIONS), f':{other} {shape(depth - 1)}')}")
        return node(rng.choice(SHAPES), *parts)

    if rng.random() < 0.3:
        return node(rng.choice(PROPERTIES), f":subject {shape(depth)}")
    return node(rng.choice(RELATIONS), f":subject {shape(depth)}", f":object {shape(depth)}")


def meanings(count, seed, depth=1):
    rng = random.Random(f"meanings {seed}")
    return [random_meaning(rng, depth) for _ in range(count)]


def lessons(language, count, seed, depth=1):
    """Pairs of a sentence and its meaning. One seed gives the same meanings in every language."""
    rng = random.Random(f"wordings {seed}")
    return [(rng.choice(wordings(language, meaning)), meaning) for meaning in meanings(count, seed, depth)]
