"""While a server is away the page says so, shows nothing stale and misdirects nothing. It recovers by itself."""

from urllib.parse import urlsplit

from arcspeak import Client
from arcspeak_server.service import hosting, local_client
from tests.reference.small_courses import LATIN, LATIN_WORDS
from tests.rig.programs import eventually
from tests.rig.workbench import POLL_MS, web_process


def recover(tab):
    eventually(lambda: tab.wait(POLL_MS).page.is_hidden("#offline"))


def test_a_verdict_that_the_service_missed_is_given_again_to_the_same_probe(visit, tmp_path):
    store = str(tmp_path / "store.db")
    service = hosting.start(store)
    with Client(service.address) as client, web_process("--server", service.address) as site:
        with service:
            client.learn("latin", LATIN, learner="las", dictionary=LATIN_WORDS)
            tab = visit("latin", site=site).wait()
            asked = tab.probe()
        tab.click("#no")["#probe-error"].to_contain_text("The server did not answer")
        tab["#offline"].to_contain_text("keeps trying")
        with hosting.start(store, service.address):
            recover(tab)
            tab.click("#no")
            assert [it.sentence for it in client.list_verdicts("latin")] == [asked]


def test_a_grammar_picked_while_the_workbench_is_stopped_gets_the_next_lesson(visit, tmp_path):
    store = str(tmp_path / "store.db")
    with local_client(store) as client:
        client.learn("latin", LATIN, learner="las", dictionary=LATIN_WORDS)
        with web_process("--store", store) as site:
            tab = visit("las-en", site=site).enter("#sentence", "The square is red.")
            tab["#reading"].to_contain_text("Le carré est rouge.")
        tab.enter("#sentence", "The circle is blue.")["#reading"].to_have_text("Waiting for the server.")
        tab["#offline"].to_contain_text("start it again")
        tab.choose("#grammar", "latin").teach("agricola", "farmer")["#lesson-meaning"].to_have_value("farmer")
        with web_process("--store", store, listen=urlsplit(site).netloc):
            recover(tab)
            tab["#summary"].to_contain_text("learned 2 lessons")
            tab.click("#learn")
        assert client.get_grammar("latin").lesson_count == 3 and client.get_grammar("las-en").bundled
