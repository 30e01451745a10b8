/** The board. It draws a position and reports what the player asks for. */
import { classes } from "playhall";
import { memo, type ReactNode } from "react";
import { GoalPlate, OUTLINES, Robot } from "./art";
import { type Intent, useGestures } from "./gestures";
import {
  COLORS,
  type Color,
  column,
  openSteps,
  type Played,
  row,
  SIDE,
  type Step,
  squareOf,
  targetOf,
  WALL,
} from "./sliding";
import type { Board as Layout, Puzzle } from "./types";
import { positions, task } from "./words";

const CELL = 32;
const SIZE = SIDE * CELL;
const RIM = 6;
const TURN = { right: 0, down: 90, left: 180, up: 270 };
const x = (square: number) => (column(square) + 0.5) * CELL;
const y = (square: number) => (row(square) + 0.5) * CELL;
const at = (square: number) => `translate(${x(square)} ${y(square)})`;
const span = ({ from, to }: Step) => Math.abs(x(to) - x(from)) + Math.abs(y(to) - y(from));
/** A frame in which the step runs from the origin along the x axis. */
const along = (step: Step) => `${at(step.from)} rotate(${TURN[step.direction]})`;

interface BoardProps {
  puzzle: Puzzle;
  played: Played;
  /** Without these two the board is only a picture. */
  selected?: Color;
  onIntent?(intent: Intent): void;
  /** Rises with each blocked move, at which the selected robot shakes. */
  bumps?: number;
  children?: ReactNode;
}

export function Board({ puzzle, played, selected, onIntent, bumps = 0, children }: BoardProps) {
  const { robots, steps, solved } = played;
  const target = targetOf(puzzle);
  const open = selected && !solved ? openSteps(puzzle.board.walls, robots, selected) : [];
  const gestures = useGestures(robots, open, onIntent);
  return (
    <div className={classes("rr-board", onIntent ? "rr-live" : "rr-still")}>
      <svg
        viewBox={`${-RIM} ${-RIM} ${SIZE + 2 * RIM} ${SIZE + 2 * RIM}`}
        role="img"
        aria-label={`The board. ${task(puzzle)} ${positions(robots)}`}
      >
        <Floor board={puzzle.board} goal={puzzle.goal} />
        {COLORS.map((color) => (
          <path
            key={color}
            className={`rr-start rr-${color}`}
            d={OUTLINES[color]}
            transform={`${at(squareOf(puzzle.robots, color))} scale(.78)`}
          />
        ))}
        {open.map((step) => (
          <Lane key={`${step.from} ${step.direction}`} step={step} />
        ))}
        <Trails steps={steps} />
        <Walls board={puzzle.board} />
        <g transform={`translate(${SIZE / 2} ${SIZE / 2}) scale(1.75)`}>
          <GoalPlate goal={target} active />
        </g>
        {solved && <Sparks square={target.square} />}
        {COLORS.map((color) => {
          const square = squareOf(robots, color);
          const own = steps.filter((step) => step.color === color);
          const last = own.at(-1);
          const chosen = color === selected;
          return (
            <g
              key={color}
              className={`rr-piece rr-${color}`}
              data-square={square}
              style={{
                transform: `translate(${x(square)}px, ${y(square)}px)`,
                transitionDuration: `${last ? 110 + span(last) / 3 : 200}ms`,
              }}
            >
              {chosen && <circle className="rr-halo" r="19" />}
              <ellipse className="rr-shadow" cy="12" rx="11" ry="3.5" />
              <g
                key={`${own.length} ${chosen && bumps}`}
                className={classes((last || chosen) && "rr-rattle")}
              >
                <Robot color={color} looks={last?.direction} />
              </g>
            </g>
          );
        })}
        <rect className="rr-touch" width={SIZE} height={SIZE} {...gestures} />
      </svg>
      {children}
    </div>
  );
}

const EVERY_SQUARE = Array.from({ length: SIDE * SIDE }, (_, square) => square);
const corner = (square: number) => `M${column(square) * CELL} ${row(square) * CELL}`;
const CHEQUER = EVERY_SQUARE.filter((square) => (column(square) + row(square)) % 2)
  .map((square) => `${corner(square)}h${CELL}v${CELL}h-${CELL}z`)
  .join("");

const Floor = memo(({ board, goal }: { board: Layout; goal: number }) => (
  <>
    <rect className="rr-floor" width={SIZE} height={SIZE} />
    <path className="rr-chequer" d={CHEQUER} />
    {board.goals.map((each, index) => (
      <g key={each.square} className={`rr-${each.color}`} transform={at(each.square)}>
        {index === goal && (
          <>
            <rect className="rr-spot" x={-CELL / 2} y={-CELL / 2} width={CELL} height={CELL} />
            <circle className="rr-beacon" r="25" />
          </>
        )}
        <g transform={index === goal ? "scale(.98)" : "scale(.74)"}>
          <GoalPlate goal={each} active={index === goal} />
        </g>
      </g>
    ))}
  </>
));

const Walls = memo(({ board }: { board: Layout }) => {
  const lines = board.walls.map((sides, square) => {
    const top = sides & WALL.up && row(square) > 0 ? `${corner(square)}h${CELL}` : "";
    return sides & WALL.left && column(square) > 0 ? `${top}${corner(square)}v${CELL}` : top;
  });
  return (
    <>
      <path className="rr-walls rr-walls-shade" d={lines.join("")} transform="translate(0 2)" />
      <path className="rr-walls" d={lines.join("")} />
      <rect className="rr-rim" x={-RIM} y={-RIM} width={SIZE + 2 * RIM} height={SIZE + 2 * RIM} rx="14" />
      <rect
        className="rr-centre"
        x={SIZE / 2 - CELL}
        y={SIZE / 2 - CELL}
        width={2 * CELL}
        height={2 * CELL}
      />
    </>
  );
});

/** A move that the selected robot can make, and where it would stop. */
function Lane({ step }: { step: Step }) {
  const length = span(step);
  return (
    <g className={`rr-lane rr-${step.color}`} transform={along(step)} data-direction={step.direction}>
      <rect y="-11" width={length + 11} height="22" rx="11" />
      <path d="m25-5 5 5-5 5" />
      {length > CELL && <circle cx={length} r="3.5" />}
    </g>
  );
}

function Trails({ steps }: { steps: Step[] }) {
  // Each keeps to its right, so the way there and the way back do not cover each other.
  const numbered = steps.map((step, index) => ({ step, number: index + 1, middle: span(step) / 2 }));
  return (
    <>
      {numbered.map(({ step, number }) => (
        <path
          key={number}
          className={`rr-trail rr-${step.color}`}
          transform={along(step)}
          pathLength="1"
          d={`M0 0Q${span(step) / 2} 7 ${span(step)} 0`}
        />
      ))}
      {numbered.map(({ step, number, middle }) => (
        <g
          key={number}
          className={`rr-number rr-${step.color}`}
          transform={`${along(step)} translate(${middle} 3.5)`}
        >
          <path d="M12.5 0 5 6.2A8 8 0 1 1 5-6.2z" />
          <text transform={`rotate(${-TURN[step.direction]})`} dy=".36em">
            {number}
          </text>
        </g>
      ))}
    </>
  );
}

function Sparks({ square }: { square: number }) {
  return (
    <g transform={at(square)}>
      <g className="rr-sparks">
        {Array.from({ length: 10 }, (_, index) => index * 36).map((angle, index) => (
          <path
            key={angle}
            className={`rr-${COLORS[index % 4]}`}
            transform={`rotate(${angle})`}
            d="M22 0h7"
          />
        ))}
      </g>
    </g>
  );
}
