"""A grammar at one revision. Several calls of the page need the same one, so the last few are kept."""

import json
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from arcspeak import Client, Lesson, Revision
from arcspeak_server.atn import Atn, from_data

EXAMPLES_SEEN = 30

Reply = dict[str, Any]


class Snapshot:
    """Each part is fetched when it is first used."""

    def __init__(self, client: Client, name: str, revision: int) -> None:
        self._client, self.name, self.revision = client, name, revision
        self.about = client.get_grammar(name, revision=revision)

    @cached_property
    def atn(self) -> Atn:
        text = self._client.get_grammar(self.name, revision=self.revision, networks=True).networks
        return from_data(json.loads(text))

    @cached_property
    def lessons(self) -> list[Lesson]:
        return self._client.list_lessons(self.name, revision=self.revision)

    @cached_property
    def history(self) -> list[Revision]:
        """All of the grammar's revisions, later ones too."""
        return self._client.list_revisions(self.name)

    @property
    def example(self) -> Lesson | None:
        """The shortest of the first lessons, but a sentence rather than a word."""
        first = islice((it for it in self.lessons if it.meaning), EXAMPLES_SEEN)
        return min(first, key=lambda it: (len(it.sentence.split()) < 3, len(it.sentence)), default=None)

    @property
    def previous(self) -> int:
        """The number of the revision before, or 0."""
        return max((it.number for it in self.history if it.number < self.revision), default=0)


def snapshot(client: Client, name: str, revision: int) -> Snapshot:
    latest = client.get_grammar(name).revision
    return _kept(client, name, revision or latest, latest)


@lru_cache(maxsize=4)
def _kept(client: Client, name: str, revision: int, latest: int) -> Snapshot:
    """Only erasing changes an old revision, and it makes a new latest one."""
    return Snapshot(client, name, revision)
