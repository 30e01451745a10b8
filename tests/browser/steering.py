"""Watching what a page with a fixed step predicts and draws."""

from playwright.sync_api import expect

# It listens before the page does, so at each message `error` is still the one of the message before.
LISTEN = """
    window.heard = [];
    window.errors = [];
    window.steps = { sent: 0, active: 0, taken: 0 };
    window.WebSocket = class extends WebSocket {
        constructor(...given) {
            super(...given);
            if (!this.url.includes("/v1/rooms/")) return;
            window.socket = this;
            this.addEventListener("message", ({ data }) => {
                heard.push(data);
                steps.taken = Number(/"taken"\\],(\\d+)/.exec(data)?.[1] ?? steps.taken);
                if (window.steering?.predicting) errors.push(steering.error);
            });
        }
        send(data) {
            const { step, args } = JSON.parse(data);
            if (step && (step !== steps.sent + 1 || Object.keys(args).length)) steps.active = step;
            steps.sent = step ?? steps.sent;
            super.send(data);
        }
    };
"""
SPY = """async () => {
    const { Steering } = await import("playhall/ticks");
    const { own, others } = Steering.prototype;
    Steering.prototype.own = function () {
        window.steering = this;
        return (window.me = own.call(this));
    };
    Steering.prototype.others = function () {
        window.drawn = others.call(this);
        window.onDrawn?.();
        return drawn;
    };
}"""
SMALL = {"viewport": {"width": 480, "height": 400}}  # Few pixels to draw, in software.


def listening(player, url, **options):
    page = player(name="Ann", **options or SMALL)
    page.add_init_script(LISTEN)
    page.goto(url)
    return page


def spy(page, predicting=True):
    """From now on the page has `steering`, and `me` and `drawn` as they were last drawn."""
    expect(page.locator("canvas")).to_be_visible()
    page.evaluate(SPY)
    until(page, "window.me && window.drawn" + " && steering.predicting" * predicting)


def until(page, condition):
    page.wait_for_function(f"() => {condition}")


def run_until(page, keys, condition):
    for key in keys.split():
        page.keyboard.down(key)
    until(page, condition)
    for key in keys.split():
        page.keyboard.up(key)


def settle(page):
    """Until the figure stands, and the page has heard what became of every input that moved it."""
    page.evaluate("steps.active = steps.sent")
    until(
        page,
        """{
            const at = JSON.stringify(me);
            if (at !== steps.at) Object.assign(steps, { at, active: steps.sent });
            return steps.active + 3 < steps.taken && steps.taken <= steps.sent;
        }""",
    )


def errors_of(page, play):
    """The prediction's error at each update, from the start of `play` until all has settled."""
    settle(page)
    page.evaluate("errors.length = 0")
    play()
    settle(page)
    return page.evaluate("errors")
