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
    "is_outdated",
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


def is_outdated(learner: str, edition: int) -> bool:
    """Whether an ATN of this edition would now be learned by a newer default learner."""
    return learner == DEFAULT and edition < EDITION
