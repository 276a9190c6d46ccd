"""The tuned constants of the learner for graph meanings. One setting serves every language and domain.

Costs, prices and lengths are in nats: a cost of 1 makes a thing e times less likely.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # Choosing the lessons to study
    most_nodes: int = 100
    most_tokens: int = 300
    """A larger lesson is kept whole: aligning it would take long, and teach nothing that short ones do not."""
    even_sample: int = 2000
    """The lessons that are studied whatever they hold."""
    enough_uses: int = 2
    """The uses of a word, or of a concept with some roles, that the studied lessons have if the course does."""
    most_cells: int = 2_000_000
    """Of the studied lessons, the sum of words times nodes. Learning takes about 1 kB for each."""
    longest_route: int = 4
    """Links from a node to one that it shares."""

    # Cutting text without spaces
    longest_stem: int = 14
    """Characters in a stem or a piece."""
    stem_precision: float = 0.9
    """The share of a stem's lessons that must have its part of the meaning."""
    stem_passes: tuple[float, ...] = (0.85, 0.85, 0.85, 0.4, 0.15)
    """In each pass, the share of a part's lessons that a stem must cover. The clearest go first and leave the field, so
    that a word which is also a piece of another (円 in 楕円) stands out in the next."""

    # The first alignment
    noise: tuple[float, ...] = (0.7, 0.7, 0.3, 0.7, 0.7, 0.5, 0.3, 0.2, 0.0, 0.0)
    """For each round of the search."""
    second_start: int = 3
    """The round in which function words are shared out afresh, now that the heads are in place."""
    step: float = 0.7
    """How far the statistics move towards each round's findings."""
    sure_anchor: float = 0.5
    clearly_best: float = 0.95
    """A word anchors a node if they go together so well, and no other word or node comes within this share of that."""
    most_causes: int = 1500
    """The commonest so many causes predict a node's number of words."""
    spans: int = 8
    combinations: int = 16
    heads: int = 3
    """How many are kept for one node."""
    span_window: float = 11.0
    """A span that costs so much more than a node's best is dropped."""
    reach: int = 5
    """Words that a phrase may have before its first item, and after its last."""
    surprise: float = 2.5
    """The cost of the square of the difference between a node's number of words and the number expected."""

    # Revising the alignment
    first_letter: float = 0.7
    which_word: float = 0.2
    """The weights of which function word is said, where that of whether one is said is 1. Its first letter tells "the"
    from "a". The rest is mostly agreement, which is a poor guide to whose word it is."""
    new_outcome: float = 0.3
    """How many cases' worth of evidence each context has for an outcome that it has not met."""
    revisions: int = 4
    revised_sample: int = 250
    """Moves in all lessons are judged on so many. Last, those that change no more than half as many are judged on
    all."""
    surprising: float = 4.0
    """The cost of a phrase from which its lesson is searched for a better analysis."""
    move_saving: float = 2.0
    """What a move in all lessons must save."""
    small_course: int = 80
    rethought_share: float = 0.7
    """Among so few lessons, those that have some word are analysed again together, unless they are so great a share."""
    swallowed_share: float = 0.35
    """Of the other phrases in a contraction's place, the share that must have the word that it swallows."""
    contraction_share: float = 0.85
    """The share of a contraction's uses that must be in such places."""

    # Reviewing the alignment
    reviewed_sample: int = 150
    """The lessons on which the tests judge an alignment."""
    unexplained: float = 20.0
    """The length of a slot's test of presence from which its words are tried in the other network."""
    trials: int = 4
    handover_saving: float = 8.0
    """What such a trial must save."""
    left_out: float = 25.0
    """The cost of a lesson that cannot be bracketed."""
    free_wording: float = 1.0
    """The cost of each word in the sample's second half from which lessons follow no grammar. Regular lessons take up
    to 0.6, and GeoQuery's 1.3 or more."""

    # Bracketing
    surplus: float = 0.6
    """A word is an unsaid node's if its phrases have so many more words, on average, than those that say the node."""
    damping: float = 0.3
    """Of the regression that finds this."""
    junction_slips: float = 0.05
    """The share of its cases that a rule for a word between two phrases may miss."""
    seldom_inside: float = 0.34
    """A word that the parent's network has too is the parent's, unless so great a share of like phrases have it."""
    free_share: float = 0.15
    free_cases: int = 6
    """A word varies freely if the meaning misses so great a share of its cases, of which there must be so many."""
    beside_modifier: float = 0.95
    """The share of a word's uses that must be beside a modifier, but for one slip, for it to be the modifier's."""
    beside_comma: float = 0.9
    """The share of a kind of phrase that must have a comma, for it to be theirs."""
    rule_uses: int = 4
    """The uses of a rule against which a single lesson is taken for a slip."""
    common_part: int = 5
    """The lessons that a part of a meaning must be in, for a wording that none of them has to be taken for an
    oddity."""
    few_doubles: float = 0.02
    """The share of lessons up to which a function word twice in a row is a slip."""
    least_moved: int = 3
    """For a concept to count as fronted: its uses in roles whose other fillers seldom come first."""
    seldom_first: float = 0.25
    few_concepts: float = 0.25
    """The share of a network's concepts up to which a word that always stands beside them is a part of their names."""
    own_word_chance: float = 0.01
    """A word that keeps to one concept as chance would so seldom is a part of its name, as "left" is in "left of"."""
    longest_ending: int = 2
    """Characters that are put back on a stem, in text without spaces."""
    turned_share: float = 0.85
    """For a concept's roles to be swapped: the share of its uses with the one order, and of the others' with the
    other."""
    turned_uses: int = 2
    unturned_concepts: int = 3
    least_texts: int = 3
    mostly_new: float = 0.6
    """Text is open when it has so many values, and so great a share of them occur once. Digits are always open."""
    least_values: int = 8
    """So many values that are not open make a list."""
    text_token: float = -3.0
    """The weight of each token of an open text."""
    slot_rounds: tuple[float, ...] = (4.2, 3.7, 3.3, 2.9, 2.6, 2.3, 2.0)
    """The likeness from which words are joined in a slot, in each round. It sums five measures that run from 0 to 1."""
    like_causes: float = 1.5
    """The weight of like causes among them."""
    one_word: float = 0.65
    """Words spelled so alike may share a slot though they keep to two sides of a child, as a verb does that is
    inverted."""
    like_marker: float = 0.3
    """A word that only marks a link or a number shares a slot with one that does not if they are spelled so alike."""
    sense_slips: float = 0.03
    """A word that so small a share of its phrases has twice has only one sense."""
    most_function_words: int = 600
    """Of one network. The rarest beyond these each have a slot of their own."""

    # What tests may ask about
    most_routes: int = 40
    """The commonest routes to a phrase's kin are followed."""
    most_roving: int = 12
    """Concepts that a parent may ask about in whatever role they stand."""
    least_modifiers: int = 3
    """The concepts from which those that only ever modify a term are taken for a class of words."""
    least_paradigm: int = 6
    """The words in a slot from which it may be a paradigm of several lexemes, as the modals are."""
    least_list: int = 12
    """The values of an attribute from which a slot that has a word for each is a list of them, as of names or
    numbers."""
    least_likeness: float = 0.02
    """Spellings less alike count as unlike."""
    distinct_use: float = 0.45
    """The distance between two groups of concepts from which each is a class of its own."""
    most_divisions: int = 24
    """Of the sets that tests find, for one kind of value."""
    step_price: float = 1.0
    """Of each step to the phrase that is asked about."""
    strange: float = 8.0
    """The odds against a register that no test has used."""
    class_decides: float = 0.3
    spelling_decides: float = 0.03
    """The odds, before any evidence, that a class of values all answer a question alike."""
    looseness: float = 0.3
    """How many values' worth of evidence the usual share is, within one class."""
    certain: float = 0.97
    """The chance from which a value is simply put in a set."""
    most_features: int = 5
    class_uses: int = 3
    """Of one combination of answers, for it to be put in a feature's class."""
    class_slips: float = 0.1
    """The share of the places where two combinations meet in which they may differ, and still be one class."""

    # Growing trees
    committees: tuple[int, ...] = (1, 1, 2)
    """The trees drawn for each test in each pass of a search."""
    new_set: float = 2.0
    unknown_member: float = 0.7
    """The price of a set of values that no test has found, beyond naming them; and of each value that a known set
    lacks."""
    most_offers: int = 60
    """Questions weighed for one set of cases."""
    set_endings: int = 6
    """The commonest so many endings each propose a new set."""
    classes_tried: int = 2
    class_levels: int = 2
    """How many classes of lexemes are tried as a first question, and how many levels deep."""
    varieties: tuple[float, ...] = (0.03, 0.003, 0.01)
    """For each search, the odds that two cases which a test cannot tell apart differ in their outcome. What one takes
    for a slip, another explains."""
    meaning_variety: float = 0.5
    """The same for attributes: meanings vary freely, where wordings seldom do."""
    blur: float = 3.0
    """The cost of a form in a leaf where the other words have an ending that this one has elsewhere."""
    taste: float = 0.3
    """How far, as a share, one draw's liking for a register may change what its questions seem to gain."""
    patience: float = 12.0
    """The nats that a path may lose on questions that do not pay at once, in the hope that later ones will."""
    wariness: float = 0.02
    """The share of its gain that a question loses for each nat of its price."""
    deepest: int = 40
    settling: int = 1
    work: int = 120
    heat: float = 1.5
    """A tree's subtrees are drawn again so many times, or until so many new sets of cases were searched. A longer one
    is taken now and then, as in Metropolis's method, at this temperature."""
    vote_heat: float = 4.0
    """A tree that is so many nats longer than another has 1/e of its vote."""

    # Belief in a leaf
    rare: float = 0.04
    """An outcome with a smaller share of its leaf is taken for a slip: it is understood, but not said."""
    keeps_by_chance: float = 0.15
    unsuited: float = 0.6
    """A concept that keeps to one of several outcomes, as chance would so seldom, gives the others this belief."""
    unsuited_frequency: float = 0.3
    least_guess: float = 0.08
    known_form: float = 0.04
    """The chance from which a guessed form is understood; and that of any known form, in a cell that is unsure."""
    no_model: float = 0.35
    """The weight of the chance that a form follows no model, where one model of an unlike lexeme weighs 1."""
    alike: float = 3.0
    """The factor for each last letter that two forms share, for each change that they share, and for a known form."""
    other_class: float = 0.3
    """The weight of a change that does not apply here, but is regular among lexemes that end otherwise."""
    exception: float = 0.7
    """The weight of a change that one lexeme alone has, where others are regular."""
    same_ending: float = 2.0
    """The weight of a word that shares no cell with ours, for a form of ours that ends as its own does."""
    new_pair: float = 0.2
    """The factor on a guess with two letters in a row that no known form has, as "warteen" has."""
    most_models: int = 40
    known_elision: float = 0.97
    """The belief that a word is elided, if lessons have it so and never whole before such a letter."""
    new_vowel: float = 0.8
    """The chance of elision before a vowel that no lesson has after such a word. The vowels are themselves a guess."""
    implied_order: float = 0.95
    """The belief in an order of two slots that only the orders of others show."""
    unusual_value: float = 0.1
    """The least belief in a value that no like node has."""
    unlikely_role: float = 0.03
    """The chance below which a concept is taken never to do what no lesson has it do. It is also the belief that it
    may."""
    seldom_silent: float = 0.03
    """An attribute that goes unsaid in a smaller share of its uses must be said."""
    synonym_share: float = 0.9
    """A synonym's frequency, as a share of the taught word's."""

    # Conditions on a leaf
    least_risk: float = 0.06
    most_risk: float = 0.6
    most_conditions: int = 30
    parallel: float = 2.5
    """The weight of the chance that a question does not matter here, against each use of it in a neighbouring
    subtree."""
    far: float = 0.5
    """The share of its risk that a question keeps if no neighbouring subtree asks it."""
    implied_answer: float = 8.0
    """One answer implies another if no case parts them, where chance would have parted them so many times."""
    harmless: float = 1.0
    """The weight of a leaf in which a question is answered both ways with no effect, against that of a use of it."""
    other_concepts: float = 0.7
    """The same, for the other concepts that a leaf has."""
    own_suspicion: float = 0.25
    """Of a question that this test uses and no other does."""
    other_topic: float = 0.25
    """The weight of an unlike test's findings, where a like one's is 1."""
    least_suspicion: float = 0.04
    coincidence: float = 1.5
    """Beyond a question's price: how unlikely it is beforehand that an outcome avoids one of its answers."""
    danger: float = 2.0
    """A suspect has its full risk once the reciprocal of this share of its other answer's cases lack the outcome."""
    new_controller: float = 0.3
    """The risk in a function word that no lesson of the leaf has, where the tree asks about that word's spelling."""
    dearest_suspect: float = 7.0
    few_values: int = 12
    """An outcome may avoid the answer to a question up to that price, about a register with fewer values than this."""

    # Habits and arcs
    place_weight: float = 0.7
    """A noun's usual roles count for less than a verb's usual frames: any noun can be a subject."""
    unseen_habit: float = 0.02
    """How many uses a frame or a link that no lesson has is taken to have."""
    many_modifiers: int = 10
    """From so many modifiers with no child, all are taken to be adjectives."""
    never_together: int = 3
    """How often chance would have put two roles in one phrase, from which it counts that they never are."""

    # Checking the lessons
    few_lessons: int = 30
    """Networks learned from fewer may be too ambiguous for the parser's beam to find a sentence's own meaning."""
    hopeless: int = 10
    """So many lessons misread, and twice as many as were read, end the check."""


SETTINGS = Settings()
