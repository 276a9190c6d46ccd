"""Sentences and meanings: what the page shows of them, and that it does not mislead."""

from urllib.parse import unquote

import pytest

from tests.reference.small_courses import TIMERS


def test_a_sentence_shows_its_words_meaning_path_paraphrases_and_translation(visit):
    tab = visit("las-en").enter("#sentence", "The square is below the red circle.")
    tab[".word small"].to_have_text(["", "square", "", "above", "", "red", "circle"])
    tab["#translation"].to_contain_text("Le carré est au-dessous du cercle rouge.")
    tab["#translation"].to_contain_text("(consistent, which does not prove it right)")
    tab["#paraphrases"].to_contain_text("The red circle is above the square.")
    tab["#networks figure:has(.marked)"].to_have_count(4)
    tab.click("text=HAM")["#meaning"].to_contain_text("main p1")

    tab.click("text=Edit the meaning and speak").enter("#said", "(p / blue :subject (s / circle))")
    tab["#wordings"].to_contain_text("The circle is blue.")
    tab.enter("#said", "(p / blue :subject (s / zorp))")["#reading .wrong"].to_contain_text("zorp")


def test_a_refusal_marks_the_wrong_word_and_offers_only_what_is_understood(visit, client):
    tab = visit("shapes-en?target=")
    for sentence, culprit, mended in (
        ("A oval is red.", "A", "An oval is red."),
        ("The square is is red.", "is", "The square is red."),
        ("The square is to the lft of the circle.", "lft", "The square is to the left of the circle."),
    ):
        tab.enter("#sentence", sentence)["#reading mark"].to_have_text(culprit)
        offers = tab.page.locator("#expected button").all_inner_texts()
        assert offers[0] == mended and all(it.results for it in client.understand_batch("shapes-en", offers))
    tab.click("#expected button")["#meaning"].to_be_visible()


def test_the_next_words_are_offered_as_the_user_types(visit):
    tab = visit("home-en?target=").fill("#sentence", "dim the l").idle()
    tab["#next button"].to_have_text(["lights to"])
    tab.click("#next button")["#sentence"].to_have_value("dim the lights to")
    tab["#next"].to_have_text("a number for percent")
    tab.fill("#sentence", "dim the lights to 5%").idle()["#next"].to_contain_text("the sentence can end here")
    tab.press("Enter")["#meaning"].to_contain_text('"dim"')
    tab["#next"].to_be_hidden()


def test_a_sentence_that_no_small_change_mends_is_carried_on_from_its_sound_beginning(visit):
    tab = visit("home-en?target=").enter("#sentence", "cancel everything that I have ever asked for")
    tab["#expected button"].to_have_text(["cancel the timer"])


def test_a_refusal_points_to_lenient_and_a_guess_is_shown_as_one(visit):
    tab = visit("las-en").enter("#sentence", "The square is um red.").click("text=Try Lenient")
    tab["#reading > :first-child"].to_contain_text("This reading is a guess, with")
    tab["#reading > :first-child"].to_contain_text("skipped 'um'")
    tab["#translation"].to_contain_text("Le carré est rouge.")
    tab["#translation"].not_to_contain_text("(consistent")


def test_only_grammars_that_can_say_the_meaning_are_targets(visit, client, name):
    unable, copy = f"home-a-{name}", f"home-b-{name}"
    client.learn(unable, TIMERS, probes=0)
    client.copy_grammar("home-en", copy)
    tab = visit("home-en?sentence=turn on the light")
    tab["#target"].to_have_value("home-fr")
    tab["#target"].to_contain_text(copy)
    tab["#target"].not_to_contain_text(unable)
    tab.page.goto(f"{tab.page.url}&target={unable}")
    tab.click("#translation button >> text=home-fr")["#translation"].to_contain_text("(consistent")


def test_the_url_holds_the_place_for_reload_and_back(visit, client, name):
    cafe, tea = f"café-{name}", f"thé-{name}"
    for lessons in (TIMERS[:3], TIMERS[3:]):
        client.learn(cafe, lessons, probes=0)
    client.copy_grammar(cafe, tea)
    tab = visit(cafe).enter("#sentence", "add 4 minutes").choose("#target", tea).click("#earlier")
    assert unquote(tab.page.url).endswith(f"#{cafe}?revision=1&target={tea}&sentence=add+4+minutes")
    tab.page.reload()
    tab.idle()["#reading mark"].to_have_text("add")
    for field, value in (("#grammar", cafe), ("#target", tea), ("#sentence", "add 4 minutes")):
        tab[field].to_have_value(value)
    tab.page.go_back()
    tab["#meaning"].to_contain_text('"Add"')


@pytest.mark.parametrize("grammar", ["las-en", "synner-en"])
def test_a_case_history_is_replayed_with_its_changes_in_view_and_in_words(visit, client, grammar):
    tab = visit(grammar, width=390).click("#replay").click("#replaying-submit")
    for lesson in client.list_lessons(grammar)[:3]:
        tab["#summary"].to_contain_text(f"learned “{lesson.sentence}”")
        tab["#changes"].to_be_in_viewport()
        last = tab.page.inner_text("#changes")
        tab.press("ArrowRight")
    assert (
        "the sentence was refused" in last
        and "New words: " in last
        and ("“large”" if grammar == "las-en" else "“angry”") in last
    )
    replayed, bundled = (client.get_grammar(it, networks=True) for it in (f"{grammar}-replay", grammar))
    assert replayed.networks == bundled.networks


def test_networks_fit_a_phone_and_can_be_zoomed(visit):
    tab = visit("las-en", width=390)

    def overflowing():
        boxes = tab.page.locator("html, main, figure")
        return set(
            boxes.evaluate_all("all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.localName)")
        )

    assert overflowing() == set()
    tab.click("#zoom-in")
    assert overflowing() == {"figure"}
    tab.click("#fit").choose("#showing", ":NP")["#networks figure"].to_have_count(1)
    assert overflowing() == set()


def test_users_text_stays_text(visit, client, name):
    markup = "<img src=x onerror=alert(1)>"
    client.create_grammar(name, description=markup)
    tab = visit(f"{name}?tab=lessons").teach(markup, f'(x / "{markup}" :note "</svg><script>alert(1)</script>")')
    tab.enter("#sentence", markup)
    for part in ("#description", "#summary", "#headline", "#lessons", "#meaning svg"):
        tab[part].to_contain_text(markup)
    tab["main img, footer img, body script"].to_have_count(0)
