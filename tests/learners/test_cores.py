"""Work that is divided among forks gives the results of work done in turn."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="forks need Linux and two cores"
)

_START = """
import os, time
from arcspeak_server import cores
from arcspeak_server.learners import no_progress
cores.fork_despite_threads()
parent = os.getpid()
def divided(work):
    return cores.divided(work, [1, 2, 3], cores.WORTH_DIVIDING, no_progress)
"""


def run(script):
    """In a process of its own, since the tests' one has gRPC's threads."""
    done = subprocess.run(
        [sys.executable, "-c", _START + script], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    return done.stdout.strip() or done.stderr.strip().splitlines()[-1]


def test_the_further_shares_are_done_elsewhere_and_come_back_in_order():
    assert run("print(divided(lambda it, _: (it, os.getpid() == parent)))") == "[(1, True), (2, False), (3, False)]"


@pytest.mark.parametrize("fate", ["os._exit(1)", "time.sleep(60)"])
def test_the_share_of_a_fork_that_dies_or_hangs_is_done_here(fate):
    assert run(f"print(divided(lambda it, _: it if os.getpid() == parent else {fate}))") == "[1, 2, 3]"


def test_an_error_in_any_share_is_raised_here():
    assert run("divided(lambda it, _: 1 / (it - 3))").startswith("ZeroDivisionError")


def test_the_grammar_is_the_same_on_one_core_as_on_two():
    script = """
from arcspeak_server.atn import to_data
from tests.reference import scoring, shapes
alone = to_data(scoring.grammar(shapes.lessons("de", 25, 0)))
cores.WORTH_DIVIDING = 1
print(alone == to_data(scoring.grammar(shapes.lessons("de", 25, 0))))
"""
    assert run(script) == "True"
