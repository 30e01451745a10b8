/** The room's typed hooks, and what this tab alone knows: its attempt, and the replay that it shows. */
import { clientSlice, hooksFor, useClock, useSlice } from "playhall";
import { type Color, play, targetOf } from "./sliding";
import type { Game, Move, Puzzle, Round, Settings } from "./types";

export const { useSelect, useSend, useSession, useAction } = hooksFor<Game>();

const MOVES_MAX = 200;

export const followsPlayer = ({ practice, difficulty }: Settings): boolean =>
  practice && difficulty === "any";

export interface Attempt {
  round: number;
  moves: readonly Move[];
  selected: Color;
  /** How many moves in a row were blocked. */
  bumps: number;
}

export type AttemptAction =
  | { name: "RobotSelected"; args: Color }
  | { name: "MoveTried"; args: Move["direction"] }
  | { name: "MovesLoaded"; args: readonly Move[] }
  | { name: "MoveUndone" };

export const attemptWith = (round: number, puzzle: Puzzle | null, moves: readonly Move[]): Attempt => ({
  round,
  moves,
  selected: moves.at(-1)?.color ?? (puzzle ? targetOf(puzzle).color : "red"),
  bumps: 0,
});

/** A new round begins with no moves, and with the goal's robot selected. */
export function attemptIn(round: Round, attempt: Attempt | null): Attempt {
  if (round.open && attempt?.round === round.number) return attempt;
  return attemptWith(round.number, round.puzzle, []);
}

export function steer(puzzle: Puzzle, before: Attempt, action: AttemptAction): Attempt {
  const attempt = { ...before, bumps: 0 };
  const { moves, selected } = attempt;
  switch (action.name) {
    case "RobotSelected":
      return { ...attempt, selected: action.args };
    case "MoveTried": {
      const longer = [...moves, { color: selected, direction: action.args }];
      const moved = play(puzzle, longer).steps.length === longer.length;
      if (moved && longer.length <= MOVES_MAX && !play(puzzle, moves).solved)
        return { ...attempt, moves: longer };
      return { ...attempt, bumps: before.bumps + 1 };
    }
    case "MoveUndone":
      return { ...attempt, moves: moves.slice(0, -1), selected: moves.at(-1)?.color ?? selected };
    case "MovesLoaded":
      return { ...attempt, moves: action.args, selected: action.args.at(-1)?.color ?? selected };
  }
}

/** The attempt outlasts its round, so that the review can examine it. */
export const attemptSlice = clientSlice<Attempt | null, AttemptAction, Game>(
  "attempt",
  null,
  (value, action, { state: { round, notebook } }) => {
    if (!round.puzzle || !round.open) return value;
    switch (action.name) {
      case "RobotSelected":
      case "MoveTried":
      case "MoveUndone":
      case "MovesLoaded":
        return steer(round.puzzle, attemptIn(round, value), action);
      case "Welcomed":
      case "Noted": {
        // A reload brings the hinted moves back. A reconnection must not replace the player's own.
        const resumed = action.name === "Welcomed" && value?.round === round.number;
        if (resumed || notebook.hint_moves.length === 0) return value;
        // The last move is left for the player to make.
        const hinted = notebook.hint_moves.slice(0, (notebook.hint_length ?? 1) - 1);
        return attemptWith(round.number, round.puzzle, hinted);
      }
      default:
        return value;
    }
  },
);

export interface Showing {
  /** The last finished round that this tab knows of. */
  known: number | null;
  /** When it saw that round end, if it did. */
  endedAt: number | null;
  /** The line that the player asked to see, or to try again from where it went astray. */
  line: "best" | "optimal" | "mine" | "retry" | null;
  /** Rises each time that a line is played from its start. */
  take: number;
}

export type ShowingAction = { name: "LineShown"; args: Showing["line"] };

export const showingSlice = clientSlice<Showing, ShowingAction, Game>(
  "showing",
  { known: null, endedAt: null, line: null, take: 0 },
  (value, action, { state, at }) => {
    if (action.name === "LineShown") return { ...value, line: action.args, take: value.take + 1 };
    const { last } = state.review;
    const known = last?.number ?? 0;
    if (state.settings.practice && action.name === "Dealt") return { ...value, known, line: null };
    if (known === value.known) return value;
    const endedAt = value.known !== null && known > value.known ? at : null;
    return { known, endedAt, line: null, take: value.take + 1 };
  },
);

/** Whether the winning moves are being played. The room's clock ends that on all screens at once. */
export function useIntermission(): boolean {
  const startsAt = useSelect((state) => state.round.started_at);
  const { endedAt } = useSlice(showingSlice);
  const { live } = useSession();
  return useClock((now) => {
    // Times on the wire are rounded.
    const pausing = now < startsAt - 0.01;
    if (live) return pausing;
    // A round's recording does not open with the end of the one before. It closes with its own end,
    // also where a skip deals the next round in the same instant.
    return endedAt !== null && (pausing || now === endedAt);
  });
}
