"""Every subcommand and flag. Nothing heavy is imported here, so that `--help` is quick."""

import click

from arcspeak_server.cli.options import Command, Count, Percent, argument, choice, option, switch

_GRAMMAR, _SOURCE, _TARGET, _FILE = map(argument, ("grammar", "source", "target", "file"))
_JSON = switch("--json", "write JSON, one object a line")
_STORE = option(
    "--store", "STORE", "with no server: a file or a postgresql:// URL (default: $ARCSPEAK_STORE)", default=""
)
_CONNECTION = (
    option("--server", "HOST:PORT", "a running service (default: $ARCSPEAK_SERVER)", default=""),
    option("--tls", "FILE", "a certificate to trust, or 'system' (default: $ARCSPEAK_TLS)", default=""),
    _STORE,
)
_REVISION = option("--revision", "N", "default: the latest", type=Count(), default=0)
_EXPECTED = option("--expected-revision", "N", "write only if this is the latest revision; 0 is none", type=Count())
_LENIENT = switch("--lenient", "allow results that skip or guess, and say so")
_NAMES = option("--names", "FILE", 'names for this call alone, as JSON: {"room": {"boot room": "r17"}}')

arcspeak = click.Group(
    "arcspeak",
    params=list(_CONNECTION),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    help="Learns a language from examples, then understands, speaks, paraphrases and translates it.",
    epilog="Start with `arcspeak demo`. `arcspeak COMMAND --help` explains a command. Put -- before a sentence that "
    "starts with a dash.\n\nExit status: 0 if every input had a result, 1 if some had none or a gate failed, 2 for a "
    "wrong call or an unusable file.",
)
click.version_option(package_name="arcspeak", message="arcspeak %(version)s")(arcspeak)


def _add(name: str, run: str, summary: str, *own: click.Parameter, json: bool = True, client: bool = True) -> None:
    arcspeak.add_command(Command(name, run, summary, [*own, *[_JSON] * json, *_CONNECTION * client]))


_add("demo", "demo.demo", "teach English and French, and show what follows", json=False, client=False)

# Using a grammar


def _answering(what: str = "SENTENCE", most: int = 1) -> list[click.Parameter]:
    return [
        argument("input", f"[{what}]", required=False),
        option("-n limit", "N", f"most results (default: {most})", type=Count(1), default=most),
        choice("--as notation", "penman json ham cd", "for meanings", default="penman"),
        switch("--explain", "say which untested generalizations a result rests on"),
        _REVISION,
        _LENIENT,
        option("--min-confidence", "P", "refuse results less sure, from 0 to 1", default=0.0),
        _NAMES,
    ]


_add(
    "understand",
    "answering.understand",
    "give the meaning of a sentence, or of each line of input",
    _GRAMMAR,
    *_answering(),
)
_add(
    "speak",
    "answering.speak",
    "say a meaning, or each line of input",
    _GRAMMAR,
    *_answering("MEANING"),
    choice("--from given", "ham cd", "default: PENMAN or JSON"),
)
_add("paraphrase", "answering.paraphrase", "say a sentence in other words", _GRAMMAR, *_answering(most=10))
_add(
    "translate",
    "answering.translate",
    "say a sentence in another language",
    _SOURCE,
    _TARGET,
    *_answering(),
    option("--target-revision", "N", "default: the latest", type=Count(), default=0),
    switch("--round-trip", "also translate back, to check that the two grammars are consistent"),
)
_add(
    "complete",
    "completing.complete",
    "give the words that can follow a half-typed sentence, or each line of input",
    _GRAMMAR,
    argument("input", "[PREFIX]", required=False),
    option("-n limit", "N", "most results (default: 10)", type=Count(1), default=10),
    _REVISION,
    _NAMES,
)

# Teaching

