"""The quick way to add one lesson to a large grammar: learn its new concept as a word, and failing that, by rote.

The new word behaves like the known concepts that would give the lesson's sentence in its place. If only feminine nouns
would, it is feminine, and it takes its other forms by analogy with theirs.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from arcspeak_server.atn import speak
from arcspeak_server.atn.choices import SURE, Branch, Choices, Leaf, Option, Question, Table, Test, Tree
from arcspeak_server.atn.networks import Atn, Pair, Word, digest_of
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.decisions.analogy import DOUBT, change
from arcspeak_server.learners.corpus.graphs.coverage import first_reading, first_sentence
from arcspeak_server.learners.corpus.graphs.emit.paths import class_name
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import tidy

MOST_TRIED, MOST_MODELS, MOST_WORDINGS = 200, 16, 4

Models = Mapping[str, str]
"""Concepts that the new one is like, each with its form where the new word stands."""


def extended(atn: Atn, lesson: Lesson) -> Atn:
    pair = Pair(tidy(lesson.sentence), lesson.meaning.canonical())
    known = {word.meaning for words in atn.classes.values() for word in words}
    new = set(pair.meaning.concepts) - known - {arc.action.value for arcs in atn.networks.values() for arc in arcs}
    for candidate in atn, (_with_new_word(atn, pair, new.pop()) if len(new) == 1 else None):
        if candidate and (reading := first_reading(candidate, pair.sentence)) and reading.meaning == pair.meaning:
            if atn.spelling.keys(first_sentence(candidate, pair.meaning)) == atn.spelling.keys(pair.sentence):
                return candidate
            return replace(candidate, taught={digest_of(pair.meaning): pair.sentence, **candidate.taught})
    return replace(atn, rote=(*atn.rote, pair))


def _with_new_word(atn: Atn, lesson: Pair, concept: str) -> Atn | None:
    for network in atn.choices:
        words = [it for it in atn.classes.get(class_name(network, HEAD), ()) if not it.guessed]
        found: dict[str, dict[str, str]] = {}
        for model in list(dict.fromkeys(it.meaning for it in words))[:: 1 + len(words) // MOST_TRIED]:
            if swap := _swap(atn, lesson, concept, model):
                found.setdefault(swap[1], {})[model] = swap[0]
                if len(found[swap[1]]) == MOST_MODELS:
                    break
        if found:
            text = max(found, key=lambda it: len(found[it]))
            return with_word(atn, network, concept, text, found[text])
    return None


def _swap(atn: Atn, lesson: Pair, concept: str, model: str) -> tuple[str, str] | None:
    """The model's word and the lesson's, if the sentence with the model for the concept differs in nothing else."""
    sentence, meaning = lesson
    like = Meaning(tuple(model if it == concept else it for it in meaning.concepts), meaning.edges, meaning.attributes)
    try:
        results = speak(atn, like, limit=MOST_WORDINGS, explain=True).results
    except LimitError:
        return None
    tokens, keys_of = atn.spelling.tokens(sentence), atn.spelling.word_keys
    keys = [token.key for token in tokens]
    for result in results:
        for step in result.steps:
            if step.word and step.word.meaning == model and meaning.concepts[step.node] == concept:
                before = keys_of(result.sentence[: step.start])
                after = atn.spelling.keys(result.sentence)[len(before) + len(keys_of(step.word.text)) :]
                end = len(keys) - len(after)
                if len(before) < end and keys[: len(before)] == before and keys[end:] == after:
                    text = sentence[tokens[len(before)].start : tokens[end - 1].end]
                    if before or not atn.spelling.capital:
                        return (step.word.text, text) if text[0].isupper() == step.word.text[0].isupper() else None
                    return step.word.text, text if step.word.text[0].isupper() else text[0].lower() + text[1:]
    return None


def with_word(atn: Atn, network: str, concept: str, text: str, models: Models) -> Atn:
    """The grammar with a new concept, which answers each question as its models do."""

    @cache
    def asked(question: Question) -> Question:
        if question.register.name != "concept":
            return question
        chances = dict(question.perhaps) | dict.fromkeys(question.values, 1.0)
        chance = round(sum(chances.get(model, 0) for model in models) / len(models), 2)
        if chance == 1:
            return question._replace(values=question.values | {concept})
        return question._replace(perhaps=(*question.perhaps, (concept, chance))) if chance else question

    def tree(part: Tree) -> Tree:
        if isinstance(part, Leaf):
            kept = (it._replace(question=asked(it.question)) for it in part.conditions)
            return part._replace(
                conditions=tuple(it._replace(question=_crisp(it.question, concept, it.answer)) for it in kept)
            )
        return Branch(asked(part.question), tree(part.yes), tree(part.no))

    def test(old: Test) -> Test:
        return replace(old, trees=tuple((vote, tree(it)) for vote, it in old.trees))

    choices = {name: _mapped(own, test) for name, own in atn.choices.items()}
    own = choices[network]
    heads = replace(
        own.words[HEAD], tables=tuple({**it, concept: _forms(it, text, models)} for it in own.words[HEAD].tables)
    )
    choices[network] = replace(own, words={**own.words, HEAD: heads})
    forms = sorted({form for table in heads.tables for form in table[concept]})
    name = class_name(network, HEAD)
    classes = {**atn.classes, name: (*atn.classes[name], *(Word(it, concept, guessed=it != text) for it in forms))}
    return replace(atn, choices=choices, classes=classes, features={key: test(it) for key, it in atn.features.items()})


def _crisp(question: Question, concept: str, answer: bool) -> Question:
    """In a condition, a concept that may answer either way gets the benefit of the doubt."""
    unsure = concept in dict(question.perhaps)
    return Question(question.register, question.values | {concept} if unsure and answer else question.values)


def _mapped(own: Choices, rewrite: Callable[[Test], Test]) -> Choices:
    tests = {
        name: {key: rewrite(it) for key, it in getattr(own, name).items()}
        for name in ("attributes", "presence", "order", "words")
    }
    return replace(own, placing=own.placing and rewrite(own.placing), **tests)  # type: ignore[arg-type]


def _forms(table: Table, text: str, models: Models) -> dict[str, Option]:
    votes: Counter[str | None] = Counter()
    for model, form in models.items():
        for other in [it for it, option in table.get(model, {}).items() if option.belief >= SURE][:1]:
            how = change(form, other)
            votes[how and how.of(text)] += 1
    total = votes.total() + DOUBT * (votes[text] < votes.total())
    return {form: Option(round(count / total, 2)) for form, count in votes.items() if form}
