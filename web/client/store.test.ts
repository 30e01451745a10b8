import { expect, test, vi } from "vitest";
import vectors from "../../tests/vectors/predictions.json";
import { Store } from "./store";

const predictionOf = (step) => (state) => {
  if (state.count >= (step.fails_from ?? Infinity)) throw new Error("It no longer fits.");
  return { count: state.count + step.add };
};

test.each(vectors)("as in Python, $name", ({ steps }) => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const store = new Store();
  for (const step of steps) {
    if (step.welcome) store.welcome(step.welcome, step.you, 0);
    else if (step.update) store.update({ at: 0, actions: [], patch: step.update });
    else if (step.answer) store.settle(step.answer);
    else store.expect(step.send, "Add", step.add && predictionOf(step));
    expect(store.snapshot().state, JSON.stringify(step)).toEqual({ count: step.shows });
  }
});
