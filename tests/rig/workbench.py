"""The real `arcspeak web`, and a browser tab on it.

The tab's clock stands still, so the page's pauses end and its polls happen only when a test lets time pass.
"""

import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote

from playwright.sync_api import expect

PAUSE_MS, POLL_MS = 700, 3000
_UNTIL_IDLE = """() => new Promise((resolve, reject) => {
    const check = () => document.body.ariaBusy === "false" && resolve();
    new MutationObserver(check).observe(document.body, {attributes: true});
    scheduler.postTask(() => reject(new Error("the page stayed busy")), {delay: 60000});
    check();
})"""

expect.set_options(timeout=60_000)


@contextmanager
def web_process(*arguments, listen="127.0.0.1:0"):
    """Gives the page's URL."""
    command = [sys.executable, "-m", "arcspeak_server.cli", "web", "--listen", listen, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announced = process.stderr.readline()
            assert announced.startswith("The workbench is at"), announced + process.stderr.read()
            yield announced.split()[-1]
        finally:
            process.terminate()


class Tab:
    """Each step waits until the page has its answers. `tab["#id"]` is what a test expects things of."""

    def __init__(self, page, site, grammar):
        self.page = page
        page.goto(f"{site}#{quote(grammar, safe='?&=')}")
        self.idle()

    def __getitem__(self, selector):
        return expect(self.page.locator(selector))

    def idle(self):
        self.page.evaluate(_UNTIL_IDLE)
        return self

    def wait(self, milliseconds=PAUSE_MS):
        self.idle().page.clock.run_for(milliseconds)
        return self.idle()

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.idle()

    def choose(self, selector, value):
        self.page.select_option(selector, value)
        return self.idle()

    def fill(self, selector, text):
        self.page.fill(selector, text)
        return self.idle()

    def enter(self, selector, text):
        self.fill(selector, text).page.press(selector, "Enter")
        return self.idle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.idle()

    def teach(self, sentence, meaning):
        return self.fill("#lesson-sentence", sentence).enter("#lesson-meaning", meaning)

    def confirm(self):
        return self.wait().click("#confirming-submit")

    def undo(self):
        return self.wait().click("#undo")

    def probe(self):
        return self.page.inner_text("#probe .large")

    def centre(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, point):
        """On whatever is there by now."""
        self.page.mouse.click(*point)
        return self.idle()

    def downloaded(self, selector):
        with self.page.expect_download() as download:
            self.page.click(selector)
        return download.value.path().read_bytes()

    @contextmanager
    def holding(self, call):
        """The page's first request for the call is sent only at the end. Steps inside cannot wait for it."""
        held = []
        self.page.route(f"**/api/{call}", lambda route: held.append(route), times=1)
        yield self.page
        while not held:
            self.page.wait_for_timeout(10)
        held[0].continue_()
        self.idle()
