/** A finished round: the winning moves or the shortest ones, played on its board. */
import { Button, Icon, Rewatch, t, useCountdown, useDispatch, useKeys, usePage, useYou } from "playhall";
import { type Ref, useEffect, useState } from "react";
import { ICONS } from "./art";
import { RoundClock } from "./bar";
import { Board } from "./board";
import { MoveList } from "./controls";
import { reveal, takeIdleFocus } from "./focus";
import { Detour, strayOf } from "./review";
import { play } from "./sliding";
import { type Showing, type ShowingAction, useSelect, useSession } from "./state";
import type { Result } from "./types";
import { comparison, verdict } from "./words";

const FIRST_MOVE_MS = 500;
const MOVE_MS = 520;
/** A long line is played faster between rounds, to fit `SHOW_SECONDS` in rules.py. */
const BRIEF_LINE_MS = 2200;

interface ReplayProps {
  result: Result;
  showing: Showing;
  /** The next round has yet to start, so there is nothing to go on to. */
  intermission: boolean;
  deskRef: Ref<HTMLDivElement>;
  /** For a puzzle that was no round: the words above the board, and the way on. */
  ending?: { heading: string; text: string; label: string; proceed(): void };
}

export function Replay({ result, showing, intermission, deskRef, ending }: ReplayProps) {
  const you = useYou();
  const { send, live } = useSession();
  const { share } = usePage();
  const dispatch = useDispatch<ShowingAction>();
  const round = useSelect((state) => state.round);
  const { resting } = round;
  const practice = useSelect((state) => state.settings.practice || state.settings.daily);
  const line = showing.line ?? (result.best ? "best" : "optimal");
  const own = useSelect((state) => state.line);
  const yours = result.best?.player === you;
  const moves = line === "best" ? result.moves : line === "optimal" ? result.optimal : own.moves;
  const stray = line === "mine" || (line === "best" && yours) ? strayOf(own) : undefined;
  const show = (args: Showing["line"]) => dispatch({ name: "LineShown", args });
  // Whoever has just made these moves need not watch them again.
  const justMade = resting && showing.line === null && yours;
  const brief = intermission && live && showing.line === null;
  const pace = brief ? Math.min(MOVE_MS, BRIEF_LINE_MS / moves.length) : MOVE_MS;
  const pauseAt = (line === "mine" && stray) || moves.length;
  const [made, stepBy] = usePlayback(showing.take, moves.length, pauseAt, pace, justMade);
  const next = Math.max(round.number, result.number + 1);

  const proceed = ending?.proceed ?? (() => (resting ? send("Continue", {}) : brief || show(null)));
  // Keys that were meant for the round that has just ended must not disturb its replay.
  const byKey = (step: number) => () => brief || stepBy(step);
  const keys = {
    escape: resting || ending ? undefined : proceed,
    n: proceed,
    arrowleft: byKey(-1),
    arrowright: byKey(1),
    arrowup: byKey(0),
    arrowdown: byKey(0),
  };
  useKeys(live ? keys : {});

  const lineButton = (which: "best" | "optimal", label: string, length: number) => (
    <Button icon="play" aria-pressed={line === which} onClick={() => show(which)}>
      {label}: {length}
    </Button>
  );
  return (
    <>
      <div className="rr-bar rr-verdict ph-panel" ref={live ? reveal : undefined}>
        <Icon name={result.best?.scores ? "crown" : "eye"} />
        <div className="rr-headline">
          <h2>{ending?.heading ?? verdict(result, you, practice)}</h2>
          <p>{ending?.text ?? comparison(result)}</p>
        </div>
        {round.deadline !== null && <RoundClock round={round} />}
      </div>
      <Board puzzle={result.puzzle} played={play(result.puzzle, moves.slice(0, made))} stray={stray} />
      <div className="rr-desk" ref={deskRef}>
        <section
          className="rr-card rr-replay ph-panel"
          aria-label={ending ? t("Replay") : t("Replay of round {number}", { number: result.number })}
          tabIndex={-1}
        >
          <div className="rr-pair-of-buttons">
            {result.best &&
              lineButton(
                "best",
                practice ? (yours ? t("Yours") : t("Theirs")) : result.best.scores ? t("Winner") : t("Best"),
                result.moves.length,
              )}
            {lineButton("optimal", t("Shortest"), result.optimal.length)}
          </div>
          <div className="rr-pair-of-buttons" hidden={!live && (resting || intermission)}>
            {resting && (
              <Button once icon="again" onClick={() => send("Continue", { again: true })}>
                {t("Try again")}
              </Button>
            )}
            {intermission ? (
              <Upcoming round={next} at={round.started_at} />
            ) : (
              <Button
                once
                kind="primary"
                aria-keyshortcuts="n"
                title={t("Key: N")}
                ref={resting && live ? takeIdleFocus : undefined}
                onClick={proceed}
              >
                {ending?.label ?? (resting ? t("Next puzzle") : t("On to round {round}", { round: next }))}
              </Button>
            )}
          </div>
          {live && !brief && <Detour shown={line === "mine"} show={show} />}
          <MoveList moves={moves} made={made} stray={stray} />
          <div className="ph-row">
            <Button small aria-label={t("A move back")} disabled={brief} onClick={() => stepBy(-1)}>
              <Icon path={ICONS.left} />
            </Button>
            <Button small aria-label={t("A move on")} disabled={brief} onClick={() => stepBy(1)}>
              <Icon path={ICONS.right} />
            </Button>
            <Button small icon="link" onClick={() => share(`new/robots?practice=true&puzzle=${result.code}`)}>
              {t("Share puzzle")}
            </Button>
          </div>
        </section>
        {!ending && <Rewatch round={result.number} />}
      </div>
    </>
  );
}

function Upcoming({ round, at }: { round: number; at: number }) {
  return (
    <p className="rr-upcoming">
      {t("Round {round} starts in {seconds}", { round, seconds: <b key="seconds">{useCountdown(at)}</b> })}
    </p>
  );
}

/** How many of the moves have been made, and a function that takes over from the automatic play. */
function usePlayback(
  take: number,
  length: number,
  pauseAt: number,
  pace: number,
  atEnd: boolean,
): [number, (by: number) => void] {
  const [last, setLast] = useState({ take, made: atEnd ? length : 0, running: true });
  const { made, running } = last.take === take ? last : { made: 0, running: true };
  useEffect(() => {
    if (!running || made >= pauseAt) return;
    const timer = setTimeout(() => setLast({ take, made: made + 1, running }), made ? pace : FIRST_MOVE_MS);
    return () => clearTimeout(timer);
  }, [take, made, running, pauseAt, pace]);
  return [made, (by) => setLast({ take, made: Math.max(0, Math.min(length, made + by)), running: false })];
}
