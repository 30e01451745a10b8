/** Taps, clicks and swipes on the board. */
import { type PointerEvent, useRef } from "react";
import { COLORS, type Color, column, type Direction, row, SIDE, type Squares, type Step } from "./sliding";

/** Select a robot, move the selected one, or both. */
export interface Intent {
  color?: Color;
  direction?: Direction;
}

/** In squares, from the board's top left corner. */
interface Point {
  x: number;
  y: number;
}

const SWIPE_PIXELS = 18;
/** A square on a phone is half a fingertip wide, so a near miss counts. */
const REACH_SQUARES = 1.2;

function pointOf(event: PointerEvent): Point {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  return { x: ((event.clientX - left) / width) * SIDE, y: ((event.clientY - top) / height) * SIDE };
}

function robotNear(robots: Squares, { x, y }: Point, reach: number): Color | undefined {
  const distances = robots.map((square) => Math.hypot(column(square) + 0.5 - x, row(square) + 0.5 - y));
  const least = Math.min(...distances);
  return least <= reach ? COLORS[distances.indexOf(least)] : undefined;
}

function laneAt(open: Step[], { x, y }: Point): Direction | undefined {
  const between = (value: number, from: number, to: number, slack: number) =>
    value >= Math.min(from, to) - slack && value <= Math.max(from, to) + 1 + slack;
  const within = (slack: number) =>
    open.find(
      ({ from, to }) => between(x, column(from), column(to), slack) && between(y, row(from), row(to), slack),
    );
  return (within(0) ?? within(0.4))?.direction;
}

function tapped(robots: Squares, open: Step[], point: Point): Intent {
  const hit = robotNear(robots, point, 0.72);
  if (hit) return { color: hit };
  const direction = laneAt(open, point);
  return direction ? { direction } : { color: robotNear(robots, point, REACH_SQUARES) };
}

/** Properties for an element that covers the squares exactly. */
export function useGestures(robots: Squares, open: Step[], onIntent?: (intent: Intent) => void) {
  const press = useRef<{ left: number; top: number; point: Point } | null>(null);
  if (!onIntent) return {};
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { left: event.clientX, top: event.clientY, point: pointOf(event) };
    },
    onPointerMove(event: PointerEvent<SVGElement>) {
      if (!press.current) {
        const { color, direction } = tapped(robots, open, pointOf(event));
        event.currentTarget.style.cursor = color || direction ? "pointer" : "";
        return;
      }
      const right = event.clientX - press.current.left;
      const down = event.clientY - press.current.top;
      if (!event.isPrimary || Math.hypot(right, down) < SWIPE_PIXELS) return;
      const sideways = right > 0 ? "right" : "left";
      const upright = down > 0 ? "down" : "up";
      onIntent({
        color: robotNear(robots, press.current.point, REACH_SQUARES),
        direction: Math.abs(right) > Math.abs(down) ? sideways : upright,
      });
      press.current = null;
    },
    onPointerUp() {
      if (press.current) onIntent(tapped(robots, open, press.current.point));
      press.current = null;
    },
    onPointerCancel() {
      press.current = null;
    },
  };
}
