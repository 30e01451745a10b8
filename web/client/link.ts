import { monotonic } from "./clock";
import type { Identity } from "./identity";
import { problemOf } from "./language";
import { isReachable, PROBE_MS, whenReachable } from "./probe";
import type { Problem } from "./types";
import { type ClientMessage, decode, encode, type ServerMessage } from "./wire";

const RETRY_FIRST_MS = 250;
/** The first pong waits behind the drawing of the page, so it says little about the clock. */
const SECOND_PING_MS = 1000;
const CALM = { pingEveryMs: 5000, silenceMaxMs: 8000, retryMaxMs: 5000 };
const URGENT = { pingEveryMs: 2500, silenceMaxMs: 3000, retryMaxMs: 1200 };
const SLOWNESS_MAX_MS = 5000;
const WELCOME_MAX_MS = 120_000;
/** A timer that is later than this was held up by the page, and so was any message. */
const LATE_MS = 500;
const CLOSE_TOO_BIG = 1009;

export interface LinkOptions {
  base: string;
  url: URL;
  identity: Identity;
  watch?: boolean;
  display?: boolean;
  after?: string;
  /** The name of the tab that this one goes on from. */
  tab?: string;
  /** Whether every second counts now, as it does in a running game. */
  isUrgent?(): boolean;
  /** `first` marks the message that admits a new socket. */
  onMessage(message: ServerMessage, first: boolean): void;
  onPong?(at: number, pingedAt: number): void;
  /** The server closed the socket over the size of this message, and would do so again. */
  onTooLarge?(message: ClientMessage): void;
  onDown(problem: Problem | null, retrying: boolean): void;
}

type Timer = ReturnType<typeof setTimeout> | undefined;

/** A WebSocket that says hello, notices when it has died, and comes back until it is told not to. */
export class Link {
  readonly tab: string;
  #options: LinkOptions;
  #socket: WebSocket | null = null;
  #admitted = false;
  #closed = false;
  #failures = 0;
  /** Sockets given up since the last welcome. Each doubles the time that the next one gets. */
  #timeouts = 0;
  /** How long the last welcome took. A slow link, or a large state, gets more time for every answer. */
  #slownessMs = SLOWNESS_MAX_MS / 2;
  #openedAt = 0;
  #answerDue = 0;
  #stopProbing: (() => void) | null = null;
  /** When the oldest unanswered ping left. A server may refuse a ping, so pongs cannot be counted off. */
  #pingedAt: number | null = null;
  #newGuestToken: string | null = null;
  #largestSent: { message: ClientMessage; bytes: number } | null = null;
  #introduced = () => {};
  #retry: Timer;
  #nextPing: Timer;
  #silence: Timer;
  #listening = new AbortController();

  constructor(options: LinkOptions) {
    this.#options = options;
    this.tab = options.tab ?? randomName();
    const { signal } = this.#listening;
    globalThis.addEventListener?.("online", this.wake, { signal });
    globalThis.addEventListener?.("offline", this.wake, { signal });
    globalThis.addEventListener?.("storage", this.#joinOtherTab, { signal });
    // The back-forward cache would keep the socket open, and the player online, on a page that they have left.
    globalThis.addEventListener?.("pagehide", () => this.#hangUp(), { signal });
    globalThis.addEventListener?.("pageshow", (event) => event.persisted && this.#down(null, true), {
      signal,
    });
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || this.wake(), {
      signal,
    });
    this.#connect();
  }

  get admitted(): boolean {
    return this.#admitted;
  }

  /** Does nothing without a connection: the caller sends again what must arrive. */
  send(message: ClientMessage): void {
    if (!this.#admitted) return;
    const text = encode(message);
    const bytes = new TextEncoder().encode(text).length;
    if (bytes > (this.#largestSent?.bytes ?? 0)) this.#largestSent = { message, bytes };
    this.#socket?.send(text);
  }

  /** Tries now rather than after the back-off, or tests a connection that seems to be up. */
  wake = (): void => {
    if (this.#retry !== undefined || this.#stopProbing) this.#reconnect(this.#failures > 1);
    else if (this.#admitted) {
      this.#expectAnswer(URGENT.silenceMaxMs);
      this.#ping();
    }
  };

  close(): void {
    this.#closed = true;
    this.#listening.abort();
    this.#hangUp();
  }

  get #pace(): typeof CALM {
    return this.#options.isUrgent?.() ? URGENT : CALM;
  }

  /** Firefox delays a socket for up to a minute after others have failed, so only a probe is let fail. */
  #reconnect(probeFirst: boolean): void {
    this.#hangUp();
    if (!probeFirst) this.#connect();
    else
      this.#stopProbing = whenReachable(
        this.#options.base,
        () => this.#nextPause(),
        () => this.#connect(),
      );
  }

  /** Jitter keeps a restarted server from meeting all its players in the same instant. */
  #nextPause(): number {
    const ceiling = Math.min(this.#pace.retryMaxMs, RETRY_FIRST_MS * 2 ** this.#failures++);
    return ceiling * (0.5 + Math.random() / 2);
  }

  #connect(): void {
    this.#hangUp();
    void this.#options.identity.alone(
      () =>
        new Promise<void>((introduced) => {
          this.#introduced = introduced;
          if (this.#closed) introduced();
          else this.#open();
        }),
    );
  }

