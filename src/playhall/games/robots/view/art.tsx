/**
 * Robots and goals, drawn round the origin on a square of 32 units.
 * Each colour has an outline of its own, which its robot and its goals share.
 */
import type { ReactNode } from "react";
import type { Color, Direction } from "./sliding";
import type { Goal } from "./types";

export const OUTLINES: Record<Color, string> = {
  red: "M0-12.5a12.5 12.5 0 1 0 0 25 12.5 12.5 0 0 0 0-25z",
  green: "M-8.5-11.5h17q3 0 3 3v17q0 3-3 3h-17q-3 0-3-3v-17q0-3 3-3z",
  blue: "M-3.4-11.4q3.4-5 6.8 0L13.6 7q2.4 5-3.4 5h-20.4q-5.8 0-3.4-5z",
  yellow: "M-2.5-13q2.5-2.4 5 0L13-2.5q2.4 2.5 0 5L2.5 13q-2.5 2.4-5 0L-13 2.5q-2.4-2.5 0-5z",
  silver: "M-6.5-11.5h13L13.5 0l-7 11.5h-13L-13.5 0z",
};

const AERIALS: Record<Color, ReactNode> = {
  red: (
    <>
      <path d="m0-12 2-4" />
      <circle cx="2.6" cy="-17" r="2.4" />
    </>
  ),
  green: (
    <>
      <path d="m-5-11-2-5m12 5 2-5" />
      <rect x="-14.5" y="-4" width="29" height="8" rx="2" />
    </>
  ),
  blue: <path d="M0-13v-4m-4.5-1 9 1.5" />,
  yellow: (
    <>
      <path d="m-6-8-4-4m16 4 4-4" />
      <circle cx="-11" cy="-13" r="2.2" />
      <circle cx="11" cy="-13" r="2.2" />
    </>
  ),
  silver: <rect x="-4" y="-16" width="8" height="8" rx="3.5" />,
};

const MOUTHS: Record<Color, string> = {
  red: "M-4 6q4 3.2 8 0",
  green: "M-5.5 6.5h11m-8-1.5v3m2.5-3v3m2.5-3v3",
  blue: "M-3 8.7h6",
  yellow: "M-2.5 6.2q2.5 2.2 5 0",
  silver: "m-4.5 7.5 2.2-1.3 2.3 1.3 2.2-1.3 2.3 1.3",
};

const GAZE = { up: [0, -1.3], right: [1.3, 0], down: [0, 1.3], left: [-1.3, 0] } as const;

export function Robot({ color, looks }: { color: Color; looks?: Direction }) {
  const [right, down] = looks ? GAZE[looks] : [0, 0.3];
  const level = color === "blue" ? 1.8 : -1.6;
  const eyes = color === "silver" ? [0] : [-4.3, 4.3];
  const size = color === "silver" ? 5.2 : 3.9;
  return (
    <g className={`rr-robot rr-${color}`}>
      <g className="rr-aerial">{AERIALS[color]}</g>
      <path d={OUTLINES[color]} />
      {eyes.map((x) => (
        <g key={x}>
          <circle className="rr-eye" cx={x} cy={level} r={size} />
          <circle className="rr-pupil" cx={x + right} cy={level + down} r={size * 0.48} />
        </g>
      ))}
      <path className="rr-mouth" d={MOUTHS[color]} />
    </g>
  );
}

const SYMBOLS: Record<Goal["shape"], ReactNode> = {
  moon: <path d="M1.5-6.8A7 7 0 1 0 6.5 2.6 5.7 5.7 0 0 1 1.5-6.8z" />,
  planet: (
    <>
      <circle r="4.4" />
      <ellipse className="rr-ring" rx="8" ry="2.4" transform="rotate(-28)" />
    </>
  ),
  cross: <path d="M-2.2-6.5h4.4v4.3h4.3v4.4H2.2v4.3h-4.4V2.2h-4.3v-4.4h4.3z" />,
  gear: (
    <>
      <circle className="rr-ring" r="3.7" strokeWidth="2.8" />
      <circle className="rr-ring" r="5.8" strokeWidth="2.6" pathLength="16" strokeDasharray="1.1 .9" />
    </>
  ),
};

export function GoalPlate({ goal, active }: { goal: Pick<Goal, "color" | "shape">; active?: boolean }) {
  return (
    <g className={`rr-plate rr-${goal.color}${active ? " rr-lit" : ""}`}>
      <path d={OUTLINES[goal.color]} />
      <g strokeWidth="1.4" transform={goal.color === "blue" ? "translate(0 3) scale(.9)" : undefined}>
        {SYMBOLS[goal.shape]}
      </g>
    </g>
  );
}

/** A robot or a goal among text. It is decoration, so put its name beside it. */
export function Figure({ children }: { children: ReactNode }) {
  return (
    <svg className="rr-figure" viewBox="-18 -20 36 36" aria-hidden="true">
      {children}
    </svg>
  );
}

export const ICONS = {
  up: "M12 19V5m-6 6 6-6 6 6",
  right: "M5 12h14m-6-6 6 6-6 6",
  down: "M12 5v14m-6-6 6 6 6-6",
  left: "M19 12H5m6-6-6 6 6 6",
  turn: "M6 20V9h13m-5-5 5 5-5 5",
  undo: "M9 5 4 10l5 5m-5-5h10a5 5 0 0 1 0 10h-2",
  flame: "M12 3c.5 4 6 6 6 11.5a6 6 0 0 1-12 0c0-2 1-3.5 2.2-4.5.3 1.5 1 2.2 1.8 2.5C9.5 9 10 5.5 12 3z",
  bulb: "M9.5 20.5h5M9.5 17c0-3-3.5-4-3.5-8a6 6 0 0 1 12 0c0 4-3.5 5-3.5 8z",
};
