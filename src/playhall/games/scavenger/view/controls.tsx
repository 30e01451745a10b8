/** Keys and a stick, which steer the player's legs. */
import { classes, isTyping } from "playhall";
import { type PointerEvent, useEffect, useRef, useState } from "react";
import type { Spot } from "./room";

type Steer = (east: number, south: number) => void;

/** By position on the keyboard, so that the WASD cluster works in any layout. */
const COURSES: Record<string, Spot> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};
const STICK_PIXELS = 44;
const DEAD_PIXELS = 7;

export function useWalkingKeys(steer: Steer): void {
  useEffect(() => {
    const held = new Set<string>();
    const sum = (axis: 0 | 1) => [...held].reduce((total, code) => total + (COURSES[code]?.[axis] ?? 0), 0);
    const update = () => steer(Math.sign(sum(0)), Math.sign(sum(1)));
    const letGo = () => {
      held.clear();
      update();
    };
    const press = (event: KeyboardEvent) => {
      // macOS sends no keyup for a key that is released while Command is down.
      if (event.metaKey) letGo();
      if (!COURSES[event.code] || isTyping(event)) return;
      event.preventDefault();
      held.add(event.code);
      update();
    };
    const listening = new AbortController();
    const { signal } = listening;
    // Letters go ahead of the shortcuts: Dvorak has its E where D is, and a step must not open the bag.
    const early = (event: KeyboardEvent) => event.code.startsWith("Key") && press(event);
    addEventListener("keydown", early, { signal, capture: true });
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", (event) => held.delete(event.code) && update(), { signal });
    addEventListener("blur", letGo, { signal });
    return () => {
      listening.abort();
      letGo();
    };
  }, [steer]);
}

/** A drag anywhere on the island is a stick, centred where it began. */
export function Stick({ steer }: { steer: Steer }) {
  const [grip, setGrip] = useState<{ x: number; y: number } | null>(null);
  const finger = useRef<{ id: number; x: number; y: number } | null>(null);
  const knob = useRef<HTMLSpanElement>(null);

  function tilt(x: number, y: number) {
    const length = Math.hypot(x, y);
    const share = length < DEAD_PIXELS ? 0 : 1 / Math.max(length, STICK_PIXELS);
    steer(x * share, y * share);
    knob.current?.style.setProperty(
      "translate",
      `${x * share * STICK_PIXELS}px ${y * share * STICK_PIXELS}px`,
    );
  }
  function grab(event: PointerEvent<HTMLElement>) {
    if (finger.current || event.button !== 0) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    event.currentTarget.setPointerCapture(event.pointerId);
    finger.current = { id: event.pointerId, x: event.clientX, y: event.clientY };
    setGrip({ x: event.clientX - left, y: event.clientY - top });
  }
  function drag({ pointerId, clientX, clientY }: PointerEvent) {
    if (finger.current?.id === pointerId) tilt(clientX - finger.current.x, clientY - finger.current.y);
  }
  function release({ pointerId }: PointerEvent) {
    if (finger.current?.id !== pointerId) return;
    finger.current = null;
    setGrip(null);
    tilt(0, 0);
  }

  return (
    <div
      className="scav-pad"
      aria-hidden="true"
      onPointerDown={grab}
      onPointerMove={drag}
      onPointerUp={release}
      onLostPointerCapture={release}
    >
      <span
        className={classes("scav-stick", grip && "scav-held")}
        style={grip ? { left: grip.x, top: grip.y } : undefined}
      >
        <span ref={knob} />
      </span>
    </div>
  );
}
