"""Reading loosely worded sentences into trees."""

import pytest

from tests.reference.loose_lessons import Reading, made, question


@pytest.fixture(scope="module")
def questions():
    return Reading(made(question, 70, 1))


def test_trees_are_found_in_new_sentences_and_at_depths_never_taught(questions):
    assert questions.share_right(made(question, 40, 2)) >= 0.9
    assert questions.share_right(made(lambda rng: question(rng, 3), 20, 3)) >= 0.7


def test_spans_give_the_concepts_and_the_names(questions):
    sentence = "um where is the pal of Boro"
    result = questions.first(sentence)
    said = {sentence[start:end]: (result.meaning.concepts[node], role) for start, end, node, role in result.spans}
    assert (said["pal"], said["Boro"]) == (("friend", ""), ("member", "name"))


def test_an_unknown_word_lowers_the_confidence(questions):
    assert questions.confidence("um okay where is the pal of Ana") > 0.8
    assert questions.confidence("where is the former pal of Ana") < 0.5
