import { type ComponentProps, useEffect, useMemo, useRef } from "react";
import { type AnyGame, type GameTypes, t } from "../client";
import { useLatest } from "../react/latest";
import { isTyping } from "../react/page";
import { useSession } from "../react/room";
import type { Fields } from "./predictor";
import { Steering, type SteeringOptions } from "./steering";

const PIXEL_RATIO_MAX = 2;

/** A `Steering` for as long as the component is shown. It never causes a render. */
export function useSteering<G extends GameTypes = AnyGame, Body = Fields, Input = Fields>(
  options: SteeringOptions<G, Body, Input>,
): Steering<G, Body, Input> {
  const session = useSession<G>();
  const input = useLatest(() => options.input?.() ?? {});
  const steering = useMemo(() => new Steering(session, { ...options, input }), [session]);
  useEffect(() => steering.follow(), [steering]);
  return steering;
}

/**
 * Returns `held("KeyW", "ArrowUp")`, which is 1 while one of those keys is down, and otherwise 0.
 * Keys go by `event.code`, their place. A key that has been asked about no longer scrolls the page.
 */
export function useHeldKeys(): (...codes: string[]) => 0 | 1 {
  const keys = useMemo(() => ({ down: new Set(), unread: new Set(), wanted: new Set() }), []);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function press(event: KeyboardEvent) {
      const onControl = event.target instanceof Element && event.target.closest("button, a, summary");
      if (isTyping(event) || !keys.wanted.has(event.code)) return;
      if (onControl && ["Space", "Enter"].includes(event.code)) return;
      event.preventDefault();
      keys.down.add(event.code);
      keys.unread.add(event.code); // So a tap between two frames counts.
    }
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", (event) => keys.down.delete(event.code), { signal });
    addEventListener("blur", () => keys.down.clear(), { signal });
    return () => listening.abort();
  }, [keys]);
  return useLatest((...codes: string[]) => {
    for (const code of codes) keys.wanted.add(code);
    return codes.filter((code) => keys.unread.delete(code) || keys.down.has(code)).length > 0 ? 1 : 0;
  });
}

interface CanvasProps extends ComponentProps<"canvas"> {
  /** The size of the world, in the units that `draw` uses. */
  width: number;
  height: number;
  draw(pen: CanvasRenderingContext2D): void;
}

/** A canvas as wide as its parent and as sharp as the screen, which is cleared and drawn in each frame. */
export function Canvas({ width, height, draw, style, ...rest }: CanvasProps) {
  const element = useRef<HTMLCanvasElement>(null);
  const paint = useLatest(() => {
    const pen = element.current?.getContext("2d");
    if (!pen) return;
    const { canvas } = pen;
    const pixels = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, PIXEL_RATIO_MAX));
    const rows = Math.round((pixels * height) / width);
    if (canvas.width !== pixels || canvas.height !== rows)
      Object.assign(canvas, { width: pixels, height: rows });
    pen.setTransform(pixels / width, 0, 0, rows / height, 0, 0);
    pen.clearRect(0, 0, width, height);
    draw(pen);
  });
  useEffect(() => {
    let frame = requestAnimationFrame(function onFrame() {
      paint(); // First, so that a fault in `draw` is thrown once.
      frame = requestAnimationFrame(onFrame);
    });
    return () => cancelAnimationFrame(frame);
  }, [paint]);
  const shape = { display: "block", width: "100%", aspectRatio: `${width} / ${height}`, ...style };
  return <canvas role="img" aria-label={t("The playing field")} {...rest} ref={element} style={shape} />;
}
