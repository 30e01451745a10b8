import { expect, test } from "vitest";
import { stillSession } from "./session";
import { clientSlice, RECORD_ENTRIES_MAX } from "./slices";

const still = () => stillSession({ game: "counter", room: "den", state: { count: 0 }, you: "ada", at: 1 });
const names = (write) =>
  clientSlice("names", [], (seen, action, context) => [...seen, write(action, context)]);

test("a swapped reducer replays local and replicated actions in their order, each with the state of its time", () => {
  const { store } = still();
  const old = names((action) => action.name);
  store.slices.read(old);
  store.dispatch({ name: "Opened" }, 2);
  store.update({ at: 3, actions: [{ name: "Added" }], patch: [[["count"], 1]] });
  store.dispatch({ name: "Closed" }, 4);
  expect(store.slices.read(old)).toEqual(["Welcomed", "Opened", "Added", "Closed"]);
  expect(store.slices.values(2)).toEqual({ names: ["Welcomed", "Opened"] });

  const swapped = names((action, { at, state }) => `${at} ${action.name} ${state.count}`);
  expect(store.slices.read(swapped)).toEqual(["1 Welcomed 0", "2 Opened 0", "3 Added 1", "4 Closed 1"]);
});

test("the record is bounded, and a swap keeps what its dropped entries had made", () => {
  const { store } = still();
  const counter = (step) => clientSlice("sum", 0, (sum, action) => sum + (action.name === "Hit" ? step : 0));
  store.slices.read(counter(1));
  for (let hits = 0; hits < RECORD_ENTRIES_MAX + 7; hits++) store.dispatch({ name: "Hit" }, 2);
  expect(store.slices.record).toHaveLength(RECORD_ENTRIES_MAX);
  expect(store.slices.read(counter(10))).toBe(7 + 10 * RECORD_ENTRIES_MAX);
});

test("a still's clock is that of the last state given to it, and it sends nothing", async () => {
  const session = still();
  session.store.welcome({ count: 9 }, "bo", 40);
  expect(session.now()).toBe(40);
  expect(await session.send("Add", { by: 1 })).toMatchObject({ ok: false, code: "not_live" });
});
