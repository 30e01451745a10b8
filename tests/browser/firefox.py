"""The system's Firefox, driven over WebDriver BiDi. Playwright can only drive a build of its own."""

import itertools
import json
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.support.programs import find_program
from tests.support.server import STARTUP_SECONDS, eventually

PREFERENCES = {
    "network.dns.disabled": True,  # The tests use 127.0.0.1, and Firefox calls nobody else.
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
_FIND = """[...document.querySelectorAll("a, button")].find((each) =>
    each.checkVisibility() && !each.disabled && each.ariaDisabled !== "true"
    && (each.ariaLabel ?? each.textContent).trim() === %s)"""


class Firefox:
    """One tab. `errors` are those of its console."""

    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._ids = itertools.count(1)
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def sees(self, text):
        eventually(
            lambda: self._evaluate(f"document.body.innerText.includes({json.dumps(text)})").get("value")
        )

    def has(self, selector):
        return eventually(
            lambda: self._evaluate(f"!!document.querySelector({json.dumps(selector)})").get("value")
        )

    def click(self, label):
        """With the mouse, on the first link or button of that name, once it is enabled."""
        find = _FIND % json.dumps(label)
        shown = f"(each => (each?.scrollIntoView({{ block: 'center' }}), each))({find})"
        element = {"sharedId": eventually(lambda: self._evaluate(shown).get("sharedId"))}
        steps = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._tab, actions=[mouse])

    def _evaluate(self, expression):
        """Nothing, while the page is giving way to another."""
        target = {"context": self._tab}
        answer = self._call("script.evaluate", expression=expression, target=target, awaitPromise=False)
        return answer.get("result", {}).get("result", {})

    def _ask(self, method, **params):
        answer = self._call(method, **params)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(STARTUP_SECONDS))).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        return message


@contextmanager
def firefox(profile):
    program = find_program("firefox")
    if program is None:
        pytest.fail("Firefox is missing. scripts/check_programs.py says how to install it.")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    announcement = profile / "WebDriverBiDiServer.json"
    with (profile / "output.log").open("w") as log:
        process = subprocess.Popen([*command, "about:blank"], stdout=log, stderr=log)

    def port():
        assert process.poll() is None, (profile / "output.log").read_text()
        return announcement.exists() and json.loads(announcement.read_text() or "{}").get("ws_port")

    try:
        with connect(f"ws://127.0.0.1:{eventually(port, STARTUP_SECONDS)}/session", proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.kill()
        process.wait()
