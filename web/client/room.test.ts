import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { UNANSWERED_MAX } from "./room";
import { connect, counterSchema, drop, FakeSocket, fakeBrowser } from "./testing";

let client: ReturnType<typeof connect>;
let server: FakeSocket;
let shown: number[];

const addOne = () => client.send("Add", { by: 1 }, { predict: (state) => ({ count: state.count + 1 }) });
const update = (count, actions = []) => ({ t: "update", at: 101, actions, patch: [[["count"], count]] });

beforeEach(() => {
  fakeBrowser();
  client = connect();
  server = FakeSocket.last.welcome();
  shown = [];
  client.store.subscribe(() => {
    const { count } = client.store.snapshot().state;
    if (shown.at(-1) !== count) shown.push(count);
  });
});

afterEach(() => vi.restoreAllMocks());

describe("a prediction", () => {
  test("shows at once, and never twice between the update and the ack", async () => {
    const answer = addOne();
    expect(client.store.snapshot()).toMatchObject({ confirmed: { count: 0 }, pending: ["Add"] });
    server.say(update(1));
    server.say({ t: "ack", id: 1 });
    expect(await answer).toEqual({ ok: true });
    expect(shown).toEqual([1]);
    expect(client.store.snapshot()).toMatchObject({ confirmed: { count: 1 }, pending: [] });
  });

  test("rides on other players' updates", () => {
    addOne();
    server.say(update(10));
    server.say(update(11));
    server.say({ t: "ack", id: 1 });
    expect(shown).toEqual([1, 11]);
  });

  test("is taken back by a refusal", async () => {
    const heard = vi.fn();
    client.onRefusal(heard);
    const answer = addOne();
    server.say({ t: "refused", id: 1, code: "no", message: "No." });
    expect(await answer).toEqual({ ok: false, code: "no", message: "No." });
    expect(shown).toEqual([1, 0]);
    expect(heard).toHaveBeenCalledOnce();
  });

  test("is not added to a welcome that already holds its effect", () => {
    addOne();
    drop().welcome(1).say({ t: "ack", id: 1 });
    expect(shown).toEqual([1]);
  });

  test("stays on screen through a welcome that lacks its effect, until the answer", () => {
    addOne();
    const next = drop().welcome(10);
    addOne();
    next.say(update(11));
    next.say({ t: "ack", id: 1 });
    next.say({ t: "refused", id: 2, code: "no", message: "No." });
    expect(shown).toEqual([1, 2, 12, 11]);
  });
});

describe("commands", () => {
  test("that are unanswered go again after a reconnect, from the same tab with the same ids", () => {
    addOne();
    addOne();
    server.say({ t: "ack", id: 1 });
    const next = drop();
    addOne();
    expect(next.sent).toEqual([]);
    next.welcome(1);
    expect(next.sent[0]).toMatchObject({ t: "hello", token: "token-1", tab: server.sent[0].tab });
    expect(next.commands.map((command) => command.id)).toEqual([2, 3]);
  });

  test("do not go again after a second welcome on one socket", () => {
    addOne();
    server.say({ t: "welcome", token: "token-1", you: "ada", at: 100, state: { count: 5 } });
    expect(server.commands).toHaveLength(1);
  });

  test("past the unanswered limit are refused until an answer comes", async () => {
    for (let sent = 0; sent < UNANSWERED_MAX; sent++) addOne();
    expect(await addOne()).toMatchObject({ code: "backlog" });
    server.say({ t: "ack", id: 1 });
    addOne();
    expect(server.commands.at(-1).id).toBe(UNANSWERED_MAX + 1);
  });

  test("that are transient have no id and never go again", async () => {
    expect(await client.send("Point", { x: 0.5 })).toEqual({ ok: true });
    expect(server.commands).toEqual([{ t: "command", name: "Point", args: { x: 0.5 } }]);
    expect(drop().welcome().commands).toEqual([]);
  });

  test("are answered when the server says goodbye for good", async () => {
    const answer = addOne();
    server.say({ t: "bye", code: "kicked", message: "Out.", retry: false });
    expect(await answer).toMatchObject({ ok: false, code: "closed" });
    expect(client.store.snapshot()).toMatchObject({ status: "closed", problem: { code: "kicked" } });
  });
});

