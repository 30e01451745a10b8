"""Chromium, and the checks that every page must pass."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import Page

from tests.support.programs import find_program
from tests.support.server import eventually

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
WAIT_MS = 30_000
UNHURRIED = ("--set", "tictactoe.turn_seconds=600")  # A slow machine does not run into it.
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# This list replaces Playwright's own, so it repeats those of its entries that matter here.
UNUSED_FEATURES = """AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints
    HttpsUpgrades PaintHolding PreconnectToSearch"""
# An address bar's pop-ups and a spare renderer take longer to load, for each person, than our page does.
SLOW_FEATURES = "WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess"
CHROMIUM_FLAGS = [
    f"--disable-features={','.join(UNUSED_FEATURES.split() + SLOW_FEATURES.split())}",
    "--disable-gpu-compositing",  # Software draws a flat page faster than an emulated graphics card.
    "--disable-gpu-rasterization",
    "--js-flags=--no-maglev --no-turbofan",  # A page lives too briefly to repay optimised code.
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
# What Chromium itself logs while a server is down.
CONNECTION_ERRORS = r"WebSocket connection to .* failed|net::ERR_"


def find_chromium():
    if path := find_program("chromium"):
        return path
    pytest.fail("Chromium is missing. scripts/check_programs.py says how to install it.")


class Players:
    """Opens pages, each as another person, and collects the errors in their consoles."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._errors = []
        self._allowed = []

    def __call__(
        self, url=None, *, name=None, phone=False, dark=False, moving=False, sound=False, **context_options
    ) -> Page:
        """A new person at `url`. Their second tab is `page.context.new_page()`.

        They ask for reduced motion unless `moving`, and have no speaker unless `sound`. Both spare the CPU.
        """
        options = {"color_scheme": "dark" if dark else "light", **(PHONE if phone else DESKTOP)}
        options["reduced_motion"] = "no-preference" if moving else "reduce"
        context = self._browser.new_context(**options | context_options)
        self._contexts.append(context)
        context.set_default_timeout(WAIT_MS)
        context.on("console", lambda line: self._errors.append(line.text) if line.type == "error" else None)
        context.on("weberror", lambda thrown: self._errors.append(str(thrown.error)))
        if not sound:
            context.add_init_script("delete window.AudioContext")
        if name:
            context.add_init_script(_choose_name(name))
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    def allow_errors(self, pattern):
        """Console errors that match this regular expression do not fail the test."""
        self._allowed.append(pattern)

    def close(self):
        errors = [text for text in self._errors if not any(re.search(ok, text) for ok in self._allowed)]
        for context in self._contexts:
            context.close()
        assert not errors, f"The browser's console has errors: {errors}"


def _choose_name(name):
    return f"""document.addEventListener("readystatechange", () => {{
        if (!location.protocol.startsWith("http")) return;
        const key = `playhall${{new URL(document.baseURI).pathname}}:name`;
        if (!localStorage.getItem(key)) localStorage.setItem(key, {name!r});
    }}, {{ once: true }})"""


def heading(page, text):
    return page.get_by_role("heading", name=text, exact=True)


def _finish_animations(page):
    page.evaluate("""() => {
        for (const animation of document.getAnimations()) {
            if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
        }
    }""")


def assert_accessible(page):
    """axe-core finds nothing, and the page does not scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    _finish_animations(page)
    rules = page.evaluate("axe.run({ resultTypes: ['violations'] }).then(found => found.violations)")
    faults = [(rule["id"], node["html"], node["failureSummary"]) for rule in rules for node in rule["nodes"]]
    assert not faults, faults
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"The page is {width} px wide"


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_above(upper, lower):
    def clear():
        box = upper.bounding_box()
        return box["y"] + box["height"] <= lower.bounding_box()["y"]

    eventually(clear)


def screenshot(page, name, *, full_page=False):
    """Saves screenshots/NAME.png, when PLAYHALL_SCREENSHOTS is set."""
    if os.environ.get("PLAYHALL_SCREENSHOTS"):
        _finish_animations(page)
        page.screenshot(path=ROOT / "screenshots" / f"{name}.png", full_page=full_page, caret="initial")


def score_row(page, name):
    """By the exact name, since a random UID in another row may contain a short one."""
    return page.locator(".ph-scores li").filter(has=page.get_by_text(name, exact=True))
