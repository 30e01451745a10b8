// examples/snowballs/motion.py, line for line, for the same game on Colyseus.
export const [WIDTH, HEIGHT, RADIUS] = [960, 640, 18];
const [RUN_SPEED, BALL_SPEED] = [180, 720];
const [FLIGHT_STEPS, RELOAD_STEPS] = [20, 22];

const WALLS = [
  [130, 120, 290, 156],
  [130, 156, 166, 260],
  [670, 484, 830, 520],
  [794, 380, 830, 484],
  [700, 100, 736, 270],
  [224, 370, 260, 540],
  [420, 284, 540, 356],
  [462, 0, 498, 150],
  [462, 490, 498, 640],
].map(([left, top, right, bottom]) => ({ left, top, right, bottom }));

const snap = (value) => Math.trunc(value * 4 + 0.5) / 4;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export function step(body, steer, dt) {
  run(body, steer, dt);
  if (body.dizzy) body.dizzy -= 1;
  if (body.reload) body.reload -= 1;
  const aim = Math.sqrt(steer.aim_x * steer.aim_x + steer.aim_y * steer.aim_y);
  if (steer.throw && aim && !(body.reload || body.dizzy)) {
    body.ball_x = body.x;
    body.ball_y = body.y;
    body.ball_dx = steer.aim_x / aim;
    body.ball_dy = steer.aim_y / aim;
    body.flight = FLIGHT_STEPS;
    body.reload = RELOAD_STEPS;
  }
  if (body.flight) {
    body.ball_x = snap(body.ball_x + body.ball_dx * BALL_SPEED * dt);
    body.ball_y = snap(body.ball_y + body.ball_dy * BALL_SPEED * dt);
    body.flight = isSolid(body.ball_x, body.ball_y) ? 0 : body.flight - 1;
  }
}

function run(body, steer, dt) {
  const pace = RUN_SPEED / Math.max(Math.sqrt(steer.dx * steer.dx + steer.dy * steer.dy), 10);
  if (steer.dx || steer.dy) {
    body.face_x = steer.dx;
    body.face_y = steer.dy;
  }
  let x = body.x + (steer.dx * pace + body.slide_x) * dt;
  let y = body.y + (steer.dy * pace + body.slide_y) * dt;
  if (body.slide_x || body.slide_y) {
    body.slide_x = Math.trunc(body.slide_x * 0.88);
    body.slide_y = Math.trunc(body.slide_y * 0.88);
  }
  for (const { left, top, right, bottom } of WALLS) {
    if (left - RADIUS < x && x < right + RADIUS && top - RADIUS < y && y < bottom + RADIUS) {
      const outX = x - clamp(x, left, right);
      const outY = y - clamp(y, top, bottom);
      const gap = Math.sqrt(outX * outX + outY * outY);
      if (gap > 0 && gap < RADIUS) {
        x += outX * (RADIUS / gap - 1);
        y += outY * (RADIUS / gap - 1);
      }
    }
  }
  body.x = snap(clamp(x, RADIUS, WIDTH - RADIUS));
  body.y = snap(clamp(y, RADIUS, HEIGHT - RADIUS));
}

function isSolid(x, y) {
  for (const { left, top, right, bottom } of WALLS)
    if (left <= x && x <= right && top <= y && y <= bottom) return true;
  return !(x >= 0 && x <= WIDTH && y >= 0 && y <= HEIGHT);
}

export function inSight(x, y, farX, farY) {
  const west = Math.min(x, farX);
  const east = Math.max(x, farX);
  const north = Math.min(y, farY);
  const south = Math.max(y, farY);
  const dx = farX - x;
  const dy = farY - y;
  for (const { left, top, right, bottom } of WALLS) {
    if (left < east && west < right && top < south && north < bottom) {
      const aside = dx * (top + bottom - 2 * y) - dy * (left + right - 2 * x);
      if (Math.abs(aside) < Math.abs(dx) * (bottom - top) + Math.abs(dy) * (right - left)) return false;
    }
  }
  return true;
}
