"""The default learner's accuracy: exact match, with one setting for every corpus.

    python -m tests.benchmarks.accuracy shapes|everyday|small|las
    python -m tests.benchmarks.accuracy phrasebook|foods|cogs|opaque|slog|scale CORPORA

CORPORA is a folder with phrasebook/<language>/, foods/<language>/, cogs/ and slog/ in it. Times are wall time.
"""

import argparse
import codecs
import json
import random
import resource
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from zlib import crc32

from arcspeak_server.atn import speak, understand
from arcspeak_server.files import read_lessons
from arcspeak_server.learners import Course, Lesson, named
from arcspeak_server.meaning import Meaning, read_meaning
from tests.reference import shapes, structures, table2
from tests.reference.scoring import Tally, grammar, readings, rows_in, shapes_grammar, shapes_rows, tallies
from tests.rig.lessons import GRAMMARS, lessons_in

learn = named("corpus")


def timed(lessons):
    start = time.perf_counter()
    return learn(Course(tuple(lessons))).atn, time.perf_counter() - start


def first(answer, field):
    return getattr(answer.results[0], field) if answer.results else None


def understood(atn, lessons):
    return mean([it.meaning for it in readings(atn, sentence)] == [meaning] for sentence, meaning, *_ in lessons)


def on_shapes(_):
    print("language  understand  speak, each right / wrong / refused  worst seed's speak")
    for language in shapes.LANGUAGES:
        scores = [tallies(shapes_grammar(language, 100, seed), shapes_rows(language, 100)) for seed in range(5)]
        heard, said = (sum(own, Tally()) for own in zip(*scores, strict=True))
        print(
            language,
            heard,
            said,
            min((it for _, it in scores), key=lambda it: it.right),
            sep="  ",
            flush=True,
        )


def on_everyday(_):
    print("set  understand  speak, each right / wrong / refused")
    for folder in sorted((GRAMMARS.parent / "tests/corpora/written").glob("everyday-*")):
        atn, _ = timed(lessons_in(folder / "train.jsonl"))
        print(folder.name, *tallies(atn, rows_in(folder / "dev.jsonl")), sep="  ")


def on_small(_):
    """Each set is tested on its `dev`, and then on each third of its `train`, having learned all the rest."""
    print("set  understand  speak, each right / wrong / refused")
    totals = Tally(), Tally()
    for folder in sorted((GRAMMARS.parent / "tests/corpora/small").iterdir()):
        train, dev = (rows_in(folder / f"{it}.jsonl") for it in ("train", "dev"))
        scores = [
            tallies(grammar((it["sentence"], it["meaning"]) for it in train + dev if it not in tests), tests)
            for tests in (dev, train[::3], train[1::3], train[2::3])
        ]
        own = [sum(it, Tally()) for it in zip(*scores, strict=True)]
        totals = [total + it for total, it in zip(totals, own, strict=True)]
        print(folder.name, *own, sep="  ", flush=True)
    print("all", *totals, sep="  ")


def on_phrasebook(corpora):
    print("language  lessons  seconds  understand  speak, each right / wrong / refused")
    atns = {}
    for count in (300, 1000):
        for folder in sorted((corpora / "phrasebook").iterdir()):
            atns[folder.name], seconds = timed(lessons_in(folder / "train.jsonl")[:count])
            scores = tallies(atns[folder.name], rows_in(folder / "dev.jsonl"))
            print(folder.name, count, f"{seconds:.0f}", *scores, sep="  ", flush=True)
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    for source, target in ("en", "fr"), ("fr", "en"):
        tally = Tally()
        for row in rows_in(corpora / "phrasebook" / source / "dev.jsonl"):
            heard = understand(atns[source], row["sentence"]).results
            said = speak(atns[target], heard[0].meaning, mention=heard[0].mention).results if heard else ()
            tally.add([it.sentence for it in said], row["translations"])
        print(source, "to", target, tally)


def beside_las(_):
    """Both learners on Anderson's eleven sentences, alone and with random ones, in his order and in ten others."""
    rng = random.Random(0)

    def sample(count):
        sentences = [table2.random_sentence(rng, 2) for _ in range(count)]
        return [Lesson(table2.english(it), read_meaning(table2.penman(it))) for it in sentences]

    tests, more = sample(200), sample(39)
    studied, words = lessons_in(GRAMMARS / "las-en/lessons.jsonl"), (GRAMMARS / "las-en/dictionary.txt").read_text()
    print("learner  lessons  order  understood  offered sentences that are right")
    for lessons in (studied, studied + more):
        for learner, dictionary in (("las", words), ("corpus", "")):
            for order, orders in (
                ("good", [lessons]),
                ("shuffled", [rng.sample(lessons, len(lessons)) for _ in range(10)]),
            ):
                atns = [named(learner)(Course(tuple(it), dictionary)).atn for it in orders]
                offered = [
                    (it.sentence, meaning)
                    for atn in atns
                    for _, meaning, *_ in tests
                    for it in speak(atn, meaning, limit=10).results
                ]
                right = mean(
                    bool(it := table2.read_english(text)) and read_meaning(table2.penman(it)) == meaning
                    for text, meaning in offered
                )
                print(learner, len(lessons), order, f"{mean(understood(atn, tests) for atn in atns):.1%} {right:.1%}")


