"""Plays Scavenger in a page the way a person does: by following the arrows on the screen."""

# It runs in the page because a round trip for each key press would overshoot on a slow machine.
_FOLLOW = """([arrow, goal]) => new Promise((arrived, lost) => {
    const press = (code, down) =>
        dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code, key: code }));
    const hold = (east, north) => {
        for (const [code, pull] of Object.entries({ KeyD: east, KeyA: -east, KeyW: north, KeyS: -north })) {
            press(code, pull > 0.38);
        }
    };
    const giveUpAt = Date.now() + 40_000;
    const timer = setInterval(() => {
        const turn = parseFloat(document.querySelector(arrow)?.style.rotate) * Math.PI / 180;
        const done = document.querySelector(goal);
        if (!done && Date.now() < giveUpAt) return hold(Math.sin(turn), Math.cos(turn));
        clearInterval(timer);
        hold(0, 0);
        done ? arrived() : lost(new Error(`Never came to ${goal}`));
    }, 50);
})"""
# A page reports its spot ten times a second until the server agrees, so silence means that it has caught up.
_COME_TO_REST = """() => new Promise((rested) => {
    const send = WebSocket.prototype.send;
    let quietTicks = 0;
    WebSocket.prototype.send = function (message) {
        if (message.includes('"Move"')) quietTicks = 0;
        send.call(this, message);
    };
    const timer = setInterval(() => {
        if (++quietTicks < 4) return;
        clearInterval(timer);
        WebSocket.prototype.send = send;
        rested();
    }, 100);
})"""


def fetch_wish(page):
    """Walks to the nearest wish on the ground, dropping whatever junk fills the bag on the way.

    On a slow link the last steps can carry it into the chest, and then another is fetched.
    """
    found = page.locator(".scav-wishes .scav-found")
    while not found.count():
        ways = page.locator(".scav-wishes .scav-way").all_inner_texts()
        _, row = min((int(way.split()[0]), row + 1) for row, way in enumerate(ways) if way[0].isdigit())
        wish = f".scav-wishes li:nth-child({row})"
        full = ".scav-slot:last-child img"
        page.evaluate(_FOLLOW, [f"{wish} .scav-arrow", f"{wish}:is(.scav-found, .scav-taken), {full}"])
        page.evaluate(_COME_TO_REST)
        if not found.count() and page.locator(full).count():
            slots = page.locator(".scav-slot").evaluate_all("slots => slots.map(slot => slot.className)")
            page.keyboard.press(str(slots.index("scav-slot") + 1))


def go_to_chest(page):
    page.evaluate(_FOLLOW, [".scav-hint .scav-arrow", ".scav-wishes:not(:has(.scav-found))"])
