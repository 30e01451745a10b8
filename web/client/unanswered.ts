/** Carries a tab's unanswered commands over a reload. Nothing is written until the page goes. */

/** After longer than this, the player no longer expects the move to be made. */
const KEPT_MS = 120_000;

/** The tab's name and ids come too, so that the room knows a command that it has already applied. */
export interface Kept {
  tab: string;
  you: string;
  lastId: number;
  commands: { id: number; name: string; args: Record<string, unknown> }[];
}

// Frames share their tab's storage, and differ in their address.
const keyOf = (room: URL) => `playhall:unanswered:${room.href}:${location.search}`;

export function keep(room: URL, kept: Kept): void {
  try {
    if (kept.commands.length === 0) sessionStorage.removeItem(keyOf(room));
    else sessionStorage.setItem(keyOf(room), JSON.stringify({ ...kept, until: Date.now() + KEPT_MS }));
  } catch {
    // Storage is blocked or full, so they go with the page.
  }
}

/** Only after a reload: a duplicated tab has a copy of the storage, and must not take the same name. */
export function takeKept(room: URL): Kept | null {
  try {
    const kept = JSON.parse(sessionStorage.getItem(keyOf(room)) ?? "null");
    if (!kept) return null;
    sessionStorage.removeItem(keyOf(room));
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return navigation?.type === "reload" && Date.now() < kept.until ? kept : null;
  } catch {
    return null;
  }
}
