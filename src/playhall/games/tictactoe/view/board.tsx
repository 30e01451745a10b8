import { classes, t, useKeys } from "playhall";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Game } from "./types";

type Board = Game["state"]["board"];
export type Mark = "x" | "o";

const SQUARES = [
  t("Top left"),
  t("Top"),
  t("Top right"),
  t("Left", { context: "square" }),
  t("Centre"),
  t("Right"),
  t("Bottom left"),
  t("Bottom"),
  t("Bottom right"),
];
const STEPS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const squareName = (cell: number): string => SQUARES[cell] ?? "";

export function MarkArt({ mark, className }: { mark: Mark; className?: string }) {
  return (
    <svg className={classes("ttt-mark", `ttt-${mark}`, className)} viewBox="0 0 100 100" aria-hidden="true">
      {mark === "x" ? (
        <>
          <path d="M26 26 74 74" pathLength={1} />
          <path d="M74 26 26 74" pathLength={1} />
        </>
      ) : (
        <path d="M50 23a27 27 0 0 0 0 54 27 27 0 0 0 0-54" pathLength={1} />
      )}
    </svg>
  );
}

interface GridProps {
  board: Board;
  /** The marks that the server has stored. Any other is pending. */
  confirmed: Board["cells"];
  /** The mark that a click would place, or null when it is not this viewer's move. */
  playing: Mark | null;
  onPlace(cell: number): void;
}

/** Draws the squares and reports a choice. It is one stop for Tab, and the arrow keys move within it. */
export function Grid({ board, confirmed, playing, onPlace }: GridProps) {
  const [focused, setFocused] = useState(4);
  const grid = useRef<HTMLFieldSetElement>(null);
  const focus = (cell: number) => grid.current?.querySelectorAll("button")[cell]?.focus();
  // The move timer is running, so an arrow leads to the board from anywhere on the page.
  const arrows = Object.keys(STEPS).map((key) => [key.toLowerCase(), () => focus(focused)]);
  useKeys(playing ? Object.fromEntries(arrows) : {});

  function step(event: KeyboardEvent<HTMLButtonElement>, cell: number) {
    const [right, down] = STEPS[event.key] ?? [];
    if (right === undefined || down === undefined) return;
    event.preventDefault();
    const next = ((Math.floor(cell / 3) + down + 3) % 3) * 3 + (((cell % 3) + right + 3) % 3);
    focus(next);
  }

  return (
    <fieldset
      ref={grid}
      className={classes("ttt-grid", board.line.length > 0 && "ttt-won")}
      aria-label={t("Board")}
    >
      {SQUARES.map((square, cell) => {
        const mark = board.cells[cell];
        const pending = mark && !confirmed[cell];
        const winning = board.line.includes(cell);
        const open = playing && !mark;
        const notes = [
          mark?.toUpperCase() ?? t("empty"),
          pending && t("pending"),
          winning && t("winning line"),
        ];
        return (
          <button
            key={square}
            type="button"
            className={classes("ttt-square", pending && "ttt-pending", winning && `ttt-winning ttt-${mark}`)}
            aria-label={`${square}: ${notes.filter(Boolean).join(", ")}`}
            aria-disabled={!open}
            tabIndex={cell === focused ? 0 : -1}
            onFocus={() => setFocused(cell)}
            onKeyDown={(event) => step(event, cell)}
            onClick={() => open && onPlace(cell)}
          >
            {mark && <MarkArt mark={mark} />}
            {open && <MarkArt mark={playing} className="ttt-ghost" />}
          </button>
        );
      })}
      <WinningLine line={board.line} />
    </fieldset>
  );
}

function WinningLine({ line }: { line: Board["line"] }) {
  const [first, middle, last] = line;
  if (first === undefined || middle === undefined || last === undefined) return null;
  // It runs a little past the centres of the outer squares.
  const end = (cell: number) => {
    const past = (place: (cell: number) => number) =>
      place(middle) + (place(cell) - place(middle)) * 1.3 + 0.5;
    return `${past((at) => at % 3)} ${past((at) => Math.floor(at / 3))}`;
  };
  return (
    <svg className="ttt-line" viewBox="0 0 3 3" aria-hidden="true">
      <path d={`M${end(first)} ${end(last)}`} pathLength={1} />
    </svg>
  );
}
