import { beforeEach, expect, test, vi } from "vitest";
import { Identity } from "./identity";
import { joinQueue } from "./queue";
import { BASE, connect, drop, FakeSocket, fakeBrowser } from "./testing";

beforeEach(fakeBrowser);

test("the socket's address keeps the path prefix", () => {
  connect();
  expect(FakeSocket.last.url).toBe("ws://127.0.0.1/games/v1/rooms/counter/den");
});

test("attempts back off to at most five seconds apart", () => {
  connect();
  const waits = Array.from({ length: 10 }, () => {
    const before = performance.now();
    drop();
    return performance.now() - before;
  });
  expect(waits[0]).toBeLessThanOrEqual(250);
  expect(Math.min(...waits.slice(5))).toBeGreaterThanOrEqual(2499);
  expect(Math.max(...waits)).toBeLessThanOrEqual(5000);
  expect(new Set(waits.slice(5)).size).toBeGreaterThan(1);
});

test("a silent connection is given up, and one that answers is kept", () => {
  const client = connect();
  const server = FakeSocket.last.welcome();
  for (let pings = 0; pings < 5; pings++) {
    server.say({ t: "pong", at: 100 });
    vi.advanceTimersByTime(5000);
  }
  expect(server.closed).toBe(false);
  vi.advanceTimersByTime(8000);
  expect(server.closed).toBe(true);
  expect(client.store.snapshot().status).toBe("reconnecting");
});

test("waking skips the back-off", () => {
  const client = connect();
  FakeSocket.last.onclose({ code: 1006 });
  client.retryNow();
  expect(FakeSocket.all).toHaveLength(2);
});

test("the room's clock is right despite a slow welcome, a slow pong and a wrong system clock", () => {
  const client = connect();
  const start = performance.now();
  const serverTime = () => 500 + (performance.now() - start) / 1000;
  const server = FakeSocket.last.welcome(0, serverTime() - 2);
  function pong(thereMs, backMs) {
    vi.advanceTimersByTime(thereMs);
    const at = serverTime();
    vi.advanceTimersByTime(backMs);
    server.say({ t: "pong", at });
  }
  pong(150, 170);
  vi.advanceTimersToNextTimer();
  pong(200, 3000);
  vi.setSystemTime(new Date("1999-01-01"));
  expect(Math.abs(client.now() - serverTime())).toBeLessThan(0.02);
});

test("the room's clock is never behind the last update", () => {
  const client = connect();
  FakeSocket.last.welcome(0, 100).say({ t: "update", at: 100.4, actions: [], patch: [] });
  expect(client.now()).toBeCloseTo(100.4);
});

test("a ping that was refused does not skew the clock from then on", () => {
  const client = connect();
  const server = FakeSocket.last.welcome(0, 100);
  server.say({ t: "refused", id: null, code: "too_fast", message: "Slow down." });
  for (const at of [101, 106]) {
    vi.advanceTimersToNextTimer();
    server.say({ t: "pong", at });
  }
  expect(client.now()).toBeCloseTo(106);
});

test("a token that the server does not know is dropped for a new guest's", () => {
  const identity = new Identity();
  identity.token = "stale";
  connect(identity);
  FakeSocket.last.onopen();
  FakeSocket.last.say({ t: "bye", code: "bad_token", message: "Unknown.", retry: false });
  vi.advanceTimersToNextTimer();
  expect(FakeSocket.last.welcome().sent[0].token).toBeNull();
  expect(identity.token).toBe("token-1");
});

test("with storage blocked, the guest still lasts across reconnects", () => {
  vi.stubGlobal("localStorage", undefined);
  connect();
  FakeSocket.last.welcome();
  expect(drop().welcome().sent[0].token).toBe("token-1");
});

test("without locks, a new guest gives way to the one that another tab stored later", () => {
  const window = new EventTarget();
  vi.stubGlobal("addEventListener", window.addEventListener.bind(window));
  connect();
  FakeSocket.last.welcome();
  new Identity().token = "other-tab";
  window.dispatchEvent(new Event("storage"));
  vi.advanceTimersToNextTimer();
  expect(FakeSocket.last.welcome().sent[0].token).toBe("other-tab");
});

test("the queue reports the place, keeps its guest across a reconnect, and hangs up once matched", () => {
  const states = [];
  joinQueue({ base: BASE, identity: new Identity() }, "counter", (state) => states.push(state));
  FakeSocket.last.onopen();
  FakeSocket.last.say({ t: "waiting", token: "token-2", position: 1 });
  const server = drop();
  server.onopen();
  server.say({ t: "matched", room: "den" });
  expect(server.sent[0].token).toBe("token-2");
  expect(server.closed).toBe(true);
  expect(states.map((state) => state.status)).toEqual(["waiting", "reconnecting", "matched"]);
});
