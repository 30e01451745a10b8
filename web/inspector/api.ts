/** The inspector's token, and what `server/http/inspector.py` answers to it. */
import { type AnyGame, type RequestFailed, request } from "playhall";
import { useEffect, useState } from "react";
import { pageData } from "../shell/site";

const POLL_MS = 500;
const STORAGE_KEY = `playhall${new URL(document.baseURI).pathname}:inspector`;
let token = "";
/** A host's token ends with the tab. In development, one link opens the inspector for every tab. */
const storage = () => ("dev" in pageData && pageData.dev ? localStorage : sessionStorage);

/** A log entry, or with an index above 0, a refusal or local action after it. */
export interface Place {
  seq: number;
  index: number;
}

export interface ActionRow {
  name: string;
  /** Null is everyone. */
  told: string[] | null;
  slices: string[];
  args?: unknown;
  readers: string[] | null;
  changes?: { path: (string | number)[]; place: string; was: string; now: string }[];
}

export interface Row extends Place {
  kind: "command" | "refusal" | "local";
  at: number;
  name: string;
  sender: string | null;
  actions: ActionRow[];
  more?: number;
  follows?: string | null;
  args?: string;
  reason?: string;
}

export interface Timeline {
  rows: Row[];
  earlier: boolean;
  last: number;
  /** How many notes follow an entry. */
  notes: Record<number, number>;
  failure: string | null;
}

/** A browser tab's own account of its store. `slices` is from `pack`. */
export interface Tab {
  you: string;
  state?: object;
  slices: string;
}

export interface Step {
  row: Row;
  server: AnyGame["state"];
  viewer: string | null;
  view: AnyGame["state"];
  /** Each member's private slices. */
  own: Record<string, object>;
  tabs: Tab[];
  kinds: Record<string, string>;
}

export function setToken(next: string): void {
  token = next.replace(/[^!-~]/g, "");
  try {
    storage().setItem(STORAGE_KEY, token);
  } catch {
    // It then lasts for this page.
  }
}

/** A link carries the token in its fragment, which no server or Referer sees. It leaves the address bar at once. */
export function adoptKey(): boolean {
  const given = /^#key=(.+)/.exec(location.hash)?.[1];
  if (given) history.replaceState(null, "", location.pathname + location.search);
  try {
    setToken(given ?? storage().getItem(STORAGE_KEY) ?? "");
  } catch {
    // Storage is blocked, so the page asks.
  }
  return token !== "";
}

export const ask = <Result>(path: string, body?: object): Promise<Result> =>
  request(document.baseURI, `v1/inspect${path}`, body, token);

export const query = (fields: object): string =>
  `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined))}`;

/** The latest answer, asked for again and again. One request is out at a time, so scrubbing cannot pile up. */
export function usePolled<Result>(
  path: string,
  everyMs = POLL_MS,
): { value?: Result; problem?: RequestFailed } {
  const [answer, setAnswer] = useState<{ value?: Result; problem?: RequestFailed }>({});
  const [poller] = useState(() => ({ path, wake: () => {} }));
  useEffect(() => {
    poller.path = path;
    poller.wake();
  }, [poller, path]);
  useEffect(() => {
    let running = true;
    void (async () => {
      let last = "";
      while (running) {
        const asked = poller.path;
        try {
          const value = await ask<Result>(asked);
          const text = JSON.stringify(value);
          if (text !== last) setAnswer({ value });
          last = text;
        } catch (problem) {
          last = "";
          setAnswer(({ value }) => ({ value, problem: problem as RequestFailed }));
        }
        while (running && asked === poller.path) {
          await new Promise<void>((wake) => {
            poller.wake = wake;
            setTimeout(wake, everyMs);
          });
          if (!document.hidden) break;
        }
      }
    })();
    return () => {
      running = false;
    };
  }, [poller, everyMs]);
  return answer;
}

/** The `?as=` under which this browser holds a seat of a fork, counted from 0. */
export const forkAlias = (room: string, seat: number): string => `${room}-${seat + 1}`;

export const compare = (a: Place, b: Place): number => a.seq - b.seq || a.index - b.index;

export function clockOf(at: number): string {
  const tenths = Math.floor(at * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const audience = (names: string[] | null | undefined): string =>
  names ? names.join(", ") || "nobody" : "everyone";
