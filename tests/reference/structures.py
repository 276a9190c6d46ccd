"""English clauses with meanings in the notation of COGS and SLOG, written without the product's code.

`lessons` has only the structures that SLOG's training set has. `cases` has the kinds that it holds out.
"""

import itertools
import random

ANIMALS = ["cat", "dog", "girl", "boy", "baby", "lion", "frog", "teacher"]
THINGS = ["cake", "rose", "box", "cookie", "donut"]
PLACES = ["table", "chair", "bed", "house"]
NAMES = ["Emma", "Liam", "Noah", "Ava"]


def _verbs(text):
    return [forms.split("/") for forms in text.split()]


TRANSITIVE = _verbs("like/liked/liked eat/ate/eaten find/found/found help/helped/helped see/saw/seen")
DATIVE = _verbs("give/gave/given sell/sold/sold offer/offered/offered bring/brought/brought mail/mailed/mailed")
SAYING = _verbs("say/said hope/hoped think/thought know/knew like/liked")
ACTING = _verbs("sleep/slept run/ran smile/smiled eat/ate")
CHANGING = _verbs("grow/grew freeze/froze break/broke")

_BARE = "", ""


class _Writer:
    """Each method gives a text and its meaning."""

    def __init__(self, seed):
        self.rng, self._numbers = random.Random(seed), itertools.count()

    def node(self, concept, more="", **roles):
        return f"(v{next(self._numbers)} / {concept} {more} {' '.join(f':{role} {it}' for role, it in roles.items())})"

    def noun(self, nouns, modifier=_BARE):
        if nouns is ANIMALS and modifier is _BARE and self.rng.random() < 0.3:
            return (name := self.rng.choice(NAMES)), self.node(name)
        noun, definite = self.rng.choice(nouns), self.rng.random() < 0.5
        text = f"{'the' if definite else 'a'} {noun} {modifier[0]}".strip()
        return text, self.node(noun, ":definite + " * definite + modifier[1])

    def clause(self, pattern, verbs, **roles):
        """The pattern has {0}, {1} and {2} for the verb's forms, and the roles by name."""
        verb = self.rng.choice(verbs)
        text = pattern.format(*verb, **{role: filler[0] for role, filler in roles.items()})
        return text, self.node(verb[0], **{role: filler[1] for role, filler in roles.items()})

    def place(self, depth=1):
        word = self.rng.choice(["in", "on", "beside"])
        text, meaning = self.noun(PLACES, self.place(depth - 1) if depth > 1 else _BARE)
        return f"{word} {text}", f":nmod-{word} {meaning}"

    def relative(self, role, pattern, verbs, **roles):
        text, meaning = self.clause(pattern, verbs, **roles)
        return f"that {text}", f":{role}-of {meaning}"

    def on_object(self, depth=1):
        agent = self.noun(ANIMALS, self.on_object(depth - 1) if depth > 1 else _BARE)
        return self.relative("theme", "{agent} {1}", TRANSITIVE, agent=agent)

    def on_subject(self):
        return self.relative("agent", "{1} {theme}", TRANSITIVE, theme=self.noun(THINGS))

    def report(self, depth, innermost):
        for _ in range(depth):
            innermost = self.clause("{agent} {1} that {ccomp}", SAYING, agent=self.noun(ANIMALS), ccomp=innermost)
        return innermost

    def asked(self, word):
        return word, self.node("unknown")

    def control(self, subject):
        variable, verb = subject[1].split()[0][1:], self.rng.choice(ACTING)[0]
        return self.clause(
            "{agent} {1} {xcomp}",
            _verbs("want/wanted try/tried"),
            agent=subject,
            xcomp=(f"to {verb}", self.node(verb, agent=variable)),
        )


def _sentence(text, meaning):
    return text[0].upper() + text[1:] + "." * (not text.endswith("?")), meaning


