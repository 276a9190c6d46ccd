"""No part of a meaning goes unsaid, unless the lessons show that it has no word."""

from arcspeak_server import guard
from arcspeak_server.atn import from_data, speak, to_data
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.meaning import read_meaning

ANIMALS = ("cat", "dog", "bird", "fish")


def clause(verb, animal, more=""):
    return read_meaning(f"(v / {verb} {more} :agent (a / {animal}))")


def course(*more):
    """A negation is only ever shown by another verb."""
    plain = [(f"the {it} {verb}s", clause(verb, it)) for it in ANIMALS for verb in ("sleep", "run", "sing")]
    opposites = {"sleep": "wakes", "run": "stands"}
    negated = [
        (f"the {it} {word}", clause(verb, it, ":polarity -")) for it in ANIMALS[:2] for verb, word in opposites.items()
    ]
    return Course(tuple(Lesson(*it) for it in [*plain, *negated, *more]))


def said(atn, meaning):
    return [it.sentence for it in speak(atn, meaning).results]


def test_a_sentence_that_would_be_the_same_without_its_negation_is_refused():
    atn = from_data(to_data(guard.learn("corpus", course(), []).atn))
    assert said(atn, clause("sleep", "fish", ":polarity -")) == ["the fish wakes"]
    failure = speak(atn, clause("sing", "cat", ":polarity -")).failure
    assert "how to say :polarity - of “sings”" in failure.message


def test_what_the_lessons_leave_unsaid_may_go_unsaid():
    lessons = [
        (f"the {it} {verb}s", clause(verb, it, ":witnessed +")) for it in ANIMALS[:3] for verb in ("run", "sing")
    ]
    atn = from_data(to_data(guard.learn("corpus", course(*lessons), []).atn))
    assert said(atn, clause("sing", "fish", ":witnessed +")) == ["the fish sings"]


def test_a_yes_shows_that_a_part_may_go_unsaid():
    taught, negated = course(), clause("sing", "cat", ":polarity -")
    atn = guard.learn("corpus", taught, [("the cat sings", negated, True)]).atn
    assert said(atn, negated) == said(atn, clause("sing", "cat")) == ["the cat sings"]
    assert said(atn, clause("sing", "dog", ":polarity -")) == ["the dog sings"]
