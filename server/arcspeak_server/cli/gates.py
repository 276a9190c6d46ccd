"""What `evaluate` tells a CI job: whether the scores pass its gates, and which answers changed since a revision."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from arcspeak_server.cli.options import Options
from arcspeak_server.cli.scoring import RIGHT, STATES, WRONG, Outcome
from arcspeak_server.cli.terminal import counted, table
from arcspeak_server.meaning import read_meaning
from arcspeak_server.meaning.notations import familiar


def gates(summary: dict[str, Any], options: Options) -> list[dict[str, Any]]:
    """A refusal or a rewording is neither right nor wrong, so it counts against `min_right` alone."""
    task = options.task.replace("-", "_")
    scores = summary[task]
    percent = Fraction(100 * scores[RIGHT], sum(scores.get(state, 0) for state in STATES) or 1)
    found = []
    if (most := options.max_wrong) is not None:
        found.append({"gate": "max_wrong", "limit": most, "value": scores[WRONG], "passed": scores[WRONG] <= most})
    if (least := options.min_right) is not None:
        passed = percent >= Fraction(str(least))
        found.append({"gate": "min_right", "limit": least, "value": float(percent), "passed": passed})
    return [{"task": task, **gate} for gate in found]


def gate_lines(checked: Sequence[dict[str, Any]]) -> list[str]:
    wording = {
        "max_wrong": "{value} wrong, and at most {limit} may be",
        "min_right": "{value:.4g}% right, and at least {limit:g}% must be",
    }
    lines = []
    for gate in checked:
        outcome, task = "Passed" if gate["passed"] else "FAILED", gate["task"].replace("_", " ")
        lines.append(f"{outcome}: {task} has {wording[gate['gate']].format(**gate)}.")
    return ["", *lines] if lines else []


def changed_answers(before: Sequence[Outcome], after: Sequence[Outcome]) -> list[dict[str, Any]]:
    """Both are of the same tests. Two refusals are the same answer, whatever their reasons."""
    return [
        {
            "task": new.task,
            "line": new.lesson.line,
            "sentence": new.lesson.sentence,
            "before": _side(old),
            "after": _side(new),
        }
        for old, new in zip(before, after, strict=True)
        if _answer(old) != _answer(new)
    ]


def _answer(outcome: Outcome) -> object:
    if not outcome.answered:
        return None
    return outcome.got if outcome.task == "speak" else read_meaning(outcome.got)


def _side(outcome: Outcome) -> dict[str, str]:
    is_meaning = outcome.answered and outcome.task != "speak"
    return {"state": outcome.state, "got": familiar(outcome.got) if is_meaning else outcome.got}


def change_lines(changed: Sequence[dict[str, Any]], revision: int) -> list[str]:
    lines = ["", f"{counted(len(changed), 'answer')} changed since revision {revision}."]
    for it in changed:
        rows = [
            (f"  {when} {it[side]['state']}", it[side]["got"]) for when, side in (("was", "before"), ("now", "after"))
        ]
        lines += ["", f"line {it['line']}, {it['task'].replace('_', ' ')}: {it['sentence']}", *table(rows)]
    return lines
