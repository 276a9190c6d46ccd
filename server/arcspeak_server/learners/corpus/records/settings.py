"""The tuned constants of the learner for JSON meanings. One setting serves every language and domain.

Costs are in nats: a cost of 1 makes a thing e times less likely.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Cutting lessons into phrases
    longest_marker: int = 5
    """Words before or after a value, and in a value's own phrase."""
    letters_per_word: float = 2.5
    """Stretches such limits where each letter is a token."""
    marker_fee: float = 0.1
    """For each word of a marker, so that in a tie a word goes to the carrier, or else to the outer slot."""
    middle_fee: float = 1.5
    """For words of a carrier between two slots."""
    pause_fee: float = 1.5
    word_cost: float = 2.0
    """What a word usually costs. It makes phrases of different lengths comparable."""
    unsaid_value: float = 3.5
    unsaid_optional: float = 5.0
    unsaid_heard: float = 12.0
    """For leaving unsaid: a value other than 0, 1 or the like; an optional key; what the sentence plainly holds."""
    candidates: int = 5
    """Phrases tried for a value that the sentence does not spell out."""
    beam: int = 12
    rounds: int = 4
    starts: int = 6
    restarted: int = 600
    """The most lessons that all the starts cut between them. With many, it hardly matters how the search starts."""
    near: float = 0.3
    """By how much for each lesson a way of cutting them all may be worse than the best, and still be learned from."""
    effort: int = 2_500_000
    effort_per_lesson: int = 2_000
    """Phrases priced, after which the search starts nothing new."""

    # Reading
    new_pair: float = 2.5
    """For two words of a carrier that no lesson has side by side."""
    new_frame: float = 3.0
    """For a marker with a kind of value that no lesson has it with."""
    new_order: float = 0.7
    confusable_order: float = 5.0
    """For slots in an order that lessons reverse, and more if only their order tells them apart."""
    new_form: float = 2.0
    """For a word with an ending that only other words were seen with."""
    filler: float = 3.0
    text_token: float = 4.0
    """For each token of free text, which must cost more than the words of a slot."""
    varied: float = 0.04
    """The share of lessons that must have a wording of their own, for sentences to be read with leeway."""
    leeway: float = 2.0
    idle: float = 7.5
    """For reading an object so, and for an idle phrase in it, which must cost more than a known word of free text."""
    implied: float = 2.5
    """For an unsaid value that rests on a clue."""
    held_out: int = 200
    fewest_held_out: int = 12
    trust: float = 150.0
    """The strain of the right readings that are taken as read, before any lesson is held out."""

    # Speaking
    variety: float = 0.3
    """How readily one choice is made in several ways for no reason."""
    most_features: int = 4
    steady: float = 0.85
    """The share of lessons that a table must foretell, if a hole in it is to count as a doubt."""
    unexplained: float = 0.1
    """Choices for each lesson that no feature foretells. With fewer, the lessons are taken to be messages, which have
    one right wording; with more, to be commands, which have many."""
    most_patterns: int = 24
    free_patterns: int = 10
    """Sentence patterns kept for one kind of object, and how many of them if nothing decides among them."""
    other_pattern: float = 2.5
    """For a wording that lessons have only in another pattern."""
    doubted: float = 40.0


SETTINGS = Settings()
