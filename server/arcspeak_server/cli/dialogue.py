"""`teach`: the papers' dialogue at the terminal. Give a lesson, see what changed, answer probes, try it, undo."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import arcspeak
from arcspeak import Answer, Client, Lesson, Update
from arcspeak_server.atn import drawing
from arcspeak_server.authoring import taught_meaning, typed_meaning
from arcspeak_server.cli.answers import failure_lines
from arcspeak_server.cli.connection import connect
from arcspeak_server.cli.learning import settings
from arcspeak_server.cli.options import Options
from arcspeak_server.cli.oracles import person
from arcspeak_server.cli.showing import networks_of
from arcspeak_server.cli.terminal import ask, counted, say
from arcspeak_server.cli.updates import note_if_outdated, update_lines
from arcspeak_server.errors import ArcspeakError
from arcspeak_server.meaning.notations import familiar

QUESTIONS = 10
"""The most that one /probe asks."""
_HELP = """\
Type a sentence, and then its meaning, to give a lesson.
  /try SENTENCE   understand it, and say it in other words
  /say MEANING    speak it
  /probe          answer questions about doubtful sentences
  /show [NAME]    the networks, or one of them
  /generalize     learn again from all the lessons
  /undo           take back the last change
  /help  /quit"""


@dataclass
class _Dialogue:
    client: Client
    options: Options
    revision: int
    """The grammar's revision as last seen."""
    earlier: list[tuple[int, int]] = field(default_factory=list)
    """The revisions before and after each change that can still be undone."""

    @property
    def name(self) -> str:
        return str(self.options.grammar)

    def lesson(self, sentence: str) -> None:
        if meaning := ask("meaning> "):
            lesson = Lesson(sentence, taught_meaning(meaning), self.options.force, "the lesson")
            update = self._change(lambda: self.client.learn(self.name, [lesson], probes=1))
            say(*[f"I might now say “{it.sentence}” Type /probe to check me." for it in update.probes])

    def attempt(self, sentence: str) -> None:
        answer = self.client.paraphrase(self.name, sentence, limit=3)
        if self._answered(answer, sentence):
            say(familiar(answer.results[0].meaning), *(f"  {it.sentence}" for it in answer.results))

    def speak(self, meaning: str) -> None:
        answer = self.client.speak(self.name, typed_meaning(meaning), limit=3)
        if self._answered(answer, meaning):
            say(*(result.sentence for result in answer.results))

    def probe(self, _: str) -> None:
        self._change(lambda: self.client.teach(self.name, **person(QUESTIONS)))

    def show(self, part: str) -> None:
        atn = networks_of(self.client.get_grammar(self.name, networks=True))
        say(*drawing.view_lines(drawing.part_view(atn, part) if part else drawing.whole_view(atn)) or ["No networks."])

    def generalize(self, _: str) -> None:
        self._change(lambda: self.client.generalize(self.name), "generalized")

    def undo(self, _: str) -> None:
        """A restore keeps verdicts, so those are withdrawn first. Others' changes are never undone."""
        if self.client.get_grammar(self.name).revision != self.revision:
            self.earlier.clear()
        if not self.earlier:
            say("There is nothing of this dialogue's to undo.")
            return
        before, after = self.earlier.pop()
        if verdicts := self.client.compare_revisions(self.name, before, after).verdicts_added:
            self.client.withdraw_verdicts(self.name, [verdict.id for verdict in verdicts])
        self.revision = self.client.restore_revision(self.name, before).revision
        say(f"{self.name}, revision {self.revision}: back to revision {before}.")

    def _change(self, write: Callable[[], Update], did: str = "") -> Update:
        before = self.client.get_grammar(self.name).revision
        update = write()
        if before != self.revision or update.revision > before + 1:
            self.earlier.clear()
        if update.revision == before + 1:
            self.earlier.append((before, update.revision))
        self.revision = update.revision
        say(*update_lines(update, did))
        return update

    def _answered(self, answer: Answer, text: str) -> bool:
        if not answer.results:
            say(*failure_lines(answer, text))
        return bool(answer.results)


_COMMANDS: dict[str, Callable[[_Dialogue, str], None]] = {
    "/try": _Dialogue.attempt,
    "/say": _Dialogue.speak,
    "/probe": _Dialogue.probe,
    "/show": _Dialogue.show,
    "/generalize": _Dialogue.generalize,
    "/undo": _Dialogue.undo,
}


def teach(options: Options) -> None:
    if sys.stdin.isatty():
        with suppress(ModuleNotFoundError):
            import readline  # noqa: F401  (gives `input` line editing and a history)
    with connect(options) as client:
        _prepare(client, options)
        grammar = client.get_grammar(options.grammar)
        say(f"{grammar.name} has {counted(grammar.lesson_count, 'lesson')}, for the {grammar.learner} learner.", _HELP)
        note_if_outdated(grammar)
        dialogue = _Dialogue(client, options, grammar.revision)
        while (line := ask("\nsentence> ")) not in (None, "/quit"):
            try:
                _obey(dialogue, line or "")
            except (ArcspeakError, arcspeak.ArcspeakError) as error:
                say(str(error))


def _prepare(client: Client, options: Options) -> None:
    try:
        client.get_grammar(options.grammar)
    except arcspeak.NotFoundError:
        client.create_grammar(options.grammar, **settings(options))
    else:
        client.learn(options.grammar, [], probes=0, **settings(options))


def _obey(dialogue: _Dialogue, line: str) -> None:
    command, _, rest = line.partition(" ")
    if command in _COMMANDS:
        _COMMANDS[command](dialogue, rest.strip())
    elif command.startswith("/"):
        say(_HELP)
    elif line:
        dialogue.lesson(line)