_SETTINGS = (
    choice("--learner", "corpus las synner", "for a new grammar (default: corpus)"),
    option("--dictionary", "FILE", "LAS's word list, or a Conceptual Dependency dictionary"),
    option("--schema", "FILE", "a JSON Schema that all meanings keep to; '' removes it"),
    option("--language", "TAG", "the sentences' language, as a BCP 47 tag such as pt-BR; '' removes it"),
    option("--option switches", "NAME", "a switch of the learner", multiple=True),
    switch("--force", "Synner's forced option, for these lessons"),
)
_ORACLE = (
    option("--oracle", "COMMAND", "a command that reads probes and writes verdicts, as JSON lines"),
    option("--oracle-grammar", "GRAMMAR", "another grammar of the same language, to answer the probes"),
    option("--oracle-timeout", "SECONDS", "for each answer (default: 30)", type=Count(1), default=30),
    option("--budget", "N", "most questions (default: 100)", type=Count(), default=100),
)
_LEARNING = (*_SETTINGS, switch("--replace", "forget the other meanings of these sentences"), _EXPECTED)

_add(
    "learn",
    "learning.learn",
    "learn lesson files, creating the grammar if need be",
    _GRAMMAR,
    argument("files", "[FILE]...", nargs=-1),
    *_LEARNING,
    option("--trace", "STAGE", "also print what this stage of the learner makes of the lessons, such as cuts"),
    *_ORACLE,
)
_add(
    "add",
    "learning.add",
    "learn one lesson or word: MEANING is PENMAN, JSON, a CD event, a concept, ROLE=VALUE or null",
    _GRAMMAR,
    argument("words"),
    argument("meaning"),
    option("--like", "WORD", "for a word: a known one that it behaves like, in gender and endings"),
    *_LEARNING,
)
_add("teach", "dialogue.teach", "teach in a dialogue at the terminal", _GRAMMAR, *_SETTINGS, json=False)
_add("generalize", "learning.generalize", "learn again from all the lessons; Synner forms its loops", _GRAMMAR)

_add(
    "sync",
    "syncing.sync",
    "make a grammar what its folder says, creating it if need be",
    _GRAMMAR,
    argument("folder"),
    switch("--dry-run", "only say what would be added and removed"),
    switch("--keep", "keep what was taught elsewhere since the last sync"),
    switch("--force", "drop what was taught elsewhere since the last sync"),
    _EXPECTED,
)
_add(
    "dump",
    "dumping.dump",
    "write a grammar into a folder, changing only the lines that differ",
    _GRAMMAR,
    argument("folder"),
    switch("--force", "also undo the folder's edits that were never synced"),
    _REVISION,
)

# Probing

_add(
    "probe",
    "probing.probe",
    "ask about doubtful sentences, and repair the rules behind them",
    _GRAMMAR,
    *_ORACLE,
    option("--meanings", "FILE", "ask only about these: a lesson file, whose sentences may be missing"),
    switch("--list", "only list the probes"),
    switch("--self-check", "look for round trips that change or split a meaning"),
    option("--against", "GRAMMAR", "self-check, also for what only one of the two can say", default=""),
    option("-n limit", "N", "most to list (default: 10)", type=Count(1), default=10),
)
_add(
    "judge",
    "probing.judge",
    "say whether a sentence is right for a meaning, or that the meaning is impossible however it is worded",
    _GRAMMAR,
    argument("sentence"),
    argument("meaning"),
    argument("verdict", type=click.Choice(["yes", "no", "impossible"])),
    option("--correction", "SENTENCE", "the right wording, as a lesson", default=""),
)
_add("verdicts", "probing.verdicts", "list the verdicts that stand", _GRAMMAR, _REVISION)
_add(
    "withdraw",
    "probing.withdraw",
    "take back verdicts, by their ids in `arcspeak verdicts`",
    _GRAMMAR,
    argument("ids", "ID...", nargs=-1, required=True, type=Count()),
)
_add("generalizations", "probing.generalizations", "list the steps taken beyond the lessons", _GRAMMAR, _REVISION)

# Scoring and looking inside

