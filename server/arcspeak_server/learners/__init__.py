"""The learners, by name. Each is a package with a `learn` function, imported only when it is used."""

from importlib import import_module

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.protocol import EDITION, Change, Course, Learned, Learner, Lesson, Progress, no_progress

__all__ = [
    "DEFAULT",
    "EDITION",
    "NAMES",
    "Change",
    "Course",
    "Learned",
    "Learner",
    "Lesson",
    "Progress",
    "named",
    "no_progress",
]

DEFAULT = "corpus"
NAMES = (DEFAULT, "las", "synner")


def named(name: str) -> Learner:
    if name not in NAMES:
        raise InvalidInputError(f"there is no learner {name!r}; choose from {', '.join(NAMES)}")
    learner: Learner = import_module(f"{__name__}.{name}").learn
    return learner