def on_foods(corpora):
    print("language  understand  speak  seconds")
    for folder in sorted((corpora / "foods").iterdir()):
        atn, seconds = timed(lessons_in(folder / "train.jsonl")[:100])
        heard, said = [], []
        for row in read_lessons(folder / "test.jsonl"):
            heard.append(
                first(understand(atn, row.sentence), "meaning") in map(read_meaning, (row.meaning, *row.readings))
            )
            said.append(first(speak(atn, read_meaning(row.meaning)), "sentence") in (row.sentence, *row.also))
        print(folder.name, f"{mean(heard):.1%} {mean(said):.1%} {seconds:.1f}")


def by_case(rows, is_right):
    totals, right = Counter(row.case for row in rows), Counter(row.case for row in rows if is_right(row))
    missed = {case: f"{right[case]}/{total}" for case, total in totals.items() if right[case] < total}
    return f"{right.total() / totals.total():.2%}, with misses in {missed}"


def on_cogs(corpora):
    folder = corpora / "cogs"
    lessons = lessons_in(folder / "train.jsonl")
    atn, seconds = timed(lessons)
    print(f"learned in {seconds:.0f} s and {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    dev = lessons_in(folder / "dev.jsonl")
    print(f"dev: {understood(atn, dev):.2%}")
    rows = read_lessons(folder / "gen-sample.jsonl")
    print(
        "gen:", by_case(rows, lambda row: first(understand(atn, row.sentence), "meaning") == read_meaning(row.meaning))
    )
    rows = [argparse.Namespace(**json.loads(line)) for line in (folder / "corrupted.jsonl").read_text().splitlines()]
    print("corrupted, refused:", by_case(rows, lambda row: not understand(atn, row.sentence).results))
    offered = [[result.sentence for result in speak(atn, lesson.meaning, limit=50).results] for lesson in dev]
    back = understood(atn, [(text, it.meaning) for it, texts in zip(dev, offered, strict=True) for text in texts])
    own = mean(lesson.sentence in texts for lesson, texts in zip(dev, offered, strict=True))
    print(f"dev, spoken: {back:.2%} of {sum(map(len, offered))} read back; the lesson's own is offered for {own:.2%}")


def disguised(lesson):
    def opaque(name):
        return f"n{crc32(name.encode())}"

    concepts, edges, attributes = lesson.meaning.concepts, lesson.meaning.edges, lesson.meaning.attributes
    meaning = Meaning(
        tuple(map(opaque, concepts)),
        tuple((source, opaque(role), target) for source, role, target in edges),
        tuple((node, opaque(role), value) for node, role, value in attributes),
    )
    return Lesson(codecs.encode(lesson.sentence, "rot13"), meaning)


def on_opaque(corpora):
    atn, _ = timed(map(disguised, lessons_in(corpora / "cogs/train.jsonl")[:3000]))
    print(f"{understood(atn, map(disguised, lessons_in(corpora / 'cogs/dev.jsonl'))):.2%}")


def on_slog(corpora):
    lessons, dev = lessons_in(corpora / "slog/train.jsonl"), lessons_in(corpora / "slog/dev.jsonl")
    tests = {case: [(text, read_meaning(it)) for text, it in pairs] for case, pairs in structures.cases(40).items()}
    atn, seconds = timed(lessons)
    scores = {case: understood(atn, pairs) for case, pairs in tests.items()}
    missed = {case: f"{score:.0%}" for case, score in scores.items() if score < 1}
    print(f"{len(lessons)} lessons, {seconds:.0f} s: dev {understood(atn, dev):.2%},", end=" ")
    print(f"unseen structures {mean(scores.values()):.2%}", missed, flush=True)


def at_scale(corpora):
    lessons = lessons_in(corpora / "cogs/train.jsonl")
    for count in (2400, 6000, 12000, 24000):
        _, seconds = timed(lessons[:count])
        print(f"{count} lessons: {seconds:.1f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


BENCHMARKS = {
    "shapes": on_shapes,
    "everyday": on_everyday,
    "small": on_small,
    "phrasebook": on_phrasebook,
    "las": beside_las,
    "foods": on_foods,
    "cogs": on_cogs,
    "opaque": on_opaque,
    "slog": on_slog,
    "scale": at_scale,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("corpora", type=Path, nargs="?", default=Path())
    arguments = parser.parse_args()
    BENCHMARKS[arguments.benchmark](arguments.corpora)
