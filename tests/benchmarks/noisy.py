"""Lenient understanding of human text: exact match, what a threshold on the confidence buys, and the time taken.

    python -m tests.benchmarks.noisy CORPORA [NAME...] [--folds K] [--lessons N] [--errors] [--svm]

CORPORA is a folder of corpora, and a NAME is one inside it, such as geo-en or home/fr. Each is learned from its
train.jsonl, with any names.jsonl, words.jsonl and schema.json, and scored on its test.jsonl or else its dev.jsonl. With
--folds, or if it has neither, every Kth line of train.jsonl is scored in turn instead. Times are CPU time.
"""

import argparse
import random
import resource
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from arcspeak_server.atn import understand
from arcspeak_server.files import read_lessons
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.learners.corpus import learn
from arcspeak_server.lenient import is_tidy, rote_share, understand_leniently
from arcspeak_server.lenient.codec import from_bytes, to_bytes
from arcspeak_server.lenient.learning import learn_model
from arcspeak_server.meaning import Meaning, read_meaning, write_json
from tests.benchmarks.slot_svms import svms_right
from tests.rig.clock import cpu_seconds

CORPORA = ("pizza", "snips", "home/en", "home/fr", "geo-en", "geo-de")
THRESHOLDS = (0.5, 0.7, 0.9)
FOLDS = 4


class Outcome(NamedTuple):
    meant: bool
    """False for a sentence that should be refused."""
    lenient: str
    strict: str
    """Each is right, wrong or refused."""
    confidence: float
    seconds: float


def lessons_if_any(path):
    rows = read_lessons(path) if path.exists() else ()
    return [Lesson(row.sentence, read_meaning(row.meaning) if row.meaning else None) for row in rows]


def multiplied(lessons, count):
    """Adds copies of lessons in which the values that are spelt out are those of others, to measure larger courses."""
    rng, values, made = random.Random(0), defaultdict(list), dict.fromkeys(lessons)
    for sentence, meaning, *_ in lessons:
        for _, role, value in meaning.attributes:
            values[role] += [value] * (value.strip('"') in sentence)
    for sentence, meaning, *_ in rng.choices(lessons, k=20 * count):
        attributes = []
        for node, role, value in meaning.attributes:
            new = rng.choice(values[role]) if sentence.count(value.strip('"')) == 1 and values[role] else value
            sentence = sentence.replace(value.strip('"'), new.strip('"'))
            attributes.append((node, role, new))
        made[Lesson(sentence, Meaning(meaning.concepts, meaning.edges, tuple(attributes)))] = None
        if len(made) == count:
            break
    return list(made)


def splits(folder, folds, most):
    train = lessons_if_any(folder / "train.jsonl")[:most]
    train = multiplied(train, most) if most and most > len(train) else train
    vocabulary = lessons_if_any(folder / "names.jsonl") + lessons_if_any(folder / "words.jsonl")
    scored = lessons_if_any(folder / "test.jsonl") or lessons_if_any(folder / "dev.jsonl")
    if scored and not folds:
        return [(train + vocabulary, scored)]
    folds = folds or FOLDS
    return [
        ([lesson for line, lesson in enumerate(train) if line % folds != fold] + vocabulary, train[fold::folds])
        for fold in range(folds)
    ]


def course_of(folder, lessons):
    """A corpus that has a schema also declares the language that ends its name."""
    if (schema := folder / "schema.json").exists():
        return Course(tuple(lessons), schema=schema.read_text(), language=folder.name.rpartition("-")[2])
    return Course(tuple(lessons))


def timed(function, *arguments, **options):
    start = cpu_seconds()
    return function(*arguments, **options), cpu_seconds() - start


def verdict(answer, lesson):
    return "refused" if not answer.results else "right" if answer.results[0].meaning == lesson.meaning else "wrong"


def outcome(atn, model, tidy, lesson, errors):
    answer, seconds = timed(understand_leniently, atn, lesson.sentence, lambda: model, tidy=tidy)
    lenient, strict = verdict(answer, lesson), verdict(understand(atn, lesson.sentence), lesson)
    best = answer.results[0] if answer.results else None
    if errors and lenient != ("right" if lesson.meaning else "refused"):
        print(f"{best.confidence if best else 0:.2f} {lesson.sentence}{' (strict)' * (strict != 'refused')}")
        print(f"   got  {best and write_json(best.meaning)}\n   want {lesson.meaning and write_json(lesson.meaning)}")
    return Outcome(lesson.meaning is not None, lenient, strict, best.confidence if best else 0.0, seconds)


def percent(flags):
    return f"{100 * mean(flags):.1f}" if flags else "-"


def report(folder, folds, most, errors, svm):
    outcomes, rivals = [], []
    for taught, scored in splits(folder, folds, most):
        course = course_of(folder, taught)
        (atn, _), for_grammar = timed(learn, course)
        tidy = is_tidy(atn, len(taught))
        model, for_model = timed(learn_model, course, learn, tidy=tidy, rote=rote_share(atn, len(taught)))
        model = from_bytes(stored := to_bytes(model))
        outcomes += [outcome(atn, model, tidy, lesson, errors) for lesson in scored]
        rivals += svms_right(taught, scored) if svm else []
    print(f"  {len(taught)} lessons: grammar {for_grammar:.1f} s; model {for_model:.1f} s and {len(stored) // 1000} kB")
    meant, times = [it for it in outcomes if it.meant], [1000 * it.seconds for it in outcomes]
    for way in "lenient", "strict":
        shares = [percent([getattr(it, way) == name for it in meant]) for name in ("right", "wrong", "refused")]
        print(f"  {way}, of {len(meant)}: right / wrong / refused {' / '.join(shares)}")
    if svm:
        print(f"  an SVM for each key: right {percent(rivals)}")
    print(f"  a sentence: median {median(times):.1f} ms, mean {mean(times):.1f} ms")
    report_confidence(outcomes)
    return outcomes


def report_confidence(outcomes):
    for threshold in THRESHOLDS:
        kept = percent([it.confidence >= threshold for it in outcomes if it.meant])
        right = percent([it.lenient == "right" for it in outcomes if it.confidence >= threshold])
        nonsense = [it.confidence >= threshold for it in outcomes if not it.meant]
        taken = f", with {sum(nonsense)} of {len(nonsense)} meaningless sentences" * bool(nonsense)
        print(f"  at {threshold} or more: {kept}% kept, {right}% of them right{taken}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=CORPORA)
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--lessons", type=int, help="use so many lines of train.jsonl, or make more from them")
    parser.add_argument("--errors", action="store_true", help="list the mistakes and refusals")
    parser.add_argument("--svm", action="store_true", help="also score an SVM for each key of flat JSON meanings")
    arguments = parser.parse_args()
    outcomes = []
    for name in arguments.names:
        if not (arguments.corpora / name / "train.jsonl").exists():
            parser.error(f"there is no {arguments.corpora / name / 'train.jsonl'}")
        print(name, flush=True)
        outcomes += report(
            arguments.corpora / name, arguments.folds, arguments.lessons, arguments.errors, arguments.svm
        )
    print(f"all, in at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    report_confidence(outcomes)


if __name__ == "__main__":
    main()
