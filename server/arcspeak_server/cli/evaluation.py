"""`evaluate`: gathers the test lessons, and reports the scores, by case, with the failures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from arcspeak import Client, Grammar, Lesson
from arcspeak_server.authoring import known_to, lesson_of
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.gates import change_lines, changed_answers, gate_lines, gates
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.progress import progress_bar
from arcspeak_server.cli.scoring import REWORDED, RIGHT, STATES, TASKS, WRONG, Outcome, cross_validate, score
from arcspeak_server.cli.terminal import counted, json_line, say, table
from arcspeak_server.cli.updates import note_if_outdated
from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.files import FileLesson, read_lessons
from arcspeak_server.meaning import read_meaning
from arcspeak_server.meaning.notations import familiar

FOLDS = 5

_ON_REWORDING = "A reworded command reads back as its meaning. Check its grammar, and put a good one in `also`."


def evaluate(options: Options) -> int:
    folds = options.folds or (0 if options.file else FOLDS)
    if options.against and folds:
        raise InvalidInputError("--against compares answers on a FILE, and does not go with cross-validation")
    before = []
    with connect(options) as client, progress_bar() as advance:
        grammar = client.get_grammar(options.grammar, revision=options.revision)
        if not folds:
            note_if_outdated(grammar)
        pairs = _from_file(options.file, client, grammar) if options.file else _from_grammar(client, grammar)
        if folds:
            outcomes = list(cross_validate(grammar, pairs, folds, options.lenient, advance))
        else:
            outcomes = list(score(client, grammar, [test for _, test in pairs], options.lenient, advance))
        if options.against:
            old = client.get_grammar(options.grammar, revision=options.against)
            before = list(score(client, old, [test for _, test in pairs], options.lenient, advance))
    cases = defaultdict(list)
    for outcome in outcomes:
        cases[outcome.lesson.case].append(outcome)
    summary = {
        "grammar": grammar.name,
        "revision": grammar.revision,
        "folds": folds,
        "lenient": options.lenient,
        **_scores(outcomes),
        "cases": {case: _scores(cases[case]) for case in sorted(cases) if case},
        "failures": [_failure(it) for it in sorted(outcomes, key=lambda it: it.lesson.line) if it.state != RIGHT],
    }
    checked = gates(summary, options)
    changed = changed_answers(before, outcomes) if options.against else []
    if options.json:
        compared = {"against": options.against, "changed": changed} if options.against else {}
        say(json_line(summary | compared | {"gates": checked}))
    else:
        say(*_score_lines(summary), *_failure_lines(summary["failures"], options))
        say(*change_lines(changed, options.against) if options.against else (), *gate_lines(checked))
    return int(not all(gate["passed"] for gate in checked))


def _from_file(path: str, client: Client, grammar: Grammar) -> list[tuple[Lesson, FileLesson]]:
    return [
        (lesson_of(it, path), _with_meaning(it, path, grammar) if it.event and not it.meaning else it)
        for it in read_lessons(path, known_to(client, grammar.name, grammar.revision))
    ]


def _with_meaning(lesson: FileLesson, path: str, grammar: Grammar) -> FileLesson:
    """What the sentence says of its event, by the grammar's dictionary."""
    from arcspeak_server.meaning import cd

    try:
        event, dictionary = cd.read_event(lesson.event), cd.read_dictionary(grammar.dictionary)
        return lesson._replace(meaning=str(cd.meaning_of(lesson.sentence, event, dictionary, forced=lesson.forced)))
    except ArcspeakError as error:
        raise InvalidInputError(f"{path}, line {lesson.line}: {error}") from None


def _from_grammar(client: Client, grammar: Grammar) -> list[tuple[Lesson, FileLesson]]:
    """Each lesson's other wordings and readings are those that other lessons teach."""
    lessons = client.list_lessons(grammar.name, revision=grammar.revision)
    wordings, readings = defaultdict(list), defaultdict(list)
    for lesson in filter(lambda it: it.meaning, lessons):
        wordings[read_meaning(str(lesson.meaning))].append(lesson.sentence)
        readings[lesson.sentence].append(str(lesson.meaning))
    pairs = []
    for lesson in lessons:
        meaning = str(lesson.meaning or "")
        also, others = tuple(wordings[read_meaning(meaning)] if meaning else ()), tuple(readings[lesson.sentence])
        pairs.append((lesson, FileLesson(lesson.sentence, meaning, lesson.id, also=also, readings=others)))
    return pairs


def _scores(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    tried = Counter(outcome.task for outcome in outcomes)
    counts = Counter((outcome.task, outcome.state) for outcome in outcomes)
    return {"lessons": tried["understand"]} | {
        task: {"accuracy": counts[task, RIGHT] / (tried[task] or 1)}
        | {state: counts[task, state] for state in STATES if state != REWORDED or counts[task, state]}
        for task in TASKS
    }


def _failure(outcome: Outcome) -> dict[str, Any]:
    task, state, lesson, got, _ = outcome
    given = {"line": lesson.line, "case": lesson.case, "sentence": lesson.sentence, "meaning": lesson.meaning or None}
    return {"task": task, "state": state, **given, "got": got}


def _score_lines(summary: dict[str, Any]) -> list[str]:
    how = f", by {summary['folds']}-fold cross-validation" * bool(summary["folds"]) + ", lenient" * summary["lenient"]
    names = [task.replace("_", " ") for task in TASKS]
    states = [it for it in STATES if it in summary["speak"]]
    rows = [
        (name, f"{summary[task]['accuracy']:.1%}", *(summary[task].get(state, 0) for state in states))
        for name, task in zip(names, TASKS, strict=True)
    ]
    lines = [f"{summary['grammar']}, revision {summary['revision']}, on {counted(summary['lessons'], 'lesson')}{how}"]
    lines += ["", *table([("", "exact", *states), *rows])]
    lines += ["", _ON_REWORDING] * (REWORDED in states)
    cases = [
        (case, scores["lessons"], *(f"{scores[task]['accuracy']:.1%}" for task in TASKS))
        for case, scores in summary["cases"].items()
    ]
    return lines + (["", *table([("case", "lessons", *names), *cases])] if cases else [])


def _failure_lines(failures: list[dict[str, Any]], options: Options) -> list[str]:
    by_lesson = defaultdict(list)
    for failure in failures:
        by_lesson[failure["line"]].append(failure)
    lines = []
    gravest_first = sorted(by_lesson.items(), key=lambda it: all(own["state"] == REWORDED for own in it[1]))
    for line, found in gravest_first[: options.failures]:
        rows = [
            (
                "  meaning",
                found[0]["meaning"] if options.file and found[0]["meaning"] else familiar(found[0]["meaning"]),
            )
        ]
        for failure in found:
            task, state, got = failure["task"], failure["state"], failure["got"]
            is_meaning = state == WRONG and task != "speak"
            rows.append((f"  {task.replace('_', ' ')} {state}", familiar(got) if is_meaning else got))
        lines += ["", f"{'line' if options.file else 'lesson'} {line}: {found[0]['sentence']}", *table(rows)]
    more = len(by_lesson) - options.failures
    return lines + ["", f"{counted(more, 'more lesson')} failed; --failures N or --json lists them."] * (more > 0)
