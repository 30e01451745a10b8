/** Simple solids, painted and merged, so that a whole model is one draw call. Lengths are metres. */
import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  IcosahedronGeometry,
  LatheGeometry,
  MeshLambertMaterial,
  TorusGeometry,
  Vector2,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** A colour and the solids that have it. */
export type Part = [color: string, ...solids: BufferGeometry[]];

export const PAINT = new MeshLambertMaterial({ vertexColors: true });

export const box = (width: number, height: number, depth: number) => new BoxGeometry(width, height, depth);

export const ball = (radius: number, detail = 1) => new IcosahedronGeometry(radius, detail);

export const rod = (radius: number, height: number, top = radius, sides = 8) =>
  new CylinderGeometry(top, radius, height, sides);

/** Upright and facing south; an arc starts in the east and runs over the top. */
export const hoop = (radius: number, thickness: number, arc = Math.PI * 2) =>
  new TorusGeometry(radius, thickness, 5, Math.ceil(arc * 2), arc);

/** Turned on a lathe, from pairs of radius and height that go upwards. */
export const turned = (outline: [number, number][], sides = 10) =>
  new LatheGeometry(
    outline.map((point) => new Vector2(...point)),
    sides,
  );

/** `count` copies, spaced evenly about the vertical axis. */
export const around = (count: number, solid: BufferGeometry): BufferGeometry[] =>
  Array.from({ length: count }, (_, index) => solid.clone().rotateY((index * Math.PI * 2) / count));

/** The solid, and a copy moved as far to the west as this one is moved to the east. */
export const pair = (solid: BufferGeometry, x: number, y: number, z: number): BufferGeometry[] => [
  solid.clone().translate(-x, y, z),
  solid.translate(x, y, z),
];

export function model(...parts: Part[]): BufferGeometry {
  const painted = parts.flatMap(([color, ...solids]) => solids.map((solid) => paint(solid, color)));
  return mergeGeometries(painted);
}

function paint(solid: BufferGeometry, color: string): BufferGeometry {
  const faces = solid.index ? solid.toNonIndexed() : solid;
  const { r, g, b } = new Color(color);
  const colors = new BufferAttribute(new Float32Array(faces.getAttribute("position").count * 3), 3);
  for (let vertex = 0; vertex < colors.count; vertex++) colors.setXYZ(vertex, r, g, b);
  faces.setAttribute("color", colors).deleteAttribute("uv").computeVertexNormals();
  return faces;
}
