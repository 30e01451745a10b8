/** The line above the board: what to do, who leads, and the clock. */
import { classes, formatSeconds, Icon, t, useClock } from "playhall";
import { Figure, GoalPlate, ICONS, Robot } from "./art";
import { targetOf } from "./sliding";
import { followsPlayer, useSelect } from "./state";
import type { Puzzle, Round, Standing } from "./types";
import { dayName, moveCount, NO_SCORE, newestHint, shortTask } from "./words";

const URGENT_SECONDS = 10;

export function TaskBar({ round, puzzle }: { round: Round; puzzle: Puzzle }) {
  const leader = round.standings[0];
  return (
    <div className={classes("rr-bar ph-panel", leader && "rr-racing")}>
      <TaskFigures puzzle={puzzle} />
      <div className="rr-headline">
        <h2>{round.open ? shortTask(puzzle) : t("Next puzzle…")}</h2>
        <p>
          {puzzle.must_turn && round.open && (
            <em className="rr-rule">
              <Icon path={ICONS.turn} />
              <span className={leader && "ph-hidden"}>{t("must turn")}</span>
            </em>
          )}
          {leader ? <Lead leader={leader} /> : <Progress round={round.number} />}
        </p>
      </div>
      <RoundClock round={round} />
    </div>
  );
}

export function TaskFigures({ puzzle }: { puzzle: Puzzle }) {
  const target = targetOf(puzzle);
  return (
    <span className="rr-pair">
      {!puzzle.any_robot && (
        <Figure>
          <Robot color={target.color} looks="right" />
        </Figure>
      )}
      <Figure>
        <GoalPlate goal={target} active />
      </Figure>
    </span>
  );
}

/** A solution that cannot score is no number to beat: any that can score passes it, however long. */
function Lead({ leader }: { leader: Standing }) {
  const yours = useSelect((_, you) => leader.player === you);
  if (!leader.scores) return <span>{NO_SCORE}</span>;
  const moves = <b key="moves">{moveCount(leader.moves)}</b>;
  if (yours) return <span>{t("You lead: {moves}", { moves })}</span>;
  // The name stands apart, since it alone is cut short when the bar is full.
  return (
    <>
      <bdi>{leader.name}</bdi>
      <span> {t("leads: {moves}", { moves })}</span>
    </>
  );
}

/** The newest hint is repeated here, where a phone shows it beside the board. */
function Progress({ round }: { round: number }) {
  const hint = useSelect((state) => newestHint(state.notebook));
  const level = useSelect(({ settings, skill }) => followsPlayer(settings) && skill.level);
  const day = useSelect(({ settings }) => round === 1 && settings.day);
  if (hint) return <b>{hint}</b>;
  if (day) return <span>{dayName(day)}</span>;
  return (
    <span>
      {level ? t("Round {round} · level {level}", { round, level }) : t("Round {round}", { round })}
    </span>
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
      aria-label={deadline === null ? t("Time so far") : t("Time left")}
    >
      {formatSeconds(seconds)}
    </span>
  );
}
