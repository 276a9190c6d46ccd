"""SyncGrammar: makes a grammar hold what a folder holds, in the folder's order, as one revision.

It compares three things: the folder, the grammar, and what the folder held at its last sync or dump. A lesson that only
the grammar has was either deleted from the folder, and goes, or was taught elsewhere since, and is not dropped unasked.
The grammar is then learned from nothing, so that any store gives the same answers from the same folder.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from grpc import StatusCode

from arcspeak.v1 import grammar_pb2 as pb
from arcspeak.v1 import language_pb2
from arcspeak_server.errors import ConflictError, InvalidInputError
from arcspeak_server.learners import Course, Lesson
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call, Refusal
from arcspeak_server.service.contents import (
    Item,
    Setting,
    contents_message,
    item_of,
    items_of,
    seen_by_folder,
    setting_items,
)
from arcspeak_server.service.learning import check_learner, declarations_in, dictionary_after, settings_in
from arcspeak_server.service.lessons import origin_of, read_lessons, read_verdicts, traced_to, verdict_message
from arcspeak_server.service.overlaps import overlaps
from arcspeak_server.service.summaries import counted
from arcspeak_server.service.writing import STEPWISE, Plan, outdated, write_revision, writing
from arcspeak_server.store import (
    SETTERS,
    AnyLesson,
    Arrange,
    Event,
    Forget,
    Store,
    Synced,
    Taught,
    Verdict,
    Withdraw,
    Writer,
)
from arcspeak_server.store.revisions import Given


def sync_grammar(store: Store, requests: Iterator[pb.SyncGrammarRequest], call: Call) -> pb.SyncGrammarResponse:
    request, *rest = call.received(requests)
    for chunk in rest:
        request.lessons.extend(chunk.lessons)
        request.verdicts.extend(chunk.verdicts)
    folder = _Folder(request, call)
    with traced_to(request.lessons), writing(store, request, call, create=folder.settings) as writer:
        if writer.reply is not None:
            return pb.SyncGrammarResponse(sync=pb.Sync.FromString(writer.reply))
        sync, plan = _compare(folder, writer, seen_by_folder(store, writer, request.dumped))
        if request.dry_run:
            return pb.SyncGrammarResponse(sync=sync)
        if request.elsewhere not in (pb.ELSEWHERE_KEEP, pb.ELSEWHERE_DROP) and (what := _counts(sync.elsewhere)):
            message = f"the folder lacks {what} that {request.grammar!r} was taught elsewhere; nothing changed"
            raise Refusal(StatusCode.FAILED_PRECONDITION, message, "TAUGHT_ELSEWHERE")
        number = writer.number if sync.changed else sync.update.revision
        writer.synced = Synced(number, b"".join(item.hash for item in folder.items))
        if sync.changed:
            writer.settings = writer.settings._replace(description=request.description or writer.settings.description)
            write_revision(store, writer, plan, sync.update, call.progress(pb.SyncGrammarResponse), None, sync)
        else:
            writer.commit_nothing(sync.SerializeToString())
    return pb.SyncGrammarResponse(sync=sync)


class _Folder:
    """A request, read and checked as a Learn of a new grammar would be."""

    def __init__(self, request: pb.SyncGrammarRequest, call: Call) -> None:
        limits.within(len(request.lessons), limits.LESSONS, "the number of lessons")
        limits.within(len(request.description), limits.LABEL_CHARACTERS, "the number of characters in the description")
        shared = ("grammar", "lessons", "learner", "dictionary", "options", "schema", "language")
        learn = language_pb2.LearnRequest(**{name: getattr(request, name) for name in shared})
        self.request = request
        self.settings = settings_in(learn)._replace(description=request.description)
        learner = self.settings.learner
        check_learner(learn, self.settings)
        list(declarations_in(learn, learner, Taught()))
        dictionary = dictionary_after(learn, learner, "")
        lessons = read_lessons(request.lessons, dictionary, call.check)
        verdicts, corrections = read_verdicts(request.verdicts, limits.LESSONS)
        if corrections:
            raise InvalidInputError("in a sync, a verdict's correction is given as a lesson")
        firsts: dict[object, Item] = {}
        for position, (message, lesson) in enumerate(zip(request.lessons, lessons, strict=True)):
            item = item_of(lesson, learner, 0, origin_of(message, position))
            firsts.setdefault(position if learner == STEPWISE else item.hash, item)  # Synner may need a repeat
        kept = [item.value for item in firsts.values() if isinstance(item.value, AnyLesson)]
        self.remarks = overlaps(Taught(), request.lessons, lessons, kept)
        self.items = [*firsts.values(), *(item_of(it, learner) for it in verdicts)]
        self.items += setting_items(Given(dictionary, request.schema, request.language))
        self.generalize = [place for place, it in enumerate(request.lessons) if it.generalized and learner == STEPWISE]


def _compare(folder: _Folder, writer: Writer, seen: set[bytes]) -> tuple[pb.Sync, Plan]:
    from arcspeak_server import guard

    request, settings, head = folder.request, writer.settings, writer.head
    if settings._replace(description="") != folder.settings._replace(description=""):
        own = " ".join([f"the {settings.learner} learner", *settings.options])
        raise ConflictError(f"{request.grammar!r} was created with {own}, which cannot change; sync to a new name")
    held = items_of(writer.taught, settings.learner)
    wanted = _with_ids(folder.items, held)
    held_hashes, wanted_hashes = ({item.hash for item in items} for items in (held, wanted))
    elsewhere = [item for item in held if item.hash not in wanted_hashes and item.hash not in seen]
    if request.elsewhere == pb.ELSEWHERE_KEEP:
        overruled = {item.value.name for item in elsewhere if isinstance(item.value, Setting)}
        wanted = [it for it in wanted if not (isinstance(it.value, Setting) and it.value.name in overruled)] + elsewhere
        wanted_hashes = {item.hash for item in wanted}
    added = [item for item in wanted if item.hash not in held_hashes]
    events = _events(writer.taught, wanted, folder.generalize, settings.learner == STEPWISE)
    described = [item_of(Setting("description", ""), "")] * (request.description not in ("", settings.description))
    sync = pb.Sync(
        update=folder.remarks,
        changed=bool(events or described or not head),
        added=contents_message(added + described),
        removed=contents_message(item for item in held if item.hash not in wanted_hashes),
        elsewhere=contents_message(elsewhere),
        edits=contents_message(item for item in added if item.hash not in seen),
    )
    course = Course(tuple(item.value for item in wanted if isinstance(item.value, Lesson)))
    denials = guard.contradictions(course, [item.value for item in wanted if isinstance(item.value, Verdict)])
    sync.update.grammar, sync.update.revision = request.grammar, head.number if head else 0
    sync.update.outdated = outdated(writer)
    sync.update.contradictions.extend(map(verdict_message, denials))
    parts = [
        f"{verb} {what}" for verb, it in (("added", sync.added), ("removed", sync.removed)) if (what := _counts(it))
    ]
    return sync, Plan(events, f"synced: {'; '.join(parts)}" if parts else "synced", denials)


def _with_ids(wanted: Sequence[Item], held: Sequence[Item]) -> list[Item]:
    """A lesson or a verdict that the grammar has already keeps its id."""
    ids: dict[bytes, deque[int]] = defaultdict(deque)
    for item in held:
        ids[item.hash].append(item.id)
    return [item._replace(id=ids[item.hash].popleft()) if ids[item.hash] else item for item in wanted]


def _events(taught: Taught, wanted: Sequence[Item], generalize: Sequence[int], stepwise: bool) -> list[Event]:
    """What turns the grammar into the wanted items. Empty if it is so already."""
    lessons = [item for item in wanted if isinstance(item.value, AnyLesson)]
    verdicts = [item for item in wanted if isinstance(item.value, Verdict)]
    if stepwise:  # it places its generalize calls by id, so its lessons are taught again from the first difference
        same = len(list(takewhile(lambda pair: pair[0].id == pair[1], zip(lessons, taught.lessons, strict=False))))
        lessons[same:] = [item._replace(id=0) for item in lessons[same:]]
    texts = {item.value.name: item.value.text for item in wanted if isinstance(item.value, Setting)}
    events: list[Event] = [
        setter(texts.get(name, ""))
        for name, setter in SETTERS.items()
        if texts.get(name, "").splitlines() != getattr(taught, name).splitlines()
    ]
    events += map(Forget, sorted(taught.lessons.keys() - {item.id for item in lessons}))
    events += map(Withdraw, sorted(taught.verdicts.keys() - {item.id for item in verdicts}))
    events += [item.value for item in lessons + verdicts if not (item.id or isinstance(item.value, Setting))]
    lesson_ids, verdict_ids = _numbered(lessons, taught.last_lesson), _numbered(verdicts, taught.last_verdict)
    in_order = (lesson_ids, verdict_ids) == (list(taught.lessons), list(taught.verdicts))
    generalized = set(taught.course.generalized_after) - {0} if stepwise else set()
    if not events and in_order and generalized == {place + 1 for place in generalize}:
        return []
    return [*events, Arrange(lesson_ids, verdict_ids, [lesson_ids[place] for place in generalize])]


def _numbered(items: Sequence[Item], last_id: int) -> list[int]:
    fresh = count(last_id + 1)
    return [item.id or next(fresh) for item in items]


def _counts(contents: pb.Contents) -> str:
    """Such as "2 lessons and the schema". Empty if there is nothing."""
    numbers = (("lesson", contents.lesson_count), ("verdict", contents.verdict_count))
    parts = [counted(number, noun) for noun, number in numbers if number]
    return " and ".join(parts + [f"the {name}" for name in contents.settings])
