"""What the page can ask for. Each call is a function of the client and of plain arguments, and gives JSON values."""

import inspect
from collections.abc import Callable
from typing import Any, get_args, get_origin

from arcspeak import Client
from arcspeak_server.errors import InvalidInputError, NotFoundError
from arcspeak_server.web import browsing, mending, pictures, reading, sheets, speaking, trials, writes
from arcspeak_server.web.snapshots import Reply

_OFFERED: list[Callable[..., Reply]] = [
    *(browsing.grammars, browsing.revision, browsing.changes, browsing.restoring),
    *(browsing.lessons, browsing.verdicts, browsing.probes),
    *(pictures.networks, reading.read, speaking.speak, speaking.translate, trials.trial),
    *(mending.mend, mending.complete),
    *(sheets.preview, sheets.read_tests, sheets.download),
    *(writes.create, writes.delete, writes.declare, writes.replay, writes.generalize, writes.restore, writes.undo),
    *(writes.learn, writes.edit, writes.learn_rows, writes.forget, writes.judge, writes.rule_out, writes.withdraw),
]
_CALLS = {call.__name__: call for call in _OFFERED}


def dispatch(client: Client, name: str, arguments: object) -> Reply:
    """The arguments have to be exactly those that the call declares."""
    if name not in _CALLS:
        raise NotFoundError("there is no such call")
    wanted = {
        key: kind for key, kind in inspect.get_annotations(_CALLS[name]).items() if key not in ("client", "return")
    }
    if not (
        isinstance(arguments, dict)
        and arguments.keys() == wanted.keys()
        and all(_is_a(kind, arguments[key]) for key, kind in wanted.items())
    ):
        raise InvalidInputError(f"{name} takes {', '.join(f'{key} ({it.__name__})' for key, it in wanted.items())}")
    return _CALLS[name](client, **arguments)


def _is_a(kind: Any, value: object) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_is_a(get_args(kind)[0], item) for item in value)
    return type(value) is kind
