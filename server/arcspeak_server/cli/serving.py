"""`serve` and `web`: the commands that listen on a port until they are stopped."""

from dataclasses import fields

from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import note
from arcspeak_server.errors import ConflictError
from arcspeak_server.service import hosting


def serve(options: Options) -> None:
    given = {field.name: getattr(options, field.name, None) for field in fields(hosting.Options)}
    hosting.serve(hosting.Options(**{name: value for name, value in given.items() if value is not None}))


def web(options: Options) -> None:
    try:
        from arcspeak_server.web import serve_page
    except ModuleNotFoundError as error:
        raise ConflictError(f"the workbench needs {error.name}: install Arcspeak with its `web` extra") from None
    with connect(options) as client:
        client.list_grammars()
        serve_page(client, options.listen, options.insecure, lambda url: note(f"The workbench is at {url}"))
