/** All of the island that never moves, as one model. A fixed seed gives everyone the same island. */
import { BufferGeometry, CircleGeometry, MathUtils, RingGeometry, Vector3 } from "three";
import type { Island } from "../types";
import { around, ball, box, model, type Part, rod } from "./solids";

const { PI, cos, sin } = Math;
const GRASS = ["#8fcf63", "#8aca5f", "#94d368", "#86c65d"];
const LEAVES = ["#3f9e5a", "#58b04f", "#f29b5b", "#2f8f68", "#f5a9c0"];
const SHORE_SIDES = 44;

const chance = (least: number, most: number) => MathUtils.lerp(least, most, MathUtils.seededRandom());
const oneOf = (colors: string[]) => colors[Math.floor(chance(0, colors.length))] ?? "#fff";
const disc = (radius: number, sides: number) => new CircleGeometry(radius, sides).rotateX(-PI / 2);

function place(parts: Part[], x: number, z: number, size = 1, y = 0): Part[] {
  const turn = chance(0, PI * 2);
  for (const [, ...solids] of parts) {
    for (const solid of solids) solid.scale(size, size, size).rotateY(turn).translate(x, y, z);
  }
  return parts;
}

function scatter(count: number, nearest: number, farthest: number, make: (x: number, z: number) => Part[]) {
  return Array.from({ length: count }, (_, index) => {
    const out = Math.sqrt(chance(nearest ** 2, farthest ** 2));
    const angle = ((index + chance(0, 0.8)) / count) * PI * 2;
    return make(out * cos(angle), out * sin(angle));
  }).flat();
}

function wave(x: number, z: number): number {
  const angle = Math.atan2(z, x);
  return 1 + 0.014 * sin(angle * 5) + 0.01 * sin(angle * 9 + 1);
}

/** A wavy ring, from one distance and height to another. */
function band(inner: number, outer: number, top: number, bottom: number): BufferGeometry {
  const ring = new RingGeometry(inner, outer, SHORE_SIDES).rotateX(-PI / 2);
  const corners = ring.getAttribute("position");
  for (let index = 0; index < corners.count; index++) {
    const [x, z] = [corners.getX(index), corners.getZ(index)];
    corners.setXYZ(index, x * wave(x, z), index <= SHORE_SIDES ? top : bottom, z * wave(x, z));
  }
  return ring;
}

/** Triangles in slightly different greens, which also show that one is moving. */
function meadow(radius: number): Part[] {
  const cell = 2;
  const cells = Math.ceil(radius / cell) * 2 + 2;
  const corner = (column: number, row: number) => {
    const x = (column - cells / 2 + sin(column * 12.9 + row * 78.2) * 0.3) * cell;
    const z = (row - cells / 2 + sin(column * 39.3 + row * 11.1) * 0.3) * cell;
    return new Vector3(x, 0, z).clampLength(0, radius * wave(x, z));
  };
  const facet = (...points: Vector3[]): Part => [oneOf(GRASS), new BufferGeometry().setFromPoints(points)];
  return Array.from({ length: cells * cells }, (_, index) => {
    const [column, row] = [index % cells, Math.floor(index / cells)];
    const [near, across] = [corner(column, row), corner(column + 1, row + 1)];
    return [facet(near, corner(column, row + 1), across), facet(near, across, corner(column + 1, row))];
  }).flat();
}

const shade = (radius: number): Part => ["#6fb056", disc(radius, 9).translate(0, 0.015, 0)];

function tree(): Part[] {
  const trunk: Part = ["#8a5632", rod(0.26, 1.3, 0.17, 6).translate(0, 0.65, 0)];
  if (chance(0, 1) < 0.35) {
    const tiers = [0, 1, 2].map((tier) =>
      rod(1.05 - tier * 0.25, 1.15, 0, 7).translate(0, 1.4 + tier * 0.6, 0),
    );
    return [shade(1), trunk, ["#2c8a63", ...tiers]];
  }
  const crown = [ball(0.95).translate(0, 1.95, 0), ...around(3, ball(0.55, 0).translate(0.65, 1.55, 0))];
  return [shade(1.1), trunk, [oneOf(LEAVES), ...crown]];
}

