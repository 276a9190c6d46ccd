"""Each stage of the learner for graphs, alone: it is given the last stage's values, written out."""

import itertools
import re
from dataclasses import replace

import pytest

from arcspeak_server.atn import speak, understand
from arcspeak_server.atn.choices import Register
from arcspeak_server.atn.compiled.deciders import Decider
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.phrases import HEAD, Holder, child_slot
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.learners import Course, Lesson, corpus, no_progress
from arcspeak_server.learners.corpus.graphs import STAGES, selection
from arcspeak_server.learners.corpus.graphs.align.alignment import align
from arcspeak_server.learners.corpus.graphs.align.words import cut_into_words
from arcspeak_server.learners.corpus.graphs.bracket.displacement import with_displacements
from arcspeak_server.learners.corpus.graphs.bracket.expressions import with_expressions
from arcspeak_server.learners.corpus.graphs.bracket.junctions import with_steady_junctions
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece
from arcspeak_server.learners.corpus.graphs.bracket.pronouns import with_unsaid_pronouns_heard
from arcspeak_server.learners.corpus.graphs.bracket.slips import with_steady_heads
from arcspeak_server.learners.corpus.graphs.bracket.slots import with_slots
from arcspeak_server.learners.corpus.graphs.bracket.turning import turns_in
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Analogy
from arcspeak_server.learners.corpus.graphs.decisions.cases import tabulated
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.learners.corpus.graphs.decisions.trees import committee
from arcspeak_server.learners.corpus.graphs.decisions.writing import Writer
from arcspeak_server.learners.corpus.graphs.samples import Node, Sample, samples_of
from arcspeak_server.meaning import Link, read_meaning
from arcspeak_server.text import Spelling
from tests.reference.scoring import grammar

NOUNS, VERBS = ["cat", "dog", "hen", "owl"], ["see", "help", "find", "like", "hear"]


def samples(pairs):
    return samples_of(Lesson(sentence, read_meaning(meaning)) for sentence, meaning in pairs)


def bracketed(text):
    """From text such as `[see [A/cat the cat*] sees*]`: a phrase opens with its role, concept and any attributes."""
    nodes, phrases, stack = [], [], []
    for token in re.findall(r"\[[^ \]]+|\]|[^ \[\]]+", text):
        if token[0] == "[":
            name, *attributes = token[1:].split(":")
            role, _, concept = name.rpartition("/")
            marks = tuple((it, "+") for it in attributes)
            nodes.append(
                Node(concept, Link(role), stack[-1] if stack else -1, marks, (), (), "term" if stack else "clause")
            )
            phrases.append([])
            stack.append(len(nodes) - 1)
        elif token != "]":
            phrases[stack[-1]].append(Piece(HEAD * token.endswith("*"), token.rstrip("*")))
        elif (child := stack.pop()) is not None and stack:
            nodes[stack[-1]] = nodes[stack[-1]]._replace(children=(*nodes[stack[-1]].children, child))
            phrases[stack[-1]] += [Piece(child_slot(nodes[child].link), node=child)] * bool(phrases[child])
    placings = tuple("" if pieces else "unsaid" for pieces in phrases)
    return Bracketed(Sample("a b", None, tuple(nodes)), tuple(map(tuple, phrases)), placings)


def after(step, texts):
    return [
        str(lesson).replace("head:", "*").replace(" :", " ").replace("[:", "[")
        for lesson in step(list(map(bracketed, texts)))
    ]


def test_a_node_under_another_is_a_clause_if_it_is_like_those_at_the_top():
    pairs = [(f"{it} naps", f"(v / nap :agent (n / {it}))") for it in NOUNS]
    found = samples([*pairs, ("cat says dog naps", "(s / say :agent (c / cat) :what (v / nap :agent (d / dog)))")])
    networks = {node.concept: node.network for sample in found for node in sample.nodes}
    assert networks == {"say": "clause", "nap": "clause"} | dict.fromkeys(NOUNS, "term")


