/** Hooks through which a view reaches the page around it. */
import { createContext, useContext, useEffect, useState } from "react";
import { useLatest } from "./latest";

export interface Page {
  /** How the game was declared. */
  game?: {
    name: string;
    seats: [least: number, most: number];
    rematch: boolean;
    queue: boolean;
    party?: boolean;
  };
  /** Shows a short message for a few seconds. */
  toast(text: string): void;
  /** Tells screen readers. The signal withdraws the text, once it is no longer true. */
  announce(text: string, untrue?: AbortSignal): void;
  /** Puts the text in front of the tab's title, until the returned function is called. */
  flagTitle(text: string): () => void;
  /** Shares or copies the room's link. */
  invite(): void;
  /** Shares or copies the link to another page of this Playhall, after a line of text if there is one. */
  share(path: string, text?: string): void;
  /** GETs JSON from a route of this Playhall, such as a leaderboard, as this player. */
  read<Answer>(path: string): Promise<Answer>;
  /**
   * Goes to a page of this Playhall, such as "" (the lobby) or "play/tictactoe" (a queue).
   * With `replace`, Back skips this page, as it must one that moves on by itself.
   */
  go(path: string, options?: { replace?: boolean }): void;
}

const nothing = () => {};

/** Outside the shell, as in the inspector, a view has no page to reach. */
export const PageContext = createContext<Page>({
  toast: nothing,
  announce: nothing,
  flagTitle: () => nothing,
  invite: nothing,
  share: nothing,
  read: () => Promise.reject(new Error("There is no server to ask here.")),
  go: nothing,
});

export const usePage = (): Page => useContext(PageContext);

/** Shows the text in the tab's title while it is given, as in `useTitle(myTurn && "Your turn")`. */
export function useTitle(text: string | false | null | undefined): void {
  const { flagTitle } = usePage();
  useEffect(() => (text ? flagTitle(text) : undefined), [flagTitle, text]);
}

/** Tells screen readers each time the text changes. */
export function useAnnounce(text: string | false | null | undefined): void {
  const { announce } = usePage();
  useEffect(() => {
    const untrue = new AbortController();
    if (text) announce(text, untrue.signal);
    return () => untrue.abort();
  }, [announce, text]);
}

/** Whether a key press is meant for a field, a dialog or the browser rather than for the game. */
export function isTyping(event: KeyboardEvent): boolean {
  const fields = "input:not([type=checkbox], [type=button]), textarea, select, [contenteditable], dialog";
  const inField = event.target instanceof Element && event.target.closest(fields) !== null;
  // The focus falls out of a dialog when its button goes or is disabled.
  const inDialog = document.querySelector("dialog:modal") !== null;
  return inField || inDialog || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
}

/** The letter or digit that a US keyboard has there, for a key that types neither: "&" in AZERTY, "у" in Russian. */
function keyByPosition({ key, code, shiftKey }: KeyboardEvent): string {
  if (shiftKey || /^[a-z\d]$/i.test(key)) return "";
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? "";
}

/** Shortcuts by `event.key` in lower case ("e", "arrowup", "escape"). They stay quiet while one types. */
export function useKeys(shortcuts: Record<string, ((event: KeyboardEvent) => void) | undefined>): void {
  const press = useLatest((event: KeyboardEvent) => {
    // An Esc that is still held after closing a dialog was meant for that alone.
    if (isTyping(event) || (event.repeat && event.key === "Escape")) return;
    const shortcut = shortcuts[event.key.toLowerCase()] ?? shortcuts[keyByPosition(event)];
    if (!shortcut) return;
    event.preventDefault();
    shortcut(event);
  });
  useEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [press]);
}

/** A switch that lasts across visits, where the browser allows storage. */
export function useRemembered(key: string): [boolean, (on: boolean) => void] {
  const [on, setOn] = useState(() => {
    try {
      return localStorage.getItem(key) === "true";
    } catch {
      return false;
    }
  });
  function remember(next: boolean) {
    setOn(next);
    try {
      localStorage.setItem(key, String(next));
    } catch {
      // It then lasts for this visit.
    }
  }
  return [on, remember];
}
