import pytest

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.learners.bracket import Sense, Term, bracket, write_brackets
from arcspeak_server.meaning import read_penman

FUNCTION_WORDS = {"The", "the", "a", "who", "which", "is", "was", "to", "and", "respectively"}
CONCEPTS = {"robbed": "rob", "had": "have", "below": "above", "borrowed": "borrow", "returned": "return"}
FIGURE_5 = """(c / above :subject (i / square :subject-of (a / red) :subject-of (d / right-of :object (r / triangle)))
                         :object (k / circle :subject-of (e / small)))"""
CIRCLE = "(k / circle :subject-of (e / small) :object-of (c / above :subject (i / square :subject-of (a / red))))"


def bracketed(sentence, scene, **options):
    terms = [
        Term(word, () if word in FUNCTION_WORDS else (Sense(CONCEPTS.get(word, word)),)) for word in sentence.split()
    ]
    return bracket(terms, read_penman(scene), **options)


def test_the_bank_robber():
    found = bracketed(
        "The man who robbed the bank had a bloody nose",
        "(h / have :subject (x / man :subject-of (r / rob :object (y / bank)))"
        " :object (z / nose :subject-of (b / bloody)))",
    )
    assert write_brackets(found.phrase) == "((The () man (who robbed (the () bank ()))) had (a (bloody) nose ()))"
    assert found.left_out == ()


def test_the_prototype_structure_drops_what_the_sentence_does_not_say():
    found = bracketed("circle small square red below", FIGURE_5)
    assert write_brackets(found.phrase) == "((() circle (small)) (() square (red)) below)"
    assert sorted(found.left_out) == ["right-of", "triangle"]


@pytest.mark.parametrize(("scene", "options"), [(f"(t / triangle :near {CIRCLE})", {}), (CIRCLE, {"guess_main": True})])
def test_without_a_main_proposition_the_most_central_is_taken(scene, options):
    found = bracketed("circle small square red below", scene, **options)
    assert write_brackets(found.phrase) == "((() circle (small)) (() square (red)) below)"


def test_a_main_proposition_off_the_path_from_first_word_to_last_is_refused():
    scene = "(e / small :subject (k / circle :object-of (c / above :subject (i / square :subject-of (a / red)))))"
    with pytest.raises(InvalidInputError, match="graph deformation condition"):
        bracketed("circle small square red below", scene)


def test_a_stranded_function_word_is_misplaced_as_in_the_paper():
    scene = "(d / deaf :subject (b / boy :object-of (s / spoke :subject (j / Jane))))"
    assert write_brackets(bracketed("The boy who Jane spoke to was deaf", scene).phrase).endswith(
        " spoke)) to was deaf)"
    )


@pytest.mark.parametrize(
    "scene",
    [
        "(b / borrow :subject (j / John) :object (m / mower :object-of (r / return :subject (i / Bill))))",
        "(a / and :op1 (b / borrow :subject (j / John) :object (m / mower))"
        " :op2 (r / return :subject (i / Bill) :object m))",
    ],
)
def test_respectively_is_refused(scene):
    with pytest.raises(InvalidInputError, match="graph deformation condition"):
        bracketed("John and Bill borrowed and returned respectively the mower", scene)


def test_a_familiar_order_settles_which_of_two_like_things_a_word_names():
    def first_role(familiar):
        scene = "(p / above :subject (a / square) :object (b / square))"
        return bracketed("the square is below the square", scene, familiar=familiar).phrase.items[0].link.role

    earlier = bracketed("the circle is below the square", "(p / above :subject (a / square) :object (b / circle))")
    assert first_role(frozenset()) == "subject"
    assert first_role(earlier.orders) == "object"


def test_a_word_that_names_nothing_is_named():
    with pytest.raises(InvalidInputError, match="'blue' names nothing"):
        bracketed("circle blue square red below", FIGURE_5)


def test_long_sentences_are_bracketed_up_to_a_limit():
    def chain(length):
        scene = " :near ".join(f"(x{node} / box" for node in range(length)) + ")" * length
        return bracketed("the box " * length, scene, nouns={"box"})

    assert write_brackets(chain(20).phrase).startswith("(the () box ((the () box ((the")
    with pytest.raises(LimitError, match="content words"):
        chain(101)
