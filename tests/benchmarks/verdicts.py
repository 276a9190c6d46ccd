"""What 50 right verdicts do to the answers on each model-written set of JSON meanings.

    python -m tests.benchmarks.verdicts [--told both|language|neither] [--errors] [FOLDER...]

The guard chooses its own probes, in two rounds. The oracle is a grammar that has learned the tests too, with the schema
and the language. It says yes to a wording that it would give itself, and no, with a correction, to a message in any
other or a command that it reads otherwise. It passes over other commands, whose grammar it cannot judge, and meanings
that it cannot say.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from arcspeak_server import guard
from arcspeak_server.guard.choices.review import ChoiceGuard
from arcspeak_server.learners import DEFAULT, Lesson
from arcspeak_server.learners.corpus.records.verification import attempted_wording
from arcspeak_server.meaning import to_json
from tests.benchmarks.records import learned, outcomes
from tests.rig.records import CORPORA, course, pairs_in, read, rows

ROUNDS = (25, 25)
WORDINGS = 8
COLUMNS = ("verdicts", "noes", "right", "lost", "not right", "after")


def trial(folder, told):
    """The counts of `COLUMNS`, and the answers that were lost."""
    tests = rows(folder / "dev.jsonl")
    oracle = learned(folder, "both", [(it["sentence"], it["meaning"]) for it in tests if it["meaning"]])
    schema = json.loads((folder / "schema.json").read_bytes()) if told == "both" else None
    language = folder.name.rpartition("-")[2] if told != "neither" else ""
    taught = course(pairs_in(folder / "train.jsonl"), schema=schema, language=language)
    session, verdicts = guard.session(DEFAULT, taught, []), []
    before = list(outcomes(session.guarded.atn, tests))
    is_exact = "case" in tests[0]
    for size in ROUNDS:
        atn, _, state = session.guarded
        more, corrections = [], []
        for probe in ChoiceGuard(atn, taught, verdicts, state).probes(3 * size):
            wordings = [
                it.sentence for it in attempted_wording(oracle, probe.meaning, 1 if is_exact else WORDINGS).results
            ]
            is_right = probe.sentence in wordings
            if wordings and (is_right or is_exact or read(oracle, probe.sentence) != to_json(probe.meaning)):
                more.append((probe.sentence, probe.meaning, is_right))
                corrections += [Lesson(wordings[0], probe.meaning)] * (not is_right)
            if len(more) == size:
                break
        verdicts += more
        taught = replace(taught, lessons=(*taught.lessons, *corrections))
        session.tell(more, corrections)
    after = list(outcomes(session.guarded.atn, tests))
    lost = [new for old, new in zip(before, after, strict=True) if old[1] == "right" != new[1]]
    right = [sum(it[1] == "right" for it in found) for found in (before, after)]
    counts = len(verdicts), sum(not it[2] for it in verdicts), right[0], len(lost), *(len(before) - it for it in right)
    return Counter(dict(zip(COLUMNS, counts, strict=True))), lost


def row(name, cells):
    return f"{name:16}" + "".join(f"{it:>10}" for it in cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=sorted(CORPORA.glob("written/*/schema.json")))
    parser.add_argument("--told", choices=("both", "language", "neither"), default="both")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    print(row("", COLUMNS))
    total = Counter()
    for folder in (it if it.is_dir() else it.parent for it in options.folders):
        counts, lost = trial(folder, options.told)
        total.update(counts)
        print(row(folder.name, (counts[it] for it in COLUMNS)), flush=True)
        for task, state, test, got in lost if options.errors else ():
            print(f"    {task} {state}: {test['sentence']}" + f" -> {got}" * (got is not None))
    print(row("all", (total[it] for it in COLUMNS)))


if __name__ == "__main__":
    main()
