"""The calls that manage grammars and their history. A revision of 0 is the latest."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arcspeak._calls import Caller, call, new_request_id
from arcspeak._transport import Stream
from arcspeak._wire import CHUNK_BYTES, build, decode, encode_schema
from arcspeak.v1 import grammar_pb2
from arcspeak.values import Comparison, Erasure, Grammar, Lesson, Revision, Update


class GrammarCalls(Caller):
    @call
    async def create_grammar(
        self,
        grammar: str,
        *,
        learner: str = "corpus",
        dictionary: str = "",
        options: Sequence[str] = (),
        description: str = "",
        schema: str | Mapping[str, Any] = "",
        language: str = "",
        request_id: str = "",
        timeout: float | None = None,
    ) -> Grammar:
        settings = {"learner": learner, "dictionary": dictionary, "options": options, "description": description}
        reply = await self._unary(
            "CreateGrammar",
            timeout,
            grammar=grammar,
            schema=encode_schema(schema),
            language=language,
            request_id=request_id,
            **settings,
        )
        return decode(Grammar, reply.grammar)

    @call
    async def get_grammar(
        self,
        grammar: str,
        *,
        revision: int = 0,
        networks: bool = False,
        digest: bool = False,
        timeout: float | None = None,
    ) -> Grammar:
        reply = await self._unary(
            "GetGrammar", timeout, grammar=grammar, revision=revision, networks=networks, digest=digest
        )
        return decode(Grammar, reply.grammar)

    @call
    async def list_grammars(self, *, timeout: float | None = None) -> list[Grammar]:
        return await self._pages("ListGrammars", Grammar, "grammars", timeout)

    @call
    async def delete_grammar(
        self, grammar: str, *, request_id: str = "", expected_revision: int | None = None, timeout: float | None = None
    ) -> None:
        await self._unary(
            "DeleteGrammar", timeout, grammar=grammar, request_id=request_id, expected_revision=expected_revision
        )

    @call
    async def copy_grammar(
        self, source: str, target: str, *, request_id: str = "", timeout: float | None = None
    ) -> Grammar:
        reply = await self._unary("CopyGrammar", timeout, source=source, target=target, request_id=request_id)
        return decode(Grammar, reply.grammar)

    @call
    async def export_grammar(self, grammar: str, *, timeout: float | None = None) -> bytes:
        """The contents of a file that holds everything about the grammar."""

        async def talk(stream: Stream) -> bytes:
            await stream.send(build(grammar_pb2.ExportGrammarRequest, grammar=grammar))
            await stream.send(None)
            parts = []
            while (reply := await stream.receive()) is not None:
                parts.append(reply.data)
            return b"".join(parts)

        return await self._converse("ExportGrammar", talk, timeout or self._write_timeout, repeatable=True)

    @call
    async def import_grammar(
        self, grammar: str, data: bytes, *, request_id: str = "", timeout: float | None = None
    ) -> Grammar:
        """Make a new grammar from what `export_grammar` gave."""
        call_id = new_request_id()

        async def talk(stream: Stream) -> Grammar:
            await stream.send(
                build(grammar_pb2.ImportGrammarRequest, grammar=grammar, request_id=request_id or call_id)
            )
            for start in range(0, len(data), CHUNK_BYTES):
                await stream.send(build(grammar_pb2.ImportGrammarRequest, data=data[start : start + CHUNK_BYTES]))
            await stream.send(None)
            reply = await stream.receive()
            await stream.receive()
            return decode(Grammar, reply.grammar)

        return await self._converse("ImportGrammar", talk, timeout, repeatable=True, request_id=call_id)

    @call
    async def list_lessons(self, grammar: str, *, revision: int = 0, timeout: float | None = None) -> list[Lesson]:
        return await self._pages("ListLessons", Lesson, "lessons", timeout, grammar=grammar, revision=revision)

    @call
    async def forget_lessons(
        self,
        grammar: str,
        ids: Iterable[int],
        *,
        request_id: str = "",
        expected_revision: int | None = None,
        timeout: float | None = None,
    ) -> Update:
        """Learn the grammar again without some lessons, by the ids that `list_lessons` gives."""
        reply = await self._unary(
            "ForgetLessons",
            timeout,
            grammar=grammar,
            ids=ids,
            request_id=request_id,
            expected_revision=expected_revision,
        )
        return decode(Update, reply.update)

    @call
    async def erase_lessons(
        self,
        grammar: str,
        sentences: Iterable[str],
        *,
        request_id: str = "",
        expected_revision: int | None = None,
        timeout: float | None = None,
    ) -> Erasure:
        """Take the lessons with these sentences out of every revision. It cannot be undone."""
        wanted = [sentences] if isinstance(sentences, str) else sentences
        reply = await self._unary(
            "EraseLessons",
            timeout,
            grammar=grammar,
            sentences=wanted,
            request_id=request_id,
            expected_revision=expected_revision,
        )
        return decode(Erasure, reply.erasure)

    @call
    async def generalize(
        self, grammar: str, *, request_id: str = "", expected_revision: int | None = None, timeout: float | None = None
    ) -> Update:
        """Learn the grammar again from all its lessons. For Synner, this forms loops."""
        reply = await self._unary(
            "Generalize", timeout, grammar=grammar, request_id=request_id, expected_revision=expected_revision
        )
        return decode(Update, reply.update)

    @call
    async def list_revisions(self, grammar: str, *, timeout: float | None = None) -> list[Revision]:
        """Oldest first."""
        return await self._pages("ListRevisions", Revision, "revisions", timeout, grammar=grammar)

    @call
    async def compare_revisions(
        self, grammar: str, before: int = 0, after: int = 0, *, timeout: float | None = None
    ) -> Comparison:
        """What changed between two revisions. A `before` of 0 is the revision that precedes `after`."""
        reply = await self._unary("CompareRevisions", timeout, grammar=grammar, before=before, after=after)
        return decode(Comparison, reply)

    @call
    async def restore_revision(
        self,
        grammar: str,
        revision: int,
        *,
        request_id: str = "",
        expected_revision: int | None = None,
        timeout: float | None = None,
    ) -> Update:
        """Make a new revision with the lessons of an old one. Pairs refuted since then stay refuted."""
        reply = await self._unary(
            "RestoreRevision",
            timeout,
            grammar=grammar,
            revision=revision,
            request_id=request_id,
            expected_revision=expected_revision,
        )
        return decode(Update, reply.update)
