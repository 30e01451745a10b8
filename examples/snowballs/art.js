/** Drawing only. Every place comes from the server or from the predicted step. */
import { STICK_REACH } from "./controls.js";

const DAY = {
  snow: "#f7fbff",
  drift: "#e6f0fa",
  shade: "#b5c8e4",
  ice: "#6fb1dc",
  top: "#c9e9fb",
  ink: "#24365a",
};
const NIGHT = {
  snow: "#8497c2",
  drift: "#7a8db9",
  shade: "#323c66",
  ice: "#3f68a8",
  top: "#a3c8f0",
  ink: "#0e1430",
};
const dark = matchMedia("(prefers-color-scheme: dark)");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const WALL_HEIGHT = 14;
const PRINT_SECONDS = 3;
const PUFF_SECONDS = 0.45;

/** The same scatter each time, from 0 to 1. */
const scatter = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

function oval(pen, color, x, y, width, height = width) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  pen.fill();
}

function block(pen, color, x, y, width, height, radius) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function ring(pen, color, x, y, radius, width) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

function drawShadows(pen, { shade }, walls, [x, y]) {
  const away = ([cornerX, cornerY]) => [cornerX + (cornerX - x) * 200, cornerY + (cornerY - y) * 200];
  pen.fillStyle = shade;
  pen.beginPath();
  for (const [left, top, right, bottom] of walls) {
    const sides = [
      y > top && [
        [left, top],
        [right, top],
      ],
      x < right && [
        [right, top],
        [right, bottom],
      ],
      y < bottom && [
        [right, bottom],
        [left, bottom],
      ],
      x > left && [
        [left, bottom],
        [left, top],
      ],
    ];
    for (const [from, to] of sides.filter(Boolean)) {
      pen.moveTo(...from);
      for (const corner of [to, away(to), away(from)]) pen.lineTo(...corner);
    }
  }
  pen.fill();
}

function drawWalls(pen, { ice, top: cap }, walls) {
  for (const [left, top, right, bottom] of walls) block(pen, ice, left, top, right - left, bottom - top, 6);
  for (const [left, top, right, bottom] of walls)
    block(pen, cap, left, top - WALL_HEIGHT / 2, right - left, bottom - top - WALL_HEIGHT / 2, 6);
  for (const [left, top, right, bottom] of walls)
    for (let x = left + 5; x < right - 26; x += 29)
      for (let y = top - 2; y < bottom - 30; y += 25) block(pen, "#ffffff70", x, y, 24, 17, 5);
}

function drawFigure(
  pen,
  { ink },
  { x, y, color, name, dizzy, own, armed },
  { stride, look },
  now,
  fieldWidth,
) {
  const swing = Math.sin(stride / 7) * 3;
  pen.save();
  pen.translate(x, y);
  oval(pen, "#24365a30", 0, 15, 19, 8);
  if (own) ring(pen, color, 0, 0, 29, 2.5);
  if (dizzy && !calm.matches) pen.rotate(Math.sin(now * 16) * 0.2);
  for (const side of [-1, 1]) oval(pen, ink, side * 7, 15 + side * swing, 6, 4.5);
  oval(pen, color, 0, 4, 16, 13);
  for (const side of [-1, 1]) oval(pen, "#fff", side * 16, 5 - side * swing, 4.5);
  block(pen, "#fff", -12, -3, 24, 6, 3);
  oval(pen, "#ffd9b8", 0, -10, 12, 11);
  for (const side of [-1, 1]) {
    oval(pen, ink, look * 3 + side * 4.5, -8, dizzy ? 2.6 : 1.8, dizzy ? 0.9 : 1.8);
    oval(pen, "#ff8f8f90", look * 2 + side * 8, -4.5, 2.6, 1.8);
  }
  block(pen, color, -12, -27, 24, 14, [12, 12, 0, 0]);
  block(pen, "#fff", -13, -17, 26, 5, 2.5);
  oval(pen, "#fff", -look * 2, -29, 4.5);
  if (armed) drawBall(pen, 19, 1, 0);
  for (let star = 0; dizzy && star < 3; star++) {
    const turn = now * 5 + star * 2.1;
    oval(pen, "#ffc93c", Math.cos(turn) * 17, -27 + Math.sin(turn) * 5, 3.5);
  }
  pen.restore();
  Object.assign(pen, { font: "700 17px system-ui, sans-serif", textAlign: "center", fillStyle: ink });
  const margin = Math.min(pen.measureText(name).width, 130) / 2 + 6;
  if (!own)
    pen.fillText(name, Math.max(margin, Math.min(x, fieldWidth - margin)), y < 60 ? y + 40 : y - 39, 130);
}

