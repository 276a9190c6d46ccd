"""`demo`: a real server on loopback, with a store that is thrown away, is taught English and French and put to work."""

import re
import tempfile
import textwrap
from pathlib import Path

from arcspeak import Answer, Client, Probe, Result, StopProbing
from arcspeak_server.cli.answers import why_not
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.progress import progress_bar
from arcspeak_server.cli.terminal import counted, say
from arcspeak_server.errors import ConflictError
from arcspeak_server.service import hosting

_SENTENCES = ("Does she like the books?", "She will not help us.", "What did the dog find?")
_MEANING = "(v / watch :ARG0 (s / they) :ARG1 (o / she) :tense future :polarity -)"
_UNGRAMMATICAL = "Les filles dort."
_SHORT = "The star is above a red circle."
_LAS_SENTENCE = "The square is below the red circle."
_TWO_SIZES = re.compile("(small|large) (small|large)")
_SIBLINGS = ("The small large red square is blue.", "The small red square is blue.")


def demo(options: Options) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        hosting.start(str(Path(folder) / "demo.db")) as server,
        Client(server.address) as client,
    ):
        say(f"Arcspeak is serving gRPC on {server.address}, from a store that will be thrown away.")
        _everyday(client)
        _shapes(client)
        _las(client)
        _guard(client)
    say("", f'Now try: arcspeak translate everyday-en everyday-fr "{_SENTENCES[0]}"')


def _step(title: str, *lines: str) -> None:
    say("", title, *(textwrap.indent(line, "  ") for line in lines))


def _first(answer: Answer) -> Result:
    if not answer.results:
        raise ConflictError(f"the demo went wrong: {why_not(answer)}")
    return answer.results[0]


def _learn(client: Client, name: str, bundled: str) -> None:
    """A new grammar is given only the lessons of the bundled one, and any word list."""
    source, lessons = client.get_grammar(bundled), client.list_lessons(bundled)
    with progress_bar() as advance:
        update = client.learn(
            name, lessons, learner=source.learner, dictionary=source.dictionary, probes=0, on_progress=advance
        )
    say(f"  {name}: the {counted(update.lessons_added, 'lesson')} of {bundled}, such as “{lessons[0].sentence}”")


def _there_and_back(client: Client, source: str, target: str, sentence: str) -> list[str]:
    result = _first(client.translate(source, target, sentence, round_trip=True))
    trip = result.round_trip
    assert trip
    outcome = "the two grammars agree" if trip.survived else "the two grammars disagree"
    return [sentence, f"→ {result.sentence}", f"← {trip.sentence} ({outcome})"]


def _everyday(client: Client) -> None:
    _step("Learn, from sentences and their meanings alone")
    _learn(client, "english", "everyday-en")
    _learn(client, "french", "everyday-fr")
    trips = [line for it in _SENTENCES for line in _there_and_back(client, "english", "french", it)]
    _step("Translate what no lesson has, there and back", *trips)
    _step("Understand", _SENTENCES[0], f"→ {_first(client.understand('english', _SENTENCES[0])).meaning}")
    spoken = [f"→ {_first(client.speak(name, _MEANING)).sentence}" for name in ("english", "french")]
    _step("Speak", _MEANING, *spoken)
    _step("Refuse what breaks agreement", _UNGRAMMATICAL, f"→ {_outcome(client.understand('french', _UNGRAMMATICAL))}")


def _shapes(client: Client) -> None:
    meaning = _first(client.understand("shapes-en", _SHORT, notations=["ham"])).meaning
    assert meaning.ham
    _step("Understand as a HAM network", _SHORT, textwrap.indent(meaning.ham.text, "  "))
    _step("Paraphrase", _SHORT, f"→ {_first(client.paraphrase('shapes-en', _SHORT)).sentence}")


def _las(client: Client) -> None:
    _step("Learn as Anderson's LAS did in 1977, with word meanings given")
    _learn(client, "english-1977", "las-en")
    _learn(client, "french-1977", "las-fr")
    say(*(f"  {line}" for line in _there_and_back(client, "english-1977", "french-1977", _LAS_SENTENCE)))


def _guard(client: Client) -> None:
    _step("Catch a wrong sentence, and repair its rule", "LAS has overgeneralized. Before:")
    _try_siblings(client)
    caught = False

    def teacher(probe: Probe) -> bool:
        nonlocal caught
        if caught:
            raise StopProbing
        caught = bool(_TWO_SIZES.search(probe.sentence))
        say(f"  Probe: is “{probe.sentence}” right? {'No' if caught else 'Yes'}.")
        return not caught

    update = client.teach("english-1977", oracle=teacher, oracle_timeout=None)
    say(*(f"  Repair: {change.description}" for change in update.changes), "  After:")
    _try_siblings(client)


def _try_siblings(client: Client) -> None:
    for sentence in _SIBLINGS:
        say(f"    {sentence} → {'understood' if client.understand('english-1977', sentence).results else 'refused'}")


def _outcome(answer: Answer) -> str:
    return answer.results[0].sentence if answer.results else why_not(answer)
