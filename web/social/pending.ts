/** Lines that this tab has sent and that the server has been slow to answer. They outlast the chat's panel. */
import { useSyncExternalStore } from "react";
import { useSession } from "./state";

/** Most lines are answered sooner, and would only flicker. */
const SHOWN_AFTER_MS = 250;

type PendingLines = readonly { id: number; text: string }[];

const NONE: PendingLines = [];
const bySession = new WeakMap<object, PendingLines>();
const listeners = new Set<() => void>();
let lastId = 0;

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function edit(session: object, change: (lines: PendingLines) => PendingLines): void {
  bySession.set(session, change(bySession.get(session) ?? NONE));
  for (const listener of listeners) listener();
}

export async function showAsPending<Result>(session: object, text: string, sending: Promise<Result>) {
  const id = ++lastId;
  const timer = setTimeout(() => edit(session, (lines) => [...lines, { id, text }]), SHOWN_AFTER_MS);
  const result = await sending;
  clearTimeout(timer);
  edit(session, (lines) => lines.filter((line) => line.id !== id));
  return result;
}

export function usePendingLines(): PendingLines {
  const session = useSession();
  return useSyncExternalStore(subscribe, () => bySession.get(session) ?? NONE);
}
