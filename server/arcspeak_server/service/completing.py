"""Complete."""

from arcspeak.v1 import language_pb2 as pb
from arcspeak_server.atn import Failure, understand
from arcspeak_server.atn.complete.blame import Blamer
from arcspeak_server.atn.complete.offers import complete
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.names import with_call_names
from arcspeak_server.service.provisional import Sources
from arcspeak_server.service.results import add_failure
from arcspeak_server.store import Store

OFFERS = 10
"""The default number of results."""


def complete_prefix(store: Store, request: pb.CompleteRequest, call: Call) -> pb.CompleteResponse:
    return Sources(store, call).answer(lambda sources: _completed(sources, request, call))


def _completed(sources: Sources, request: pb.CompleteRequest, call: Call) -> pb.CompleteResponse:
    limit = limits.within(request.limit or OFFERS, limits.RESULTS, "the number of results")
    grammar, prefix = sources.read(request.grammar, request.revision), request.prefix
    if request.names:
        grammar, _ = with_call_names(grammar, grammar, request.names)
    if not call.background:
        sources.wait_for_drafts()
    found = complete(grammar.atn, prefix, limit=limit, check=call.check)
    reply = pb.CompleteResponse(revision=grammar.number, whole=found.is_whole, more=found.has_more)
    reply.provisional = sources.is_provisional
    for sentence, text in found.offers:
        reply.results.add(sentence=sentence, text=text)
    for kind, key in found.open_values:
        reply.open_values.add(kind=kind, key=key)
    if not (found.offers or found.open_values or found.is_whole):
        sources.wait_for_drafts()
        failure = understand(grammar.atn, prefix, check=call.check).failure
        if failure is None or failure.unsure:
            failure = Failure("no sentence that is sure to be understood begins so", position=len(prefix))
        add_failure(reply, Blamer(call.check).blamed(grammar.atn, prefix, failure), grammar.name, speaking=False)
    return reply
