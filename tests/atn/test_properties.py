"""The parser and the generator against a brute-force oracle, on random grammars."""

import os
import random
from collections import defaultdict
from itertools import product
from math import inf

import pytest

from arcspeak_server.atn import from_data, speak, to_data, understand
from arcspeak_server.errors import LimitError
from tests.reference.atn_oracle import language, random_atn
from tests.reference.random_meanings import shuffled

GRAMMARS = int(os.environ.get("ATN_GRAMMARS", "50"))
ALL = 10_000


def languages(cyclic, most_arcs):
    for seed in range(GRAMMARS):
        rng = random.Random(seed)
        atn = random_atn(rng, cyclic)
        try:
            pairs = language(atn, most_arcs)
        except OverflowError:
            continue
        readings, sentences = defaultdict(dict), defaultdict(dict)
        for (sentence, meaning), (understood, spoken) in sorted(pairs.items(), key=lambda it: (it[0][0], it[0][1].key)):
            readings[sentence][meaning] = understood
            sentences[meaning] |= {} if spoken is None else {sentence: spoken}
        yield seed, atn, sample(rng, readings), sample(rng, sentences), set(readings)


def sample(rng, found):
    return rng.sample(list(found.items()), min(len(found), 12))


def scores(answer):
    return [result.score for result in answer.results]


@pytest.fixture(scope="module")
def finite():
    found = list(languages(False, inf))
    assert sum(len(readings) for _, _, readings, _, _ in found) > 3 * GRAMMARS
    return found


@pytest.fixture(scope="module")
def recursive():
    found = list(languages(True, 13))
    assert sum(len(readings) for _, _, readings, _, _ in found) > 3 * GRAMMARS
    return found


def test_the_parser_finds_exactly_the_readings_best_first(finite):
    for seed, atn, readings, _, _ in finite:
        for sentence, right in readings:
            answer, first = understand(atn, sentence, limit=ALL), understand(atn, sentence)
            assert {result.meaning: result.score for result in answer.results} == right, (seed, sentence)
            assert scores(answer) == sorted(right.values(), reverse=True), (seed, sentence)
            assert first.results == answer.results[:1] and first.ambiguous == (len(right) > 1), (seed, sentence)


def test_the_parser_refuses_all_else(finite):
    for seed, atn, _, _, known in finite:
        for sentence in {" ".join(words).strip() for words in product(["", *"abc"], *["abcd"] * 2)} - known:
            answer = understand(atn, sentence)
            assert not answer.results and answer.failure.message, (seed, sentence)


def test_the_generator_finds_exactly_the_sentences_best_first(finite):
    for seed, atn, _, sentences, _ in finite:
        for meaning, right in sentences:
            answer = speak(atn, meaning, limit=len(right) + 1)
            assert {result.sentence: result.score for result in answer.results} == right, (seed, meaning)
            assert scores(answer) == sorted(right.values(), reverse=True), (seed, meaning)
            assert bool(answer.failure) == (not right)
            for limit in 1, 3:
                found = speak(atn, shuffled(random.Random(seed), meaning), limit=limit).results
                assert [it.sentence for it in found] == [it.sentence for it in answer.results[:limit]], (seed, meaning)


def test_cycles_lose_no_reading(recursive):
    for seed, atn, readings, _, _ in recursive:
        for sentence, right in readings:
            if len(sentence) < 8:
                answer = understand(atn, sentence, limit=10)
                found = {result.meaning for result in answer.results}
                assert len(found) == len(answer.results) and (len(found) == 10 or found >= set(right)), (seed, sentence)
                assert answer.results[0].score >= max(right.values()), (seed, sentence)


def test_cycles_lose_no_sentence_and_all_are_read_back(recursive):
    """Several ways of left recursion within one node can pass the limit on effort."""
    refused = set()
    for seed, atn, _, sentences, _ in recursive:
        for meaning, right in sentences:
            try:
                answer = speak(atn, meaning, limit=4)
            except LimitError:
                refused.add(seed)
                break
            found = {result.sentence for result in answer.results}
            assert len(found) == 4 or found >= set(right), (seed, meaning)
            assert all(ours >= it for ours, it in zip(scores(answer), sorted(right.values())[::-1], strict=False))
            for sentence in found:
                back = understand(atn, sentence, limit=10).results
                assert len(back) == 10 or meaning in [result.meaning for result in back], (seed, meaning)
    assert len(refused) < len(recursive) / 10


def test_steps_add_up_to_the_result_after_a_trip_through_the_codec(finite):
    for seed, atn, readings, sentences, _ in finite:
        atn = from_data(to_data(atn))
        answers = [understand(atn, sentence, limit=2, explain=True) for sentence, _ in readings]
        answers += [speak(atn, meaning, limit=2, explain=True) for meaning, _ in sentences]
        for result in [result for answer in answers for result in answer.results]:
            total, named = 0, []
            for network, index, node, start, end, word in result.steps:
                arc = atn.networks[network][index]
                total += arc.weight + (word.weight + arc.biases.get(word.meaning, 0) if word else 0)
                assert word is None or result.sentence[start:end] == word.text, seed
                if arc.action.act == "concept":
                    named.append(node)
                    assert result.meaning.concepts[node] == ((word and word.meaning) or arc.action.value), seed
            assert (total, tuple(named)) == (result.score, result.mention), seed
