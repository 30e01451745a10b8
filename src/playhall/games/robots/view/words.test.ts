import { expect, test } from "vitest";
import { SIDE, WALL } from "./sliding";
import { wallsAcross, wallsAt } from "./words";

test("walls are told by row and column, counted from 1 and without the rim", () => {
  const walls = Array(SIDE * SIDE).fill(0);
  walls[2 * SIDE + 4] = WALL.right | WALL.down;
  walls[2 * SIDE + 9] = walls[2 * SIDE + 15] = WALL.right;
  expect(wallsAcross(walls, "row", 2)).toBe("Row 3 has walls after columns 5 and 10.");
  expect(wallsAcross(walls, "column", 4)).toBe("Column 5 has a wall after row 3.");
  expect(wallsAcross(walls, "column", 9)).toBe("Column 10 has no walls.");
  expect(wallsAt(walls, 2 * SIDE + 4)).toBe("walls to the right and below");
});
