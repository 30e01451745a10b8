"""Ten seconds without a network, on one's turn in tic-tac-toe. The games share one outage, to save time."""

import json
from contextlib import ExitStack
from itertools import product

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.helpers import CONNECTION_ERRORS, heading
from tests.browser.network import Line

OUTAGE_MS = 10_000
TURN_SECONDS = (6, 9, 13)  # About what is left of each turn at the cut.


def test_a_move_made_in_an_outage_counts_at_any_point_of_the_turn(server, player):
    player.allow_errors(CONNECTION_ERRORS)
    with ExitStack() as stack:
        lines = {silently: stack.enter_context(Line(server)) for silently in (False, True)}
        pages, rivals = [], []
        for line, seconds in product(lines.values(), TURN_SECONDS):
            page = player()
            wish = {"settings": {"turn_seconds": seconds}}
            made = page.request.post(f"{server.url}/v1/rooms/tictactoe", data=wish).json()
            page.goto(f"{line.url}/play/tictactoe/{made['room']}#token={made['token']}")
            expect(heading(page, "Waiting for one more player")).to_be_visible()
            pages.append(page)
            rivals.append(f"ws://127.0.0.1:{server.port}/v1/rooms/tictactoe/{made['room']}")
        for address in rivals:
            rival = stack.enter_context(connect(address, proxy=None, max_queue=None))
            rival.send(json.dumps({"t": "hello", "tab": "rival"}))
        for page in pages:
            expect(heading(page, "Your turn")).to_be_visible()

        for silently, line in lines.items():
            line.cut(silently=silently)
        centres = [page.get_by_role("button", name="Centre") for page in pages]
        for centre in centres:
            centre.dispatch_event("click")
        pages[0].wait_for_timeout(OUTAGE_MS)
        for line in lines.values():
            line.restore()
        for centre in centres:
            expect(centre).to_have_attribute("aria-label", "Centre: X")
