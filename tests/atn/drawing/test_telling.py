"""What a revision changed, in words."""

from arcspeak_server.atn import Arc, Atn, Kind, Word
from arcspeak_server.atn.drawing import changes_in_words


def grammar(*paths):
    """One network, with a path for each list of words. A word that ends in ? was only guessed."""
    arcs, classes = [Arc(1, Kind.POP)], {}
    for number, path in enumerate(paths, 1):
        states = [0, *(10 * number + place for place in range(1, len(path))), 1]
        for source, target, text in zip(states, states[1:], path, strict=False):
            classes[text] = tuple(Word(it.rstrip("?"), guessed=it.endswith("?")) for it in text.split("|"))
            arcs.append(Arc(source, Kind.WORD, target, text))
    return Atn("S", {"S": tuple(arcs)}, classes)


def test_a_new_path_is_told_whole_and_without_guessed_forms():
    before, after = grammar(["lights", "on"]), grammar(["lights", "on"], ["lights", "go|gos?", "off"])
    assert list(changes_in_words(after, before)) == [
        "New words: “go”, “off”.",
        "The network ⟨S⟩ has a new path: “lights” → “go” → “off”.",
    ]
    assert list(changes_in_words(before, after))[0] == "Words dropped: “go”, “off”."
    assert list(changes_in_words(after, after)) == []


def test_a_phrase_cut_elsewhere_has_no_new_words():
    told = list(changes_in_words(grammar(["turn on", "the fan"]), grammar(["turn on the", "fan"])))
    assert told == ["The network ⟨S⟩ has a new path: “turn on” → “the fan”."]
