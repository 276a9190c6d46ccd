"""Scores the learner for JSON meanings on folders that hold `train.jsonl`, `dev.jsonl` and `schema.json`.

    python -m tests.benchmarks.records [--told both|language|neither] [--errors] [--check] [FOLDER...]

A folder's name ends with its language. With no folder, the model-written sets of `tests/corpora` are scored. With
--check, as in CI, it fails if a set or the mean falls below its floor.
"""

import argparse
import json
import sys
import time
from collections import Counter
from pathlib import Path

from arcspeak_server.text import tidy
from tests.rig.records import CORPORA, grammar, pairs_in, read, rows, said

STATES = ("right", "wrong", "refused")
FLOORS = {"a set": (80, 4), "the mean": (96, 0.5)}
"""In percent: the least that must be right, and the most that may be wrong."""
COMMAND_FLOORS = {"a set": (25, 10), "the mean": (65, 2)}
"""The same, for speaking commands."""

UNGRAMMATICAL = {tidy(it) for it in (CORPORA / "written/ungrammatical.txt").read_text("utf-8").splitlines()}
"""Commands that have been spoken for the sets' tests, and that a model judged wrong."""


def learned(folder, told, more=(), refused=()):
    schema = json.loads((folder / "schema.json").read_bytes()) if told == "both" else None
    language = folder.name.rpartition("-")[2] if told != "neither" else ""
    return grammar([*pairs_in(folder / "train.jsonl"), *more], schema=schema, language=language, refused=refused)


def outcomes(atn, tests):
    """Each is a task, a state, the test and the answer. To refuse a sentence with a null meaning is right.

    A set of messages, whose tests have a `case`, has one right wording. A command is right if it reads back, and is
    not known to be ungrammatical.
    """
    for test in tests:
        meaning, got = test["meaning"], read(atn, test["sentence"])
        yield "understand", "right" if got == meaning else "refused" if got is None else "wrong", test, got
        if meaning:
            got = said(atn, meaning)
            wordings = map(tidy, (test["sentence"], *test.get("also", ())))
            is_right = got and (tidy(got) in wordings if "case" in test else read(atn, got) == meaning)
            is_right = is_right and tidy(got) not in UNGRAMMATICAL
            yield "speak", "right" if is_right else "refused" if got is None else "wrong", test, got


def shares(counts, task):
    total = sum(counts[task, state] for state in STATES)
    return [100 * counts[task, state] / total for state in STATES]


def row(name, figures):
    return f"{name:16}" + "".join(f"{it:9.1f}" for it in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=sorted(CORPORA.glob("written/*/schema.json")))
    parser.add_argument("--told", choices=("both", "language", "neither"), default="both")
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    print(f"{'':16}{'Understand':>27}{'Speak':>27}\n{'':16}" + "".join(f"{it:>9}" for it in (*STATES * 2, "seconds")))
    tables = {"commands": {}, "messages": {}}
    for folder in (it if it.is_dir() else it.parent for it in options.folders):
        start = time.process_time()
        atn = learned(folder, options.told)
        seconds = time.process_time() - start
        tests = rows(folder / "dev.jsonl")
        found = list(outcomes(atn, tests))
        counts = Counter(it[:2] for it in found)
        figures = [*shares(counts, "understand"), *shares(counts, "speak"), seconds]
        tables["messages" if "case" in tests[0] else "commands"][folder.name] = figures
        print(row(folder.name, figures), flush=True)
        for task, state, test, got in sorted(found, key=lambda it: it[:2]) if options.errors else ():
            if state != "right":
                print(f"    {task} {state}: {test['sentence']}" + f" -> {got}" * (got is not None))
    misses = []
    for kind, table in (it for it in tables.items() if it[1]):
        mean = [sum(column) / len(table) for column in zip(*table.values(), strict=True)]
        print(row(f"mean, {kind}", mean))
        for name, own in {**table, "the mean": mean}.items():
            for task, floors in (0, FLOORS), (len(STATES), COMMAND_FLOORS if kind == "commands" else FLOORS):
                right, wrong = floors.get(name, floors["a set"])
                if own[task] < right or own[task + 1] > wrong:
                    misses.append(f"{kind}: {name} is under {right}% right or over {wrong}% wrong")
    if options.check and misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
