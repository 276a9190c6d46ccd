"""The limit on a grammar of JSON meanings, whose learner studies every sentence and takes about 25 kB for each."""

from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.records.vocabulary import names_among
from arcspeak_server.learners.protocol import Course
from arcspeak_server.meaning import is_json, to_json
from arcspeak_server.meaning.schema import read_schema

MOST_SENTENCES = 25_000
"""Words that are taught alone do not count."""


def check_size(course: Course) -> None:
    if len(course.lessons) > MOST_SENTENCES:
        pairs = [(it.sentence, to_json(it.meaning)) for it in course.lessons if is_json(it.meaning)]
        count = len(pairs) - len(names_among(pairs, read_schema(course.schema) if course.schema else None))
        if count > MOST_SENTENCES:
            raise LimitError(f"the number of sentences in a grammar of JSON meanings, {count},", MOST_SENTENCES)
