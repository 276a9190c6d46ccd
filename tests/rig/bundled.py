"""The bundled grammars in process, alone or with the names of a call."""

import json
import random
from functools import cache

from arcspeak_server.atn import from_data, with_names
from arcspeak_server.atn.names import read_names
from tests.rig.lessons import GRAMMARS


@cache
def bundled(name):
    return from_data(json.loads((GRAMMARS / name / "atn.json").read_bytes()))


def called(name, names):
    return with_names(bundled(name), read_names(json.dumps(names)))


def made_up(count, seed):
    """About so many names, of one to three words."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choice("bdgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(3, 4)))

    return sorted({" ".join(word() for _ in range(rng.randint(1, 3))) for _ in range(count)})
