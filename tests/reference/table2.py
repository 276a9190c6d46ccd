"""The language of Anderson's Table 2, in English and French, written out by rule. It shares no code with the product.

    S -> NP PRED        NP -> DET (Size) (Color) Shape (which PRED)        PRED -> is ADJ | is Relation NP

A sentence is a `Sentence` value, which `english`, `french` and `penman` write out.
"""

import itertools
import re
from typing import NamedTuple

ARTICLES = ("the", "a")
SIZES = ("large", "small")
COLORS = ("red", "blue")
SHAPES = ("square", "circle")
RELATIONS = {  # wording: concept, and the role of the noun phrase that comes first
    "above": ("above", "subject"),
    "below": ("above", "object"),
    "right-of": ("right-of", "subject"),
    "left-of": ("right-of", "object"),
}
FRENCH = {
    "the": "le",
    "a": "un",
    "large": "grand",
    "small": "petit",
    "red": "rouge",
    "blue": "bleu",
    "square": "carré",
    "circle": "cercle",
    "above": "au-dessus de",
    "below": "au-dessous de",
    "right-of": "à droite de",
    "left-of": "à gauche de",
}


class Predicate(NamedTuple):
    word: str
    other: "NounPhrase | None" = None


class NounPhrase(NamedTuple):
    article: str
    size: str
    color: str
    shape: str
    clause: Predicate | None = None


class Sentence(NamedTuple):
    topic: NounPhrase
    predicate: Predicate


def plain_noun_phrases():
    return [NounPhrase(*words) for words in itertools.product(ARTICLES, ("", *SIZES), ("", *COLORS), SHAPES)]


def relation_sentences():
    """The 5,184 sentences that LAS has after its fourth lesson."""
    phrases = plain_noun_phrases()
    return [Sentence(a, Predicate(word, b)) for a, word, b in itertools.product(phrases, RELATIONS, phrases)]


def plain_sentences():
    """Every sentence without a relative clause."""
    adjectives = [Sentence(topic, Predicate(word)) for topic in plain_noun_phrases() for word in SIZES + COLORS]
    return relation_sentences() + adjectives


def random_sentence(rng, depth):
    """A sentence whose relative clauses nest exactly `depth` deep."""
    if depth and rng.random() < 0.5:
        return Sentence(_random_phrase(rng, rng.randint(0, depth)), _random_predicate(rng, depth))
    return Sentence(_random_phrase(rng, depth), _random_predicate(rng, 0))


def _random_phrase(rng, depth):
    clause = _random_predicate(rng, depth - 1) if depth else None
    return NounPhrase(*map(rng.choice, (ARTICLES, ("", *SIZES), ("", *COLORS), SHAPES)), clause)


def _random_predicate(rng, depth):
    if depth or rng.random() < 0.5:
        return Predicate(rng.choice(list(RELATIONS)), _random_phrase(rng, depth))
    return Predicate(rng.choice(SIZES + COLORS))


def english(sentence):
    def phrase(np):
        return [np.article, np.size, np.color, np.shape, *(["which", *predicate(np.clause)] if np.clause else [])]

    def predicate(pred):
        return ["is", pred.word, *(phrase(pred.other) if pred.other else [])]

    return " ".join(filter(None, phrase(sentence.topic) + predicate(sentence.predicate))).capitalize() + "."


def french(sentence):
    def phrase(np):
        return [np.article, np.size, np.shape, np.color, *(["qui", *predicate(np.clause)] if np.clause else [])]

    def predicate(pred):
        return ["est", pred.word, *(phrase(pred.other) if pred.other else [])]

    text = " ".join(FRENCH.get(word, word) for word in phrase(sentence.topic) + predicate(sentence.predicate) if word)
    return text.replace(" de le ", " du ").replace(" de un ", " d'un ").capitalize() + "."


def penman(sentence):
    variables = (f"v{number}" for number in itertools.count())

    def phrase(np):
        parts = [f":subject-of ({next(variables)} / {word})" for word in (np.size, np.color) if word]
        if np.clause:
            role, body = predicate(np.clause)
            parts.append(f":{role}-of ({body})")
        return "(" + " ".join([f"{next(variables)} / {np.shape}", *parts]) + ")"

    def predicate(pred):
        concept, role = RELATIONS.get(pred.word, (pred.word, "subject"))
        other = f" :{'object' if role == 'subject' else 'subject'} {phrase(pred.other)}" if pred.other else ""
        return role, f"{next(variables)} / {concept}{other}"

    role, body = predicate(sentence.predicate)
    return f"({body} :{role} {phrase(sentence.topic)})"


def read_english(text):
    """The `Sentence` that the text is, or None if Table 2 does not allow it."""
    return _read(text, text.lower(), ("size", "color", "shape"), english)


def read_french(text):
    words = text.lower().replace(" du ", " de le ").replace(" d'un ", " de un ")
    for ours, theirs in [*FRENCH.items(), ("which", "qui"), ("is", "est")]:
        words = re.sub(rf"(?<!\S){theirs}\b", ours, words)
    return _read(text, words, ("size", "shape", "color"), french)


def _read(text, words, order, write):
    """Reads loosely, then requires that the result is written exactly as the text was."""
    rest = words.removesuffix(".").split()

    def take(choices):
        return rest.pop(0) if rest and rest[0] in choices else ""

    def phrase():
        article = take(ARTICLES)
        parts = {name: take({"size": SIZES, "color": COLORS, "shape": SHAPES}[name]) for name in order}
        if not (article and parts["shape"]):
            raise ValueError(text)
        return NounPhrase(article, **parts, clause=predicate() if take(["which"]) else None)

    def predicate():
        word = take(["is"]) and take([*RELATIONS, *SIZES, *COLORS])
        if not word:
            raise ValueError(text)
        return Predicate(word, phrase() if word in RELATIONS else None)

    try:
        sentence = Sentence(phrase(), predicate())
    except ValueError:
        return None
    return sentence if write(sentence) == text else None


STUDIED = [
    read_english(text)
    for text in (
        "The red square is above the red circle.",
        "The square is below the circle.",
        "A large blue square is left-of the small red square.",
        "A small square is right-of a large square.",
        "The square which is above the red circle is red.",
        "The circle which is red is small.",
        "The circle which is right-of the circle is blue.",
        "The circle which is blue is large.",
        "The square is above the circle which is left-of the blue circle.",
        "The blue square is right-of the square which is below the circle.",
        "The circle which is small is right-of the circle which is large.",
    )
]
"""The 11 sentences of Table 2 (Anderson 1977), in order."""