  #open(): void {
    const { url, identity, watch = false, display, after } = this.#options;
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    let token: string | null = null;
    this.#socket = socket;
    this.#expectAnswer(URGENT.silenceMaxMs);
    this.#largestSent = null;
    socket.onclose = ({ code }) => {
      this.#down(null, true);
      if (code === CLOSE_TOO_BIG && this.#largestSent) this.#options.onTooLarge?.(this.#largestSent.message);
    };
    socket.onopen = () => {
      token = identity.token;
      socket.send(encode({ t: "hello", token, tab: this.tab, watch, display, after, ...identity.profile }));
      this.#openedAt = monotonic();
      this.#awaitWelcome(socket);
    };
    socket.onmessage = ({ data }) => {
      clearTimeout(this.#silence);
      this.#silence = undefined;
      try {
        const message = decode(data);
        if (message) this.#receive(message, token);
        if (this.#socket === socket && !this.#admitted) this.#awaitWelcome(socket);
      } catch (error) {
        // The state can no longer be trusted; a new connection brings all of it again.
        console.error(error);
        this.#down(null, true);
      }
    };
  }

  /**
   * A browser shows nothing of a message until it has all come, so a large welcome on a slow link looks like
   * silence. The socket is kept for as long as the server can be reached beside it.
   */
  #awaitWelcome(socket: WebSocket): void {
    const patience = 2 ** this.#timeouts;
    clearTimeout(this.#silence);
    this.#silence = setTimeout(async () => {
      socket.send(encode({ t: "ping" })); // Or the server would take this end for dead.
      const reachable = await isReachable(this.#options.base, PROBE_MS * patience + 2 * this.#slownessMs);
      if (this.#socket !== socket || this.#admitted) return;
      const waitedMs = (monotonic() - this.#openedAt) * 1000;
      if (reachable && waitedMs < WELCOME_MAX_MS * patience) this.#awaitWelcome(socket);
      else this.#giveUp();
    }, URGENT.silenceMaxMs);
  }

  #receive(message: ServerMessage, presented: string | null): void {
    const { identity, onMessage, onPong } = this.#options;
    if (message.t === "bye") {
      const { code, retry } = message;
      const unusable = presented !== null && (code === "bad_token" || code === "expired_token");
      if (unusable && identity.token === presented) identity.token = null;
      this.#down(problemOf(message), retry || (unusable && code === "bad_token"));
    } else if (message.t === "pong") {
      this.#failures = 0;
      if (this.#pingedAt !== null) onPong?.(message.at, this.#pingedAt);
      this.#pingedAt = null;
    } else if (!this.#admitted && "token" in message) {
      identity.token = message.token;
      this.#newGuestToken = presented === null ? message.token : null;
      this.#admitted = true;
      this.#timeouts = 0;
      this.#slownessMs = Math.min((monotonic() - this.#openedAt) * 1000, SLOWNESS_MAX_MS);
      this.#introduced();
      this.#ping(SECOND_PING_MS);
      onMessage(message, true);
    } else onMessage(message.t === "refused" ? { ...message, ...problemOf(message) } : message, false);
  }

  /** Without Web Locks (plain HTTP) two new tabs can both become guests; the token stored last wins. */
  #joinOtherTab = (): void => {
    const { token } = this.#options.identity;
    if (this.#newGuestToken && token && token !== this.#newGuestToken) this.#down(null, true);
  };

  #ping(nextInMs = this.#pace.pingEveryMs): void {
    this.#pingedAt ??= monotonic();
    this.send({ t: "ping" });
    this.#expectAnswer(this.#pace.silenceMaxMs);
    clearTimeout(this.#nextPing);
    this.#nextPing = setTimeout(() => this.#ping(), nextInMs);
  }

  /** The first deadline stands: a player who taps on and on must not keep a dead socket alive. */
  #expectAnswer(withinMs: number): void {
    const allowedMs = (withinMs + 2 * this.#slownessMs) * 2 ** this.#timeouts;
    const due = monotonic() + allowedMs / 1000;
    if (this.#silence !== undefined && this.#answerDue <= due) return;
    clearTimeout(this.#silence);
    this.#answerDue = due;
    this.#silence = setTimeout(() => {
      if ((monotonic() - due) * 1000 < LATE_MS) this.#giveUp();
      else this.#silence = setTimeout(() => this.#giveUp(), LATE_MS);
    }, allowedMs);
  }

  #giveUp(): void {
    if (!this.#admitted) this.#timeouts = Math.min(this.#timeouts + 1, 4);
    this.#failures++;
    this.#down(null, true);
  }

  #down(problem: Problem | null, retrying: boolean): void {
    if (retrying) {
      this.#hangUp();
      const probeFirst = this.#failures > 0;
      this.#retry = setTimeout(() => this.#reconnect(probeFirst), this.#nextPause());
    } else this.close();
    this.#options.onDown(problem, retrying);
  }

  #hangUp(): void {
    for (const timer of [this.#retry, this.#nextPing, this.#silence]) clearTimeout(timer);
    this.#retry = this.#nextPing = this.#silence = undefined;
    this.#stopProbing?.();
    this.#stopProbing = null;
    this.#admitted = false;
    this.#newGuestToken = null;
    this.#pingedAt = null;
    this.#introduced();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}

function randomName(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join("");
}
