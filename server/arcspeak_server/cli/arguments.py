"""Every subcommand and flag. Nothing heavy is imported here, so that `--help` is quick."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

_EPILOG = """\
Start with `arcspeak demo`. `arcspeak COMMAND --help` explains a command.
Exit status: 0 if every input had a result, 1 if some had none, 2 for a wrong call or an unusable file."""
_LARGEST = 2**32 - 1


class _Command(argparse.ArgumentParser):
    """Lets flags stand between positionals: plain parsing would lose the sentence of `GRAMMAR --json SENTENCE`."""

    _parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._parsing:
            return super().parse_known_args(args, namespace)
        self._parsing = True
        # Intermixed parsing forgets `--`, so a leading dash after it is hidden behind what no argument can hold.
        end = args.index("--") if "--" in args else len(args)
        hidden = ["\0" * text.startswith("-") + text for text in args[end + 1 :]]
        namespace, extras = self.parse_known_intermixed_args(args[:end] + hidden, namespace)
        if extras:
            hint = "" if extras[0].startswith("-") else "; put a sentence or a meaning in quotes, as one argument"
            self.error(f"unrecognized arguments: {' '.join(_unhidden(extras))}{hint}")
        vars(namespace).update({name: _unhidden(value) for name, value in vars(namespace).items()})
        return namespace, []


def _unhidden(value: Any) -> Any:
    if isinstance(value, list):
        return [_unhidden(item) for item in value]
    return value.removeprefix("\0") if isinstance(value, str) else value


class _Version(argparse.Action):
    """Looks the version up only when asked, since that would slow every other command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"arcspeak {version('arcspeak')}")
        parser.exit()


_Add = Callable[..., _Command]


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="arcspeak",
        description="Learns a language from examples, then understands, speaks, paraphrases and translates it.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    _connection(parser, "")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, parser_class=_Command)

    def add(name: str, run: str, summary: str, *grammars: str, json: bool = True, client: bool = True) -> _Command:
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.set_defaults(run=run)
        for grammar in grammars:
            command.add_argument(grammar.lower(), metavar=grammar)
        if json:
            command.add_argument("--json", action="store_true", help="write JSON, one object a line")
        if client:
            _connection(command, argparse.SUPPRESS)
        return command

    add("demo", "demo.demo", "teach English and French, and show what follows", json=False, client=False)
    for group in (_answering, _learning, _guarding, _looking, _keeping, _serving):
        group(add)
    return parser.parse_args(arguments)


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= _LARGEST:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to the limit of {_LARGEST}")
        return int(text)

    return number


def _connection(parser: argparse.ArgumentParser, default: str) -> None:
    flag = parser.add_argument_group("where the grammars are").add_argument
    flag("--server", default=default, metavar="HOST:PORT", help="a running service (default: $ARCSPEAK_SERVER)")
    flag("--tls", default=default, metavar="FILE", help="a certificate to trust, or 'system' (default: $ARCSPEAK_TLS)")
    flag("--store", default=default, help="with no server: a file or a postgresql:// URL (default: $ARCSPEAK_STORE)")


def _revision(command: _Command) -> None:
    command.add_argument("--revision", type=_at_least(0), default=0, metavar="N", help="default: the latest")


def _lenient(command: _Command) -> None:
    command.add_argument("--lenient", action="store_true", help="allow results that skip or guess, and say so")


def _answering(add: _Add) -> None:
    understand = add("understand", "answering.understand", "give the meaning of a sentence", "GRAMMAR")
    speak = add("speak", "answering.speak", "say a meaning", "GRAMMAR")
    paraphrase = add("paraphrase", "answering.paraphrase", "say a sentence in other words", "GRAMMAR")
    translate = add("translate", "answering.translate", "say a sentence in another language", "SOURCE", "TARGET")
    for command in (understand, speak, paraphrase, translate):
        what, most = "MEANING" if command is speak else "SENTENCE", 10 if command is paraphrase else 1
        flag = command.add_argument
        flag("input", nargs="?", metavar=what, help="default: one a line from standard input")
        flag("-n", dest="limit", type=_at_least(1), default=most, metavar="N", help=f"most results (default: {most})")
        flag("--as", dest="notation", choices=("penman", "json", "ham", "cd"), default="penman", help="for meanings")
        flag("--explain", action="store_true", help="say which untested generalizations a result rests on")
        _revision(command)
        _lenient(command)
        flag("--min-confidence", type=float, default=0.0, metavar="P", help="refuse results less sure, from 0 to 1")
    speak.add_argument("--from", dest="given", choices=("ham", "cd"), help="default: PENMAN or JSON")
    translate.add_argument("--target-revision", type=_at_least(0), default=0, metavar="N", help="default: the latest")
    translate.add_argument("--round-trip", action="store_true", help="also translate back")


