"""The workbench in headless Chromium. Unless a test starts its own, it reaches the shared server by `--server`."""

import pytest
from playwright.sync_api import sync_playwright

from tests.reference.small_courses import LATIN, LATIN_WORDS, TIMERS
from tests.rig.programs import program
from tests.rig.workbench import Tab, web_process


@pytest.fixture(scope="session")
def site(server):
    with web_process("--server", server.address) as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        ).new_context()
        context.clock.install(time=0)
        context.clock.pause_at(1000)
        yield context
        context.browser.close()


@pytest.fixture
def visit(browser, site):
    """Opens a tab on a grammar. No test may raise a script error or load anything from elsewhere."""
    problems, sites = [], []
    idle_pages = iter(browser.pages)  # a new one takes longer than most tests
    listeners = {
        "weberror": lambda it: problems.append(it.error.stack),
        "request": lambda it: it.url.startswith(tuple(sites)) or problems.append(it.url),
    }

    def open_tab(grammar, width=1100, site=site):
        sites.append(site)
        page = next(idle_pages, None) or browser.new_page()
        page.bring_to_front()  # behind another, it draws a frame a second
        page.set_viewport_size({"width": width, "height": 850})
        return Tab(page, site, grammar)

    for event, listener in listeners.items():
        browser.on(event, listener)
    yield open_tab
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    for page in browser.pages:
        page.goto(f"{site}static/icon.svg")  # about:blank would cost the page its process
    assert problems == []


@pytest.fixture
def latin(client, name):
    """A grammar of LAS's, which has more than one probe to ask."""
    client.learn(name, LATIN, learner="las", dictionary=LATIN_WORDS, probes=0)
    return name


@pytest.fixture
def timers(client, name):
    client.learn(name, TIMERS, probes=0)
    return name
