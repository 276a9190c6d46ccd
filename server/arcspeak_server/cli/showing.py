"""`show`: a grammar, a part of it, a change, a path or a meaning, printed or drawn."""

import json
from pathlib import Path

from arcspeak import Client, Grammar, Result
from arcspeak_server.atn import Atn, drawing, from_data
from arcspeak_server.cli.answers import failure_lines
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.files import write_file
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.terminal import counted, json_line, note, say
from arcspeak_server.cli.updates import note_if_outdated
from arcspeak_server.errors import InvalidInputError, NotFoundError
from arcspeak_server.meaning import Meaning, cd, read_meaning, to_ham, write_ham

_Shown = tuple[list[str], str]
"""Lines of text, and the same as DOT."""


def show(options: Options) -> int:
    _check(options)
    with connect(options) as client:
        grammar = client.get_grammar(options.grammar, revision=options.revision, networks=True)
        if options.json:
            say(json_line(vars(grammar) | {"networks": json.loads(grammar.networks)}))
            return 0
        note_if_outdated(grammar)
        if options.tests:
            say(*_tests(grammar, options.network))
            return 0
        if options.schema:
            say(*_schema(grammar))
            return 0
        if options.sentence is not None:
            answer = client.understand(grammar.name, options.sentence, revision=grammar.revision, explain=True)
            if not answer.results:
                note(*failure_lines(answer, options.sentence))
                return 1
            lines, source = _reading(grammar, answer.results[0], options.notation)
        elif options.meaning is not None:
            lines, source = _given(grammar, options.meaning, options.notation)
        else:
            lines, source = _networks(client, grammar, options)
    if options.output:
        write_file(options.output, drawing.render(source, _format(options.output)))
    say(*([f"Drew {options.output}."] if options.output else lines))
    return 0


def _format(path: str) -> str:
    return Path(path).suffix[1:].lower()


def _check(options: Options) -> None:
    chosen = [options.network, options.changes or None, options.sentence, options.meaning, options.json or None]
    chosen.append(options.schema or None)
    if len(chosen) - chosen.count(None) > 1 or ((options.json or options.schema) and options.output):
        raise InvalidInputError("give only one of --network, --changes, --schema, --sentence, --meaning and --json")
    if options.tests and (options.output or any(it is not None for it in chosen[1:])):
        raise InvalidInputError("--tests prints text, and goes only with --network and --revision")
    if options.notation and options.sentence is None and options.meaning is None:
        raise InvalidInputError("--as needs --sentence or --meaning")
    if options.output and _format(options.output) not in drawing.FORMATS:
        raise InvalidInputError(f"{options.output}: a drawing's name ends in .svg, .png or .dot")


def networks_of(grammar: Grammar) -> Atn:
    return from_data(json.loads(grammar.networks))


def _tests(grammar: Grammar, network: str | None) -> list[str]:
    atn = networks_of(grammar)
    if not atn.choices:
        raise InvalidInputError(f"{grammar.name} has no tests: the default learner makes them for graph meanings")
    if network is None:
        return drawing.decision_lines(atn.choices, atn.features)
    if network not in atn.choices:
        raise NotFoundError(f"no network {network!r} has tests; those that do are {', '.join(atn.choices)}")
    return drawing.decision_lines({network: atn.choices[network]}, {})


def _schema(grammar: Grammar) -> list[str]:
    from arcspeak_server.learners.corpus.records.vocabulary import with_vocabulary

    atn = networks_of(grammar)
    if not atn.schema:
        raise InvalidInputError(f"{grammar.name} has no schema: the default learner makes one for JSON meanings")
    source = with_vocabulary(json.loads(atn.schema), atn.vocabulary if atn.induced else ())
    return json.dumps(source, indent=2, ensure_ascii=False).split("\n")


def _networks(client: Client, grammar: Grammar, options: Options) -> _Shown:
    atn = networks_of(grammar)
    size = counted(grammar.lesson_count, "lesson")
    heading = f"{grammar.name}, revision {grammar.revision}: {size}, {counted(len(atn.networks), 'network')}"
    if options.network is not None:
        view = drawing.part_view(atn, options.network)
        return drawing.view_lines(view, registers=True), drawing.networks_dot(view)
    if options.changes:
        earlier = client.compare_revisions(grammar.name, after=grammar.revision).before
        before = networks_of(client.get_grammar(grammar.name, revision=earlier, networks=True)) if earlier else None
        view = drawing.changes_view(atn, before or Atn("", {}, {}))
    else:
        view = drawing.whole_view(atn)
    unchanged = "The outline is as it was. `arcspeak compare` also lists changes to registers and tests."
    lines = drawing.view_lines(view) or [unchanged if options.changes else "No networks."]
    return [heading, "", *lines], drawing.networks_dot(view)


def _reading(grammar: Grammar, result: Result, notation: str | None) -> _Shown:
    if notation:
        return _meaning(grammar, read_meaning(result.meaning.penman), notation)
    atn = networks_of(grammar)
    view = drawing.path_view(atn, [(step.network, step.arc) for step in result.steps])
    if not result.steps:
        view.remarks.append("This lesson is known by rote, so it has no path.")
    lines = view.remarks or drawing.call_lines(drawing.calls_of(atn, result.sentence, result.steps))
    return lines, drawing.networks_dot(view)


def _given(grammar: Grammar, text: str, notation: str | None) -> _Shown:
    if notation == "cd" and not text.lstrip().startswith(("(", "{")):
        return _event(cd.read_event(text))
    return _meaning(grammar, read_meaning(text), notation)


def _meaning(grammar: Grammar, meaning: Meaning, notation: str | None) -> _Shown:
    if notation == "cd":
        if not cd.is_dictionary(grammar.dictionary):
            raise InvalidInputError(f"the grammar {grammar.name!r} has no Conceptual Dependency dictionary")
        return _event(cd.expand(meaning, cd.read_dictionary(grammar.dictionary)))
    if notation == "ham":
        return [write_ham(to_ham(meaning))], drawing.ham_dot(to_ham(meaning))
    return [str(meaning)], drawing.graph_dot(meaning)


def _event(event: cd.Event) -> _Shown:
    return [cd.display(event)], drawing.event_dot(event)