describe("validation", () => {
  test.each([
    ["Add", {}, "by"],
    ["Add", { by: null }, "Add.by"],
    ["Add", { by: "1" }, "Add.by"],
    ["Add", { by: 10 }, "Add.by"],
    ["Add", { by: 1, extra: 1 }, "extra"],
    ["Point", { x: Number.NaN }, "Point.x"],
    ["Nothing", {}, "Nothing"],
  ])("refuses %s %j before sending, naming %s", async (name, args, named) => {
    expect(await client.send(name, args)).toMatchObject({
      ok: false,
      message: expect.stringContaining(named),
    });
    expect(server.commands).toEqual([]);
  });

  test.each([
    [{ type: "string", pattern: "^\\w+$" }, "José"],
    [{ type: "string", pattern: "(?i)\\Aabc\\Z" }, "ABC"],
    [{ type: "string", format: "uuid" }, "0".repeat(32)],
    [{ type: "string", format: "decimal" }, 1.5],
    [{ type: "array", uniqueItems: true }, [1, 1]],
  ])("leaves %j to the server, in commands and in actions", (field, value) => {
    const schema = counterSchema();
    schema.commands.Say = schema.actions.Said = { type: "object", properties: { pattern: field } };
    const heard = vi.fn();
    client = connect(undefined, schema);
    client.store.onAction(heard);
    FakeSocket.last.welcome().say(update(1, [{ name: "Said", args: { pattern: value } }]));
    client.send("Say", { pattern: value });
    client.send("Say", { pattern: null });
    expect(FakeSocket.last.commands).toMatchObject([{ args: { pattern: value } }]);
    expect(heard).toHaveBeenCalledOnce();
  });

  test("mends half an emoji, and keeps whole ones and backslashes", () => {
    const schema = counterSchema();
    schema.commands.Say = { type: "object" };
    client = connect(undefined, schema);
    FakeSocket.last.welcome();
    client.send("Say", { "\ude00": "😀 \\ud83d \\\ud83d" });
    expect(FakeSocket.last.commands[0].args).toEqual({ "\ufffd": "😀 \\ud83d \\\ufffd" });
  });

  test.each([[{ by: 1n }], [null], [() => {}]])(
    "answers for arguments that are no JSON object: %s",
    async (args) => {
      expect(await client.send("Add", args)).toMatchObject({ ok: false, code: "invalid" });
    },
  );

  test("keeps an ill-typed action from listeners, but not one whose fields are withheld", () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const heard = [];
    client.store.onAction((action) => heard.push(action));
    server.say(update(1, [{ name: "Added", args: { by: "one" } }, { name: "Added" }]));
    expect(heard).toEqual([{ name: "Added" }]);
    expect(logged.mock.calls[0][0]).toContain("Added.by");
  });

  test.each([
    { t: "ack", id: "1" },
    { t: "update", at: 1, actions: [] },
    { t: "update", at: 1, actions: [], patch: [[["gone", "count"], 1]] },
  ])("starts over after the broken message %j", (message) => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    server.say(message);
    expect(server.closed).toBe(true);
    expect(client.store.snapshot()).toMatchObject({ status: "reconnecting", state: { count: 0 } });
  });

  test("ignores a kind of message that a later server adds", () => {
    server.say({ t: "weather", sky: "clear" });
    expect(client.store.snapshot().status).toBe("online");
  });

  test("follows rules that changed while it was away", async () => {
    const schema = counterSchema();
    schema.commands.Reset = { type: "object" };
    vi.stubGlobal("fetch", async () => Response.json(schema));
    const next = drop().welcome();
    await vi.waitFor(() => expect(client.schema.commands).toHaveProperty("Reset"));
    client.send("Reset");
    expect(next.commands).toHaveLength(1);
  });
});

test("a command that is too large for the server is refused, and the others are sent again", async () => {
  addOne();
  const answer = client.send("Add", { by: -1_000_000 });
  addOne();
  const next = drop(1009).welcome();
  expect(next.commands.map(({ id }) => id)).toEqual([1, 3]);
  expect(await answer).toMatchObject({ ok: false, code: "too_large" });
});

test("no other command takes the blame for a transient one that is too large", () => {
  addOne();
  client.send("Point", { x: Math.PI });
  expect(drop(1009).welcome().commands).toMatchObject([{ id: 1 }]);
});
