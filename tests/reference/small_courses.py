"""A few lessons each, for tests of the service rather than of a learner."""

ANIMALS = [
    ("the cat sees the dog", "(v / see :agent (a / cat) :patient (b / dog))"),
    ("the dog sees the fox", "(v / see :agent (a / dog) :patient (b / fox))"),
    ("the fox bites the cat", "(v / bite :agent (a / fox) :patient (b / cat))"),
    ("the dog bites the cat", "(v / bite :agent (a / dog) :patient (b / cat))"),
    ("the cat bites the fox", "(v / bite :agent (a / cat) :patient (b / fox))"),
]
OWL = ("the owl sees the cat", "(v / see :agent (a / owl) :patient (b / cat))")
MANY = [(f"the n{n} sees the n{n + 1}", f"(v / see :agent (a / c{n}) :patient (b / c{n + 1}))") for n in range(600)]
"""Enough to keep a learner busy while a call is cancelled."""

TIMERS = [
    (f"{verb} {minutes} minutes", {"intent": intent, "minutes": minutes})
    for verb, intent, numbers in (("wait", "Wait", (3, 12, 40)), ("add", "Add", (4, 25)))
    for minutes in numbers
]

LATIN = [
    ("agricola longa", "(p / tall :subject (x / farmer))"),
    ("legatus bonus", "(p / good :subject (x / lieutenant))"),
]
LATIN_WORDS = "agricola = farmer\nlegatus = lieutenant\nlonga = tall\nbonus = good\nnouns: farmer, lieutenant\n"
"""With these, LAS overgeneralizes to "agricola bonus" and "legatus longa"."""
