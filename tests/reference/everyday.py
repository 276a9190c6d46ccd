"""Everyday clauses in English and French, written without the product's code: random meanings, and their wordings.

They have three tenses, negation, questions, pronouns, "and", and a verb whose roles French turns round.
"""

import random
import re
from typing import NamedTuple

PRONOUNS = {  # English subject and object; French subject, object and indirect object; person from 0 to 5
    "i": ("I", "me", "je", "me", "me", 0),
    "you": ("you", "you", "tu", "te", "te", 1),
    "he": ("he", "him", "il", "le", "lui", 2),
    "she": ("she", "her", "elle", "la", "lui", 2),
    "we": ("we", "us", "nous", "nous", "nous", 3),
    "they": ("they", "them", "ils", "les", "leur", 5),
}
NAMES = ["Marie", "Paul"]
BEINGS = {"boy": "garçon", "girl": "fille", "child": "enfant", "cat": "chat", "dog": "chien"}
THINGS = {"apple": "pomme", "cake": "gâteau", "book": "livre", "film": "film", "car": "voiture"}
FEMININE = {"girl", "apple", "car", "she"}
OBJECTS = {
    "sleep": [],
    "sing": [],
    "work": [],
    "eat": ["apple", "cake"],
    "watch": ["film", "car", *BEINGS],
    "find": [*THINGS, *BEINGS],
    "help": [*BEINGS],
    "like": [*THINGS, *BEINGS],
}
_PASTS = {"sleep": "slept", "sing": "sang", "eat": "ate", "find": "found", "like": "liked"}
_STEMS = {"sing": "chant", "work": "travaill", "eat": "mang", "watch": "regard", "find": "trouv", "help": "aid"}
_IRREGULAR = {
    "sleep": ("dors dors dort dormons - dorment", "dormi", "dormir"),
    "like": ("plais plais plaît plaisons - plaisent", "plu", "plair"),
}


class Noun(NamedTuple):
    concept: str
    definite: bool = True
    plural: bool = False
    parts: tuple = ()
    """Of "and"."""

    @property
    def person(self):
        return PRONOUNS[self.concept][5] if self.concept in PRONOUNS else 5 if self.plural or self.parts else 2

    def penman(self, name):
        if self.parts:
            return f"({name} / and :op1 {self.parts[0].penman(name + '1')} :op2 {self.parts[1].penman(name + '2')})"
        if self.concept in ("who", "what"):
            return f"({name} / unknown :animate {'+' if self.concept == 'who' else '-'})"
        if self.concept in BEINGS | THINGS:
            return (
                f"({name} / {self.concept} :definite {'+' if self.definite else '-'}{' :number plural' * self.plural})"
            )
        return f"({name} / {self.concept})"

    def english(self, case=0):
        if self.parts:
            return " and ".join(part.english() for part in self.parts)
        if self.concept not in BEINGS | THINGS:
            return PRONOUNS.get(self.concept, [self.concept] * 2)[case]
        noun = (self.concept + "s" * self.plural).replace("childs", "children")
        return f"the {noun}" if self.definite else noun if self.plural else f"{'an' if noun[0] == 'a' else 'a'} {noun}"

    def french(self):
        if self.parts:
            return " et ".join(part.french() for part in self.parts)
        if self.concept not in BEINGS | THINGS:
            return PRONOUNS[self.concept][2] if self.concept in PRONOUNS else self.concept.replace("who", "qui")
        noun = ((BEINGS | THINGS)[self.concept] + "s" * self.plural).replace("eaus", "eaux")
        articles = ("le", "la", "les") if self.definite else ("un", "une", "des")
        return f"{articles[2 if self.plural else self.concept in FEMININE]} {noun}"