def _settings(command: _Command) -> None:
    flag = command.add_argument
    flag("--learner", choices=("corpus", "las", "synner"), default="", help="for a new grammar (default: corpus)")
    flag("--dictionary", metavar="FILE", help="LAS's word list, or a Conceptual Dependency dictionary")
    flag("--schema", metavar="FILE", help="a JSON Schema that all meanings keep to; '' removes it")
    flag("--language", metavar="TAG", help="the sentences' language, as a BCP 47 tag such as pt-BR; '' removes it")
    flag("--option", dest="switches", action="append", default=[], metavar="NAME", help="a switch of the learner")
    flag("--force", action="store_true", help="Synner's forced option, for these lessons")


def _oracle(command: _Command) -> None:
    flag = command.add_argument_group("who answers the probes").add_argument
    flag("--oracle", metavar="COMMAND", help="a command that reads probes and writes verdicts, as JSON lines")
    flag("--oracle-grammar", metavar="GRAMMAR", help="another grammar of the same language")
    flag("--oracle-timeout", type=_at_least(1), default=30, metavar="SECONDS", help="for each answer (default: 30)")
    flag("--budget", type=_at_least(0), default=100, metavar="N", help="most questions (default: 100)")


def _learning(add: _Add) -> None:
    learn = add("learn", "learning.learn", "learn lesson files, creating the grammar if need be", "GRAMMAR")
    learn.add_argument("files", nargs="*", metavar="FILE", help="JSON Lines, CSV, TSV, or PENMAN under '# ::snt' lines")
    _oracle(learn)
    one = add("add", "learning.add", "learn one lesson, or one word of vocabulary", "GRAMMAR")
    one.add_argument("words", metavar="WORDS", help="a sentence, a phrase or a word")
    one.add_argument("meaning", metavar="MEANING", help="PENMAN, JSON, a CD event, a concept, ROLE=VALUE, or null")
    teach = add("teach", "dialogue.teach", "teach in a dialogue at the terminal", "GRAMMAR", json=False)
    for command in (learn, one, teach):
        _settings(command)
    add("generalize", "learning.generalize", "learn again from all the lessons; Synner forms its loops", "GRAMMAR")


def _guarding(add: _Add) -> None:
    probe = add("probe", "probing.probe", "ask about doubtful sentences, and repair the rules behind them", "GRAMMAR")
    _oracle(probe)
    flag = probe.add_argument_group("with no oracle").add_argument
    flag("--list", action="store_true", help="only list the probes")
    flag("--self-check", action="store_true", help="look for round trips that change or split a meaning")
    flag("--against", default="", metavar="GRAMMAR", help="self-check, also for what only one of the two can say")
    flag("-n", dest="limit", type=_at_least(1), default=10, metavar="N", help="most to list (default: 10)")
    judge = add("judge", "probing.judge", "say whether a sentence is right for a meaning", "GRAMMAR")
    judge.add_argument("sentence", metavar="SENTENCE")
    judge.add_argument("meaning", metavar="MEANING")
    judge.add_argument("verdict", choices=("yes", "no"))
    judge.add_argument("--correction", default="", metavar="SENTENCE", help="the right wording, as a lesson")
    _revision(add("verdicts", "probing.verdicts", "list the verdicts that stand", "GRAMMAR"))
    withdraw = add("withdraw", "probing.withdraw", "take back verdicts, and their repairs", "GRAMMAR")
    withdraw.add_argument("ids", nargs="+", type=_at_least(0), metavar="ID", help="from `arcspeak verdicts`")
    _revision(add("generalizations", "probing.generalizations", "list the steps taken beyond the lessons", "GRAMMAR"))