@pytest.mark.parametrize(
    ("sentences", "first"),
    [
        (["l'ami dort", "l'âne dort", "aujourd'hui", "un ami dort"], "l' | ami | dort"),
        (["l'acqua", "dell'acqua", "all'acqua", "nell'olio", "l'olio", "acqua", "olio"], "l' | acqua"),
        (["Mia's pal", "Al's cat", "Mia naps", "Al naps"], "Mia | 's | pal"),
    ],
)
def test_a_clitic_comes_apart_from_its_host(sentences, first):
    found = cut_into_words(samples((it, f"(v / c{at} :a (x / x))") for at, it in enumerate(sentences)), Spelling())
    assert first in map(str, found) and "aujourd' | hui" not in map(str, found)


def test_each_article_goes_to_its_own_noun():
    def phrase(noun, definite):
        return f"{'the' if definite else 'one'} {noun}", f"/ {noun} :definite {'+' if definite else '-'})"

    pairs = []
    for at, (one, other) in enumerate(list(itertools.permutations(NOUNS, 2)) * 2):
        agent, theme, verb = phrase(one, at % 2), phrase(other, at % 3), VERBS[at % 5]
        pairs.append((f"{agent[0]} {verb}s {theme[0]}", f"(v / {verb} :agent (a {agent[1]} :theme (t {theme[1]})"))
    aligned = align(cut_into_words(samples(pairs), Spelling()), [], no_progress)
    assert len(aligned) == 24
    assert all(re.fullmatch(r"\[\[\w+ \w+\*\] \w+\* \[\w+ \w+\*\]\]", str(it)) for it in aligned)


def test_words_that_never_meet_in_one_place_share_a_slot():
    texts = [f"[{verb}:no [A/{noun} {noun}*] does not {verb}*]" for verb, noun in zip(VERBS, NOUNS, strict=False)]
    texts += [f"[{verb}:no [A/we we*] do not {verb}*]" for verb in VERBS[:2]]
    assert after(with_slots, texts)[-1] == "[[*we] “does”:do “not”:not *help]"


def test_a_word_that_only_one_concept_has_is_part_of_its_name():
    texts = [f"[{it} [A/cat cat*] is {it}*]" for it in ["red", "big", "old", "wet"] * 9]
    texts += [f"[beside [A/cat cat*] is {side} of* [B/dog dog*]]" for side in ["left", "right"] * 4]
    assert after(lambda it: with_expressions(it, Spelling()), texts)[-1] == "[[*cat] is *right of [*dog]]"


def test_the_word_that_can_stand_alone_is_the_head():
    texts = ["[see [A/asked who*] sees*]"] * 2 + [
        f"[see [B/asked {it} did*] [A/cat cat*] see*]" for it in ("who", "who", "what")
    ]
    assert after(with_steady_heads, texts)[-1] == "[[*what did] [*cat] *see]"


def test_a_word_that_comes_with_the_order_belongs_to_the_clause():
    texts = []
    for noun, verb in itertools.product(NOUNS, ["give", "send"]):
        texts += [
            f"[{verb} {verb}* [R/{noun} {noun}*] [T/it it*]]",
            f"[{verb} {verb}* [T/it it*] [R/{noun} to {noun}*]]",
        ]
    assert after(with_steady_junctions, texts)[-1] == "[*send [*it] to [*owl]]"


def test_a_question_word_is_held_at_the_top_and_an_owner_is_not():
    plain = [f"[see [A/{one} {one}*] sees* [B/{other} {other}*]]" for one, other in itertools.permutations(NOUNS, 2)]
    asked = ["[see [A/asked who*] sees* [B/cat cat*]]"] + ["[see [B/asked who*] does [A/cat cat*] see*]"] * 3
    owned = [f"[nap [A/{it} [O/Mia Mia* 's] {it}*] naps*]" for it in NOUNS] + ["[nap [A/Mia Mia*] naps*]"] * 3
    lessons = with_displacements(list(map(bracketed, plain + asked + owned)))
    held = {
        node.concept for it in lessons for node, placing in zip(it.sample.nodes, it.placings, strict=True) if placing
    }
    assert held == {"asked"}


