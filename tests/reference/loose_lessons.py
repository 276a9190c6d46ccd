"""Lessons of our own that are worded as loosely as people's: drinks, nested orders of food, and questions."""

import random

from arcspeak_server.atn import Arc, Atn, Kind, Pair
from arcspeak_server.learners import Course, Learned, Lesson
from arcspeak_server.lenient import understand_leniently
from arcspeak_server.lenient.learning import learn_model
from arcspeak_server.meaning import from_json, read_penman, to_json
from arcspeak_server.text import learn_spelling

DRINKS = {"tea": ["tea", "cuppa"], "coffee": ["coffee", "espresso"], "hot chocolate": ["hot chocolate", "cocoa"]}
NAMES = [start + end for start in ("An", "Bor", "Cyd", "Dov", "El", "Fen") for end in ("a", "o", "is", "ek")]
ORDERS = ["get {n} {d} for {w}", "{w} wants {d} , make it {n}", "could we have {d} times {n} for {w}"]
CANCELS = ["cancel the {d} for {w}", "{w} no longer wants {d}", "scrap that {d} , it was for {w}"]
FILLERS = ["", "", "", "please", "um", "okay", "thanks", "right away"]
FILLINGS = ["ham", "cheese", "red onion", "egg", "pickle"]


def drink(rng):
    kind, count, who = rng.choice(sorted(DRINKS)), rng.randint(1, 9), rng.choice(NAMES)
    who += f" {rng.choice(NAMES)}son" * (rng.random() < 0.3)
    frame = rng.choice(ORDERS + CANCELS)
    words = frame.format(n=count, d=rng.choice(DRINKS[kind]), w=who)
    meaning = {"do": "Order", "count": count} if frame in ORDERS else {"do": "Cancel"}
    sentence = f"{rng.choice(FILLERS)} {words} {rng.choice(FILLERS)}".strip()
    return Lesson(sentence, from_json(meaning | {"drink": kind, "who": who}))


def lunch(rng):
    """A list of objects that have lists. No word says a count of 1, and "sub" means a roll."""
    parts, items = [], []
    for _ in range(rng.choice([1, 1, 2])):
        item, count = rng.choice(["roll", "wrap"]), rng.choice([1, 2, 3, 4])
        words = [str(count) if count > 1 else "", rng.choice(["roll", "sub"]) if item == "roll" else item]
        items.append({"item": item, "count": count})
        fillings = rng.sample(FILLINGS, 4)
        for key, openings in ("with", ["with", "filled with"]), ("without", ["without", "but no", "and hold the"]):
            if own := [fillings.pop() for _ in range(rng.choice([0, 1, 1, 2]))]:
                words += [rng.choice(openings), (" and " if key == "with" else " or ").join(own)]
                items[-1][key] = own
        if rng.random() < 0.3:
            items[-1]["size"] = rng.choice(["small", "large"])
            words.insert(1, items[-1]["size"])
        parts.append(" ".join(words))
    sentence = f"{rng.choice(['', 'i want', 'can we get'])} {' and '.join(parts)} {rng.choice(FILLERS)}"
    return Lesson(" ".join(sentence.split()), from_json({"items": items}))


def person(rng, depth):
    """Relations are worded in either order, and no word says `member`."""
    if not depth:
        name = rng.choice(NAMES[:6])
        return name, f'(p / member :name "{name}")'
    words, inner = person(rng, depth - 1)
    relation, noun = rng.choice([("boss", "boss"), ("boss", "manager"), ("friend", "pal"), ("doctor", "doctor")])
    words = f"{words}'s {noun}" if depth == 1 and rng.random() < 0.5 else f"the {noun} of {words}"
    return words, f"(r{depth} / {relation} :whose {inner})"


def question(rng, depth=None):
    words, inner = person(rng, rng.randint(0, 2) if depth is None else depth)
    concept, frame = rng.choice([("age", "how old is {}"), ("age", "tell me the age of {}"), ("home", "where is {}")])
    return Lesson(f"{frame.format(words)} {rng.choice(FILLERS)}".strip(), read_penman(f"(q / {concept} :who {inner})"))


def made(maker, count, seed):
    rng = random.Random(seed)
    return tuple(maker(rng) for _ in range(count))


def by_rote(course, **_):
    """A learner whose networks learn nothing."""
    spelling = learn_spelling(lesson.sentence for lesson in course.lessons)
    rote, refuted = (tuple(Pair(*it[:2]) for it in own) for own in (course.lessons, course.refused))
    return Learned(Atn("S", {"S": (Arc(0, Kind.POP),)}, {}, spelling, rote, refuted))


class Reading:
    """A grammar and its model. By default the statistics have to do all the work."""

    def __init__(self, lessons, learner=by_rote, **declared):
        self.course = Course(tuple(lessons), **declared)
        self.atn, self.model = learner(self.course).atn, learn_model(self.course, learner)

    def answer(self, sentence, **options):
        return understand_leniently(self.atn, sentence, lambda: self.model, **options)

    def first(self, sentence):
        return self.answer(sentence).results[0]

    def json(self, sentence):
        return to_json(self.first(sentence).meaning)

    def confidence(self, sentence):
        return max((result.confidence for result in self.answer(sentence).results), default=0)

    def share_right(self, lessons):
        return sum([it.meaning for it in self.answer(own.sentence).results] == [own.meaning] for own in lessons) / len(
            lessons
        )
