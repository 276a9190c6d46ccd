"""Puts networks, word classes and tests together as an ATN. It infers nothing of its own."""

from collections import defaultdict

from arcspeak_server.atn.choices import SURE, Test
from arcspeak_server.atn.networks import Arc, Atn, Kind, Lookahead, Word
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets
from arcspeak_server.learners.corpus.graphs.choose.choosing import Chosen
from arcspeak_server.learners.corpus.graphs.emit.paths import Paths, class_name, uses_of

START = "sentence"


def emit(brackets: Brackets, chosen: Chosen) -> Atn:
    tops = sorted({lesson.sample.nodes[0].network for lesson in brackets.lessons})
    networks = {START: (*(Arc(0, Kind.PUSH, 1, name, slot=START) for name in tops), Arc(1, Kind.POP))}
    networks |= dict.fromkeys(chosen.choices, ())
    networks |= {name: Paths(name, uses, brackets).arcs() for name, uses in uses_of(brackets).items()}
    taught = {
        (node.concept, it.text)
        for lesson in brackets.lessons
        for node, pieces in zip(lesson.sample.nodes, lesson.phrases, strict=True)
        for it in pieces
        if it.slot == HEAD
    }
    taught |= {("", it.text) for lesson in brackets.lessons for pieces in lesson.phrases for it in pieces}
    classes = {
        class_name(name, slot): _words(test, slot == HEAD, taught)
        for name, choices in chosen.choices.items()
        for slot, test in choices.words.items()
    }
    for name, followers in _after_silence(brackets).items():
        classes[name] = tuple(
            it if it.text else it._replace(lookaheads=(Lookahead(followers, True),)) for it in classes[name]
        )
    return Atn(
        START,
        networks,
        classes,
        brackets.spelling,
        choices=chosen.choices,
        features=chosen.features,
        turns=brackets.turns,
    )


def _after_silence(brackets: Brackets) -> dict[str, frozenset[str]]:
    """By word class, the tokens before which its word may go unwritten. The sentence's end is the empty text."""
    found: dict[str, set[str]] = defaultdict(set)
    for lesson in brackets.lessons:
        following = ""
        for node, at in reversed(list(lesson.words())):
            slot, text, *_ = lesson.phrases[node][at]
            if text:
                following = brackets.spelling.word_keys(text)[0]
            else:
                found[class_name(lesson.sample.nodes[node].network, slot)].add(following)
    return {name: frozenset(followers) for name, followers in found.items()}


def _words(test: Test, are_heads: bool, taught: set[tuple[str, str]]) -> tuple[Word, ...]:
    beliefs: dict[tuple[str, str], float] = {}
    for table in test.tables:
        for key, row in table.items():
            for text, option in row.items():
                word = key if are_heads else "", text
                beliefs[word] = max(beliefs.get(word, 0), option.belief)
    return tuple(
        Word(text, concept, guessed=(concept, text) not in taught, spoken=belief >= SURE)
        for (concept, text), belief in sorted(beliefs.items())
    )
