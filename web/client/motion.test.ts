import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Motion } from "./motion";
import { stillSession } from "./session";

const FRAME = 0.01;
let clock = 0;

beforeEach(() => {
  clock = 500;
  vi.spyOn(performance, "now").mockImplementation(() => clock * 1000);
});
afterEach(() => vi.restoreAllMocks());

function watch({ live = true, ...options } = {}) {
  const state = { at: { ada: [0, 7] } };
  const session = { ...stillSession({ game: "g", room: "r", state, you: "bo", at: 0 }), live };
  const motion = new Motion(session, (state) => state.at, options);
  const stop = motion.follow();
  const move = (at, x, id = "ada") =>
    session.store.update({
      at,
      actions: [],
      patch: [
        [
          ["at", id],
          [x, 7],
        ],
      ],
    });

  /** Ada's x in each frame, while updates `{ at, x, lag, id }` arrive in order. */
  function film(updates, seconds) {
    const queue = [...updates];
    return Array.from({ length: seconds / FRAME }, () => {
      clock += FRAME;
      while (queue[0] && queue[0].at + (queue[0].lag ?? 0) <= clock - 500 + 1e-9) {
        const { at, x, id } = queue.shift();
        move(at, x, id);
      }
      return motion.read("ada")[0];
    });
  }
  return { store: session.store, motion, move, film, stop };
}

/** Ten updates a second of a walk at 100 a second, which is 1 a frame. */
const walk = (seconds, { from = 0, lag = () => 0 } = {}) =>
  Array.from({ length: seconds * 10 }, (_, n) => ({ at: from + (n + 1) / 10, x: (n + 1) * 10, lag: lag(n) }));
const strides = (frames) => frames.slice(1).map((x, n) => x - frames[n]);

test("a steady walk is drawn at a steady pace, and ends where the server said", () => {
  const { film, motion } = watch();
  const frames = film(walk(2), 3);
  for (const stride of strides(frames.slice(30, 200))) expect(stride).toBeCloseTo(1, 1);
  expect(frames[99]).toBeCloseTo(85, 0);
  expect(Math.max(...frames)).toBe(200);
  expect(motion.read("ada")).toEqual([200, 7]);
});

test("300 ms of jitter neither stops the walk nor jerks it", () => {
  const frames = watch().film(walk(6, { lag: (n) => [0, 0.3, 0.1, 0.25, 0.05][n % 5] }), 7);
  expect(Math.max(...strides(frames))).toBeLessThan(1.6);
  expect(Math.min(...strides(frames))).toBeGreaterThanOrEqual(0);
  expect(Math.min(...strides(frames.slice(200, 580)))).toBeGreaterThan(0.8);
  expect(frames.at(-1)).toBe(600);
});

test("the delay shrinks again once the network has recovered", () => {
  const frames = watch().film(walk(10, { lag: (n) => (n === 5 ? 0.6 : 0) }), 10);
  expect(frames[299]).toBeLessThan(240);
  expect(frames[999]).toBeGreaterThan(980);
});

test.each([
  ["a silent room", []],
  ["a busy room", walk(5).map((update) => ({ ...update, id: "cy" }))],
])("someone who stood still in %s sets off promptly and without a leap", (_, others) => {
  const frames = watch().film([...others, ...walk(1, { from: 5 })], 7);
  expect(frames[505]).toBe(0);
  expect(frames[530]).toBeGreaterThan(10);
  expect(Math.max(...strides(frames))).toBeLessThan(1.6);
});

test("a move longer than `jump` is not glided", () => {
  const frames = watch({ jump: 50 }).film([{ at: 0.1, x: 900 }], 1);
  expect(new Set(frames)).toEqual(new Set([0, 900]));
});

test("a tab that drew nothing for a while shows the present", () => {
  const { move, motion } = watch();
  for (const { at, x } of walk(30)) {
    clock = 500 + at;
    move(at, x);
  }
  clock += 60;
  expect(motion.read("ada")).toEqual([3000, 7]);
});

test("movers come and go with the state", () => {
  const { store, motion, move } = watch();
  move(0.1, 40, "cy");
  store.update({ at: 0.2, actions: [], patch: [[["at", "ada"]]] });
  expect([motion.read("ada"), motion.read("cy")]).toEqual([undefined, [40, 7]]);
});

test("after a reconnect it starts afresh, though the room's clock stood still", () => {
  const { store, motion, film } = watch();
  film(walk(1), 2);
  store.setStatus("reconnecting", null);
  clock += 30;
  store.welcome({ at: { ada: [0, 7] } }, "bo", 1);
  expect(motion.read("ada")).toEqual([0, 7]);
  const frames = film(walk(1, { from: 1, lag: () => 31 }), 2);
  expect(frames[49]).toBeCloseTo(35, 0);
});

test("a replay shows each state as it is", () => {
  const { move, motion } = watch({ live: false });
  move(9, 300);
  expect(motion.read("ada")).toEqual([300, 7]);
});

test("a replay glides from one sample to the next, if it is asked to", () => {
  const { move, motion } = watch({ live: false, sampled: true });
  move(9, 300);
  clock += 1;
  move(10, 400);
  clock += 0.5;
  expect(motion.read("ada")).toEqual([350, 7]);
  clock += 5;
  expect(motion.all()).toEqual({ ada: [400, 7] });
});

test("it stops listening when told", () => {
  const { film, stop } = watch();
  stop();
  expect(film(walk(1), 2).at(-1)).toBe(0);
});
