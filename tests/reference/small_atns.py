"""Short ways to write an ATN in a test, and some that several tests use."""

from dataclasses import replace

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Lookahead, OpenValue, Word
from arcspeak_server.meaning import OBJECT, Link

VOWELS = frozenset("aeiou")


def link(role):
    return Link(role.removesuffix("-of"), role.endswith("-of"))


def registers(**values):
    return tuple((name, frozenset(listed.split())) for name, listed in sorted(values.items()))


def words(*texts):
    """`runs=run` is a form with its meaning, and a bare text means itself."""
    return tuple(Word(text.split("=")[0], text.split("=")[-1]) for text in texts)


def word(source, target, label, **fields):
    return Arc(source, Kind.WORD, target, label, **fields)


def head(source, target, label, **fields):
    return word(source, target, label, action=Action(Act.CONCEPT), **fields)


def copy(source, target, role, *value):
    return word(source, target, "", action=Action(Act.ATTRIBUTE, Link(role)), open_value=OpenValue(*value))


def push(source, target, label, role="", **fields):
    action = Action(Act.ATTACH, link(role)) if role else Action()
    return Arc(source, Kind.PUSH, target, label, action, **fields)


def hold(source, target, label, name):
    return Arc(source, Kind.PUSH, target, label, Action(Act.HOLD, value=name))


def jump(source, target, act=Act.NONE, role="", value="", route="", **fields):
    return Arc(
        source, Kind.JUMP, target, action=Action(act, link(role), value, tuple(map(link, route.split()))), **fields
    )


def pop(source):
    return Arc(source, Kind.POP)


def atn(networks, classes, **fields):
    """The first network is the start. A label that names no class is a function word."""
    labels = {arc.label for arcs in networks.values() for arc in arcs if arc.kind is Kind.WORD and arc.label}
    classes = {label: (Word(label),) for label in sorted(labels)} | classes
    return Atn(next(iter(networks)), {name: tuple(arcs) for name, arcs in networks.items()}, classes, **fields)


def _english():
    number = (("number", "number"),)
    singular, plural = registers(number="one"), registers(number="many")
    clause = [
        push(0, 1, "NP", "agent", agrees=number),
        head(1, 2, "VERB"),
        push(2, 3, "NP", "theme"),
        jump(2, 3, Act.GAP, "theme", "wh"),
        word(2, 4, "itself", registers=singular),
        jump(4, 3, Act.SHARE, "theme", route="agent"),
        head(1, 5, "SAYS"),
        push(5, 3, "CLAUSE", "said"),
        head(1, 6, "TRIES"),
        push(6, 3, "TO", "tried"),
        push(0, 7, "NP", "theme", sends=singular, weight=-2),
        word(7, 8, "is"),
        head(8, 9, "PARTICIPLE"),
        word(9, 10, "by"),
        push(10, 3, "NP", "agent"),
        pop(3),
    ]
    infinitive = [
        word(0, 1, "to"),
        jump(1, 2, Act.SHARE, "agent", route="tried-of agent"),
        head(2, 3, "VERB", registers=plural),
        push(3, 4, "NP", "theme"),
        head(2, 5, "TRIES", registers=plural),
        push(5, 4, "TO", "tried"),
        pop(4),
    ]
    phrase = [
        word(0, 1, "ARTICLE"),
        push(1, 1, "ADJECTIVE", "subject-of"),
        head(1, 2, "NOUN"),
        jump(2, 3, registers=singular),
        jump(2, 3, Act.ATTRIBUTE, "plural", "+", registers=plural),
        word(3, 4, "near"),
        push(4, 5, "NP", "near"),
        pop(3),
        pop(5),
    ]
    networks = {
        "S": [push(0, 1, "CLAUSE"), hold(0, 2, "WH", "wh"), push(2, 1, "CLAUSE"), pop(1)],
        "CLAUSE": clause,
        "TO": infinitive,
        "NP": phrase,
        "ADJECTIVE": [head(0, 1, "ADJECTIVE"), pop(1)],
        "WH": [head(0, 1, "WH"), pop(1)],
    }

    def forms(first, second, *pairs):
        return tuple(
            Word(text, meaning, number)
            for meaning, other in (pair.split("/") for pair in pairs)
            for text, number in ((meaning, first), (other, second))
        )

    classes = {
        "ARTICLE": (
            Word("a", "", singular, (Lookahead(VOWELS, False),)),
            Word("an", "", singular, (Lookahead(VOWELS, True),)),
            Word("", "", plural),
        ),
        "ADJECTIVE": words("old", "red", "big", "calm", "damp", "eager", "fat", "glad", "hot", "icy", "kind", "lean"),
        "NOUN": (
            *forms(singular, plural, "cat/cats", "owl/owls", "dog/dogs", "polar bear/polar bears"),
            Word("doggo", "dog", singular, spoken=False),
        ),
        "VERB": forms(plural, singular, "see/sees", "wash/washes"),
        "PARTICIPLE": words("seen=see"),
        "SAYS": forms(plural, singular, "say/says"),
        "TRIES": forms(plural, singular, "try/tries"),
        "WH": words("what"),
    }
    return atn(networks, classes)


ENGLISH = _english()

COMPOUNDS = atn(
    {
        "N": [
            head(0, 1, "N"),
            push(0, 2, "N", "left"),
            push(2, 3, "N", "right"),
            jump(3, 1, Act.CONCEPT, value="and"),
            pop(1),
        ]
    },
    {"N": words("x")},
)
"""Every bracketing of a row of words is a different meaning."""


def commands(*value, **fields):
    """`set VALUE [now]`, with a JSON meaning."""
    arcs = [jump(0, 1, Act.CONCEPT, value=OBJECT), word(1, 2, "set"), copy(2, 3, "to", *value), pop(3)]
    arcs += [word(3, 4, "now"), jump(4, 5, Act.ATTRIBUTE, "now", "true"), pop(5)]
    return replace(atn({"S": arcs}, {}), **fields)
