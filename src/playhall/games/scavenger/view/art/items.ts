/** A model for each shape of item, about a metre across and best seen from the south. */
import type { BufferGeometry } from "three";
import type { Item } from "../types";
import { around, ball, box, hoop, model, type Part, pair, rod, turned } from "./solids";

const { PI } = Math;
const CREAM = "#fff6e2";
const WOOD = "#7a4a2b";
const BRASS = "#ffd76a";
const INK = "#2d1f33";

export const TINTS: Record<Item["tint"], string> = {
  ruby: "#ea3b3b",
  golden: "#ffbb1c",
  jade: "#0fae85",
  cobalt: "#2f74f5",
  violet: "#9752ea",
  rosy: "#ff86bd",
};

// biome-ignore format: one line for each part of a model
const SHAPES: Record<Item["shape"], (tint: string) => Part[]> = {
  anchor: (tint) => [
    [tint, rod(0.07, 0.85), hoop(0.12, 0.05).translate(0, 0.53, 0), hoop(0.4, 0.075, PI).rotateZ(PI).translate(0, -0.05, 0)],
    [tint, ...pair(rod(0.15, 0.26, 0, 4), 0.4, 0.04, 0)],
    [CREAM, box(0.52, 0.1, 0.17).translate(0, 0.28, 0)],
  ],
  apple: (tint) => [
    [tint, turned([[0, 0.06], [0.2, 0], [0.38, 0.2], [0.46, 0.48], [0.38, 0.7], [0.2, 0.76], [0, 0.66]])],
    [WOOD, rod(0.035, 0.32).rotateZ(0.2).translate(-0.02, 0.82, 0)],
    ["#3f9b3a", ball(0.2, 0).scale(1.2, 0.5, 0.4).rotateZ(0.5).translate(0.2, 0.92, 0)],
  ],
  bell: (tint) => [
    [tint, turned([[0, 0.02], [0.48, 0], [0.46, 0.1], [0.33, 0.25], [0.27, 0.6], [0.16, 0.74], [0, 0.78]])],
    [CREAM, hoop(0.11, 0.04).translate(0, 0.86, 0)],
    [WOOD, ball(0.13).translate(0, -0.12, 0.2)],
  ],
  book: (tint) => [
    [tint, box(0.72, 0.9, 0.05).translate(0, 0, 0.13), box(0.72, 0.9, 0.05).translate(0, 0, -0.13), box(0.07, 0.9, 0.3).translate(-0.36, 0, 0)],
    [CREAM, box(0.66, 0.82, 0.2), box(0.4, 0.13, 0.02).translate(0.02, 0.2, 0.16), box(0.28, 0.05, 0.02).translate(0.02, 0.02, 0.16)],
    [BRASS, box(0.1, 0.24, 0.02).translate(0.15, -0.52, 0.05)],
  ],
  boot: (tint) => [
    [tint, rod(0.21, 0.72, 0.24).translate(-0.18, 0.44, 0), ball(0.24).scale(1.7, 0.85, 0.95).translate(0.14, 0.22, 0)],
    [CREAM, rod(0.28, 0.16).translate(-0.18, 0.82, 0)],
    [WOOD, box(0.94, 0.1, 0.44).translate(0.07, 0.05, 0), rod(0.2, 0.02).translate(-0.18, 0.9, 0)],
  ],
  candle: (tint) => [
    [tint, rod(0.16, 0.62).translate(0, 0.4, 0)],
    [CREAM, rod(0.26, 0.1, 0.4, 10).translate(0, 0.05, 0), hoop(0.11, 0.035).translate(0.45, 0.16, 0)],
    ["#ff9d1f", turned([[0, 0.72], [0.12, 0.84], [0.08, 0.96], [0, 1.14]], 6)],
  ],
  crown: (tint) => [
    [tint, rod(0.38, 0.28, 0.44, 10), ...around(5, rod(0.2, 0.4, 0, 4).scale(1.2, 1, 0.4).rotateX(0.2).translate(0, 0.32, 0.42))],
    [CREAM, rod(0.43, 0.1, 0.43, 10).translate(0, -0.16, 0), ...around(5, ball(0.07, 0).translate(0, 0.54, 0.47))],
    [WOOD, rod(0.35, 0.02, 0.35, 10).translate(0, 0.15, 0)],
  ],
  fish: (tint) => [
    [tint, ball(0.32).scale(1.4, 1, 0.55), rod(0.32, 0.42, 0, 4).rotateZ(-PI / 2).scale(1, 1, 0.25).translate(-0.52, 0, 0)],
    [CREAM, ball(0.09).translate(0.23, 0.08, 0.11), rod(0.2, 0.24, 0, 4).scale(1, 1, 0.25).rotateZ(0.4).translate(-0.08, 0.38, 0)],
    [INK, ball(0.05).translate(0.25, 0.09, 0.18)],
  ],
  gem: (tint) => [
    [tint, turned([[0, 0], [0.52, 0.6], [0.3, 0.84]], 7)],
    [CREAM, rod(0.3, 0.01, 0.3, 7).translate(0, 0.84, 0)],
  ],
  hat: (tint) => [
    [tint, rod(0.52, 0.06, 0.52, 12), rod(0.29, 0.62, 0.35, 12).translate(0, 0.34, 0)],
    [CREAM, rod(0.31, 0.15, 0.325, 12).translate(0, 0.13, 0)],
  ],
  key: (tint) => [
    [tint, ...[hoop(0.2, 0.08).translate(0, 0.42, 0), rod(0.07, 0.8).translate(0, -0.15, 0), box(0.26, 0.11, 0.1).translate(0.15, -0.48, 0), box(0.2, 0.11, 0.1).translate(0.12, -0.28, 0)].map((solid) => solid.rotateZ(0.6))],
    [CREAM, rod(0.11, 0.08).translate(0, 0.12, 0).rotateZ(0.6)],
  ],
  mushroom: (tint) => [
    [tint, turned([[0, 0.46], [0.52, 0.44], [0.46, 0.66], [0.26, 0.84], [0, 0.9]])],
    [CREAM, rod(0.22, 0.6, 0.15).translate(0, 0.18, 0), ...around(5, ball(0.09, 0).translate(0, 0.66, 0.41)), ...around(2, ball(0.08, 0).translate(0.12, 0.83, 0.12))],
  ],
  potion: (tint) => [
    [tint, turned([[0, 0], [0.24, 0], [0.4, 0.18], [0.4, 0.38], [0.3, 0.52]])],
    ["#dff4ff", turned([[0.3, 0.52], [0.12, 0.66], [0.12, 0.86], [0.18, 0.88], [0.18, 0.94], [0, 0.94]])],
    [WOOD, rod(0.09, 0.16, 0.12).translate(0, 1.02, 0)],
  ],
  teapot: (tint) => [
    [tint, turned([[0, 0], [0.26, 0], [0.39, 0.2], [0.37, 0.42], [0.22, 0.56], [0, 0.56]]), rod(0.12, 0.46, 0.055).rotateZ(-0.75).translate(0.46, 0.4, 0)],
    [CREAM, hoop(0.18, 0.05).translate(-0.42, 0.33, 0), rod(0.23, 0.09, 0.1).translate(0, 0.6, 0), ball(0.07).translate(0, 0.7, 0)],
  ],
  umbrella: (tint) => [
    [tint, turned([[0, 0.5], [0.56, 0.42], [0.44, 0.64], [0.24, 0.78], [0, 0.83]], 8)],
    [CREAM, rod(0.03, 1.2).translate(0, 0.36, 0)],
    [WOOD, hoop(0.13, 0.045, PI).rotateZ(PI).translate(-0.13, -0.22, 0)],
  ],
};

const models = new Map<string, BufferGeometry>();

/** Centred on the origin. Models are shared and kept, as there are only ninety. */
export function itemModel({ name, shape, tint }: Item): BufferGeometry {
  const made = models.get(name) ?? model(...SHAPES[shape](TINTS[tint])).center();
  models.set(name, made);
  return made;
}
