/** The room's typed hooks, and what this tab alone knows: its attempt, and the replay that it shows. */
import { clientSlice, hooksFor, useClock, useSlice } from "playhall";
import { type Color, play, targetOf } from "./sliding";
import type { Game, Move, Round } from "./types";

export const { useSelect, useSend, useSession, useAction } = hooksFor<Game>();

export const MOVES_MAX = 200;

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

/** A new round begins with no moves, and with the goal's robot selected. */
export function attemptIn(round: Round, attempt: Attempt | null): Attempt {
  if (round.open && attempt?.round === round.number) return attempt;
  const selected = round.puzzle ? targetOf(round.puzzle).color : "red";
  return { round: round.number, moves: [], selected, bumps: 0 };
}

export const attemptSlice = clientSlice<Attempt | null, AttemptAction, Game>(
  "attempt",
  null,
  (value, action, { state: { round } }) => {
    if (!round.puzzle || !round.open) return null;
    const attempt = { ...attemptIn(round, value), bumps: 0 };
    const { moves, selected } = attempt;
    switch (action.name) {
      case "RobotSelected":
        return { ...attempt, selected: action.args };
      case "MoveTried": {
        const longer = [...moves, { color: selected, direction: action.args }];
        const moved = play(round.puzzle, longer).steps.length === longer.length;
        if (moved && longer.length <= MOVES_MAX && !play(round.puzzle, moves).solved)
          return { ...attempt, moves: longer };
        return { ...attempt, bumps: (value?.bumps ?? 0) + 1 };
      }
      case "MoveUndone":
        return { ...attempt, moves: moves.slice(0, -1), selected: moves.at(-1)?.color ?? selected };
      case "MovesLoaded":
        return { ...attempt, moves: action.args, selected: action.args.at(-1)?.color ?? selected };
      default:
        return value;
    }
  },
);

export interface Showing {
  /** The last finished round that this tab knows of. */
  known: number | null;
  /** It saw that round end. */
  witnessed: boolean;
  /** The line that the player asked to see. */
  line: "best" | "optimal" | null;
  /** Rises each time that a line is played from its start. */
  take: number;
}

export type ShowingAction = { name: "LineShown"; args: Showing["line"] };

export const showingSlice = clientSlice<Showing, ShowingAction, Game>(
  "showing",
  { known: null, witnessed: false, line: null, take: 0 },
  (value, action, { state }) => {
    if (action.name === "LineShown") return { ...value, line: action.args, take: value.take + 1 };
    const { last } = state.review;
    const known = last?.number ?? 0;
    if (state.settings.practice && action.name === "Dealt") return { ...value, known, line: null };
    if (known === value.known) return value;
    const witnessed = value.known !== null && known > value.known;
    return { known, witnessed, line: null, take: value.take + 1 };
  },
);

/** Whether the winning moves are being played. The room's clock ends that on all screens at once. */
export function useIntermission(): boolean {
  const startsAt = useSelect((state) => state.round.started_at);
  const { witnessed } = useSlice(showingSlice);
  const { live } = useSession();
  // Times on the wire are rounded. A round's recording does not open with the end of the one before.
  return useClock((now) => now < startsAt - 0.01) && (live || witnessed);
}
