"""Real headless Chromium and Firefox, and the labeller as a user works it: with the pointer and the keys."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,950",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # Nothing but loopback can be reached.
]

_FRAME = "const frame = document.querySelector('iframe'), page = frame.contentDocument;"
# Where a text starts and ends in the window, or the middle of an element.
_PLACE = """
const [target, nth] = arguments, range = page.createRange();
if (target.startsWith('css:')) {
  range.selectNode(page.querySelectorAll(target.slice(4))[nth]);
} else {
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (text.data.includes(target) && text.parentElement.getClientRects().length) found.push(text);
  }
  range.setStart(found[nth], found[nth].data.indexOf(target));
  range.setEnd(found[nth], range.startOffset + target.length);
}
const rect = () => range.getClientRects()[0], origin = frame.getBoundingClientRect();
if (rect().top < 0 || rect().bottom > origin.height) frame.contentWindow.scrollBy(0, rect().top - 200);
return [origin.x + rect().left, origin.x + rect().right, origin.y + rect().top + rect().height / 2];
"""


@contextmanager
def chromium():
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        _lacking("chromium and chromedriver on PATH (Debian: chromium-driver)")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@contextmanager
def firefox():
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (binary and driver):
        _lacking("firefox and geckodriver on PATH (Debian: firefox-esr; conda-forge: geckodriver)")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # Only numeric addresses, so only our own servers.
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1400, 950)
        yield browser


def _lacking(programs):
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"The browser tests need {programs}.")


@contextmanager
def label_command(*arguments, cwd):
    """Runs the label command until Ctrl-C at the block's end. The process gains `url` and `said`."""
    command = [sys.executable, "-m", "scrapy", "treewrapper", "label", "--no-browser", *map(str, arguments)]
    process = subprocess.Popen(
        command,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A test run in the background ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        process.url = process.stdout.readline().strip()
        assert process.url, process.stderr.read()
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.said = process.communicate(timeout=30)[1]
        finally:
            process.kill()


class Tab:
    """Every action waits until the labeller has finished with it."""

    def __init__(self, browser, url):
        self.browser = browser
        browser.get("about:blank")
        browser.get(url)
        self.wait()

    def wait(self):
        is_idle = "return document.body.ariaBusy === 'false'"
        WebDriverWait(self.browser, 60, poll_frequency=0.02).until(lambda _: self.run(is_idle))

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def in_page(self, script, *arguments):
        """Run a script of the test's, with the scraped page's document as `page`."""
        return self.run(_FRAME + script, *arguments)

    def look(self, name):
        Select(self.find("#look")[0]).select_by_value(name)
        self.wait()

    def offered(self):
        """The value in the picker."""
        return self.find("#value")[0].get_property("value")

    def click(self, target, nth=0):
        """Click a text in the page or, with "css:", an element."""
        left, right, middle = self.in_page(_PLACE, target, nth)
        self._point(lambda pointer: pointer.move_to_location((left + right) / 2, middle).click())

    def select(self, text, nth=0):
        left, right, middle = self.in_page(_PLACE, text, nth)
        self._point(
            lambda pointer: (
                pointer.move_to_location(left + 1, middle)
                .pointer_down()
                .move_to_location(right - 1, middle)
                .pointer_up()
            )
        )

    def label(self, target, name="", nth=0, take=None):
        """Click, choose what to `take`, and type the name. No name accepts the one that is proposed."""
        self.click(target, nth)
        if take:
            self.press_button(take)
        self.type(name + Keys.ENTER)

    def type(self, keys, holding=None):
        actions = ActionChains(self.browser, duration=0)
        if holding:
            actions.key_down(holding).send_keys(keys).key_up(holding).perform()
        else:
            actions.send_keys(keys).perform()
        self.wait()

    def button(self, name, nth=0):
        path = (
            f"//button[normalize-space()='{name}' or @aria-label='{name}'][not(ancestor-or-self::*[@hidden])]"
        )
        return self.browser.find_elements(By.XPATH, path)[nth]

    def press_button(self, name, nth=0):
        self.press(self.button(name, nth))

    def press(self, element, times=1):
        self.run("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element)
        actions = ActionChains(self.browser, duration=0).move_to_element(element)
        for _ in range(times):
            actions.click().pause(0.15 if times > 1 else 0)
        actions.perform()
        self.wait()

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def records(self, table="records"):
        """The table: for each row, the values in each cell joined with "|"."""
        return self.run(
            """return [...document.querySelectorAll(`section:not([hidden]) #${arguments[0]} tbody tr`)].map(row =>
                 [...row.cells].slice(1, -1).map(cell =>
                   [...cell.querySelectorAll('.clip')].map(value => value.textContent).join('|')))""",
            table,
        )

    def column(self, sample):
        """The line of the suggested column that shows this value."""
        return next(line for line in self.find(".column") if sample in line.get_property("textContent"))

    def examples(self):
        return self.run(
            """return [...document.querySelectorAll('.example')].map(line =>
                 [...line.querySelectorAll('.clip')].map(value => value.textContent))"""
        )

    def _point(self, move):
        actions = ActionChains(self.browser, duration=0)
        move(actions.w3c_actions.pointer_action)
        actions.perform()
        self.wait()