def test_an_optional_pronoun_is_its_nodes_word_and_an_auxiliary_is_not():
    texts = [f"[{it} [A/i] {it}o*]" for it in VERBS] + [f"[{it}:perfect [A/i] he {it}ado*]" for it in VERBS]
    texts += [f"[{it} [A/cat cat*] {it}a*]" for it in VERBS]
    texts += [f"[{it}:perfect [A/cat cat*] ha {it}ado*]" for it in VERBS]
    found = after(with_unsaid_pronouns_heard, [*texts, *(f"[{it} [A/i] yo {it}o*]" for it in VERBS[:2])])
    assert found[5] == "[he *seeado]" and found[-1] == "[[*yo] *helpo]"


def test_an_object_pronoun_that_was_given_to_the_clause_is_given_back():
    texts = [f"[{it} [A/cat cat*] {it}* [B/dog dog*]]" for it in VERBS]
    texts += [f"[{it} [A/cat cat*] mi {it}* [B/i]]" for it in VERBS]
    assert after(with_unsaid_pronouns_heard, texts)[-1] == "[[*cat] [*mi] *hear]"


def test_a_word_that_goes_with_just_one_head_is_in_its_phrase():
    texts = [f"[{it} [A/cat cat*] {it}* [B/dog dog*]]" for it in VERBS]
    texts += [f"[{it} [B/what che*] cosa {it}* [A/cat cat*]]" for it in VERBS[:2]]
    assert after(with_steady_junctions, texts)[-1] == "[[*che cosa] *help [*cat]]"


def test_an_auxiliary_that_was_given_to_an_inverted_subject_is_given_back():
    texts = [f"[{verb}:past [A/{it} {it}*] hat {verb}*]" for it in NOUNS for verb in VERBS[:3]]
    texts += [f"[see:past:asked [A/{it} hat {it}*] see*]" for it in NOUNS[:2]]
    assert after(with_steady_junctions, texts)[-1] == "[hat [*dog] *see]"


def test_a_verb_and_its_inverted_form_share_a_slot():
    texts = [f"[{verb}:must [A/{it} {it}*] täytyy {verb}*]" for it in NOUNS for verb in VERBS[:2]]
    texts += [f"[{verb}:must:asked täytyykö [A/{it} {it}*] {verb}*]" for it in NOUNS for verb in VERBS[:2]]
    assert len({it.slot for lesson in with_slots(list(map(bracketed, texts))) for it in lesson.phrases[0]}) == 3


def test_a_clause_under_a_joining_word_stays_a_clause():
    pairs = [
        ("cat and dog see hen", "(v / see :A (j / and :op1 (a / cat) :op2 (b / dog)) :B (c / hen))"),
        ("hen sees cat and dog", "(v / see :B (j / and :op1 (a / cat) :op2 (b / dog)) :A (c / hen))"),
        ("hen naps", "(v / nap :A (c / hen))"),
        ("cat sees dog and hen naps", "(j / and :op1 (v / see :A (a / cat) :B (b / dog)) :op2 (w / nap :A (c / hen)))"),
    ]
    assert {node.network for it in samples(pairs) for node in it.nodes if node.concept == "see"} == {"clause"}


def test_a_verb_with_its_roles_the_other_way_round_is_found():
    texts = [f"[{it} [A/cat cat*] {it}* [B/dog dog*]]" for it in VERBS] + [
        "[miss [B/dog dog*] manque* [A/cat cat*]]"
    ] * 2
    assert turns_in(list(map(bracketed, texts))) == {"miss": ("A", "B")}


