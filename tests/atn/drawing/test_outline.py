"""An outline has the paths of its network, and a cut one is made of whole paths."""

import random

import pytest

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Word
from arcspeak_server.atn.drawing import changes_view, view_lines, whole_view
from arcspeak_server.atn.drawing.captions import adds, takes
from arcspeak_server.atn.drawing.outline import START, STOP, commonest, outline
from arcspeak_server.atn.drawing.views import EDGES_SHOWN, WORDS_SHOWN

LONGEST = 5


def random_atn(rng, states, extra, letters="ab"):
    def arc(source, target):
        if rng.random() < 0.4:
            return Arc(source, Kind.JUMP, target, action=rng.choice([Action(), Action(Act.CONCEPT, value="c")]))
        return Arc(source, Kind.WORD, target, rng.choice(letters), support=rng.randrange(9))

    arcs = [arc(state, state + 1) for state in range(states - 1)] + [Arc(states - 1, Kind.POP)]
    arcs += [arc(rng.randrange(states), rng.randrange(states)) for _ in range(extra)]
    return Atn("S", {"S": tuple(arcs)}, {letter: (Word(letter),) for letter in letters})


def paths(edges):
    """Every short sequence of captions that leads from start to stop."""
    seen, agenda = set(), [(START, ())]
    while agenda:
        state, said = item = agenda.pop()
        if item not in seen and len(said) <= LONGEST:
            seen.add(item)
            agenda += [
                (target, said + tuple(filter(None, words))) for source, target, words in edges if source == state
            ]
    return {said for state, said in seen if state == STOP}


@pytest.mark.parametrize("seed", range(4))
def test_an_outline_has_the_paths_of_its_network(seed):
    rng, saved = random.Random(seed), 0
    for _ in range(50):
        atn = random_atn(rng, rng.randint(1, 6), rng.randint(0, 5))
        arcs = [
            (it.source, STOP if it.kind is Kind.POP else it.target, (takes(atn, it), adds(it)))
            for it in atn.networks["S"]
        ]
        edges = outline(atn, "S")
        assert paths([(it.source, it.target, (it.takes, *it.adds)) for it in edges]) == paths(arcs)
        saved += len(arcs) - len(edges)
    assert saved > 25


def reached(pairs, state):
    found = {state}
    while more := {there for here, there in pairs if here in found} - found:
        found |= more
    return found


@pytest.mark.parametrize("seed", range(10))
def test_a_cut_network_keeps_what_is_wanted_and_has_no_loose_ends(seed):
    rng = random.Random(seed)
    edges = outline(random_atn(rng, 40, 200, "abcdefgh"), "S")
    wanted = rng.sample(edges, 2)
    kept = commonest(edges, 20, wanted)
    assert set(wanted) <= set(kept) and len(kept) < len(edges) / 2
    pairs = [(edge.source, edge.target) for edge in kept]
    assert reached(pairs, START) == reached([pair[::-1] for pair in pairs], STOP) == {s for pair in pairs for s in pair}


def test_a_renamed_network_or_class_shows_only_what_it_gained():
    def grammar(network, word_class, words):
        networks = {
            "S": (Arc(0, Kind.PUSH, 1, network), Arc(1, Kind.POP)),
            network: (Arc(0, Kind.WORD, 1, word_class), Arc(1, Kind.POP)),
        }
        return Atn("S", networks, {word_class: tuple(map(Word, words.split()))})

    before, after = grammar("cat-phrase", "CAT", "cat dog fox hen"), grammar("owl-phrase", "OWL", "cat dog fox hen owl")
    assert view_lines(changes_view(after, before)) == ["OWL = cat, dog, fox, hen, +owl"]


def test_a_large_grammar_says_what_it_left_out():
    classes = {f"C{number}": (Word(f"w{number}"),) for number in range(500)}
    classes["C499"] = tuple(Word(f"noun{number}") for number in range(1000))
    arcs = [Arc(0, Kind.WORD, 1, name, support=number) for number, name in enumerate(classes)]
    text = "\n".join(view_lines(whole_view(Atn("S", {"S": (*arcs, Arc(1, Kind.POP))}, classes))))
    assert "w498" in text and "“w0”" not in text
    assert f"and {500 - EDGES_SHOWN} rarer arcs" in text and f"and {1000 - WORDS_SHOWN} more" in text
