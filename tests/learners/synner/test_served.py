"""Synner and Conceptual Dependency as a client meets them."""

import pytest

from arcspeak import Cd, InvalidRequestError, Lesson, Verdict
from tests.reference.thesis import bundled, hitting

LESSONS = [Lesson(it.sentence, Cd(text=it.event), it.forced) for it in bundled("synner-en")]
HER_HAND = "The boy hit the girl with her hand."


def said(client, grammar, event):
    return [result.sentence for result in client.speak(grammar, Cd(text=event), limit=50).results]


def test_a_sentence_goes_to_its_event_and_to_french_and_back(client):
    sentence = "The angry boy hit the little girl."
    event = client.understand("synner-en", sentence, notations=["cd"]).results[0].meaning.cd
    assert [(act.name, act.actor, act.goal) for act in event.acts] == [("PROPEL", "boy1", "girl1")]
    french = client.speak("synner-fr", Cd(acts=event.acts, facts=event.facts)).results[0]
    assert (french.sentence, french.omitted) == ("Le garçon fâché a frappé la petite fille.", ())
    there = client.translate("synner-en", "synner-fr", sentence, round_trip=True).results[0]
    assert (there.sentence, there.round_trip.sentence, there.round_trip.survived) == (french.sentence, sentence, True)


def test_forcing_generalizing_and_going_back_to_a_checkpoint(client, name):
    checkpoint = client.learn(name, LESSONS[:10], learner="synner").revision
    passive, loop = LESSONS[10].sentence, "The angry big boy hit the girl."
    unforced = client.learn(name, [Lesson(passive, LESSONS[10].meaning)])
    assert [change.kind for change in unforced.changes] == ["difference", "not learned"]
    assert not client.understand(name, passive).results
    client.learn(name, [LESSONS[10]])
    assert [change.kind for change in client.generalize(name).changes] == ["loop formed"] * 2
    assert client.understand(name, passive).results and client.understand(name, loop).results
    client.restore_revision(name, checkpoint)
    assert not client.understand(name, passive).results and not client.understand(name, loop).results


@pytest.mark.parametrize("learner", ["synner", "corpus"])
def test_a_sentence_that_does_not_describe_its_event_is_refused(client, name, learner):
    with pytest.raises(InvalidRequestError, match="'rock' has no referent"):
        client.learn(name, [("The boy hit the girl with a rock.", Cd(text=hitting()))], learner=learner)


def test_her_hand_is_not_said_of_the_boys_own_hand_once_refused(client, name):
    client.learn(name, LESSONS, learner="synner")
    assert HER_HAND in said(client, name, hitting())
    client.judge_probes(name, [Verdict(HER_HAND, client.understand(name, HER_HAND).results[0].meaning, False)])
    assert HER_HAND not in said(client, name, hitting())
    assert said(client, name, hitting("girl1", "boy1"))[0] == "The girl hit the boy with her hand."


def test_guarded_learning_ties_her_to_the_actor(client, name):
    def oracle(probe):
        actor = probe.sentence.partition(" hit ")[0]
        return not (" her " in probe.sentence and actor.endswith(("boy", "John")))

    client.copy_grammar("synner-en", name)
    client.teach(name, oracle=oracle, budget=60)
    for event in (hitting(), hitting("John", "Sue"), hitting("boy1", "girl1", "hand1", "boy1: anger -4")):
        sentences = said(client, name, event)
        assert sentences and not any(" her " in sentence for sentence in sentences)
    assert all(client.understand(name, lesson.sentence).results for lesson in LESSONS)


@pytest.mark.parametrize("learner", ["synner", "corpus", "las"])
def test_any_learner_takes_events(client, name, learner):
    client.learn(name, LESSONS, learner=learner)
    result = client.speak(name, Cd(text=hitting("boy1", "girl1", "rock1", "rock1: mass 9, size 1"))).results[0]
    unsaid = ("rock1: mass 9", "rock1: size 1") if learner == "corpus" else ("rock1: size 1",)
    assert "rock" in result.sentence and result.omitted == unsaid
    assert "John hit the small girl." in [
        it.sentence for it in client.paraphrase(name, LESSONS[7].sentence, limit=20).results
    ]
