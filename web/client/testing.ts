/** A scripted server for the client's tests. */
import { vi } from "vitest";
import { Identity } from "./identity";
import { RoomClient } from "./room";

export const BASE = "http://127.0.0.1/games/";

export class FakeSocket {
  static all: FakeSocket[] = [];
  sent = [];
  closed = false;
  onopen = null;
  onclose = null;
  onmessage = null;

  constructor(readonly url: string) {
    FakeSocket.all.push(this);
  }

  static get last() {
    return FakeSocket.all.at(-1);
  }

  get commands() {
    return this.sent.filter((message) => message.t === "command");
  }

  send(text: string) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.closed = true;
  }

  say(message: object) {
    this.onmessage?.({ data: JSON.stringify(message) });
  }

  welcome(count = 0, at = 100) {
    this.onopen();
    this.say({ t: "welcome", token: "token-1", you: "ada", at, state: { count } });
    return this;
  }
}

const fields = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

export const counterSchema = () => ({
  name: "counter",
  $defs: { Add: fields({ by: { type: "integer", maximum: 9 } }) },
  commands: { Add: { $ref: "#/$defs/Add" }, Point: fields({ x: { type: "number" } }) },
  actions: { Added: fields({ by: { type: "integer" } }) },
  state: {},
  transient: ["Point"],
});

export function fakeBrowser() {
  const stored = new Map();
  FakeSocket.all = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
  vi.stubGlobal("navigator", {});
  vi.stubGlobal("fetch", async () => Response.json(counterSchema()));
  vi.stubGlobal("localStorage", {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  });
}

export function fakeWindow() {
  const window = new EventTarget();
  vi.stubGlobal("addEventListener", window.addEventListener.bind(window));
  return window;
}

export function connect(identity = new Identity(), schema = counterSchema()) {
  return new RoomClient({ base: BASE, identity, game: "counter", room: "den" }, schema);
}

/** Breaks the connection, and returns the socket with which the client tries again. */
export function drop(code = 1006) {
  FakeSocket.last.onclose({ code });
  vi.advanceTimersToNextTimer();
  return FakeSocket.last;
}
