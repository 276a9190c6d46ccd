"""Whole grammars: get, list, delete, copy, export and import."""

import json
from collections.abc import Iterator

from arcspeak.v1 import grammar_pb2 as pb
from arcspeak_server.atn import to_data
from arcspeak_server.service.calls import Call
from arcspeak_server.service.contents import digest_of
from arcspeak_server.service.drafts import read_settled
from arcspeak_server.service.pages import page
from arcspeak_server.service.writing import expected_revision, identity_of
from arcspeak_server.store import Entry, Store

EXPORT_CHUNK_BYTES = 1 << 20
"""Well below the 4 MiB that a gRPC client accepts by default."""


def grammar_message(store: Store, entry: Entry) -> pb.Grammar:
    return pb.Grammar(
        name=entry.name,
        revision=entry.number,
        bundled=entry.bundled,
        lesson_count=entry.lesson_count,
        outdated=store.is_outdated(entry),
        **entry.settings._asdict(),
    )


def get_grammar(store: Store, request: pb.GetGrammarRequest, call: Call) -> pb.GetGrammarResponse:
    name, number = request.grammar, request.revision
    revision = read_settled(store, name, number, call) if request.networks else store.read(name, number)
    grammar = grammar_message(store, revision)
    grammar.dictionary, grammar.schema, grammar.language = revision.dictionary, revision.schema, revision.language
    if request.digest:
        grammar.digest = digest_of(store.taught(revision), revision.settings.learner)
    if request.networks:
        grammar.networks = json.dumps(to_data(revision.atn), ensure_ascii=False)
    return pb.GetGrammarResponse(grammar=grammar)


def list_grammars(store: Store, request: pb.ListGrammarsRequest, call: Call) -> pb.ListGrammarsResponse:
    entries, token = page(store.grammars(), request)
    return pb.ListGrammarsResponse(grammars=[grammar_message(store, it) for it in entries], next_page_token=token)


def delete_grammar(store: Store, request: pb.DeleteGrammarRequest, call: Call) -> pb.DeleteGrammarResponse:
    store.delete(request.grammar, call.check_in_time, identity_of(request), expected_revision(request))
    return pb.DeleteGrammarResponse()


def copy_grammar(store: Store, request: pb.CopyGrammarRequest, call: Call) -> pb.CopyGrammarResponse:
    entry = store.copy(request.source, request.target, call.check_in_time, identity_of(request))
    return pb.CopyGrammarResponse(grammar=grammar_message(store, entry))


def export_grammar(store: Store, request: pb.ExportGrammarRequest, call: Call) -> None:
    read_settled(store, request.grammar, 0, call)  # so that it answers alike under any later version
    for line in store.export(request.grammar):
        for start in range(0, len(line), EXPORT_CHUNK_BYTES):
            call.check()
            call.send(pb.ExportGrammarResponse(data=line[start : start + EXPORT_CHUNK_BYTES]))


def import_grammar(store: Store, requests: Iterator[pb.ImportGrammarRequest], call: Call) -> pb.ImportGrammarResponse:
    parts = list(call.received(requests))
    data = b"".join([part.data for part in parts])
    whole = pb.ImportGrammarRequest(grammar=parts[0].grammar, data=data, request_id=parts[0].request_id)
    entry = store.import_(whole.grammar, data, call.check_in_time, identity_of(whole))
    return pb.ImportGrammarResponse(grammar=grammar_message(store, entry))
