import { stillSession } from "playhall";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Legs } from "./legs";
import { distance } from "./room";

const island = {
  radius: 1800,
  speed: 600,
  chest: { spot: [0, 0], radius: 125 },
  trees: [{ spot: [900, 0], radius: 75 }],
};

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function stand(spot, you = "ada") {
  const state = { island, crowd: { at: {} }, footprints: { at: { ada: spot } } };
  const still = stillSession({ game: "scavenger", room: "r", state, you, at: 0 });
  const session = { ...still, live: true, send: vi.fn() };
  const legs = new Legs(session);
  legs.start();
  const confirm = (at) => session.store.update({ at: 0, actions: [], patch: [[["crowd", "at", "ada"], at]] });
  return { legs, confirm, state, store: session.store, send: session.send };
}

function walk(legs, course, ms) {
  legs.steer(...course);
  vi.advanceTimersByTime(ms);
  legs.steer(0, 0);
  return legs.spot().map(Math.round);
}

test("walking needs no frame and no answer, and a diagonal is no faster", () => {
  const { legs, send } = stand([0, 300]);
  expect(walk(legs, [1, 0], 1000)).toEqual([600, 300]);
  expect(send).toHaveBeenCalledTimes(10);
  expect(distance(walk(legs, [-1, 1], 1000), [600, 300])).toBeCloseTo(600, -1);
});

test("late answers pull nobody back", () => {
  const { legs, confirm } = stand([-1500, 300]);
  legs.steer(1, 0);
  for (let tenth = 1; tenth <= 40; tenth++) {
    vi.advanceTimersByTime(100);
    confirm([-1500 + 60 * Math.max(0, tenth - 6), 300]);
    expect(legs.spot()[0]).toBeCloseTo(-1500 + 60 * tenth);
  }
});

test("it reports until the server agrees, and then falls silent", () => {
  const { legs, send, confirm } = stand([0, 300]);
  const spot = walk(legs, [1, 0], 500);
  vi.advanceTimersByTime(300);
  expect(send).toHaveBeenCalledTimes(8);
  confirm(spot);
  vi.advanceTimersByTime(5000);
  expect(send).toHaveBeenCalledTimes(8);
});

test("an idle tab follows the player's other tab instead of arguing", () => {
  const { legs, send, confirm } = stand([0, 300]);
  confirm([700, 700]);
  vi.advanceTimersByTime(1000);
  expect(legs.spot()).toEqual([700, 700]);
  expect(send).not.toHaveBeenCalled();
});

test.each([
  [300, [180, 300]],
  [2000, [0, 300]],
])("after walking for %i ms without a connection, one stands at %j", (ms, spot) => {
  const { legs, store, state } = stand([0, 300]);
  store.setStatus("reconnecting", null);
  walk(legs, [1, 0], ms);
  store.welcome(state, "ada", 0);
  expect(legs.spot().map(Math.round)).toEqual(spot);
});

test("one slides around the chest and a tree, even head on, and stops at the shore", () => {
  const { legs, send } = stand([-400, 0]);
  const [x, z] = walk(legs, [1, 0], 6000);
  expect(x).toBeGreaterThan(1700);
  expect(Math.hypot(x, z)).toBeCloseTo(1800, -1);
  for (const [, sent] of send.mock.calls) expect(Math.hypot(sent.x, sent.z)).toBeGreaterThan(123);
});

test("a drop follows a fresh position, and goes the way one faces", () => {
  const { legs, send } = stand([0, 300]);
  walk(legs, [-1, 0], 50);
  legs.drop({ id: "i3" });
  expect(send.mock.calls.map(([name, args]) => [name, args])).toEqual([
    ["Move", { x: -30, z: 300 }],
    ["Drop", { item: "i3", heading: 270 }],
  ]);
});

test("a spectator is nowhere and sends nothing", () => {
  const { legs, send } = stand([0, 300], "cy");
  legs.steer(1, 0);
  vi.advanceTimersByTime(500);
  expect(legs.spot()).toBeUndefined();
  expect(send).not.toHaveBeenCalled();
});
