/** The models of the explorers and the chest. Both face south. */
import { CylinderGeometry, Shape, ShapeGeometry, Vector2 } from "three";
import { ball, box, hoop, model, pair, rod, turned } from "./solids";

const LEATHER = "#8a5632";
const BRASS = "#ffcb47";

// biome-ignore format: one line for each part of a model
export const explorerModel = (color: string) =>
  model(
    [color, turned([[0, 0.2], [0.38, 0.22], [0.42, 0.42], [0.33, 0.78], [0.18, 0.95]]), ...pair(ball(0.14), 0.46, 0.55, 0.04)],
    ["#ffe9c9", ball(0.39, 2).translate(0, 1.2, 0)],
    ["#2d1f33", ...pair(ball(0.045).scale(1, 1.35, 1), 0.13, 1.33, 0.33), hoop(0.075, 0.017, Math.PI).rotateZ(Math.PI).rotateX(-0.2).translate(0, 1.24, 0.385)],
    ["#ff9c8a", ...pair(ball(0.065), 0.23, 1.22, 0.275)],
    [color, turned([[0, 0], [0.48, 0], [0.46, 0.05], [0.3, 0.08], [0.24, 0.26], [0, 0.33]]).rotateX(-0.55).translate(0, 1.45, -0.14)],
    [LEATHER, box(0.52, 0.5, 0.28).translate(0, 0.62, -0.42)],
    ["#f4e3bd", rod(0.12, 0.62).rotateZ(Math.PI / 2).translate(0, 0.95, -0.45)],
  );

export const FOOT = model(["#5b3a26", ball(0.16).scale(0.9, 0.7, 1.3).translate(0, 0.11, 0.04)]);

// biome-ignore format: one line for each part of a model
export const CHEST_BODY = model(
  [LEATHER, box(1.6, 0.75, 1.05).translate(0, 0.4, 0)],
  [BRASS, ...pair(box(0.16, 0.78, 1.1), 0.55, 0.4, 0), box(1.66, 0.1, 1.11).translate(0, 0.08, 0), box(0.26, 0.3, 0.08).translate(0, 0.6, 0.55)],
  ["#ffe27a", ball(0.5).scale(1.4, 0.4, 0.85).translate(0, 0.78, 0)],
  ["#2d1f33", box(0.06, 0.13, 0.02).translate(0, 0.58, 0.6)],
);

const vault = (radius: number, width: number) =>
  new CylinderGeometry(radius, radius, width, 6, 1, false, 0, Math.PI).rotateZ(Math.PI / 2).scale(1, 0.8, 1);

/** Its hinge is on the x axis. */
export const CHEST_LID = model(
  ["#a3683b", vault(0.53, 1.6)],
  ["#5b3a26", box(1.6, 0.02, 1.05)],
  [BRASS, ...pair(vault(0.56, 0.16), 0.55, 0, 0)],
).translate(0, 0, 0.52);

const HALF_ARROW = [
  new Vector2(0, 0.46),
  new Vector2(0.3, 0),
  new Vector2(0.11, 0),
  new Vector2(0.11, -0.36),
];
const mirrored = HALF_ARROW.map(({ x, y }) => new Vector2(-x, y)).reverse();

/** Lies on the ground and points north. */
export const ARROW = new ShapeGeometry(new Shape([...HALF_ARROW, ...mirrored])).rotateX(-Math.PI / 2);
