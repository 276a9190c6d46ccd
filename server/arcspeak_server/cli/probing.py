"""The guard's commands: `probe`, `judge`, `verdicts`, `withdraw` and `generalizations`."""

from arcspeak import Client, Verdict
from arcspeak_server.authoring import known_to
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.oracles import NO_SENTENCE, oracle_for, person
from arcspeak_server.cli.updates import report, report_all, report_update, update_lines
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import read_meanings
from arcspeak_server.meaning.notations import familiar


def probe(options: Options) -> int:
    checking = options.self_check or options.against
    if sum(map(bool, (checking, options.list, options.oracle or options.oracle_grammar))) > 1:
        raise InvalidInputError("give only one of --list, --self-check and an oracle")
    if checking and options.meanings is not None:
        raise InvalidInputError("the self-check samples its own meanings, and takes no --meanings")
    with connect(options) as client:
        if checking:
            return _self_check(client, options)
        known = known_to(client, options.grammar)
        meanings = [] if options.meanings is None else read_meanings(options.meanings, known)
        if options.list:
            found = client.list_probes(options.grammar, limit=options.limit, meanings=meanings)
            rows = ((it.sentence or NO_SENTENCE, it.generalization.kind, familiar(it.meaning)) for it in found)
            report_all(options, found, "SENTENCE TESTS MEANING", rows)
            return 0
        with oracle_for(options) as oracle:
            update = client.teach(options.grammar, meanings=meanings, **(oracle or person(options.budget)))
    report(options, update, *update_lines(update))
    return 0


def _self_check(client: Client, options: Options) -> int:
    findings = client.self_check(options.grammar, options.against, limit=options.limit)
    for finding in findings:
        report(options, finding, finding.sentence, f"  {finding.kind}: {finding.description}")
    if not findings and not options.json:
        report(options, None, "The self-check found nothing.")
    return int(bool(findings))


def judge(options: Options) -> None:
    correct, impossible = options.verdict == "yes", options.verdict == "impossible"
    verdict = Verdict(options.sentence, options.meaning, correct, options.correction, impossible=impossible)
    with connect(options) as client:
        update = client.judge_probes(options.grammar, [verdict])
    report(options, update, *update_lines(update))


def verdicts(options: Options) -> None:
    with connect(options) as client:
        found = client.list_verdicts(options.grammar, revision=options.revision)
    rows = (
        (it.id, "impossible" if it.impossible else "yes" if it.correct else "no", it.sentence, familiar(it.meaning))
        for it in found
    )
    report_all(options, found, "ID RIGHT SENTENCE MEANING", rows)


def withdraw(options: Options) -> None:
    with connect(options) as client:
        report_update(options, client.withdraw_verdicts(options.grammar, options.ids), "withdrawn")


def generalizations(options: Options) -> None:
    with connect(options) as client:
        found = client.list_generalizations(options.grammar, revision=options.revision)
    report_all(options, found, "STATE KIND WHAT", ((it.state, it.kind, it.description) for it in found))
