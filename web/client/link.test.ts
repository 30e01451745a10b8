import { beforeEach, describe, expect, test, vi } from "vitest";
import { Identity } from "./identity";
import { joinQueue } from "./queue";
import { BASE, connect, counterSchema, drop, FakeSocket, fakeBrowser, fakeWindow } from "./testing";

beforeEach(fakeBrowser);

test("the socket's address keeps the path prefix", () => {
  connect();
  expect(FakeSocket.last.url).toBe("ws://127.0.0.1/games/v1/rooms/counter/den");
});

/** Makes probes fail as `network.up` says, and notes when each left. */
function fakeNetwork(down: () => Promise<Response> = () => Promise.reject(new TypeError())) {
  const network = { up: false, probes: [] as number[] };
  vi.stubGlobal("fetch", async (url) => {
    if (!url.pathname.endsWith("healthz")) return Response.json(counterSchema());
    network.probes.push(performance.now());
    return network.up ? new Response("ok") : down();
  });
  return network;
}

const gapsOf = (times: number[]) => times.slice(1).map((time, index) => time - times[index]);

function joinRunningGame() {
  const client = connect();
  FakeSocket.last.onopen();
  const state = { members: { phase: "playing" } };
  FakeSocket.last.say({ t: "welcome", token: "token-1", you: "ada", at: 100, state });
  FakeSocket.last.say({ t: "pong", at: 100 });
  return client;
}

test("attempts back off to at most five seconds apart, and only probes are let fail", async () => {
  const network = fakeNetwork(async () => new Response("", { status: 502 }));
  connect();
  drop().onclose({ code: 1006 });
  await vi.advanceTimersByTimeAsync(60_000);
  const waits = gapsOf(network.probes).slice(4);
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(2499);
  expect(Math.max(...waits)).toBeLessThanOrEqual(5000);
  expect(new Set(waits).size).toBeGreaterThan(1);
  expect(FakeSocket.all).toHaveLength(2);
  network.up = true;
  await vi.advanceTimersByTimeAsync(5000);
  expect(FakeSocket.all).toHaveLength(3);
});

describe.each(["closes", "goes silent"])("in a ten-second outage where the socket %s", (how) => {
  test.each([0, 900, 2400, 5000, 8000])(
    "a move made after %i ms shows as sent, and then arrives",
    async (ms) => {
      const network = fakeNetwork(how === "closes" ? undefined : () => new Promise(() => {}));
      const client = joinRunningGame();
      if (how === "closes") drop().onclose({ code: 1006 });
      await vi.advanceTimersByTimeAsync(ms);
      const answer = client.send("Add", { by: 1 });
      await vi.advanceTimersByTimeAsync(1500);
      expect(client.store.snapshot().stalled).toBe(true);
      await vi.advanceTimersByTimeAsync(8500 - ms);
      expect(client.store.snapshot().status).toBe("reconnecting");
      expect(Math.max(...gapsOf(network.probes))).toBeLessThanOrEqual(1500);

      const sockets = FakeSocket.all.length;
      network.up = true;
      await vi.advanceTimersByTimeAsync(1200);
      expect(FakeSocket.all).toHaveLength(sockets + 1);
      expect(FakeSocket.last.welcome().commands).toMatchObject([{ id: 1, name: "Add" }]);
      FakeSocket.last.say({ t: "ack", id: 1 });
      expect(await answer).toEqual({ ok: true });
      expect(client.store.snapshot()).toMatchObject({ stalled: false, pausedAt: null });
    },
  );
});

test("a slow answer on a link that is alive does not end it", async () => {
  const client = joinRunningGame();
  client.send("Add", { by: 1 });
  for (let seconds = 0; seconds < 10; seconds++) {
    await vi.advanceTimersByTimeAsync(1000);
    FakeSocket.last.say({ t: "pong", at: 100 });
  }
  expect(client.store.snapshot()).toMatchObject({ status: "online", stalled: true });
});

test("a large welcome gets its time while the server can be reached, and the server hears from it", async () => {
  fakeNetwork().up = true;
  const client = connect();
  const server = FakeSocket.last;
  server.onopen();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(server.sent.filter(({ t }) => t === "ping").length).toBeGreaterThan(10);
  server.say({ t: "welcome", token: "token-1", you: "ada", at: 100, state: {} });
  expect(client.store.snapshot().status).toBe("online");
});

test("a welcome is not waited for once the server cannot be reached", async () => {
  fakeNetwork();
  connect();
  FakeSocket.last.onopen();
  await vi.advanceTimersByTimeAsync(3000);
  expect(FakeSocket.last.closed).toBe(true);
});

test("a page that is left hangs up, and connects again if the browser brings it back", () => {
  const window = fakeWindow();
  const client = joinRunningGame();
  window.dispatchEvent(new Event("pagehide"));
  vi.advanceTimersByTime(60_000);
  expect(FakeSocket.all).toMatchObject([{ closed: true }]);
  window.dispatchEvent(Object.assign(new Event("pageshow"), { persisted: true }));
  vi.advanceTimersToNextTimer();
  FakeSocket.last.welcome();
  expect(client.store.snapshot().status).toBe("online");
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
  const window = fakeWindow();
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
