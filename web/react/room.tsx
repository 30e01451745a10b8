/** Hooks that read and drive the room that a view is in. */
import {
  createContext,
  useCallback,
  useContext,
  useEffect,
  useMemo,
  useReducer,
  useSyncExternalStore,
} from "react";
import type { Action, AnyGame, ClientSlice, GameTypes, Members, Send, Session, Snapshot } from "../client";
import { useLatest } from "./latest";

export const SessionContext = createContext<Session | null>(null);

/** The room itself, which never causes a render: for event handlers and frame loops. */
export function useSession<G extends GameTypes = AnyGame>(): Session<G> {
  const session = useContext(SessionContext);
  if (!session) throw new Error("Playhall's hooks work inside a game's view, or under <GameView>.");
  return session as unknown as Session<G>;
}

export interface Room<G extends GameTypes> extends Snapshot<G> {
  game: string;
  room: string;
  members: Members;
  seated: boolean;
  send: Send<G>;
}

/** Everything about the room. Renders on every change. */
export function useRoom<G extends GameTypes = AnyGame>(): Room<G> {
  const { game, room, store, send } = useSession<G>();
  const snapshot = useSyncExternalStore(store.subscribe, store.snapshot);
  const { members } = snapshot.state as AnyGame["state"];
  return { ...snapshot, game, room, send, members, seated: members.seats.includes(snapshot.you) };
}

/** Part of the state. Renders only when that part is another value (by `Object.is`). */
export function useSelect<State, Part>(select: (state: State, you: string) => Part): Part {
  const { store } = useSession();
  const read = useMemo(() => {
    // Remembered per snapshot, so a selector may build a new array without rendering for ever.
    let last: { snapshot: Snapshot; part: Part } | undefined;
    return () => {
      const snapshot = store.snapshot();
      if (last?.snapshot !== snapshot)
        last = { snapshot, part: select(snapshot.state as State, snapshot.you) };
      return last.part;
    };
  }, [store, select]);
  return useSyncExternalStore(store.subscribe, read);
}

export const useMembers = (): Members => useSelect((state: AnyGame["state"]) => state.members);

export const useYou = (): string => useSelect((_, you) => you);

/** Whether this is a party game's shared display, which is nobody's and sees no secret. */
export const useOnDisplay = (): boolean => useYou() === "$display";

/** The args of each such command that this player may send now, in a game that has `game.moves`. */
export function useMoves<Args = Record<string, unknown>>(name: string): readonly Args[] {
  const moves = useSelect(
    (state: { playhall_moves?: Record<string, Args[]> }) => state.playhall_moves?.[name],
  );
  if (!moves) throw new Error(`This game sends no legal moves for ${name}. Declare them with game.moves.`);
  return moves;
}

export const useSend = <G extends GameTypes = AnyGame>(): Send<G> => useSession<G>().send;

export function useSlice<Value>(slice: ClientSlice<Value>): Value {
  const { store } = useSession();
  return useSyncExternalStore(store.subscribe, () => store.slices.read(slice));
}

/** Returns the function that gives a local action to this tab's client slices. */
export function useDispatch<Local extends Action = Action>(): (action: Local) => void {
  const session = useSession();
  return useCallback((action) => session.store.dispatch(action, session.now()), [session]);
}

/** Calls the listener when the named action is heard: for sounds and other effects, never for state. */
export function useAction<Args = unknown>(name: string, listener: (args: Args | undefined) => void): void {
  const { store } = useSession();
  const hear = useLatest((action: Action) => {
    if (action.name === name) listener(action.args as Args | undefined);
  });
  useEffect(() => store.onAction(hear), [store, hear]);
}

/** Renders when `read` of the room's clock gives a new value. The clock stands still while the connection is lost. */
export function useClock<Value>(read: (now: number) => Value): Value {
  const session = useSession();
  const [, render] = useReducer((renders: number) => renders + 1, 0);
  const now = () => session.store.snapshot().pausedAt ?? session.now();
  const shown = read(now());
  // Against what is shown, not the last reading: a render between two readings may catch a passing value.
  const check = useLatest(() => {
    if (!Object.is(read(now()), shown)) render();
  });
  useEffect(() => {
    if (!session.live) return session.store.subscribe(check);
    const timer = setInterval(check, 50);
    return () => clearInterval(timer);
  }, [session, check]);
  return shown;
}

/** Whole seconds until a deadline on the room's clock, or null without one. */
export function useCountdown(deadline: number | null | undefined): number | null {
  // Times on the wire are rounded, which must not add a second.
  return useClock((now) => (deadline == null ? null : Math.max(0, Math.ceil(deadline - now - 0.01))));
}

/** The hooks whose types depend on the game, bound to a generated `Game`. */
export function hooksFor<G extends GameTypes>() {
  return {
    useRoom: useRoom<G>,
    useSession: useSession<G>,
    useSend: useSend<G>,
    useSelect: useSelect as <Part>(select: (state: G["state"], you: string) => Part) => Part,
    useMoves: useMoves as <Name extends keyof G["commands"] & string>(
      name: Name,
    ) => readonly G["commands"][Name][],
    useAction: useAction as <Name extends keyof G["actions"] & string>(
      name: Name,
      listener: (args: G["actions"][Name] | undefined) => void,
    ) => void,
  };
}
