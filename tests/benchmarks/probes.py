"""Precision and coverage against questions asked, in the shapes world.

    python -m tests.benchmarks.probes [--languages en fr ...] [--seeds 1 2 ...] [--stops 0 50 ...] [--plot probes.svg]

The default learner gets 40 random lessons, and an oracle answers yes or no. Three ways to use the answers are compared:
the guard; random probes with the guard's repairs; and the guard's questions with a mere blacklist.
"""

import argparse
import random
import statistics
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from arcspeak_server import guard
from arcspeak_server.atn import Pair, speak, understand
from arcspeak_server.atn.effort import no_check
from arcspeak_server.guard.choices.neighbours import Neighbours
from arcspeak_server.guard.papers.sampling import spoken
from arcspeak_server.learners import DEFAULT, Course, Lesson
from arcspeak_server.meaning import read_penman
from tests.reference import shapes

LESSONS, UNSEEN = 40, 80
STOPS = (0, 12, 25, 50, 100)
TARGET = 0.98
WAYS = ("guard", "random", "blacklist")


class Scores(NamedTuple):
    precision: float
    """Of all the sentences offered for unseen meanings, the share that is right."""
    coverage: float
    """Of all their right wordings, the share that is offered."""
    first_sentence: float
    first_reading: float
    """For these two, no answer counts as a wrong one."""


class Trial:
    def __init__(self, language, seed, unseen=UNSEEN):
        self.language, self.seed = language, seed
        lessons = [Lesson(text, read_penman(meaning)) for text, meaning in shapes.lessons(language, LESSONS, seed)]
        self.course = Course(tuple(lessons))
        taught = {lesson.meaning for lesson in lessons}
        tests = {read_penman(it): shapes.wordings(language, it) for it in shapes.meanings(unseen, f"unseen {seed}", 2)}
        self.tests = {meaning: right for meaning, right in tests.items() if meaning not in taught}

    def verdict(self, probe):
        return probe.sentence, probe.meaning, probe.sentence in shapes.wordings(self.language, str(probe.meaning))

    def scores(self, atn):
        rng = random.Random(self.seed)
        offered = correct = first = read = 0
        for meaning, right in self.tests.items():
            said = [it.sentence in right for it in speak(atn, meaning, limit=2 * len(right) + 10).results]
            offered, correct, first = offered + len(said), correct + sum(said), first + sum(said[:1])
            read += sum(it.meaning == meaning for it in understand(atn, rng.choice(right)).results)
        wordings, count = sum(map(len, self.tests.values())), len(self.tests)
        return Scores(correct / max(offered, 1), correct / wordings, first / count, read / count)

    def guarded(self, stops):
        """The grammar and the verdicts at each stop."""
        session, verdicts = guard.session(DEFAULT, self.course, []), []
        for stop in stops:
            while probes := session.ask(stop - len(verdicts)):
                verdicts += map(self.verdict, probes)
                session.tell(verdicts[-len(probes) :])
            yield session.guarded.atn, verdicts[:]

    def at_random(self, atn, stops):
        verdicts = []
        for stop in stops[1:]:
            known = {it[:2] for it in [*verdicts, *self.course.lessons]}
            meanings = Neighbours(self.course.lessons).sample(2 * stop, stop)
            pool = [it for it in spoken(atn, meanings, no_check) if it[:2] not in known]
            verdicts += map(self.verdict, random.Random(self.seed).sample(pool, min(stop - len(verdicts), len(pool))))
            atn = guard.learn(DEFAULT, self.course, verdicts).atn
            yield atn

    def curves(self, stops):
        stages = list(self.guarded(stops))
        plain = stages[0][0]
        blacklists = [tuple(Pair(*it[:2]) for it in verdicts if not it[2]) for _, verdicts in stages[1:]]
        grammars = {
            "guard": [atn for atn, _ in stages[1:]],
            "random": self.at_random(plain, stops),
            "blacklist": [replace(plain, refuted=pairs) for pairs in blacklists],
        }
        start = self.scores(plain)
        return {way: [start, *map(self.scores, atns)] for way, atns in grammars.items()}


def run(stops, case):
    return Trial(*case).curves(stops)


def mean(curves):
    return [Scores(*map(statistics.fmean, zip(*stop, strict=True))) for stop in zip(*curves, strict=True)]


def row(name, curve, stops):
    cells = [f"{it.precision:.1%} / {it.coverage:.1%}" for it in curve]
    reached = next((str(stop) for stop, it in zip(stops, curve, strict=True) if it.precision >= TARGET), "never")
    last = curve[-1]
    return "| " + " | ".join([name, *cells, f"{last.first_sentence:.1%}", f"{last.first_reading:.1%}", reached]) + " |"


def plot(curves, stops, path):
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), Scores._fields, strict=False):
        for (way, curve), marker in zip(curves.items(), "os^", strict=True):
            axes.plot(stops, [100 * getattr(it, measure) for it in curve], marker=marker, label=way)
        axes.set(title=f"{measure.capitalize()} (%)", xlabel="Questions asked", xticks=stops)
        axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--languages", nargs="+", choices=shapes.LANGUAGES, default=list(shapes.LANGUAGES))
    parser.add_argument("--seeds", nargs="+", type=int, default=[19, 20])
    parser.add_argument("--stops", nargs="+", type=int, default=STOPS, help="numbers of questions, from 0")
    parser.add_argument("--plot", help="an image file to write")
    arguments = parser.parse_args()
    stops = arguments.stops
    print("| Precision / coverage |", *(f"{it} |" for it in stops), "First sentence | First reading | 98% after |")
    found = defaultdict(list)
    cases = [(language, seed) for seed in arguments.seeds for language in arguments.languages]
    with ProcessPoolExecutor() as pool:
        for (language, seed), curves in zip(cases, pool.map(partial(run, stops), cases), strict=True):
            for way, curve in curves.items():
                found[way].append(curve)
                print(row(f"{language} {seed} {way}", curve, stops), flush=True)
    means = {way: mean(found[way]) for way in WAYS}
    for way, curve in means.items():
        print(row(f"mean {way}", curve, stops))
    if arguments.plot:
        plot(means, stops, arguments.plot)


if __name__ == "__main__":
    main()
