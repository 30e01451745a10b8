/** The room that this page shows. Another script on the page can watch it, and swap its view. */
import {
  joinRoom,
  loadView,
  type Problem,
  RequestFailed,
  type RoomClient,
  type ViewAddress,
  type ViewModule,
} from "playhall";
import { Signal } from "../client/signal";
import { followDeploys } from "./deploys";
import { displayed, visit } from "./site";

const RETRY_MS = 1000;
const PASSING = ["unreachable", "server_error", "too_many_requests"];

interface Current {
  client?: RoomClient;
  view?: ViewModule;
  /** Why there is no client or no view. */
  problem?: Problem;
}

let current: Current = {};
const changed = new Signal();

export const currentRoom = (): Current => current;
export const watchRoom = changed.listen;

function set(changes: Current): void {
  current = { ...current, ...changes };
  changed.emit();
}

/** Shows this view, keeping the connection and the client slices. If it fails to load, the old one stays. */
export async function showView(address: ViewAddress | null): Promise<void> {
  set({ view: await (address ? loadView(address) : import("./forms")), problem: undefined });
}

export async function openRoom(game: string, room: string, view: ViewAddress | null): Promise<void> {
  showView(view).catch((error) => {
    console.error(error);
    set({ problem: { code: "bad_view", message: `The game's view could not be loaded. ${error}` } });
  });
  const watch = new URLSearchParams(location.search).has("watch");
  const display = displayed || undefined;
  while (!current.client) {
    try {
      const client = await joinRoom({ ...visit, game, room, watch, display, surviveReload: true });
      followDeploys(client);
      set({ client });
    } catch (error) {
      const passing = error instanceof RequestFailed && PASSING.includes(error.code);
      if (!passing) return set({ problem: error as RequestFailed });
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}
