"""The installed Chromium, driven as a person would use it."""

import os
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextmanager
def chromium():
    # Given a driver's path, Selenium never starts its manager, which is what downloads and reports.
    service = webdriver.ChromeService(DRIVER)
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_FLAGS, *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    with Browser(options, service) as browser:
        yield browser


class Browser(webdriver.Chrome):
    def emulate(self, width=1300, height=800, scheme="light", scale=1):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def one(self, selector):
        return self.until(lambda: self.find_element("css selector", selector))

    def texts(self, selector):
        """Of the visible elements."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.checkVisibility()).map((each) => each.textContent)"""
        return self.execute_script(script, selector)

    def sees(self, selector, *texts):
        self.until(lambda: self.texts(selector) == list(texts), lambda: self.texts(selector))

    def reads(self, selector, part):
        self.until(lambda: part in " ".join(self.texts(selector)), lambda: self.texts(selector))

    def has_in_view(self, selector):
        script = """const box = document.querySelector(arguments[0])?.getBoundingClientRect();
            return box && document.elementFromPoint(box.x + 2, box.y + 2)?.matches(arguments[0])"""
        return self.execute_script(script, selector)

    def read(self, query, title):
        """Opens the first result's first passage."""
        self.ask(query + Keys.ENTER)
        self.reads(".hit:first-child h2", title)
        self.one(".passage").click()
        self.one("#text .here")

    def look_again(self):
        """As on coming back to the tab, which spares the wait for the page's next look."""
        self.execute_script("document.dispatchEvent(new Event('visibilitychange'))")

    @contextmanager
    def cut_off(self):
        self.execute_cdp_cmd("Network.enable", {})
        self.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*"]})
        try:
            yield
        finally:
            self.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})

    @contextmanager
    def kept_waiting(self):
        """Hold back every search, as a server that hangs does."""
        self.execute_cdp_cmd("Fetch.enable", {"patterns": [{"urlPattern": "*/search"}]})
        try:
            yield
        finally:
            self.execute_cdp_cmd("Fetch.disable", {})

    def press(self, *keys):
        self.switch_to.active_element.send_keys(*keys)

    def ask(self, query):
        self.one("#query").clear()
        self.one("#query").send_keys(query)

    def until(self, condition, instead=lambda: None):
        wait = WebDriverWait(self, 30, 0.05, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except Exception as error:
            error.add_note(f"The page has {instead()!r:.1000}")
            raise