const rock = (): Part[] => [[oneOf(["#a9a7b8", "#bdb9c4"]), ball(0.5, 0).scale(1.2, 0.8, 1)]];
const bush = (): Part[] => [[oneOf(LEAVES.slice(0, 2)), ...around(3, ball(0.42, 0).translate(0.3, 0.25, 0))]];
const tuft = (): Part[] => [
  ["#6dba55", ...around(3, rod(0.06, 0.32, 0, 3).rotateZ(-0.35).translate(0.09, 0.14, 0))],
];
const flower = (): Part[] => [
  [oneOf(["#fffaf0", "#fffaf0", "#ffd9e8"]), ...around(5, disc(0.07, 5).translate(0.09, 0.08, 0))],
  ["#ffc83d", disc(0.055, 5).translate(0, 0.1, 0)],
];
const ripple = (x: number, z: number): Part[] => [
  ["#a5e3ea", disc(0.5, 4).scale(chance(1, 2.2), 1, 0.16).translate(x, -0.68, z)],
];

function lighthouse(): Part[] {
  const storey = (level: number) =>
    rod(1.1 - level * 0.1, 1, 1 - level * 0.1, 9).translate(0, 0.9 + level, 0);
  return [
    ["#a9a7b8", ball(1.9, 0).scale(1.2, 0.45, 1.1)],
    ["#fff6e2", storey(0), storey(2)],
    ["#e2503c", storey(1), rod(1.05, 0.12).translate(0, 3.45, 0), rod(0.85, 0.7, 0).translate(0, 4.5, 0)],
    ["#ffe27a", rod(0.55, 0.7).translate(0, 3.85, 0)],
  ];
}

function jetty(shore: number): Part[] {
  const plank = (index: number) => box(1.9, 0.1, 0.46).translate(0, -0.12, shore + 0.9 + index * 0.54);
  const posts = [-0.95, 0.95].flatMap((x) =>
    [2.4, 4.7].map((z) => rod(0.13, 1.1).translate(x, -0.2, shore + z)),
  );
  return [
    ["#c08a55", ...Array.from({ length: 8 }, (_, index) => plank(index))],
    ["#8a5632", ...posts],
  ];
}

function plaza(radius: number): Part[] {
  const stones = around(18, ball(0.2, 0).scale(1, 0.5, 1.6).translate(radius, 0.03, 0));
  return [
    ["#f0dba6", disc(radius, 18).translate(0, 0.02, 0)],
    ["#dcc389", disc(1.2, 12).scale(1, 1, 0.8).translate(0.1, 0.03, 0)],
    ["#cfc8cc", ...stones],
  ];
}

export function sceneryModel(island: Island): BufferGeometry {
  MathUtils.seededRandom(11);
  const walkable = island.radius / 100;
  const shore = walkable + 1.5;
  // Tall things stand only in the north, where they hide nobody.
  const hedge = (x: number, z: number) => {
    if (z > 0 && Math.abs(x) < 2) return [];
    return place(
      z < -5 && chance(0, 1) < 0.7 ? tree() : chance(0, 1) < 0.7 ? bush() : rock(),
      x,
      z,
      chance(0.8, 1.1),
    );
  };
  return model(
    ...meadow(shore),
    ["#6aa84f", band(shore - 0.4, shore + 0.15, -0.02, -0.25)],
    ["#f6e2ad", band(shore + 0.15, shore + 2, -0.25, -0.6)],
    ["#f4fcfb", band(shore + 2, shore + 2.35, -0.6, -0.65)],
    ["#86dcdc", band(shore + 2.35, shore + 4.2, -0.65, -0.7)],
    ...plaza(island.chest_reach / 100),
    ...jetty(shore - 0.6),
    ...place(lighthouse(), shore + 3.5, -9, 1, -0.5),
    ...island.trees.flatMap(({ spot }) => place(tree(), spot[0] / 100, spot[1] / 100, 0.95)),
    ...scatter(58, walkable + 0.8, walkable + 1, hedge),
    ...scatter(130, 3.2, walkable, (x, z) => place(tuft(), x, z, chance(0.8, 1.3))),
    ...scatter(70, 3.2, walkable, (x, z) => place(flower(), x, z, chance(0.8, 1.2))),
    ...scatter(12, shore + 2.2, shore + 4, (x, z) => place(rock(), x, z, chance(0.8, 2), -0.6)),
    ...scatter(90, shore + 5, shore + 16, ripple),
  );
}