def decide(rows, outcomes, **registers):
    cases = tabulated([{Register((), name): value for name, value in row.items()} for row in rows])
    knowledge, outcomes = Knowledge({}, {}), [Outcome("", it, (it,)) for it in outcomes]
    test = Writer(cases, outcomes, committee(cases, outcomes, knowledge, 9), knowledge, {}, None).test()
    return Decider(test, {}, Store()).judge((Holder(registers), None, None))


def test_a_test_is_unsure_where_two_explanations_part():
    rows = [{":number": "many", ":tense": "past"}] * 8 + [{":number": "one", ":tense": "now"}] * 8
    outcomes = ["were"] * 8 + ["is"] * 8
    assert decide(rows, outcomes, **rows[0]).settled == ["were"]
    mixed = {":number": "one", ":tense": "past"}
    assert decide(rows, outcomes, **mixed).settled == []
    assert decide(rows + [mixed] * 3, outcomes + ["was"] * 3, **mixed).settled == ["was"]


def test_a_form_is_guessed_from_the_words_most_like_it():
    ones = {it: it for it in ("cat", "dog", "hen", "owl", "child", "fly", "spy", "car", "sky")}
    many = {
        "cat": "cats",
        "dog": "dogs",
        "hen": "hens",
        "owl": "owls",
        "child": "children",
        "fly": "flies",
        "spy": "spies",
    }
    guesses = Analogy([ones, many], (), {}).guesses(many, ["car", "sky"])
    assert {lexeme: max(own, key=own.get) for lexeme, own in guesses.items()} == {"car": "cars", "sky": "skies"}
    assert "carren" not in guesses["car"]


def test_elision_reaches_a_word_that_no_lesson_elides():
    objects, verbs = {"i": "me", "he": "le", "you": "te"}, ["voit", "suit", "aide", "aime", "écoute", "cherche"]

    def lesson(noun, verb, other):
        clitic = objects[other][0] + "'" if verb[0] in "aé" else objects[other] + " "
        return f"{noun} {clitic}{verb}", f"(v / {verb} :agent (a / {noun}) :theme (t / {other}))"

    cases = itertools.product(["Al", "Bo"], verbs, objects)
    atn = grammar(lesson(*it) for it in cases if not (it[2] == "you" and it[1][0] in "aé"))
    sentence, meaning = lesson("Al", "aide", "you")
    answer = speak(atn, read_meaning(meaning))
    assert (answer.results or answer.failure.unsure)[0].sentence == sentence == "Al t'aide"
    assert understand(atn, sentence).results[0].meaning == read_meaning(meaning)


def test_every_stage_can_be_printed():
    course = Course(tuple(Lesson(f"the {it} naps", read_meaning(f"(v / nap :agent (n / {it}))")) for it in NOUNS))
    assert all("cat" in corpus.trace(course, stage) for stage in STAGES)
    with pytest.raises(InvalidInputError, match="choose from samples"):
        corpus.trace(course, "frames")


def test_lessons_that_would_take_too_much_memory_are_refused(monkeypatch):
    monkeypatch.setattr(selection, "SETTINGS", replace(selection.SETTINGS, most_cells=20))
    with pytest.raises(LimitError, match="pairs of a word and a node"):
        grammar((f"the {it} naps", f"(v / nap :agent (n / {it}))") for it in NOUNS)


def test_a_word_that_marks_a_phrases_attribute_belongs_to_that_phrase():
    def phrase(role, noun, definite):
        return f"{'this' if definite else 'one'} [{role}/{noun}{':definite' * definite} {noun}*]"

    cases = itertools.product(itertools.permutations(NOUNS[:3], 2), (False, True), (False, True))
    texts = [f"[see {phrase('A', one, this)} sees* {phrase('B', other, that)}]" for (one, other), this, that in cases]
    assert after(with_steady_junctions, texts)[-1] == "[[this *hen] *sees [this *dog]]"
