"""The workbench in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.reference.small_courses import LATIN_WORDS
from tests.rig.programs import program

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def tab():
    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser.new_page(reduced_motion="reduce")
        browser.close()


@pytest.fixture
def visit(tab, site):
    """Opens a grammar. No test may raise a script error or load anything from elsewhere."""
    problems = []
    listeners = {
        "pageerror": lambda it: problems.append(it),
        "request": lambda it: it.url.startswith(site) or problems.append(it),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_grammar(grammar, width=1400):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(f"{site}?{grammar}#{grammar}")
        return settled(tab)

    yield open_grammar
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    return page


def enter(page, field, text):
    page.fill(field, text)
    page.press(field, "Enter")
    return settled(page)


def teach(page, sentence, meaning):
    page.fill("#lesson-sentence", sentence)
    enter(page, "#lesson-meaning", meaning)


def test_a_sentence_shows_its_words_meaning_path_paraphrases_and_translation(visit):
    page = enter(visit("las-en"), "#sentence", "The square is below the red circle.")
    expect(page.locator(".word small")).to_have_text(["", "square", "", "above", "", "red", "circle"])
    expect(page.locator("#translation")).to_contain_text("Le carré est au-dessous du cercle rouge.")
    expect(page.locator("#translation")).to_contain_text("the meaning survived")
    expect(page.locator("#paraphrases")).to_contain_text("The red circle is above the square.")
    assert page.locator("#networks .marked").count() and page.locator("#networks figure").count() == 4
    page.get_by_role("button", name="HAM").click()
    expect(page.locator("#meaning")).to_contain_text("main p1")


def test_a_failure_points_at_the_word_and_its_offers_mend_it(visit):
    page = enter(visit("las-en", width=380), "#sentence", "The zorp is red")
    expect(page.locator("#reading mark")).to_have_text("zorp")
    page.locator("#expected").get_by_role("button", name="circle").click()
    expect(page.locator("#translation")).to_contain_text("Le cercle est rouge.")
    assert page.locator("html").bounding_box()["width"] == page.locator("html").evaluate("it => it.scrollWidth") == 380


def test_lessons_are_given_and_a_probe_is_answered_from_the_keyboard(visit, client, name):
    page = visit("las-en")
    page.click("#new")
    page.select_option("#learner", "las")
    page.fill("#dictionary", LATIN_WORDS)
    enter(page, "#name", name)
    teach(page, "agricola longa", "(x / farmer :subject-of (p / tall))")
    teach(page, "legatus bonus", "(x / lieutenant :subject-of (p / good))")
    page.keyboard.press("Escape")
    while (doubted := settled(page).inner_text("#probe .large")) not in ("agricola bonus", "legatus longa"):
        page.keyboard.press("s")
    assert client.understand(name, doubted).results
    page.keyboard.press("n")
    expect(settled(page).locator("#summary")).to_contain_text("Revision 4")
    assert not client.understand(name, doubted).results
    teach(page, "agricola", "(x / farmer")
    expect(page.get_by_role("alert")).to_contain_text("the lesson")
    expect(page.locator("#lesson-meaning")).to_have_value("(x / farmer")


@pytest.mark.parametrize("grammar", ["las-en", "synner-en"])
def test_a_case_history_is_replayed_lesson_by_lesson(visit, client, grammar):
    page = visit(grammar)
    page.click("#replay")
    first, second, *_ = client.list_lessons(grammar)
    expect(settled(page).locator("#summary")).to_contain_text(first.sentence)
    page.keyboard.press("ArrowRight")
    expect(settled(page).locator("#summary")).to_contain_text(second.sentence)
    assert page.locator("#networks .marked").count()
    replayed, bundled = (client.get_grammar(it, networks=True) for it in (f"{grammar}-replay", grammar))
    assert replayed.networks == bundled.networks


def test_users_text_stays_text(visit, client, name):
    markup = "<img src=x onerror=alert(1)>"
    client.create_grammar(name, description=markup)
    page = visit(name)
    teach(page, markup, f'(x / "{markup}" :note "</svg><script>alert(1)</script>")')
    enter(page, "#sentence", markup)
    for part in ("#about", "#lessons", "#meaning svg"):
        expect(page.locator(part)).to_contain_text(markup)
    assert page.locator("main img, #about img, body script").count() == 0
