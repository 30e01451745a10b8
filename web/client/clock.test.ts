import { afterEach, expect, test, vi } from "vitest";
import { RoomClock } from "./clock";

afterEach(() => vi.restoreAllMocks());

test("a late pong does not turn the clock to before the last update", () => {
  const time = vi.spyOn(performance, "now").mockReturnValue(0);
  const clock = new RoomClock();
  clock.reset(100);
  time.mockReturnValue(900);
  clock.passed(100.9);
  time.mockReturnValue(1000);
  clock.sample(100.05, 0);
  expect(clock.now()).toBeCloseTo(100.9);
});
