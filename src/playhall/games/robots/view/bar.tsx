/** The line above the board: what to do, who leads, and the clock. */
import { classes, formatSeconds, useClock } from "playhall";
import { Figure, GoalPlate, Robot } from "./art";
import { targetOf } from "./sliding";
import { useSelect } from "./state";
import type { Puzzle, Round } from "./types";
import { capital, count } from "./words";

const URGENT_SECONDS = 10;

export function TaskBar({ round, puzzle }: { round: Round; puzzle: Puzzle }) {
  const target = targetOf(puzzle);
  const leader = round.standings[0];
  const leads = useSelect((_, you) => leader?.player === you);
  return (
    <div className={classes("rr-bar ph-panel", leader && "rr-racing")}>
      <span className="rr-pair">
        <Figure>
          <Robot color={target.color} looks="right" />
        </Figure>
        <Figure>
          <GoalPlate goal={target} active />
        </Figure>
      </span>
      <div className="rr-headline">
        <h2>{round.open ? `${capital(target.color)} to the ${target.shape}` : "Next puzzle…"}</h2>
        {leader ? (
          <p>
            <bdi>{leads ? "You" : leader.name}</bdi>
            <span>
              {leads ? " lead: " : " leads: "}
              <b>{count(leader.moves, "move")}</b>
            </span>
          </p>
        ) : (
          <p>Round {round.number}</p>
        )}
      </div>
      <RoundClock round={round} />
    </div>
  );
}

/** Counts up until the first solution, and down from then on. */
export function RoundClock({ round: { deadline, started_at } }: { round: Round }) {
  const seconds = useClock((now) =>
    deadline === null ? Math.floor(now - started_at) : Math.ceil(deadline - now),
  );
  const urgent = deadline !== null && seconds <= URGENT_SECONDS;
  return (
    <span
      className={classes("rr-clock", deadline !== null && "rr-down", urgent && "rr-urgent")}
      role="timer"
      aria-label={deadline === null ? "Time so far" : "Time left"}
    >
      {formatSeconds(seconds)}
    </span>
  );
}
