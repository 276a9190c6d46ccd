"""No stray key, second click or other tab changes a grammar, and nothing that was typed is lost."""

from tests.reference.small_courses import LATIN, TIMERS
from tests.rig.workbench import POLL_MS

SLEEP = ("sleep 7 minutes", '{"intent": "Sleep", "minutes": 7}')


def sentences(items):
    return [it.sentence for it in items]


def test_single_keys_answer_only_while_the_probe_has_the_focus(visit, client, latin):
    tab = visit(f"{latin}?tab=lessons").wait()
    for clicked in ("text=Understand", "#skip", "#lessons >> text=Forget"):
        tab.click(clicked).wait().press(*"Uny", "Escape", *"ny")
    tab.click("#probe").press(*"Une")
    tab["#correction"].to_have_value("Une")
    assert client.get_grammar(latin).revision == 1

    asked = tab.fill("#correction", "").probe()
    tab.click("#probe").press("n", "n").press("y")
    assert [(it.sentence, it.correct) for it in client.list_verdicts(latin)] == [(asked, False)]


def test_a_correction_stays_with_its_probe_and_goes_with_the_no(visit, client, latin):
    tab = visit(latin).wait()
    asked = tab.probe()
    tab.enter("#correction", "  ")
    tab["#probe-error"].to_contain_text("Type the right wording")
    tab.fill("#correction", "legatus agricola").teach("agricola", "farmer")
    tab.choose("#grammar", "las-en")["#correction"].to_have_value("")
    tab.choose("#grammar", latin)["#correction"].to_have_value("legatus agricola")
    tab["#yes"].to_be_disabled()
    right = {"agricola bonus": "agricola bona", "legatus longa": "legatus longus"}[asked]
    tab.fill("#correction", right).click("#no")
    assert sentences(client.list_verdicts(latin)) == [asked]
    assert sentences(client.list_lessons(latin))[-1] == right

    tab.undo()
    assert not client.list_verdicts(latin) and right not in sentences(client.list_lessons(latin))


def test_a_second_click_does_nothing_more(visit, client, latin):
    tab = visit(f"{latin}?tab=lessons").wait()
    yes = tab.centre("#yes")
    tab.tap(yes).tap(yes)
    assert len(client.list_verdicts(latin)) == 1

    forget = tab.centre("#lessons >> text=Forget")
    tab.tap(forget).wait().tap(forget)
    confirm = tab.centre("#confirming-submit")
    tab.tap(confirm).tap(confirm)
    assert sentences(client.list_lessons(latin)) == [LATIN[0][0]]

    replay = tab.click("#networks-tab").centre("#replay")
    confirm = tab.tap(replay).wait().tap(replay).centre("#replaying-submit")
    tab.page.mouse.dblclick(*confirm)
    tab.idle().wait().tap(confirm)
    assert [it.name for it in client.list_grammars() if it.name.startswith(f"{latin}-")] == [f"{latin}-replay"]

    tab.choose("#grammar", latin).fill("#lesson-sentence", "agricola").fill("#lesson-meaning", "farmer")
    tab.page.mouse.move(*tab.centre("#learn"))
    for second_half in (tab.page.mouse.down, tab.page.mouse.up):
        second_half(click_count=2)
    tab.idle()["#lesson-meaning"].to_have_value("farmer")


def test_on_a_phone_the_arrows_stay_put_and_restore_says_what_it_drops(visit, client, timers):
    for minutes in (50, 60):
        client.learn(timers, [(f"wait {minutes} minutes", {"intent": "Wait", "minutes": minutes})], probes=0)
    tab = visit(timers, width=390)
    back = tab.centre("#earlier")
    tab.tap(back).wait().tap(back)["#place"].to_have_text("Revision 1 of 3")
    tab["#learn"].to_be_disabled()
    tab.click("#restore")["#consequences li"].to_have_text(["Drops “wait 50 minutes”", "Drops “wait 60 minutes”"])

    client.learn(timers, [SLEEP], probes=0)
    tab.wait(POLL_MS).confirm()["#error"].to_contain_text("Nothing was changed")
    assert client.get_grammar(timers).revision == 4
    tab.click("#restore")["#consequences"].to_contain_text("Drops “sleep 7 minutes”")
    tab.confirm()["#place"].to_have_text("Revision 5 of 5")
    assert len(client.list_lessons(timers)) == len(TIMERS)


def test_another_tabs_changes_are_noticed_and_not_undone(visit, client, latin):
    mine, other = visit(f"{latin}?tab=lessons"), visit(latin)
    asked = mine.teach("agricola", "farmer").probe()
    mine["#undo"].to_be_visible()
    other.wait(POLL_MS).teach("legatus", "lieutenant")
    mine.wait(POLL_MS)["#notice"].to_contain_text("is now at revision 3")
    mine["#lessons li"].to_have_count(4)
    mine["#undo"].to_be_hidden()
    assert mine.probe() == asked

    client.delete_grammar(latin)
    mine.teach("bonus", "good")["#teach-error"].to_contain_text("has been deleted")
    mine["#lesson-sentence"].to_have_value("bonus")
    assert latin not in [it.name for it in client.list_grammars()]


def test_a_bad_or_unknown_name_never_leads_to_another_grammar(visit, client):
    tab = visit("no-such")
    tab["#missing"].to_contain_text("There is no grammar “no-such”")
    tab["#learn"].to_be_disabled()
    tab.choose("#grammar", "las-en").click("#new").fill("#language", "fr")
    for name, cause in (("my grammar", "cannot name a grammar"), ("las-fr", "already")):
        tab.enter("#name", name)["#creating-error"].to_contain_text(cause)
    tab["dialog[open] #language"].to_have_value("fr")


def test_lessons_typed_while_one_saves_are_kept_even_if_it_fails(visit, client, timers):
    tab = visit(timers)
    with tab.holding("learn") as page:
        for sentence, meaning in (("broken", '{"intent": '), SLEEP):
            page.fill("#lesson-sentence", sentence)
            page.fill("#lesson-meaning", meaning)
            page.keyboard.press("Enter")
        page.keyboard.type("half typ")
    tab["#lesson-sentence"].to_have_value("half typ")
    tab["#outbox li"].to_contain_text(["Not saved: the lesson"])
    tab.click("#outbox >> text=Edit").enter("#edited-meaning", '{"intent": "Broken"}')["#outbox li"].to_have_count(0)
    assert sentences(client.list_lessons(timers))[-2:] == [SLEEP[0], "broken"]
