import { Button, Icon, t, useKeys } from "playhall";
import type { ReactNode } from "react";
import "./transport.css";

export const PAUSE = "M8.5 5.5v13m7-13v13";
const BACK = "m14.5 6-6 6 6 6";
const FORWARD = "m9.5 6 6 6-6 6";

interface TransportProps {
  value: number;
  min: number;
  max: number;
  /** The position in words, for screen readers. */
  label: string;
  onSeek(value: number): void;
  onStep(by: -1 | 1): void;
  /** The button between the two arrows. */
  main?: ReactNode;
  children?: ReactNode;
}

/** Buttons, a slider and the arrow keys, for moving through time. */
export function Transport({ value, min, max, label, onSeek, onStep, main, children }: TransportProps) {
  useKeys({
    arrowleft: () => onStep(-1),
    arrowright: () => onStep(1),
    home: () => onSeek(min),
    end: () => onSeek(max),
  });
  return (
    <section className="ph-transport" aria-label={t("Time")}>
      <div className="ph-transport-buttons">
        <Button aria-label={t("Step back")} onClick={() => onStep(-1)}>
          <Icon path={BACK} />
        </Button>
        {main}
        <Button aria-label={t("Step forward")} onClick={() => onStep(1)}>
          <Icon path={FORWARD} />
        </Button>
      </div>
      <input
        type="range"
        aria-label={t("Position")}
        aria-valuetext={label}
        min={min}
        max={max}
        value={value}
        onChange={(event) => onSeek(event.target.valueAsNumber)}
      />
      <div className="ph-transport-more">{children}</div>
    </section>
  );
}
