/** The board. It draws a position and reports what the player asks for. */
import { classes, t, useCountdown } from "playhall";
import { memo, type Ref } from "react";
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
const RIM = 8;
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
  deadline?: number | null;
  /** The number of the move that left every shortest way. */
  stray?: number;
  ref?: Ref<HTMLDivElement>;
}

export function Board({ puzzle, played, selected, onIntent, bumps = 0, deadline, stray, ref }: BoardProps) {
  const { robots, steps, solved } = played;
  const target = targetOf(puzzle);
  const open = selected && !solved ? openSteps(puzzle.board.walls, robots, selected) : [];
  const gestures = useGestures(robots, open, onIntent);
  return (
    <div className={classes("rr-board", onIntent ? "rr-live" : "rr-still")} ref={ref}>
      <svg
        viewBox={`${-RIM} ${-RIM} ${SIZE + 2 * RIM} ${SIZE + 2 * RIM}`}
        role="img"
        aria-label={`${t("The board.")} ${task(puzzle)} ${positions(robots)}`}
      >
        <Floor board={puzzle.board} />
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
        <g key={target.square} className={`rr-${target.color}`} transform={at(target.square)}>
          {puzzle.any_robot ? <Rainbow /> : <circle className="rr-beacon" r="26" />}
          <GoalPlate goal={target} active />
        </g>
        <Trails steps={steps} stray={stray} />
        {selected && (
          <circle
            key={selected}
            className={`rr-halo rr-${selected}`}
            r="18"
            style={glide(played, selected)}
          />
        )}
        <Walls board={puzzle.board} />
        <Hub deadline={deadline} />
        {COLORS.map((color) => {
          const own = steps.filter((step) => step.color === color);
          const chosen = color === selected;
          return (
            <g
              key={color}
              className={`rr-piece rr-${color}`}
              data-square={squareOf(robots, color)}
              style={glide(played, color)}
            >
              <ellipse className="rr-shadow" cy="12" rx="11" ry="3.5" />
              <g
                key={`${own.length} ${chosen && bumps}`}
                className={classes((chosen || own.length > 0) && "rr-rattle")}
              >
                <Robot color={color} looks={own.at(-1)?.direction} />
              </g>
            </g>
          );
        })}
        {solved && <Sparks square={target.square} />}
        <rect className="rr-touch" width={SIZE} height={SIZE} {...gestures} />
      </svg>
    </div>
  );
}

/** Marks a goal that any robot may take. */
function Rainbow() {
  return COLORS.map((color, index) => (
    <circle
      key={color}
      className={`rr-rainbow rr-${color}`}
      r="23"
      pathLength={COLORS.length}
      strokeDashoffset={index}
    />
  ));
}

/** Places a robot. A longer slide takes longer. */
function glide({ robots, steps }: Played, color: Color) {
  const square = squareOf(robots, color);
  const last = steps.findLast((step) => step.color === color);
  return {
    transform: `translate(${x(square)}px, ${y(square)}px)`,
    transitionDuration: `${last ? 110 + span(last) / 3 : 200}ms`,
  };
}

/** The centre repeats the countdown, since that is where the eyes are. */
function Hub({ deadline }: { deadline?: number | null }) {
  const seconds = useCountdown(deadline);
  return (
    <g className="rr-hub" transform={`translate(${SIZE / 2} ${SIZE / 2})`}>
      {seconds !== null && seconds < 100 ? (
        <text dy=".36em">{seconds}</text>
      ) : (
        <>
          <circle r="11.5" strokeWidth="9" />
          <circle r="18" strokeWidth="7" pathLength="20" strokeDasharray="1.1 .9" />
        </>
      )}
    </g>
  );
}

const EVERY_SQUARE = Array.from({ length: SIDE * SIDE }, (_, square) => square);
const corner = (square: number) => `M${column(square) * CELL} ${row(square) * CELL}`;
const CHEQUER = EVERY_SQUARE.filter((square) => (column(square) + row(square)) % 2)
  .map((square) => `${corner(square)}h${CELL}v${CELL}h-${CELL}z`)
  .join("");

const Floor = memo(({ board }: { board: Layout }) => (
  <>
    <rect className="rr-floor" width={SIZE} height={SIZE} />
    <path className="rr-chequer" d={CHEQUER} />
    {board.goals.map((goal) => (
      <g key={goal.square} transform={`${at(goal.square)} scale(.74)`}>
        <GoalPlate goal={goal} />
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
      <rect className="rr-rim" x={-RIM / 2} y={-RIM / 2} width={SIZE + RIM} height={SIZE + RIM} rx={RIM} />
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

function Trails({ steps, stray }: { steps: Step[]; stray?: number }) {
  // Each keeps to its right, so the way there and the way back do not cover each other.
  const numbered = steps.map((step, index) => ({ step, number: index + 1, middle: span(step) / 2 }));
  return (
    <>
      {numbered.map(({ step, number }) => (
        <path
          key={number}
          className={classes(`rr-trail rr-${step.color}`, number === stray && "rr-stray")}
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
          {number === stray && <circle className="rr-stray-ring" r="15" />}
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
