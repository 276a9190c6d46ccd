"""What answers with corrections are worth, beside more lessons drawn at random.

    python -m tests.benchmarks.corrections CORPORA [LANGUAGE...]

The default learner gets the first 200 lessons of a Phrasebook language. The guard chooses 200 of the other lessons'
meanings, and the oracle says yes, or gives the lesson's sentence. Times are CPU time.
"""

import argparse
from pathlib import Path

from arcspeak_server import guard
from arcspeak_server.learners import DEFAULT, Course, Lesson
from arcspeak_server.meaning import read_meaning
from tests.reference.scoring import rows_in, tallies
from tests.rig.clock import cpu_seconds

LESSONS, ANSWERS, RANDOM = 200, 200, 600


def course_of(rows):
    return Course(tuple(Lesson(row["sentence"], read_meaning(row["meaning"])) for row in rows))


def guarded(rows):
    rest = {read_meaning(row["meaning"]): row for row in rows[LESSONS:]}
    session, asked = guard.session(DEFAULT, course_of(rows[:LESSONS]), [], meanings=list(rest)), 0
    while probes := session.ask(ANSWERS - asked):
        asked += len(probes)
        right = {it: it.sentence in (rest[it.meaning]["sentence"], *rest[it.meaning].get("also", ())) for it in probes}
        verdicts = [(it.sentence, it.meaning, right[it]) for it in probes if it.sentence]
        session.tell(verdicts, [Lesson(rest[it.meaning]["sentence"], it.meaning) for it in probes if not right[it]])
    return session.guarded.atn


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("languages", nargs="*", default=["fr", "de"])
    arguments = parser.parse_args()
    print("language  way  seconds  understand  speak, each right / wrong / refused")
    for language in arguments.languages:
        train, dev = (rows_in(arguments.corpora / f"phrasebook/{language}/{it}.jsonl") for it in ("train", "dev"))
        for way in "guard", "random":
            start = cpu_seconds()
            atn = guarded(train) if way == "guard" else guard.learn(DEFAULT, course_of(train[:RANDOM]), []).atn
            print(language, way, f"{cpu_seconds() - start:.0f}", *tallies(atn, dev), sep="  ", flush=True)
