/** A round in progress: the task, the board and the player's own attempt. */
import { useAnnounce, useDispatch, useKeys, useSlice } from "playhall";
import { type Ref, useEffect, useMemo, useRef } from "react";
import { TaskBar } from "./bar";
import { Board } from "./board";
import { Controls, MoveList } from "./controls";
import type { Intent } from "./gestures";
import { Practice } from "./practice";
import { COLORS, DIRECTIONS, openSteps, type Played, play, squareOf } from "./sliding";
import { LastRound, Standings } from "./standings";
import { type Attempt, type AttemptAction, attemptIn, attemptSlice, useSelect, useSession } from "./state";
import type { Puzzle, Round } from "./types";
import { SpokenWalls } from "./walls";
import { capital, count, place } from "./words";

const ARRIVAL_MS = 350;

interface SolvingProps {
  round: Round;
  puzzle: Puzzle;
  deskRef: Ref<HTMLDivElement>;
}

export function Solving({ round, puzzle, deskRef }: SolvingProps) {
  const { send, live } = useSession();
  const dispatch = useDispatch<AttemptAction>();
  const practice = useSelect((state) => state.settings.practice);
  const seated = useSelect((state, you) => state.members.seats.includes(you));
  const tried = useSlice(attemptSlice);
  const attempt = attemptIn(round, tried);
  const best = useSelect((state) => state.notebook.best);
  const board = useRef<HTMLDivElement>(null);
  const { selected } = attempt;
  // A recording has no tries, but it has the solution that this player sent.
  const moves = live || attempt.moves.length > 0 ? attempt.moves : best;
  const played = useMemo(() => play(puzzle, moves), [puzzle, moves]);
  const submits = played.solved && round.open && seated && live;

  useEffect(() => {
    if (!submits) return;
    const submit = () => void send("Submit", { round: round.number, moves });
    if (!practice) return submit();
    // In practice a solution ends the round, so the robot first gets to arrive.
    const timer = setTimeout(submit, ARRIVAL_MS);
    return () => clearTimeout(timer);
  }, [submits, practice, send, round.number, moves]);
  // Until the first try, the round's own announcement has said it all.
  useAnnounce(live && attempt === tried && describe(attempt, played));

  function act({ color, direction }: Intent) {
    if (color) dispatch({ name: "RobotSelected", args: color });
    if (direction) dispatch({ name: "MoveTried", args: direction });
  }
  const undo = () => dispatch({ name: "MoveUndone" });
  const clear = () => dispatch({ name: "MovesLoaded", args: [] });
  // On a phone, the panels that move robots are a screen below them.
  const revealBoard = () => board.current?.scrollIntoView({ block: "nearest" });
  const keys = {
    ...Object.fromEntries([
      ...COLORS.flatMap((color, index) => [index + 1, color[0]].map((key) => [key, () => act({ color })])),
      ...DIRECTIONS.map((direction) => [`arrow${direction}`, () => act({ direction })]),
    ]),
    backspace: undo,
    escape: clear,
  };
  useKeys(live ? keys : {});

  return (
    <>
      <TaskBar round={round} puzzle={puzzle} />
      <Board
        ref={board}
        puzzle={puzzle}
        played={{ ...played, solved: played.solved && round.open }}
        selected={live && round.open ? selected : undefined}
        bumps={attempt.bumps}
        deadline={round.deadline}
        onIntent={live ? act : undefined}
      />
      <div className="rr-desk" ref={deskRef}>
        <section className="rr-card ph-panel" aria-label="Your moves" tabIndex={-1}>
          {live && (
            <Controls
              selected={selected}
              open={played.solved ? [] : openSteps(puzzle.board.walls, played.robots, selected)}
              started={moves.length > 0}
              solved={submits}
              onIntent={act}
              onUndo={undo}
              onClear={clear}
            />
          )}
          {moves.length > 0 ? <MoveList moves={moves} /> : live && <Primer />}
          {live && played.solved && round.open && !practice && (
            <Outlook moves={moves.length} seated={seated} />
          )}
        </section>
        {live && practice && <Practice round={round.number} onMoved={revealBoard} />}
        <Standings standings={round.standings} onMoved={revealBoard} />
        <LastRound />
        {live && <SpokenWalls puzzle={puzzle} robots={played.robots} selected={selected} />}
      </div>
    </>
  );
}

function describe({ selected, bumps }: Attempt, { steps, robots, solved }: Played): string {
  if (solved) return `Solved in ${count(steps.length, "move")}.`;
  const where = `${capital(selected)} is at ${place(squareOf(robots, selected))}.`;
  return `${bumps ? "Blocked. " : ""}${where} ${count(steps.length, "move")} so far.`;
}

function Primer() {
  return (
    <p className="rr-primer ph-muted">
      <span className="rr-by-touch">Swipe a robot.</span>
      <span className="rr-by-keys">Pick a robot and send it off.</span> It slides until a wall or another
      robot stops it. Fewest moves wins.
    </p>
  );
}

/** What became of the solution on the board. */
function Outlook({ moves, seated }: { moves: number; seated: boolean }) {
  const text = useSelect(({ round: { standings } }, you) => {
    const own = standings.find((each) => each.player === you);
    if (!seated) return "Solved! You are watching, so it does not count.";
    if (!own) return "Solved! Sending…";
    if (!own.scores) return "Solved, but one robot alone needs more moves to score.";
    if (own.moves < moves) return `Solved. Your best is still ${own.moves}.`;
    return own === standings[0] ? "You lead! Is there a shorter way?" : "Solved, but not the best yet.";
  });
  return <p className="rr-outlook ph-good">{text}</p>;
}
