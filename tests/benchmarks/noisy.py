"""Lenient understanding of human text: exact match, what a threshold on the confidence buys, and the time taken.

    python -m tests.benchmarks.noisy CORPORA [NAME...] [--folds K] [--lessons N]

CORPORA is a folder of corpora, and a NAME is one inside it, such as geo-en or home/fr. Each is learned from its
train.jsonl and names.jsonl, and scored on its test.jsonl or else its dev.jsonl. With --folds, every Kth line of
train.jsonl is scored in turn instead. Times are CPU time.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arcspeak_server.atn import understand
from arcspeak_server.atn.lenient import understand_leniently
from arcspeak_server.learners.corpus import learn
from arcspeak_server.learners.protocol import Course
from tests.rig.lessons import lessons_in

CORPORA = ("geo-en", "geo-de", "home/en", "home/fr")
THRESHOLDS = (0.3, 0.5, 0.7, 0.9)


class Outcome(NamedTuple):
    right: bool
    confidence: float
    mended: bool
    strict: bool
    """Whether the first reading is right without cues, and without leniency."""
    seconds: float


def lessons_if_any(path):
    return lessons_in(path) if path.exists() else []


def splits(folder, folds, most):
    train, names = lessons_if_any(folder / "train.jsonl")[:most], lessons_if_any(folder / "names.jsonl")
    if not folds:
        yield train + names, lessons_if_any(folder / "test.jsonl") or lessons_if_any(folder / "dev.jsonl")
    for fold in range(folds):
        yield [lesson for line, lesson in enumerate(train) if line % folds != fold] + names, train[fold::folds]


def timed_learning(lessons):
    """The ATN, the seconds that it took, and those of them that went on cues."""
    began = {}

    def progress(stage, done, total):
        if stage not in began:
            began[stage] = time.process_time()

    start = time.process_time()
    atn = learn(Course(tuple(lessons)), progress=progress).atn
    end = time.process_time()
    return atn, end - start, end - began.get("counting items", end)


def outcome(atn, without_cues, lesson):
    start = time.process_time()
    answer = understand_leniently(atn, lesson.sentence)
    seconds = time.process_time() - start
    right, mended, strict = (
        [result.meaning for result in it.results] == [lesson.meaning]
        for it in (answer, understand_leniently(without_cues, lesson.sentence), understand(atn, lesson.sentence))
    )
    return Outcome(right, answer.results[0].confidence if answer.results else 0.0, mended, strict, seconds)


def percent(flags):
    return f"{100 * sum(flags) / len(flags):.1f}%" if flags else "-"


def report(folder, folds, most):
    outcomes = []
    for taught, scored in splits(folder, folds, most):
        atn, seconds, on_cues = timed_learning(taught)
        without_cues = replace(atn, cues={})
        outcomes += [outcome(atn, without_cues, lesson) for lesson in scored]
    right, confidences, mended, strict, times = zip(*outcomes, strict=True)
    size = len(json.dumps(atn.cues, ensure_ascii=False, separators=(",", ":")).encode()) // 1000
    print(f"  {len(taught)} lessons in {seconds:.1f} s, of which cues {on_cues:.1f} s and {size} kB")
    print(f"  of {len(right)}: lenient {percent(right)}, mending alone {percent(mended)}, strict {percent(strict)}")
    print(f"  mean confidence {percent(confidences)}; median {1000 * sorted(times)[len(times) // 2]:.1f} ms a sentence")
    for threshold in THRESHOLDS:
        kept = [it.right for it in outcomes if it.confidence >= threshold]
        print(f"  at {threshold} or more: {100 * len(kept) / len(right):.1f}% kept, {percent(kept)} of them right")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=CORPORA)
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--lessons", type=int, help="use only the first so many lines of train.jsonl")
    arguments = parser.parse_args()
    for name in arguments.names:
        if not (arguments.corpora / name / "train.jsonl").exists():
            parser.error(f"there is no {arguments.corpora / name / 'train.jsonl'}")
        print(name, flush=True)
        report(arguments.corpora / name, arguments.folds, arguments.lessons)


if __name__ == "__main__":
    main()
