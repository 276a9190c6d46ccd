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
"""For each task, in percent: the least that must be right, and the most that may be wrong."""

KNOWN_FAULTS = {"flights-th": (93, 6.2)}
"""Sets that miss their floor, for the reasons under Limits in docs/learner-records.md. They must not get worse."""


def learned(folder, told, more=(), refused=()):
    schema = json.loads((folder / "schema.json").read_bytes()) if told == "both" else None
    language = folder.name.rpartition("-")[2] if told != "neither" else ""
    return grammar([*pairs_in(folder / "train.jsonl"), *more], schema=schema, language=language, refused=refused)


def outcomes(atn, tests):
    """Each is a task, a state, the test and the answer. To refuse a sentence with a null meaning is right.

    A set of messages, whose tests have a `case`, has one right wording. A command is right if it reads back.
    """
    for test in tests:
        meaning, got = test["meaning"], read(atn, test["sentence"])
        yield "understand", "right" if got == meaning else "refused" if got is None else "wrong", test, got
        if meaning:
            got = said(atn, meaning)
            wordings = map(tidy, (test["sentence"], *test.get("also", ())))
            is_right = got and (tidy(got) in wordings if "case" in test else read(atn, got) == meaning)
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
    table = {}
    for folder in (it if it.is_dir() else it.parent for it in options.folders):
        start = time.process_time()
        atn = learned(folder, options.told)
        seconds = time.process_time() - start
        found = list(outcomes(atn, rows(folder / "dev.jsonl")))
        counts = Counter(it[:2] for it in found)
        table[folder.name] = [*shares(counts, "understand"), *shares(counts, "speak"), seconds]
        print(row(folder.name, table[folder.name]), flush=True)
        for task, state, test, got in sorted(found, key=lambda it: it[:2]) if options.errors else ():
            if state != "right":
                print(f"    {task} {state}: {test['sentence']}" + f" -> {got}" * (got is not None))
    mean = [sum(column) / len(table) for column in zip(*table.values(), strict=True)]
    print(row("mean", mean))
    for name, own in {**table, "the mean": mean}.items() if options.check else ():
        right, wrong = (FLOORS | KNOWN_FAULTS).get(name, FLOORS["a set"])
        if any(own[task] < right or own[task + 1] > wrong for task in (0, len(STATES))):
            sys.exit(f"{name} is under {right}% right or over {wrong}% wrong")


if __name__ == "__main__":
    main()
