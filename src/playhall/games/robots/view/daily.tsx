/** The daily puzzle: its cover, the player's attempt, and the answer once the day is over. */
import {
  Button,
  chime,
  classes,
  Icon,
  SoundSwitch,
  Spinner,
  t,
  tn,
  useAnnounce,
  useClock,
  useSlice,
} from "playhall";
import { type Ref, useEffect, useMemo, useReducer, useRef } from "react";
import { Figure, Robot } from "./art";
import { TaskFigures } from "./bar";
import { Board } from "./board";
import { Controls, MoveList } from "./controls";
import { DayBoard, placeOf, type Ranking, useRanking } from "./day-board";
import { EarlierDays, Streak, YourDay } from "./diary";
import { useFocusHandover } from "./focus";
import { Help } from "./help";
import { Replay } from "./replay";
import { Retry } from "./review";
import { COLORS, openSteps, play } from "./sliding";
import { Primer } from "./solving";
import {
  type Attempt,
  type AttemptAction,
  attemptWith,
  showingSlice,
  steer,
  useSelect,
  useSession,
} from "./state";
import { useSteering } from "./steering";
import type { Daily, Puzzle } from "./types";
import { SpokenWalls } from "./walls";
import { dayName, describe, duration, positions, shortTask, task } from "./words";

const BEST_HERTZ = [523, 659, 784, 1047, 1319];

export function DailyView() {
  const daily = useSelect((state) => state.daily);
  // After midnight, the board is that of the day whose answer is on show.
  const over = !daily.puzzle && daily.ended in daily.days;
  const day = over ? daily.ended : daily.day;
  const ranking = useRanking(day, daily.days[day]?.moves);
  return (
    <div className="rr rr-daily">
      <Stage daily={daily} over={over} ranking={ranking} />
      <div className="rr-social">
        <DayBoard day={day} ranking={ranking} />
        {daily.day && <EarlierDays daily={daily} />}
        <div className="rr-tools">
          <Help />
          <SoundSwitch />
        </div>
      </div>
    </div>
  );
}

interface StageProps {
  daily: Daily;
  ranking: Ranking | null;
}

function Stage({ daily, over, ranking }: StageProps & { over: boolean }) {
  const { send } = useSession();
  const last = useSelect((state) => state.review.last);
  const line = useSelect((state) => state.line);
  const showing = useSlice(showingSlice);
  const deskRef = useFocusHandover();
  const { day, puzzle, ended } = daily;
  const open = () => send("OpenDaily", { day });
  const own = daily.days[ended]?.moves;
  const count = last?.optimal.length ?? 0;
  const heading = over ? t("{day} is over", { day: dayName(ended) }) : "";
  const answer = tn("Shortest: {count} move.", "Shortest: {count} moves.", { count });
  useAnnounce(over && `${heading}. ${answer}`);
  if (puzzle) return <Today key={day} daily={daily} puzzle={puzzle} ranking={ranking} deskRef={deskRef} />;
  if (!(over && last)) return <Cover daily={daily} open={open} />;
  if (showing.line === "retry") return <Retry result={last} line={line} deskRef={deskRef} />;
  const yours = own === count ? t("You found it!") : own ? t("You took {moves}.", { moves: own }) : "";
  const ending = { heading, text: `${answer} ${yours}`, label: t("Start today's puzzle"), proceed: open };
  return <Replay result={last} showing={showing} intermission={false} deskRef={deskRef} ending={ending} />;
}

/** Whoever has just asked for the puzzle gets it at once. Nobody else's clock starts unasked. */
function Cover({ daily, open }: { daily: Daily; open(): void }) {
  const { send, live } = useSession();
  const seated = useSelect(({ members }, you) => members.seats.includes(you));
  const owner = useSelect(({ members }, you) => members.people[you]?.owner);
  const { day, ready, ended } = daily;
  const asked = live && seated && owner && !ended;
  useEffect(() => {
    if (asked && ready && !document.hidden) send("OpenDaily", { day });
  }, [asked, ready, day, send]);
  return (
    <section className="rr-cover ph-panel" aria-label={t("Daily puzzle")}>
      <span className="rr-parade">
        {COLORS.map((color) => (
          <Figure key={color}>
            <Robot color={color} />
          </Figure>
        ))}
      </span>
      <h2>{day ? dayName(day, { weekday: "long", day: "numeric", month: "long" }) : t("Daily puzzle")}</h2>
      <p className="ph-muted">{t("One puzzle for everyone. Your clock starts when you see it.")}</p>
      {daily.streak > 0 && <Streak days={daily.streak} />}
      {ready ? (
        <Button once kind="primary" icon="play" disabled={!seated} onClick={open}>
          {t("Start")}
        </Button>
      ) : (
        <Spinner label={t("Winding up the robots")} />
      )}
    </section>
  );
}

