"""How one player and their snowball move. Browsers run this file too, so it imports only math."""

from math import sqrt

WIDTH, HEIGHT, RADIUS = 960.0, 640.0, 18.0
RUN_SPEED, BALL_SPEED = 180, 720
FLIGHT_STEPS, RELOAD_STEPS = 20, 22

# Left, top, right and bottom. Each is thicker than a snowball's step.
# They are floats like the bodies, since Python compares like with like much faster.
WALLS = (
    (130.0, 120.0, 290.0, 156.0),
    (130.0, 156.0, 166.0, 260.0),
    (670.0, 484.0, 830.0, 520.0),
    (794.0, 380.0, 830.0, 484.0),
    (700.0, 100.0, 736.0, 270.0),
    (224.0, 370.0, 260.0, 540.0),
    (420.0, 284.0, 540.0, 356.0),
    (462.0, 0.0, 498.0, 150.0),
    (462.0, 490.0, 498.0, 640.0),
)


def step(body, steer, dt):
    run(body, steer, dt)
    body.dizzy, body.reload = max(body.dizzy - 1, 0), max(body.reload - 1, 0)
    aim = sqrt(steer.aim_x * steer.aim_x + steer.aim_y * steer.aim_y)
    if steer.throw and aim and not (body.reload or body.dizzy):
        body.ball_x, body.ball_y = body.x, body.y
        body.ball_dx, body.ball_dy = steer.aim_x / aim, steer.aim_y / aim
        body.flight, body.reload = FLIGHT_STEPS, RELOAD_STEPS
    if body.flight:
        body.ball_x = snap(body.ball_x + body.ball_dx * BALL_SPEED * dt)
        body.ball_y = snap(body.ball_y + body.ball_dy * BALL_SPEED * dt)
        body.flight = 0 if is_solid(body.ball_x, body.ball_y) else body.flight - 1


def run(body, steer, dt):
    pace = RUN_SPEED / max(sqrt(steer.dx * steer.dx + steer.dy * steer.dy), 10)
    if steer.dx or steer.dy:
        body.face_x, body.face_y = steer.dx, steer.dy
    x = body.x + (steer.dx * pace + body.slide_x) * dt
    y = body.y + (steer.dy * pace + body.slide_y) * dt
    if body.slide_x or body.slide_y:
        body.slide_x, body.slide_y = int(body.slide_x * 0.88), int(body.slide_y * 0.88)
    for left, top, right, bottom in WALLS:
        if left - RADIUS < x < right + RADIUS and top - RADIUS < y < bottom + RADIUS:
            out_x, out_y = x - min(max(x, left), right), y - min(max(y, top), bottom)
            gap = sqrt(out_x * out_x + out_y * out_y)
            if 0 < gap < RADIUS:
                x, y = x + out_x * (RADIUS / gap - 1), y + out_y * (RADIUS / gap - 1)
    body.x = snap(min(max(x, RADIUS), WIDTH - RADIUS))
    body.y = snap(min(max(y, RADIUS), HEIGHT - RADIUS))


def snap(value: float) -> float:
    """To a quarter, which is short on the wire."""
    return int(value * 4 + 0.5) / 4


def is_solid(x: float, y: float) -> bool:
    for left, top, right, bottom in WALLS:
        if left <= x <= right and top <= y <= bottom:
            return True
    return not (0 <= x <= WIDTH and 0 <= y <= HEIGHT)


def in_sight(x: float, y: float, far_x: float, far_y: float) -> bool:
    """Whether the line between two points misses every wall."""
    west, east = (x, far_x) if x < far_x else (far_x, x)
    north, south = (y, far_y) if y < far_y else (far_y, y)
    dx, dy = far_x - x, far_y - y
    for left, top, right, bottom in WALLS:
        if left < east and west < right and top < south and north < bottom:
            # Twice the line's distance from the wall's centre, against the wall's width across the line.
            aside = dx * (top + bottom - y - y) - dy * (left + right - x - x)
            if abs(aside) < (east - west) * (bottom - top) + (south - north) * (right - left):
                return False
    return True
