import { t } from "./language";
import { Store } from "./store";
import type { AnyGame, GameTypes, Send } from "./types";

/** All that a view needs of a room. A `RoomClient` is one, and so is a still. */
export interface Session<G extends GameTypes = AnyGame> {
  readonly game: string;
  readonly room: string;
  readonly store: Store<G>;
  /** False in a replay or the inspector, where nothing can be sent and nothing should navigate. */
  readonly live: boolean;
  /** Whether this page has sent a command on its player's behalf. */
  readonly hasActed?: boolean;
  /** The room's clock, in seconds. */
  now(): number;
  send: Send<G>;
}

/**
 * A session with no connection, whose clock stands at the last state given to it.
 * Move it with `store.welcome(state, you, at)` or `store.update({ at, actions, patch })`.
 */
export function stillSession<G extends GameTypes = AnyGame>(still: {
  game: string;
  room: string;
  state: G["state"];
  you: string;
  at: number;
}): Session<G> {
  const store = new Store<G>();
  store.welcome(still.state, still.you, still.at);
  return {
    game: still.game,
    room: still.room,
    store,
    live: false,
    now: () => store.snapshot().at,
    send: async () => ({ ok: false, code: "not_live", message: t("This is a recording.") }),
  };
}
