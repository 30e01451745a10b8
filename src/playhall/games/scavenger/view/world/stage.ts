/** What the parts of the 3D world share. The scene is in metres, and the rules in centimetres. */
import type { Motion } from "playhall";
import { createContext, useContext, useEffect, useMemo } from "react";
import { CircleGeometry, MeshBasicMaterial } from "three";
import type { Legs } from "../legs";
import type { Spot } from "../room";
import type { Game } from "../types";

export interface Stage {
  legs: Legs;
  motion: Motion<Game, Spot>;
  dark: boolean;
  /** The player asked for reduced motion: nothing bobs, sways or bursts. */
  calm: boolean;
}

export const StageContext = createContext<Stage | null>(null);

export function useStage(): Stage {
  const stage = useContext(StageContext);
  if (!stage) throw new Error("This belongs inside <World>.");
  return stage;
}

export const FIELD_OF_VIEW = 20;
export const PITCH = 0.72;

/** How many metres the screen's height spans, for each metre away from the camera. */
export const SPREAD = 2 * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);

export const metres = ([x, z]: Spot, height = 0): [number, number, number] => [x / 100, height, z / 100];

/** The share of a gap to close in this frame, for an easing that is the same at any frame rate. */
export const easing = (rate: number, elapsed: number): number => 1 - Math.exp(-rate * elapsed);

export const DISC = new CircleGeometry(1, 16).rotateX(-Math.PI / 2);
export const SHADOW = new MeshBasicMaterial({
  color: "#1c3a2a",
  transparent: true,
  opacity: 0.22,
  depthWrite: false,
});

/** A GPU resource that is made once for each `make`, and freed after use. */
export function useResource<Resource extends { dispose(): void }>(make: () => Resource): Resource {
  const resource = useMemo(make, [make]);
  useEffect(() => () => resource.dispose(), [resource]);
  return resource;
}
