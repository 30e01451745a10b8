/** A round in progress: the task, the board and the player's own attempt. */
import { t, useAnnounce, useDispatch, useSlice } from "playhall";
import { type Ref, useEffect, useMemo, useRef } from "react";
import { TaskBar } from "./bar";
import { Board } from "./board";
import { Controls, MoveList, TurnOwed } from "./controls";
import { HintButton, Practice } from "./practice";
import { openSteps, play, robotsIn } from "./sliding";
import { LastRound, Standings } from "./standings";
import { type AttemptAction, attemptIn, attemptSlice, useSelect, useSession } from "./state";
import { useSteering } from "./steering";
import type { Move, Puzzle, Round } from "./types";
import { SpokenWalls } from "./walls";
import { describe } from "./words";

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

  const steering = useSteering(dispatch);
  // On a phone, the panels that move robots are a screen below them.
  const revealBoard = () => board.current?.scrollIntoView({ block: "nearest" });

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
        onIntent={live ? steering.onIntent : undefined}
      />
      <div className="rr-desk" ref={deskRef}>
        <section className="rr-card ph-panel" aria-label={t("Your moves")} tabIndex={-1}>
          {live && (
            <Controls
              selected={selected}
              open={played.solved ? [] : openSteps(puzzle.board.walls, played.robots, selected)}
              started={moves.length > 0}
              solved={submits}
              {...steering}
            >
              {practice && <HintButton round={round.number} onMoved={revealBoard} />}
            </Controls>
          )}
          <TurnOwed played={played} />
          {moves.length > 0 ? <MoveList moves={moves} /> : live && <Primer />}
          {live && played.solved && round.open && !practice && <Outlook moves={moves} seated={seated} />}
        </section>
        {live && practice && <Practice round={round.number} />}
        <Standings standings={round.standings} onMoved={revealBoard} />
        <LastRound />
        {live && <SpokenWalls puzzle={puzzle} robots={played.robots} selected={selected} />}
      </div>
    </>
  );
}

export function Primer() {
  return (
    <p className="rr-primer ph-muted">
      <span className="rr-by-touch">{t("Swipe a robot.")}</span>
      <span className="rr-by-keys">{t("Pick a robot and send it off.")}</span>{" "}
      {t("It slides until a wall or another robot stops it. Fewest moves wins.")}
    </p>
  );
}

/** What became of the solution on the board. */
function Outlook({ moves, seated }: { moves: readonly Move[]; seated: boolean }) {
  const text = useSelect(({ round: { standings }, settings }, you) => {
    const own = standings.find((each) => each.player === you);
    if (!seated) return t("Solved! You are watching, so it does not count.");
    if (!own) return t("Solved! Sending…");
    if (robotsIn(moves) === 1 && moves.length < settings.min_moves)
      return t("Solved, but one robot alone needs {least} moves to score.", { least: settings.min_moves });
    if (!own.scores)
      return own.moves === moves.length
        ? t("Solved, but too short to score when you sent it.")
        : t("Solved! Sending…");
    if (own.moves < moves.length) return t("Solved. Your best is still {length}.", { length: own.moves });
    return own === standings[0] ? t("You lead! Is there a shorter way?") : t("Solved, but not the best yet.");
  });
  return <p className="rr-outlook ph-good">{text}</p>;
}
