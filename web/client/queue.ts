import type { Visit } from "./http";
import { Link } from "./link";
import type { Problem } from "./types";

export type QueueState =
  | { status: "connecting" }
  | { status: "waiting"; position: number }
  | { status: "matched"; room: string }
  | { status: "reconnecting" | "closed"; problem: Problem | null };

/**
 * Waits for a game, across reconnects. Returns the function that leaves the queue.
 * `after` names the last match's room, if a rival never came to it: that keeps the place at the front.
 * With a `preset`, it waits in that one's queue.
 */
export function joinQueue(
  { base, identity }: Visit,
  game: string,
  onChange: (state: QueueState) => void,
  after?: string,
  preset?: string,
): () => void {
  const link = new Link({
    base,
    url: new URL(`v1/queue/${game}${preset ? `?preset=${encodeURIComponent(preset)}` : ""}`, base),
    identity,
    after,
    onDown: (problem, retrying) => onChange({ status: retrying ? "reconnecting" : "closed", problem }),
    onMessage(message) {
      if (message.t === "waiting") onChange({ status: "waiting", position: message.position });
      if (message.t === "matched") {
        link.close();
        onChange({ status: "matched", room: message.room });
      }
    },
  });
  return () => link.close();
}

/** The path of a queue's page. */
export function queuePage(game: string, preset: string, after?: string): string {
  const query = String(new URLSearchParams({ ...(preset && { preset }), ...(after && { after }) }));
  return `play/${game}${query && `?${query}`}`;
}