_add(
    "evaluate",
    "evaluation.evaluate",
    "score a grammar on a file, or cross-validate its own lessons",
    _GRAMMAR,
    argument("file", required=False),
    option("--folds", "K", "cross-validate in K parts (default with no FILE: 5)", type=Count(2)),
    option("--failures", "N", "most to print (default: 10; all in JSON)", type=Count(), default=10),
    option("--max-wrong", "N", "exit with 1 if more answers are wrong", type=Count()),
    option("--min-right", "PERCENT", "exit with 1 if fewer answers are right", type=Percent()),
    choice("--task", "understand speak round-trip", "the one that the gates apply to", default="understand"),
    option("--against", "REVISION", "list the answers that differ from that revision's", type=Count(1)),
    _LENIENT,
    _REVISION,
)
_add(
    "show",
    "showing.show",
    "print or draw the networks and word classes",
    _GRAMMAR,
    option("--network", "NAME", "one network or word class alone, in full"),
    switch("--tests", "the tests that choose among paths and words; with --network, only its own"),
    switch("--changes", "what the revision changed"),
    switch("--schema", "the JSON Schema that its meanings keep to, given or induced"),
    option("--sentence", "SENTENCE", "this sentence's path through the networks"),
    choice("--as notation", "graph ham cd", "show the sentence's meaning instead"),
    option("--meaning", "MEANING", "show this meaning instead: PENMAN or JSON, or an event with --as cd"),
    option("--output", "FILE", "draw into a .svg, .png or .dot file"),
    _REVISION,
)

# Keeping grammars

_add("list", "keeping.grammars", "list the grammars")
_add("lessons", "keeping.lessons", "list a grammar's lessons", _GRAMMAR, _REVISION)
_add("history", "keeping.history", "list a grammar's revisions", _GRAMMAR)
_add(
    "compare",
    "keeping.compare",
    "list what changed between two revisions, by default the last two",
    _GRAMMAR,
    argument("before", "[OLD]", type=Count(), default=0),
    argument("after", "[NEW]", type=Count(), default=0),
)
_add(
    "restore",
    "keeping.restore",
    "go back to a revision's lessons, as a new revision",
    _GRAMMAR,
    argument("revision", type=Count(1)),
)
_add(
    "forget",
    "keeping.forget",
    "learn again without some lessons, each named by its sentence or its id",
    _GRAMMAR,
    argument("lessons", "LESSON...", nargs=-1, required=True),
    choice("--by", "id sentence", "which a LESSON is, if it could be either"),
)
_add(
    "erase",
    "keeping.erase",
    "take lessons out of every revision, for good",
    _GRAMMAR,
    argument("sentences", "SENTENCE...", nargs=-1, required=True),
)
_add("copy", "keeping.copy", "copy a grammar under a new name", _SOURCE, _TARGET)
_add("delete", "keeping.delete", "delete a grammar and its history", _GRAMMAR)
_add("export", "keeping.export", "write everything about a grammar to a file", _GRAMMAR, _FILE)
_add("import", "keeping.import_", "make a new grammar from an exported file", _GRAMMAR, _FILE)

# Serving

_add(
    "serve",
    "serving.serve",
    "run the gRPC service",
    option("--listen", "HOST:PORT", "default: $ARCSPEAK_LISTEN, or 127.0.0.1:50051"),
    option("--workers", "N", "processes; 0 is one a core (default: 1)", type=Count()),
    _STORE,
    option("--tls-cert", "FILE", "the certificate chain, as PEM"),
    option("--tls-key", "FILE", "its private key"),
    switch("--insecure", "listen beyond loopback without TLS and $ARCSPEAK_TOKEN"),
    option("--metrics", "HOST:PORT", "serve Prometheus metrics there"),
    switch("--log-text", "also log requests and errors, which hold users' text"),
    option("--max-calls", "N", "calls in flight in each worker", type=Count(1)),
    option("--drain-seconds", "S", "how long calls may go on after SIGTERM", type=float),
    json=False,
    client=False,
)
_add(
    "web",
    "serving.web",
    "open the workbench page",
    option("--listen", "HOST:PORT", "default: 127.0.0.1:8765", default="127.0.0.1:8765"),
    switch("--insecure", "listen beyond loopback, where anyone can change the grammars"),
    json=False,
)
