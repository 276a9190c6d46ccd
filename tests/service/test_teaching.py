import threading

import grpc
import pytest

from arcspeak import NotFoundError, OracleError, StopProbing, Verdict
from arcspeak.v1 import guard_pb2, guard_pb2_grpc
from tests.reference.small_courses import LATIN, LATIN_WORDS, TIMERS

LAS = {"learner": "las", "dictionary": LATIN_WORDS}
WRONG = Verdict("agricola bonus", "(p / good :subject (x / farmer))", False)
SIBLING = "legatus longa"


def understood(client, name, *sentences):
    return [bool(answer.results) for answer in client.understand_batch(name, sentences)]


def test_learn_raises_probes_that_can_be_judged_later(client, name):
    probes = client.learn(name, LATIN, **LAS).probes
    assert {probe.sentence for probe in probes} == {WRONG.sentence, SIBLING}
    assert all(probe.generalization.state == "untested" for probe in probes)
    assert client.list_probes(name) == list(probes)
    client.generalize(name)
    update = client.judge_probes(name, [probe.verdict(False) for probe in probes])
    assert (update.revision, update.verdicts_added) == (3, 2)
    assert understood(client, name, WRONG.sentence, SIBLING, *dict(LATIN)) == [False, False, True, True]
    assert "refuted" in {it.state for it in client.list_generalizations(name)}


def test_a_result_says_whether_it_rests_on_an_untested_generalization(client, name):
    def result(sentence):
        return client.understand(name, sentence, explain=True).results[0]

    client.learn(name, LATIN, **LAS)
    assert result(LATIN[0][0]).untested is False
    assert result(WRONG.sentence).untested and result(WRONG.sentence).generalizations
    client.judge_probes(name, [Verdict(WRONG.sentence, WRONG.meaning, True)])
    assert result(WRONG.sentence).untested is False


def test_readers_never_see_what_teach_goes_on_to_refute(client, name):
    client.learn(name, LATIN[:1], **LAS)
    seen, told = [], []

    def oracle(probe):
        seen.extend(understood(client, name, probe.sentence, LATIN[1][0]))
        return False

    assert client.teach(name, LATIN[1:], oracle=oracle, on_changes=told.extend).revision == 2
    assert seen and not any(seen) and told
    assert understood(client, name, WRONG.sentence, SIBLING, *dict(LATIN)) == [False, False, True, True]


def test_a_refuted_pair_stays_refuted_until_its_verdict_is_withdrawn(client, name):
    client.learn(name, LATIN, **LAS)
    client.judge_probes(name, [WRONG])
    assert client.judge_probes(name, [WRONG]).revision == 2
    client.import_grammar(f"{name}-2", client.export_grammar(name))
    for change in (client.generalize, lambda it: client.restore_revision(it, 1)):
        for grammar in (name, f"{name}-2"):
            change(grammar)
            assert understood(client, grammar, WRONG.sentence) == [False]
            assert WRONG.sentence not in [it.sentence for it in client.speak(grammar, WRONG.meaning, limit=9).results]
    client.withdraw_verdicts(name, [verdict.id for verdict in client.list_verdicts(name)])
    assert understood(client, name, WRONG.sentence) == [True]


def test_restore_does_not_bring_back_a_lesson_that_was_refuted_since(client, name):
    client.learn(name, [*LATIN, (WRONG.sentence, WRONG.meaning)], **LAS)
    client.forget_lessons(name, [2, 3])
    client.judge_probes(name, [WRONG])
    client.restore_revision(name, 1)
    assert understood(client, name, WRONG.sentence, LATIN[1][0]) == [False, True]


def test_a_lesson_outranks_a_verdict_and_the_clash_is_reported(client, name):
    client.learn(name, LATIN, **LAS)
    update = client.judge_probes(name, [Verdict("Agricola longa.", LATIN[0][1], False)])
    assert (update.revision, len(update.contradictions), client.list_verdicts(name)) == (1, 1, [])
    client.judge_probes(name, [WRONG])
    (clash,) = client.learn(name, [(WRONG.sentence, WRONG.meaning)]).contradictions
    assert clash.sentence == WRONG.sentence
    assert understood(client, name, LATIN[0][0], WRONG.sentence) == [True, True]