def _looking(add: _Add) -> None:
    evaluate = add("evaluate", "evaluation.evaluate", "score a grammar on a file, or by cross-validation", "GRAMMAR")
    flag = evaluate.add_argument
    flag("file", nargs="?", metavar="FILE", help="test lessons (default: cross-validate the grammar's own)")
    flag("--folds", type=_at_least(2), metavar="K", help="cross-validate in K parts (default with no FILE: 5)")
    flag("--failures", type=_at_least(0), default=10, metavar="N", help="most to print (default: 10; all in JSON)")
    _lenient(evaluate)
    show = add("show", "showing.show", "print or draw the networks and word classes", "GRAMMAR")
    flag = show.add_argument
    flag("--network", metavar="NAME", help="one network or word class alone, in full")
    flag("--changes", action="store_true", help="what the revision changed")
    flag("--sentence", help="this sentence's path through the networks")
    flag("--as", dest="notation", choices=("graph", "ham", "cd"), help="show the sentence's meaning instead")
    flag("--meaning", help="show this meaning instead: PENMAN or JSON, or an event with --as cd")
    flag("--output", metavar="FILE", help="draw into a .svg, .png or .dot file")
    for command in (evaluate, show):
        _revision(command)


def _keeping(add: _Add) -> None:
    add("list", "keeping.grammars", "list the grammars")
    _revision(add("lessons", "keeping.lessons", "list a grammar's lessons", "GRAMMAR"))
    add("history", "keeping.history", "list a grammar's revisions", "GRAMMAR")
    compare = add("compare", "keeping.compare", "list what changed between two revisions", "GRAMMAR")
    compare.add_argument(
        "before", nargs="?", type=_at_least(0), default=0, metavar="OLD", help="default: the last but one"
    )
    compare.add_argument("after", nargs="?", type=_at_least(0), default=0, metavar="NEW", help="default: the latest")
    restore = add("restore", "keeping.restore", "go back to a revision's lessons, as a new revision", "GRAMMAR")
    restore.add_argument("revision", type=_at_least(1), metavar="REVISION")
    forget = add("forget", "keeping.forget", "learn again without some lessons", "GRAMMAR")
    forget.add_argument("lessons", nargs="+", metavar="LESSON", help="its sentence, or its id in `arcspeak lessons`")
    forget.add_argument("--by", choices=("id", "sentence"), help="which a LESSON is, if it could be either")
    erase = add("erase", "keeping.erase", "take lessons out of every revision, for good", "GRAMMAR")
    erase.add_argument("sentences", nargs="+", metavar="SENTENCE", help="of a lesson, even a forgotten one")
    add("copy", "keeping.copy", "copy a grammar under a new name", "SOURCE", "TARGET")
    add("delete", "keeping.delete", "delete a grammar and its history", "GRAMMAR")
    add("export", "keeping.export", "write everything about a grammar to a file", "GRAMMAR", "FILE")
    add("import", "keeping.import_", "make a new grammar from an exported file", "GRAMMAR", "FILE")


def _serving(add: _Add) -> None:
    flag = add("serve", "serving.serve", "run the gRPC service", json=False, client=False).add_argument
    flag("--listen", metavar="HOST:PORT", help="default: $ARCSPEAK_LISTEN, or 127.0.0.1:50051")
    flag("--workers", type=_at_least(0), metavar="N", help="processes; 0 is one a core (default: 1)")
    flag("--store", default=argparse.SUPPRESS, help="a file or a postgresql:// URL (default: $ARCSPEAK_STORE)")
    flag("--tls-cert", metavar="FILE", help="the certificate chain, as PEM")
    flag("--tls-key", metavar="FILE", help="its private key")
    flag("--insecure", action="store_true", help="listen beyond loopback without TLS and $ARCSPEAK_TOKEN")
    flag("--metrics", metavar="HOST:PORT", help="serve Prometheus metrics there")
    flag("--log-text", action="store_true", help="also log requests and errors, which hold users' text")
    flag("--max-calls", type=_at_least(1), metavar="N", help="calls in flight in each worker")
    flag("--drain-seconds", type=float, metavar="S", help="how long calls may go on after SIGTERM")
    flag = add("web", "serving.web", "open the workbench page", json=False).add_argument
    flag("--listen", default="127.0.0.1:8765", metavar="HOST:PORT", help="default: 127.0.0.1:8765")
    flag("--insecure", action="store_true", help="listen beyond loopback, where anyone can change the grammars")
