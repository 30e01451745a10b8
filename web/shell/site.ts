/** What this page is, who is visiting, and how to get to the other pages. */
import { Identity, type Page, type Phrase, type ViewAddress, type Visit } from "playhall";
import { whenReachable } from "../client/probe";
import { Signal } from "../client/signal";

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
  rated: boolean;
  party: boolean;
  icon: string | null;
}

/** Written into the page by `server/http/pages.py`. */
export type PageData =
  | { kind: "lobby"; icons: Record<string, string | null>; game?: GameCard; account?: string | null }
  | { kind: "queue"; game: GameCard; preset: string }
  | { kind: "new"; game: GameCard; settings: Record<string, string> }
  | { kind: "room"; game: GameCard; room: string; view: ViewAddress | null; release: string | null }
  | { kind: "missing"; title: string; text: string; phrase: Phrase };

export const pageData: PageData = JSON.parse(document.getElementById("page")?.textContent ?? "null");

/** The host's own name and look, from `server/http/document.py`. */
export const site: {
  name: string;
  tagline: string;
  logo: string | null;
  languages: string[];
  title: Phrase | null;
} = JSON.parse(document.getElementById("site")?.textContent ?? "null");
/** `?embed` takes the header away, for a page in another site's frame. */
export const embedded = new URLSearchParams(location.search).has("embed");
/** `?display` shows a party game's room as its shared display. */
export const displayed = new URLSearchParams(location.search).has("display");

const base = document.baseURI;
const askedLanguage = new URLSearchParams(location.search).get("lang");
/** `?as=NAME` is another guest in the same browser, so that one person can play several seats. */
const alias = new URLSearchParams(location.search).get("as");
/** The pages that run `adoptIdentity`, and so take a token out of the address bar. */
const ADOPTING_PAGE = /^((play|new|replay|leaderboard)\/|me(\?|$)|\?|$)/;

export const identityOf = (as: string, onUnsaved?: () => void): Identity =>
  new Identity(`playhall${new URL(base).pathname}${as}`, onUnsaved);

// Browsers block sessionStorage along with localStorage, but a history entry still outlasts a reload.
const identity: Identity = identityOf(alias ?? "", () => history.replaceState(identity.unsaved, ""));

export const visit: Visit = { base, identity };

export function address(path: string): string {
  const url = new URL(path, base);
  if (alias) url.searchParams.set("as", alias);
  if (askedLanguage && !url.searchParams.has("lang")) url.searchParams.set("lang", askedLanguage);
  if (embedded) url.searchParams.set("embed", "");
  return url.href;
}

/** Adds what storage would not keep. The result is for going there at once, never for a link to copy. */
function withIdentity(href: string): string {
  const fragment = String(new URLSearchParams(Object.entries(identity.unsaved)));
  const adopts = href.startsWith(base) && ADOPTING_PAGE.test(href.slice(base.length));
  return fragment && adopts ? new URL(`#${fragment}`, href).href : href;
}

const PROBE_EVERY_MS = 1000;
const heldUp = new Signal();
let cancelDeparture = () => {};

/** Hears when the page wants to move on and the server cannot be reached. */
export const onHeldUp = heldUp.listen;

/** Leaves this page once the server answers. The browser's error page would never come back by itself. */
function depart(leave: () => void): void {
  cancelDeparture();
  const notice = setTimeout(() => heldUp.emit(), 1.5 * PROBE_EVERY_MS);
  const stop = whenReachable(
    base,
    () => PROBE_EVERY_MS,
    () => {
      clearTimeout(notice);
      leave();
    },
  );
  cancelDeparture = () => {
    clearTimeout(notice);
    stop();
  };
}

export const go: Page["go"] = (path, options) =>
  depart(() => location[options?.replace ? "replace" : "assign"](withIdentity(address(path))));

export const reload = (): void => depart(() => location.reload());

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
  const href = withIdentity(link.href);
  const inNewTab = link.target === "_blank" || event.ctrlKey || event.metaKey || event.shiftKey;
  const plain = !inNewTab && !link.target && !event.altKey && !link.hasAttribute("download");
  if (plain && href.startsWith(base)) {
    event.preventDefault();
    depart(() => location.assign(href));
  } else if (href !== link.href) {
    event.preventDefault();
    open(href, inNewTab ? "_blank" : "_self", inNewTab ? "noreferrer" : "");
  }
}

/** The fragment leaves the address bar at once, so a token is never shared. Returns whether there was one. */
function adoptFragment(): boolean {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = ["token", "name", "color"].some((field) => fragment.get(field));
  const { token, name, color }: Identity["unsaved"] = { ...history.state, ...Object.fromEntries(fragment) };
  if (given) history.replaceState(null, "", location.origin + location.pathname + location.search);
  if (token) identity.token = token;
  // Somebody else's link must not rename a visitor.
  const chosen = identity.profile;
  if (name || color) identity.profile = { name: chosen.name ?? name, color: chosen.color ?? color };
  return given;
}

/** Takes the token that a host's site passed, or without storage, the guest that the last page passed on. */
export function adoptIdentity(): void {
  adoptFragment();
  addEventListener("hashchange", () => adoptFragment() && reload());
  addEventListener("pagehide", () => cancelDeparture());
  addEventListener("click", followLink);
}
