/** For games with a fixed step: "playhall/ticks". */
export { Canvas, useHeldKeys, useSteering } from "./hooks";
export type { Fields, Step } from "./predictor";
export { Steering, type SteeringOptions } from "./steering";
