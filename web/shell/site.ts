/** What this page is, who is visiting, and how to get to the other pages. */
import { Identity, type ViewAddress, type Visit } from "playhall";

export interface GameCard {
  name: string;
  title: string;
  summary: string;
  seats: [least: number, most: number];
  bots: string[];
  start: "auto" | "ready";
  rematch: boolean;
  queue: boolean;
  late_join: boolean;
  icon: string | null;
}

/** Written into the page by `server/pages.py`. */
export type PageData =
  | { kind: "lobby"; icons: Record<string, string | null> }
  | { kind: "queue" | "new"; game: GameCard }
  | { kind: "room"; game: GameCard; room: string; view: ViewAddress | null }
  | { kind: "missing"; title: string; text: string };

export const pageData: PageData = JSON.parse(document.getElementById("page")?.textContent ?? "null");

const base = document.baseURI;
/** `?as=NAME` is another guest in the same browser, so that one person can play several seats. */
const alias = new URLSearchParams(location.search).get("as");

export const identityOf = (as: string): Identity => new Identity(`playhall${new URL(base).pathname}${as}`);

export const visit: Visit = { base, identity: identityOf(alias ?? "") };

export function address(path: string): string {
  const url = new URL(path, base);
  if (alias) url.searchParams.set("as", alias);
  return url.href;
}

export const go = (path: string): void => location.assign(address(path));

/** A host's site passes its token in the fragment. It leaves the address bar at once, so it is never shared. */
export function adoptToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  visit.identity.token = token;
  history.replaceState(null, "", location.origin + location.pathname + location.search);
  return true;
}
