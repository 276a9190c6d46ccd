"""English Foods as a programmer would write it for Lark and for NLTK, and a supply of distinct sentences in it.

Only the feature grammar checks agreement. The peers give parse trees, where Arcspeak goes on to build the meaning.
"""

import random

import lark
import nltk

ADJECTIVES = ["fresh", "warm", "Italian", "expensive", "delicious", "boring"]
NUMBERS = {
    "sg": (["this", "that"], ["wine", "cheese", "fish", "pizza"], ["is"]),
    "pl": (["these", "those"], ["wines", "cheeses", "fish", "pizzas"], ["are"]),
}


def sentences(count):
    rng = random.Random(0)

    def quality():
        return ["very"] * rng.choice([0, 0, 0, 1]) + [rng.choice(ADJECTIVES)]

    found = {}
    while len(found) < count:
        determiner, noun, copula = map(rng.choice, NUMBERS[rng.choice(["sg", "pl"])])
        modifiers = [word for _ in range(rng.randrange(4)) for word in quality()]
        found[" ".join([determiner, *modifiers, noun, copula, *quality()])] = None
    return rng.sample(list(found), count)


def _any(words):
    return " | ".join(f'"{word}"' for word in dict.fromkeys(words))


def parsers():
    """By name, a function that gives a sentence's first parse."""
    determiners, nouns, copulas = (_any(one + many) for one, many in zip(*NUMBERS.values(), strict=True))
    ebnf = f"""
        start: item COPULA quality
        item: DETERMINER quality* NOUN
        quality: "very" quality | ADJECTIVE
        DETERMINER: {determiners}
        NOUN: {nouns}
        COPULA: {copulas}
        ADJECTIVE: {_any(ADJECTIVES)}
        %ignore " "
    """
    quality = f'Quality -> "very" Quality | {_any(ADJECTIVES)}'
    plain = [
        "S -> Det Kind Cop Quality",
        f"Kind -> Quality Kind | {nouns}",
        f"Det -> {determiners}",
        f"Cop -> {copulas}",
    ]
    agreeing = ["S -> Det[N=?n] Kind[N=?n] Cop[N=?n] Quality", "Kind[N=?n] -> Quality Kind[N=?n]"]
    for number, classes in NUMBERS.items():
        agreeing += [
            f"{name}[N={number}] -> {_any(it)}" for name, it in zip(["Det", "Kind", "Cop"], classes, strict=True)
        ]
    chart = nltk.ChartParser(nltk.CFG.fromstring([*plain, quality]))
    features = nltk.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring([*agreeing, quality]))
    return {
        "Lark Earley": lark.Lark(ebnf, parser="earley").parse,
        "Lark LALR": lark.Lark(ebnf, parser="lalr").parse,
        "NLTK chart": lambda sentence: next(chart.parse(sentence.split())),
        "NLTK feature chart": lambda sentence: next(features.parse(sentence.split())),
    }