def lessons(count, seed=0):
    w = _Writer(seed)

    def thing():
        kinds = [lambda: _BARE, lambda: _BARE, lambda: w.place(w.rng.choice([1, 2])), w.on_object, w.on_subject]
        kinds.append(lambda: w.relative("theme", "was {2} by {agent}", TRANSITIVE, agent=w.noun(ANIMALS)))
        return w.noun(w.rng.choice([THINGS, ANIMALS]), w.rng.choice(kinds)())

    def who():
        return w.noun(ANIMALS)

    plain = [
        lambda: w.clause("{agent} {1} {theme}", TRANSITIVE, agent=who(), theme=thing()),
        lambda: w.clause("{theme} was {2} by {agent}", TRANSITIVE, agent=who(), theme=w.noun(THINGS)),
        lambda: w.clause("{theme} was {2}", TRANSITIVE, theme=w.noun(THINGS)),
        lambda: w.clause("{agent} {1}", ACTING, agent=who()),
        lambda: w.clause("{theme} {1}", CHANGING, theme=w.noun(THINGS)),
        lambda: w.clause("{agent} {1} {theme} to {recipient}", DATIVE, agent=who(), theme=thing(), recipient=who()),
        lambda: w.clause("{agent} {1} {recipient} {theme}", DATIVE, agent=who(), theme=thing(), recipient=who()),
        lambda: w.control(who()),
    ]
    others = [
        lambda: w.report(w.rng.choice([1, 2]), w.rng.choice(plain)()),
        lambda: w.clause("{agent} {1} {theme}?", TRANSITIVE, agent=w.asked("who"), theme=w.noun(THINGS)),
        lambda: w.clause(
            "{theme} did {agent} {0}?", TRANSITIVE, agent=who(), theme=w.asked(w.rng.choice(["what", "who"]))
        ),
    ]
    return [_sentence(*w.rng.choice(plain + others)()) for _ in range(count)]


def cases(count, seed=0):
    w = _Writer(seed)

    def who(modifier=_BARE):
        return w.noun(ANIMALS, modifier)

    def thing():
        return w.noun(THINGS)

    def seen(modifier):
        return w.clause("{agent} {1} {theme}", TRANSITIVE, agent=who(), theme=who(modifier))

    def giving(recipient):
        pattern = w.rng.choice(["{agent} {1} {recipient} {theme}", "{agent} {1} {theme} to {recipient}"])
        return w.clause(pattern, DATIVE, agent=who(), theme=thing(), recipient=recipient)

    def long_question():
        below = w.clause("{agent} {1}", TRANSITIVE, agent=who(), theme=w.asked(""))
        return w.clause("what did {agent} {0} that {ccomp}?", SAYING, agent=who(), ccomp=below)

    kinds = {
        "places to depth 12": lambda: seen(w.place(w.rng.randint(3, 12))),
        "reports to depth 12": lambda: w.report(w.rng.randint(3, 12), w.control(who())),
        "centre embedding to depth 12": lambda: seen(w.on_object(w.rng.randint(3, 12))),
        "place on a subject": lambda: w.clause("{agent} {1}", ACTING, agent=who(w.place())),
        "place on a recipient": lambda: giving(who(w.place())),
        "clause on a subject": lambda: w.clause(
            "{agent} {1} {theme}", TRANSITIVE, agent=who(w.on_object()), theme=thing()
        ),
        "clause on a recipient": lambda: giving(who(w.on_subject())),
        "gap for a recipient": lambda: seen(
            w.relative("recipient", "{agent} {1} {theme} to", DATIVE, agent=who(), theme=thing())
        ),
        "asking for an agent": lambda: w.clause("{agent} {1}?", ACTING, agent=w.asked("who")),
        "asking for a passive subject": lambda: w.clause(
            "{theme} was {2} by {agent}?", TRANSITIVE, agent=who(), theme=w.asked("what")
        ),
        "asking for a gift": lambda: w.clause(
            "{theme} did {agent} {0} to {recipient}?", DATIVE, agent=who(), theme=w.asked("what"), recipient=who()
        ),
        "asking for a recipient": lambda: w.clause(
            "{recipient} did {agent} {0} {theme} to?", DATIVE, agent=who(), theme=thing(), recipient=w.asked("who")
        ),
        "asking past a modifier": lambda: w.clause(
            "{theme} did {agent} {0}?", TRANSITIVE, agent=who(w.place()), theme=w.asked("what")
        ),
        "asking across a clause": long_question,
    }
    return {name: [_sentence(*make()) for _ in range(count)] for name, make in kinds.items()}
