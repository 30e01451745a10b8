import { expect, test } from "vitest";
import { Predictor, type Step } from "./predictor";
import { pythonStep } from "./python";

const walk: Step = (body, input) => {
  body.x = Number(body.x) + Number(input.dx);
};

function walked(steps: number, jump = Infinity) {
  const predictor = new Predictor({ x: 0 }, walk, { dt: 0.1, floats: ["x"], jump });
  for (let number = 1; number <= steps; number++) predictor.apply(number, { dx: 10 });
  return predictor;
}

test("an input shows within its step, and a server that agrees moves nothing", () => {
  const predictor = walked(3);
  expect(predictor.shown({ dx: 10 }, 0.5)).toEqual({ x: 35 });
  predictor.confirm({ x: 20 }, 2);
  expect([predictor.error, predictor.shown(null, 0).x]).toEqual([0, 30]);
});

test("a correction replays the later inputs, and is eased in without a snap", () => {
  const predictor = walked(3);
  predictor.confirm({ x: 4 }, 1);
  expect([predictor.error, predictor.shown(null, 0).x]).toEqual([6, 30]);
  predictor.ease(1 / 60);
  expect(predictor.shown(null, 0).x).toBeCloseTo(29.1, 1);
  for (let frame = 0; frame < 120; frame++) predictor.ease(1 / 60);
  expect(predictor.shown(null, 0).x).toBe(24);
});

test("a correction longer than a jump is shown at once", () => {
  const predictor = walked(1, 50);
  predictor.confirm({ x: 500 }, 1);
  expect(predictor.shown(null, 0).x).toBe(500);
});

test("with no answer the figure stops after two seconds", () => {
  expect(walked(100).shown(null, 0).x).toBe(200);
});

test("each kind of field crosses into MicroPython and back as it is", async () => {
  const source = `
def step(body, steer, dt):
    assert type(body.x) is float and type(body.count) is int and steer.go is True
    body.x += dt
    body.count += 1
    body.mood += steer.word
    body.awake = not body.awake
`;
  const body = { x: 1, count: 2 ** 40, mood: "é", awake: false };
  const input = { go: true, word: "☃" };
  const step = await pythonStep({
    hz: 30,
    send_hz: 30,
    body: { name: "body", blank: { ...body }, floats: ["x"] },
    input: { name: "Steer", blank: input, floats: [] },
    python: { source, function: "step" },
  });
  let x = 1;
  for (let count = 0; count < 20_001; count++) {
    body.mood = "é";
    step(body, input, 1 / 30);
    x += 1 / 30;
  }
  expect(body).toEqual({ x, count: 2 ** 40 + 20_001, mood: "é☃", awake: true });
}, 60_000);
