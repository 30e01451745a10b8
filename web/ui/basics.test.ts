import { expect, test } from "vitest";
import { formatSeconds } from "./basics";

test.each([
  [-3, "0:00"],
  [75.9, "1:15"],
  [3599, "59:59"],
  [3675, "1:01:15"],
  [86_399, "23:59:59"],
  [86_400, "1d 0h"],
  [3 * 86_400 - 1, "2d 23h"],
])("%d seconds read as %s", (seconds, text) => expect(formatSeconds(seconds)).toBe(text));
