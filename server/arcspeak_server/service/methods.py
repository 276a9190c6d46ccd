"""Which function answers each RPC.

An operation is `function(store, request, call)`. It gets an iterator of requests if the RPC streams them, and gives
its only or its last response.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from arcspeak.rpcs import RPCS, Rpc
from arcspeak_server.service import (
    answering,
    completing,
    drafts,
    erasing,
    grammars,
    history,
    learning,
    probing,
    syncing,
    teaching,
)
from arcspeak_server.service.calls import Call
from arcspeak_server.store import Store

Function = Callable[[Store, Any, Call], Any]


class Operation(NamedTuple):
    rpc: Rpc
    function: Function
    long: bool
    """It can keep a core busy for seconds, as anything can that learns, probes or checks a whole grammar."""


_QUICK: dict[str, Function] = {
    "Understand": answering.Understanding.single,
    "Speak": answering.Speaking.single,
    "Paraphrase": answering.Paraphrasing.single,
    "Translate": answering.Translating.single,
    "Complete": completing.complete_prefix,
    "BatchUnderstand": answering.Understanding.batch,
    "BatchSpeak": answering.Speaking.batch,
    "BatchParaphrase": answering.Paraphrasing.batch,
    "BatchTranslate": answering.Translating.batch,
    "GetGrammar": grammars.get_grammar,
    "ListGrammars": grammars.list_grammars,
    "DeleteGrammar": grammars.delete_grammar,
    "ListRevisions": history.list_revisions,
    "ListLessons": history.list_lessons,
    "ListVerdicts": history.list_verdicts,
    "CompareRevisions": history.compare_revisions,
    "ExportGrammar": grammars.export_grammar,
}
_LONG: dict[str, Function] = {
    "Learn": learning.learn,
    "StreamLearn": learning.stream_learn,
    "ForgetLessons": learning.forget_lessons,
    "EraseLessons": erasing.erase_lessons,
    "Generalize": learning.generalize,
    "RestoreRevision": learning.restore_revision,
    "CreateGrammar": learning.create_grammar,
    "ListProbes": probing.list_probes,
    "JudgeProbes": probing.judge_probes,
    "Teach": teaching.teach,
    "WithdrawVerdicts": probing.withdraw_verdicts,
    "ListGeneralizations": probing.list_generalizations,
    "SelfCheck": probing.self_check,
    "SyncGrammar": syncing.sync_grammar,
    "CopyGrammar": grammars.copy_grammar,
    "ImportGrammar": grammars.import_grammar,
}
OPERATIONS = {name: Operation(rpc, (_QUICK | _LONG)[name], name in _LONG) for name, rpc in RPCS.items()}
CHILD_OPERATIONS = OPERATIONS | {"Settle": Operation(RPCS["GetGrammar"], drafts.settle, True)}
"""With the one that only the server itself asks for. Its request names a revision, as that of GetGrammar does."""
