"""Adds a word to a grammar of graphs without learning it again.

The new word behaves like the known concepts that would give the lesson's sentence in its place. If only feminine nouns
would, it is feminine, and it takes its other forms by analogy with theirs. A word that is taught alone has no sentence
to tell by, and behaves like the known words that are spelled most like it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from arcspeak_server.atn.choices import SURE, Branch, Choices, Leaf, Option, Question, Table, Test, Tree
from arcspeak_server.atn.networks import Atn, Pair, Word
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.attempts import Attempts
from arcspeak_server.learners.corpus.graphs.decisions.analogy import change
from arcspeak_server.learners.corpus.graphs.emit.paths import class_name
from arcspeak_server.learners.corpus.graphs.likenesses import is_likeness, is_word, with_likenesses
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Course, Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import shared_start, tidy

MOST_TRIED, MOST_MODELS, MOST_WORDINGS = 32, 12, 4
MOST_CONSULTED = 2000
"""Lessons that are searched for concepts in the new one's role."""

Models = Mapping[str, str]
"""Concepts that the new one is like, each with its form where the new word stands."""


def with_vocabulary(atn: Atn, lesson: Lesson, course: Course) -> Atn | None:
    """None if the lesson is a sentence. A word that is to be like an unknown one raises `InvalidInputError`."""
    meaning, text = lesson.meaning, tidy(lesson.sentence)
    if is_likeness(lesson):
        return with_likenesses(atn, course.lessons, len(course.lessons) - 1)
    if not is_word(lesson):
        return None
    for network in atn.choices if _new_concepts(atn, meaning) else ():
        words = sorted(_heads(atn, network), key=lambda it: (-len(it.text), it.text))
        shortest = {it.meaning: it.text for it in words if it.text[0].isupper() == text[0].isupper()}
        alike = sorted(shortest, key=lambda it: -shared_start([shortest[it][:-3:-1], text[:-3:-1]]))[:MOST_MODELS]
        atn = with_word(atn, network, meaning.concepts[0], text, {it: shortest[it] for it in alike}) if alike else atn
    return with_likenesses(replace(atn, rote=(*atn.rote, Pair(text, meaning))), course.lessons, 0)


def with_new_word(atn: Atn, lesson: Pair, course: Course, attempts: Attempts) -> Atn | None:
    """The grammar with a word by which it reads the lesson, if one will do."""
    if len(new := _new_concepts(atn, lesson.meaning)) != 1:
        return None
    concept = new.pop()
    roles = set(_roles(lesson.meaning, concept))
    peers = Counter(
        other
        for it in course.lessons[:MOST_CONSULTED]
        for other in dict.fromkeys(it.meaning.concepts)
        if not roles.isdisjoint(_roles(it.meaning, other))
    )
    for network in atn.choices:
        heads = {it.meaning for it in _heads(atn, network)}
        found: dict[str, dict[str, str]] = {}
        for model in sorted(heads & peers.keys(), key=lambda it: (-peers[it], it))[:MOST_TRIED]:
            if swap := _swap(atn, lesson, concept, model, attempts):
                found.setdefault(swap[1], {})[model] = swap[0]
                if len(found[swap[1]]) == MOST_MODELS:
                    break
        if found:
            text = max(found, key=lambda it: len(found[it]))
            atn = with_word(atn, network, concept, text, found[text])
            return atn if [it.meaning for it in Attempts().readings(atn, lesson.sentence)] == [lesson.meaning] else None
    return None


def _heads(atn: Atn, network: str) -> list[Word]:
    return [it for it in atn.classes.get(class_name(network, HEAD), ()) if it.text and not it.guessed]


def _new_concepts(atn: Atn, meaning: Meaning) -> set[str]:
    known = {word.meaning for words in atn.classes.values() for word in words}
    return set(meaning.concepts) - known - {arc.action.value for arcs in atn.networks.values() for arc in arcs}


def _roles(meaning: Meaning, concept: str) -> Iterator[str]:
    """That of the root is empty."""
    yield from [""] * (meaning.concepts[0] == concept)
    yield from (role for _, role, node in meaning.edges if meaning.concepts[node] == concept)


def _swap(atn: Atn, lesson: Pair, concept: str, model: str, attempts: Attempts) -> tuple[str, str] | None:
    """The model's word and the lesson's, if the sentence with the model for the concept differs in nothing else."""
    sentence, meaning = lesson
    like = Meaning(tuple(model if it == concept else it for it in meaning.concepts), meaning.edges, meaning.attributes)
    results = attempts.wordings(atn, like, MOST_WORDINGS)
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
    total = votes.total() + SETTINGS.no_model * (votes[text] < votes.total())
    return {form: Option(round(count / total, 2)) for form, count in votes.items() if form}