def test_a_correction_becomes_a_lesson(client, name):
    def oracle(probe):
        return probe.verdict(False, "agricola bona") if probe.sentence == WRONG.sentence else None

    client.teach(name, LATIN, oracle=oracle, learner="las", dictionary=LATIN_WORDS + "bona = good")
    assert [result.sentence for result in client.speak(name, WRONG.meaning, limit=5).results] == ["agricola bona"]
    assert client.list_lessons(name)[-1].sentence == "agricola bona"


@pytest.mark.parametrize(
    ("oracle", "cause"),
    [
        (lambda probe: threading.Event().wait(5), "no answer in time"),
        (lambda probe: 1 / 0, "ZeroDivisionError"),
        (lambda probe: "yes", "answered 'yes'"),
    ],
)
def test_a_broken_oracle_changes_nothing(client, name, oracle, cause):
    with pytest.raises(OracleError, match=cause):
        client.teach(name, LATIN, oracle=oracle, oracle_timeout=0.5, **LAS)
    with pytest.raises(NotFoundError):
        client.get_grammar(name)
    assert client.learn(name, LATIN, **LAS).revision == 1


def test_a_waiting_oracle_blocks_no_writer_and_loses_it_nothing(client, name):
    other = ("legatus longa", "(p / tall :subject (x / lieutenant))")

    def oracle(probe):
        client.learn(name, [other], **LAS)
        return probe.sentence == other[0]

    assert client.teach(name, LATIN, oracle=oracle, **LAS).revision == 2
    assert len(client.list_lessons(name)) == 3
    assert understood(client, name, other[0], WRONG.sentence) == [True, False]


def test_the_budget_and_the_oracle_can_each_end_the_questions(client, name):
    asked = []

    def one_answer(probe):
        asked.append(probe)
        if len(asked) > 1:
            raise StopProbing
        return True

    assert client.teach(name, LATIN, oracle=one_answer, **LAS).verdicts_added == 1
    assert client.teach(f"{name}-2", LATIN, oracle=lambda probe: True, budget=1, **LAS).verdicts_added == 1


def test_another_grammar_is_an_oracle_that_abstains_on_words_it_lacks(client, name):
    client.learn(f"{name}-wise", [LATIN[0], ("agricola bona", WRONG.meaning), ("bonus", "(p / good)")], probes=0)
    client.judge_probes(f"{name}-wise", [WRONG])
    client.teach(name, LATIN, oracle=f"{name}-wise", **LAS)
    assert [(it.sentence, it.correct) for it in client.list_verdicts(name)] == [(WRONG.sentence, False)]


def test_the_self_check_finds_a_split_and_a_gap(client, name):
    client.learn(name, [("bank", "(x / shore)"), ("bank", "(x / lender)"), ("river", "(x / river)")])
    client.learn(f"{name}-fr", [("rive", "(x / shore)"), ("banque", "(x / lender)")])
    assert {finding.sentence for finding in client.self_check(name)} == {"bank"}
    assert "river" in {finding.sentence for finding in client.self_check(name, f"{name}-fr")}


def test_only_the_callers_meanings_are_asked_about(client, name):
    client.learn(name, LATIN, **LAS)
    assert [it.sentence for it in client.list_probes(name, meanings=[WRONG.meaning])] == [WRONG.sentence]
    client.teach(name, oracle=lambda probe: probe.impossible(), meanings=[WRONG.meaning])
    assert [(it.sentence, it.correct, it.impossible) for it in client.list_verdicts(name)] == [("", False, True)]
    assert understood(client, name, WRONG.sentence, SIBLING) == [False, True]


def test_a_no_to_a_probe_without_a_sentence_does_not_make_its_meaning_impossible(server, client, name):
    client.learn(name, TIMERS)
    meaning = {"json": '{"intent": "Sleep", "minutes": 3}'}
    requests = [
        guard_pb2.TeachRequest(chunk={"grammar": name}, meanings=[meaning]),
        guard_pb2.TeachRequest(verdicts=[{"meaning": meaning, "correct": False}]),
    ]
    with grpc.insecure_channel(server.address) as channel:
        replies = list(guard_pb2_grpc.GuardServiceStub(channel).Teach(iter(requests)))
    assert [probe.sentence for reply in replies for probe in reply.questions.probes] == [""]
    (probe,) = client.list_probes(name, meanings=[meaning["json"]])
    assert replies[-1].update.revision == client.judge_probes(name, [probe.verdict(False)]).revision == 1
    assert all(it.sentence for it in client.list_probes(name, limit=100))
