"""What the page can ask for. Each call is a function of the client and of plain arguments, and gives JSON values."""

import inspect
from collections.abc import Callable
from itertools import count
from typing import Any

from arcspeak import Cd, Client, Lesson, MeaningLike, Update, Verdict
from arcspeak_server.atn.drawing import whole_view
from arcspeak_server.errors import InvalidInputError, LimitError, NotFoundError
from arcspeak_server.meaning.notations import familiar
from arcspeak_server.web.pictures import networks_at, picture
from arcspeak_server.web.reading import read

LESSONS_SHOWN = 200
CHANGES_SHOWN = 8
PROBES_SHOWN = 10
REPLAY_LESSONS = 100
"""A replay learns once for each lesson."""

Reply = dict[str, Any]


def grammars(client: Client) -> Reply:
    return {"grammars": [vars(grammar) for grammar in client.list_grammars()]}


def revision(client: Client, grammar: str, revision: int) -> Reply:
    """One revision, with what it changed marked."""
    revisions = client.list_revisions(grammar)
    about, atn = networks_at(client, grammar, revision)
    earlier = [it.number for it in revisions if it.number < about.revision]
    before = networks_at(client, grammar, earlier[-1])[1] if earlier else None
    lessons = client.list_lessons(grammar, revision=about.revision)[-LESSONS_SHOWN:]
    return {
        "grammar": vars(about) | {"networks": "", "dictionary": "", "schema": ""},
        "revisions": [vars(it) for it in revisions],
        "picture": picture(whole_view(atn, before)),
        "lessons": [{"id": it.id, "sentence": it.sentence, "meaning": familiar(it.meaning)} for it in lessons],
    }


def probes(client: Client, grammar: str) -> Reply:
    found = [
        {"sentence": it.sentence, "meaning": familiar(it.meaning), "doubt": it.generalization.description}
        for it in client.list_probes(grammar, limit=PROBES_SHOWN)
    ]
    return {"probes": found}


def create(client: Client, grammar: str, learner: str, dictionary: str) -> Reply:
    return {"grammar": client.create_grammar(grammar, learner=learner, dictionary=dictionary).name}


def learn(client: Client, grammar: str, sentence: str, meaning: str) -> Reply:
    given: MeaningLike = meaning if meaning.lstrip()[:1] in "({" or ":" not in meaning else Cd(meaning)
    lesson = Lesson(sentence, None if meaning.strip() == "null" else given, origin="the lesson")
    return _outcome(client.learn(grammar, [lesson], probes=0))


def judge(client: Client, grammar: str, sentence: str, meaning: str, correct: bool, correction: str) -> Reply:
    return _outcome(client.judge_probes(grammar, [Verdict(sentence, meaning, correct, correction)]))


def forget(client: Client, grammar: str, lesson: int) -> Reply:
    return _outcome(client.forget_lessons(grammar, [lesson]))


def generalize(client: Client, grammar: str) -> Reply:
    return _outcome(client.generalize(grammar))


def restore(client: Client, grammar: str, revision: int) -> Reply:
    return _outcome(client.restore_revision(grammar, revision))


def replay(client: Client, grammar: str) -> Reply:
    """Teach a new grammar the same lessons one at a time, so that each has a revision to step through."""
    source = client.get_grammar(grammar)
    if source.lesson_count > REPLAY_LESSONS:
        raise LimitError("the number of lessons to replay", REPLAY_LESSONS)
    taken = {it.name for it in client.list_grammars()}
    names = (f"{grammar}-replay" + f"-{number}" * (number > 1) for number in count(1))
    name = next(name for name in names if name not in taken)
    settings = {key: getattr(source, key) for key in ("learner", "dictionary", "options", "schema", "language")}
    first = client.create_grammar(name, description=f"{grammar}, a lesson at a time", **settings).revision
    for lesson in client.list_lessons(grammar, revision=source.revision):
        client.learn(name, [lesson], probes=0)
        if lesson.generalized:
            client.generalize(name)
    return {"grammar": name, "revision": first + bool(source.lesson_count)}


def _outcome(update: Update) -> Reply:
    lines = [f"Not applied, as it contradicts a lesson: “{it.sentence}”" for it in update.contradictions]
    lines += [f"{change.kind}: {change.description}" for change in update.changes]
    more = len(lines) - CHANGES_SHOWN
    return {"revision": update.revision, "changes": lines[:CHANGES_SHOWN] + [f"and {more} more"] * (more > 0)}


_OFFERED: list[Callable[..., Reply]] = [grammars, revision, read, probes]
_OFFERED += [create, learn, judge, forget, generalize, restore, replay]
_CALLS = {call.__name__: call for call in _OFFERED}


def dispatch(client: Client, name: str, arguments: object) -> Reply:
    """The arguments have to be exactly those that the call declares."""
    if name not in _CALLS:
        raise NotFoundError("there is no such call")
    wanted = {
        key: kind for key, kind in inspect.get_annotations(_CALLS[name]).items() if key not in ("client", "return")
    }
    if not isinstance(arguments, dict) or {key: type(value) for key, value in arguments.items()} != wanted:
        raise InvalidInputError(f"{name} takes {', '.join(f'{key} ({it.__name__})' for key, it in wanted.items())}")
    return _CALLS[name](client, **arguments)