function drawBall(pen, x, y, height) {
  if (height) oval(pen, "#24365a38", x, y + height, 8, 4);
  oval(pen, "#5f83b8", x, y, height ? 10 : 7.5);
  oval(pen, "#fff", x - 0.6, y - 0.6, height ? 8.4 : 6);
}

/** Remembers what is only for show: strides, footprints and puffs of snow. */
export class Painter {
  #gaits = new Map();
  #balls = new Map();
  #prints = [];
  #puffs = [];

  paint(pen, { size: [width, height], walls, figures, balls, eye, controls }) {
    const colors = dark.matches ? NIGHT : DAY;
    const now = performance.now() / 1000;
    this.#remember(figures, balls, now);
    block(pen, colors.snow, 0, 0, width, height, 0);
    for (let n = 1; n < 26; n++)
      oval(pen, colors.drift, scatter(n) * width, scatter(n + 50) * height, 22 + scatter(n + 9) * 40, 9);
    for (const { x, y, at } of this.#prints) {
      pen.globalAlpha = 0.7 * (1 - (now - at) / PRINT_SECONDS);
      oval(pen, colors.shade, x, y, 4.5, 3.2);
    }
    pen.globalAlpha = 0.85;
    if (eye) drawShadows(pen, colors, walls, eye);
    pen.globalAlpha = 1;
    drawWalls(pen, colors, walls);
    for (const figure of figures.toSorted((one, other) => one.y - other.y))
      drawFigure(pen, colors, figure, this.#gaits.get(figure.id), now, width);
    for (const [x, y] of balls.values()) drawBall(pen, x, y - 4, 16);
    this.#paintSnow(pen, width, height, now);
    if (controls.stick?.dragged) {
      const { from, to } = controls.stick;
      const share = Math.min(1, STICK_REACH / Math.hypot(to[0] - from[0], to[1] - from[1]));
      ring(pen, "#24365a50", ...from, STICK_REACH, 4);
      oval(pen, "#24365a60", ...from.map((value, axis) => value + (to[axis] - value) * share), 26);
    }
  }

  #remember(figures, balls, now) {
    const gaits = new Map();
    for (const { id, x, y, dizzy } of figures) {
      const last = this.#gaits.get(id) ?? { x, y, dizzy, stride: 0, look: 0 };
      const stride = last.stride + Math.hypot(x - last.x, y - last.y);
      const pace = Math.floor(stride / 22);
      if (pace > Math.floor(last.stride / 22))
        this.#prints.push({ x: x + (pace % 2 ? 5 : -5), y: y + (pace % 2 ? 12 : 17), at: now });
      if (dizzy && !last.dizzy) this.#puffs.push({ x, y, at: now, size: 60 });
      gaits.set(id, {
        x,
        y,
        dizzy,
        stride,
        look: Math.abs(x - last.x) > 0.3 ? Math.sign(x - last.x) : last.look,
      });
    }
    for (const [id, [x, y]] of this.#balls) if (!balls.has(id)) this.#puffs.push({ x, y, at: now, size: 24 });
    [this.#gaits, this.#balls] = [gaits, balls];
    this.#prints = this.#prints.filter(({ at }) => now - at < PRINT_SECONDS);
    this.#puffs = this.#puffs.filter(({ at }) => now - at < PUFF_SECONDS);
  }

  #paintSnow(pen, width, height, now) {
    for (const { x, y, at, size } of this.#puffs) {
      const age = (now - at) / PUFF_SECONDS;
      for (let n = 0; n < 9; n++) {
        const reach = size * Math.sqrt(age) * (0.5 + scatter(n + at) / 2);
        const place = [x + Math.cos(n * 0.7) * reach, y + Math.sin(n * 0.7) * reach];
        oval(pen, "#8fb0dc", ...place, 7 * (1 - age));
        oval(pen, "#fff", ...place, 5.5 * (1 - age));
      }
    }
    for (let n = 1; n < 50 && !calm.matches; n++) {
      const x = scatter(n + 200) * width + Math.sin(now + n) * 14;
      oval(pen, "#ffffffd0", x, (scatter(n + 300) * height + now * (20 + n)) % height, 1.5 + (n % 3) * 0.6);
    }
  }
}
