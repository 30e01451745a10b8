/** An item's picture for lists, drawn from its model in software, so that no second WebGL context is needed. */
import { Color, Vector3 } from "three";
import type { Item } from "../types";
import { itemModel } from "./items";

const PIXELS = 144;
const SUN = new Vector3(-0.4, 0.6, 0.7).normalize();
const portraits = new Map<string, string>();

export function Portrait({ item }: { item: Item }) {
  const source = portraits.get(item.name) ?? draw(item);
  portraits.set(item.name, source);
  return <img className="scav-portrait" src={source} alt="" draggable={false} />;
}

function draw(item: Item): string {
  const { attributes } = itemModel(item).clone().rotateY(-0.3).rotateX(0.3).center();
  const image = new ImageData(PIXELS, PIXELS);
  const depths = new Float32Array(PIXELS * PIXELS).fill(Number.NEGATIVE_INFINITY);
  const { position, normal, color } = attributes;
  const corner = (index: number) => {
    const { x, y, z } = new Vector3().fromArray(position?.array ?? [], index * 3);
    return new Vector3((0.5 + x * 0.76) * PIXELS, (0.5 - y * 0.76) * PIXELS, z);
  };
  for (let first = 0; position && normal && color && first < position.count; first += 3) {
    const light = 0.5 + 0.6 * Math.max(0, new Vector3().fromBufferAttribute(normal, first).dot(SUN));
    const shade = new Color().fromBufferAttribute(color, first).multiplyScalar(light).convertLinearToSRGB();
    const rgba = [shade.r * 255, shade.g * 255, shade.b * 255, 255];
    fillTriangle(corner(first), corner(first + 1), corner(first + 2), (pixel, depth) => {
      if (depth <= (depths[pixel] ?? depth)) return;
      depths[pixel] = depth;
      image.data.set(rgba, pixel * 4);
    });
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

function fillTriangle(a: Vector3, b: Vector3, c: Vector3, plot: (pixel: number, depth: number) => void) {
  const side = (p: Vector3, q: Vector3, x: number, y: number) =>
    (q.x - p.x) * (y - p.y) - (q.y - p.y) * (x - p.x);
  const area = side(a, b, c.x, c.y);
  if (area >= 0) return; // It faces away.
  const low = a
    .clone()
    .min(b)
    .min(c)
    .floor()
    .clampScalar(0, PIXELS - 1);
  const high = a
    .clone()
    .max(b)
    .max(c)
    .clampScalar(0, PIXELS - 1);
  for (let y = low.y; y <= high.y; y++) {
    for (let x = low.x; x <= high.x; x++) {
      const u = side(b, c, x, y) / area;
      const v = side(c, a, x, y) / area;
      const w = side(a, b, x, y) / area;
      if (Math.min(u, v, w) >= 0) plot(y * PIXELS + x, u * a.z + v * b.z + w * c.z);
    }
  }
}