function Today(props: StageProps & { puzzle: Puzzle; deskRef: Ref<HTMLDivElement> }) {
  const { daily, puzzle, ranking, deskRef } = props;
  const { day } = daily;
  const { send, live } = useSession();
  const seated = useSelect(({ members }, you) => members.seats.includes(you));
  const [attempt, dispatch] = useReducer(
    (before: Attempt, action: AttemptAction) => steer(puzzle, before, action),
    attemptWith(0, puzzle, []),
  );
  const { moves, selected, bumps } = attempt;
  const played = useMemo(() => play(puzzle, moves), [puzzle, moves]);
  const steering = useSteering(dispatch);
  const effort = daily.days[day];
  const best = effort?.moves;
  const submits = played.solved && seated && live;
  useEffect(() => {
    if (submits) send("SubmitDaily", { day, moves });
  }, [submits, send, day, moves]);
  const heard = useRef(best);
  useEffect(() => {
    if (best !== heard.current) chime(BEST_HERTZ);
    heard.current = best;
  }, [best]);
  useAnnounce(`${task(puzzle)} ${positions(puzzle.robots)}`);
  useAnnounce(moves.length + bumps > 0 && describe(attempt, played));

  const counted = best && best <= moves.length;
  const place = ranking?.you && placeOf(ranking.you.rank, ranking.players);
  const outlook = !seated
    ? t("You are watching, so it does not count.")
    : !counted
      ? t("Sending…")
      : best < moves.length
        ? t("Your best is still {moves}.", { moves: best })
        : (place ?? t("Is there a shorter way?"));
  const progress = best
    ? tn("Your best: {count} move", "Your best: {count} moves", { count: best })
    : dayName(day);
  return (
    <>
      <div className={classes("rr-bar ph-panel", played.solved && "rr-verdict")}>
        {played.solved ? <Icon name="crown" /> : <TaskFigures puzzle={puzzle} />}
        <div className="rr-headline">
          <h2>{played.solved ? t("Solved in {moves}!", { moves: moves.length }) : shortTask(puzzle)}</h2>
          <p>{played.solved ? outlook : progress}</p>
        </div>
        <Clock
          from={daily.started_at}
          stopped={played.solved && best === moves.length ? effort?.seconds : undefined}
        />
      </div>
      <Board
        puzzle={puzzle}
        played={played}
        selected={selected}
        bumps={bumps}
        onIntent={live ? steering.onIntent : undefined}
      />
      <div className="rr-desk" ref={deskRef}>
        <section className="rr-card ph-panel" aria-label={t("Your moves")} tabIndex={-1}>
          {played.solved && counted ? (
            <YourDay daily={daily} ranking={ranking} onAgain={steering.onClear} />
          ) : (
            <Controls
              selected={selected}
              open={played.solved ? [] : openSteps(puzzle.board.walls, played.robots, selected)}
              started={moves.length > 0}
              solved={submits}
              {...steering}
            />
          )}
          {moves.length > 0 ? <MoveList moves={moves} /> : !best && <Primer />}
        </section>
        {best && !(played.solved && counted) && (
          <div className="rr-card ph-panel">
            <YourDay daily={daily} ranking={ranking} />
          </div>
        )}
        <SpokenWalls puzzle={puzzle} robots={played.robots} selected={selected} />
      </div>
    </>
  );
}

function Clock({ from, stopped }: { from: number; stopped?: number }) {
  const seconds = useClock((now) => stopped ?? Math.floor(now - from));
  return (
    <span className="rr-clock" role="timer" aria-label={t("Time so far")}>
      {duration(seconds)}
    </span>
  );
}
