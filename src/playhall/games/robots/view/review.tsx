/** Where the player's own line left every shortest one, and another try from there. */
import { Button, Icon, t, tn, useAnnounce, useDispatch, useKeys, useSlice } from "playhall";
import { type Ref, useReducer } from "react";
import { RoundClock } from "./bar";
import { Board } from "./board";
import { Controls, MoveList, TurnOwed } from "./controls";
import { reveal } from "./focus";
import { openSteps, play } from "./sliding";
import {
  type Attempt,
  type AttemptAction,
  attemptSlice,
  attemptWith,
  type Showing,
  type ShowingAction,
  steer,
  useAction,
  useSelect,
  useSession,
} from "./state";
import { useSteering } from "./steering";
import type { Line, Result } from "./types";
import { SpokenWalls } from "./walls";
import { dayName, describe, detour, task } from "./words";

/** The room knows only solutions. Someone who found none sends what was on their board at the end. */
export function useUnfinishedLine(): void {
  const { send, store, live } = useSession();
  const attempt = useSlice(attemptSlice);
  useAction("RoundEnded", (ended) => {
    const { state, you } = store.snapshot();
    if (!live || !attempt?.moves.length || attempt.round !== ended?.result.number) return;
    if (state.line.moves.length === 0 && state.members.seats.includes(you))
      send("Examine", { round: attempt.round, moves: attempt.moves }, { quiet: true });
  });
}

/** The number of the move that left every shortest way, if one did. */
export const strayOf = ({ moves, kept, shortest }: Line): number | undefined =>
  kept !== null && kept < Math.min(moves.length, shortest.length) ? kept + 1 : undefined;

export function Detour({ shown, show }: { shown: boolean; show(line: Showing["line"]): void }) {
  const line = useSelect((state) => state.line);
  const text = detour(line);
  useAnnounce(line.examined && text);
  if (!text) return null;
  return (
    <div className="rr-detour">
      <p>{text}</p>
      {line.kept !== null && (
        <div className="rr-pair-of-buttons">
          <Button small aria-pressed={shown} onClick={() => show("mine")}>
            {t("Show me")}
          </Button>
          <Button small onClick={() => show("retry")}>
            {t("Try from move {number}", { number: line.kept + 1 })}
          </Button>
        </div>
      )}
    </div>
  );
}

interface RetryProps {
  result: Result;
  line: Line;
  deskRef: Ref<HTMLDivElement>;
}

/** It stays in this tab and counts for nothing, so it also works while the next round is on. */
export function Retry({ result: { number, puzzle }, line, deskRef }: RetryProps) {
  const show = useDispatch<ShowingAction>();
  const round = useSelect((state) => state.round);
  const day = useSelect((state) => state.daily.ended);
  const name = day ? dayName(day) : t("Round {round}", { round: number });
  const start = line.moves.slice(0, line.kept ?? 0);
  const [attempt, dispatch] = useReducer(
    (before: Attempt, action: AttemptAction) => steer(puzzle, before, action),
    attemptWith(number, puzzle, start),
  );
  const { moves, selected, bumps } = attempt;
  const played = play(puzzle, moves);
  const steering = useSteering(dispatch, start);
  const back = () => show({ name: "LineShown", args: "mine" });
  const least = line.shortest.length;
  const outcome =
    moves.length === least ? t("A shortest way!") : t("Solved in {length}.", { length: moves.length });
  useKeys({ n: back });
  useAnnounce(task(puzzle));
  useAnnounce(describe(attempt, played));
  return (
    <>
      <div className="rr-bar rr-verdict ph-panel" ref={reveal}>
        <Icon name="again" />
        <div className="rr-headline">
          <h2>
            {played.solved
              ? outcome
              : t("{puzzle}, from move {number}", { puzzle: name, number: start.length + 1 })}
          </h2>
          <p>{tn("It can be done in {count} move.", "It can be done in {count} moves.", { count: least })}</p>
        </div>
        {round.deadline !== null && <RoundClock round={round} />}
      </div>
      <Board puzzle={puzzle} played={played} selected={selected} bumps={bumps} onIntent={steering.onIntent} />
      <div className="rr-desk" ref={deskRef}>
        <section
          className="rr-card ph-panel"
          aria-label={day ? t("Another try") : t("Another try at round {round}", { round: number })}
          tabIndex={-1}
        >
          <Controls
            selected={selected}
            open={played.solved ? [] : openSteps(puzzle.board.walls, played.robots, selected)}
            started={moves.length > 0}
            solved={false}
            {...steering}
          />
          <div className="rr-pair-of-buttons">
            <Button onClick={() => dispatch({ name: "MovesLoaded", args: line.shortest })}>
              {t("Show the rest")}
            </Button>
            <Button kind="primary" aria-keyshortcuts="n" title={t("Key: N")} onClick={back}>
              {t("Done")}
            </Button>
          </div>
          <TurnOwed played={played} />
          <MoveList moves={moves} />
        </section>
        <SpokenWalls puzzle={puzzle} robots={played.robots} selected={selected} />
      </div>
    </>
  );
}