class Clause(NamedTuple):
    verb: str
    tense: str
    subject: Noun
    object: Noun | None
    denied: bool
    asked: bool

    def __str__(self):
        roles = f":ARG0 {self.subject.penman('s')}" + (f" :ARG1 {self.object.penman('o')}" if self.object else "")
        marks = " :polarity -" * self.denied + " :mode interrogative" * self.asked
        return f"(v / {self.verb} {roles} :tense {self.tense}{marks})"

    @property
    def _asks_object(self):
        return bool(self.object) and self.object.concept in ("who", "what")

    def _sentence(self, words, question_mark):
        text = " ".join(filter(None, words))
        is_question = self.asked or self._asks_object or self.subject.concept == "who"
        return text[0].upper() + text[1:] + (question_mark if is_question else ".")

    def english(self):
        verb, third, inverts = self.verb, self.subject.person == 2, self.asked or self._asks_object
        helper = {"present": "does" if third else "do", "past": "did", "future": "will"}[self.tense]
        if self.tense != "future" and not (inverts or self.denied):
            present = verb + ("es" if verb.endswith("ch") else "s") * third
            helper, verb = "", present if self.tense == "present" else _PASTS.get(verb, verb + "ed")
        start = [helper, self.subject.english()] if inverts else [self.subject.english(), helper]
        other = self.object.english(1) if self.object else ""
        words = [*start, "not" * self.denied, verb]
        return self._sentence([other, *words] if self._asks_object else [*words, other], "?")

    def french(self):
        subject, other = (self.object, self.subject) if self.verb == "like" else (self.subject, self.object)
        clitic = PRONOUNS[other.concept][3 + (self.verb == "like")] if other and other.concept in PRONOUNS else ""
        finite, participle = self._french_verb(subject.person)
        if participle and clitic and self.verb != "like":
            participle += "e" * (other.concept in FEMININE) + "s" * (other.person > 2)
        opening = "est-ce que" * self.asked
        after = "à " * (self.verb == "like") + other.french() if other and not clitic else ""
        if self._asks_object:
            opening, after = "qui est-ce que" if other.concept == "who" else "qu'est-ce que", ""
        words = [opening, subject.french(), "ne" * self.denied, clitic, finite, "pas" * self.denied, participle, after]
        text = re.sub(r"\b(j|m|t|l|n|qu)e (?=[aeiou])|\b(l)a (?=[aeiou])", r"\1\2'", " ".join(filter(None, words)))
        return self._sentence([text.replace("à le ", "au ").replace("à les ", "aux ")], " ?")

    def _french_verb(self, person):
        stem = _STEMS.get(self.verb, "")
        regular = " ".join(stem + it for it in ("e", "es", "e", "ons", "-", "ent")).replace("gons", "geons")
        present, participle, future = _IRREGULAR.get(self.verb, (regular, stem + "é", stem + "er"))
        if self.tense == "past":
            return ("ai", "as", "a", "avons", "-", "ont")[person], participle
        endings = ("ai", "as", "a", "ons", "-", "ont")
        return present.split()[person] if self.tense == "present" else future + endings[person], ""


def _noun(rng, concepts, may_be_indefinite):
    if concepts[-1] in BEINGS and rng.random() < 0.55:
        return Noun(rng.choice([*PRONOUNS, *PRONOUNS, *NAMES]))
    return Noun(rng.choice(concepts), not may_be_indefinite or rng.random() < 0.65, rng.random() < 0.35)


def clause(rng):
    verb, kind = rng.choice(list(OBJECTS)), rng.choice(["plain"] * 5 + ["denied", "asked"] * 2 + ["wh", "and"])
    subject, other = _noun(rng, list(BEINGS), False), None
    if OBJECTS[verb]:
        other = _noun(rng, OBJECTS[verb], kind != "denied" and verb != "like")
        if other.concept == subject.concept or {other.concept, subject.concept} == {"i", "we"}:
            return clause(rng)
    if kind == "wh" and verb != "like":
        word = "who" if verb == "help" else "what" if verb == "eat" else rng.choice(["who", "what"])
        subject, other = (subject, Noun(word)) if other and rng.random() < 0.6 else (Noun("who"), other)
    elif kind == "and" and verb != "like":
        subject = Noun("and", parts=tuple(map(Noun, rng.sample([*NAMES, *BEINGS], 2))))
    return Clause(verb, rng.choice(["present", "past", "future"]), subject, other, kind == "denied", kind == "asked")


def clauses(count, seed):
    rng, found = random.Random(seed), {}
    while len(found) < count:
        found[clause(rng)] = None
    return list(found)
