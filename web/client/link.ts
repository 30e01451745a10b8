import { monotonic } from "./clock";
import type { Identity } from "./identity";
import type { Problem } from "./types";
import { type ClientMessage, decode, encode, type ServerMessage } from "./wire";

const RETRY_FIRST_MS = 250;
const RETRY_MAX_MS = 5000;
const PING_EVERY_MS = 5000;
/** The first pong waits behind the drawing of the page, so it says little about the clock. */
const SECOND_PING_MS = 1000;
const SILENCE_MAX_MS = 8000;
/** A phone that wakes often holds a socket that is dead but looks open, so it gets less time. */
const SILENCE_AFTER_WAKING_MS = 3000;
const CLOSE_TOO_BIG = 1009;

export interface LinkOptions {
  url: URL;
  identity: Identity;
  watch?: boolean;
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
  #options: LinkOptions;
  #tab = randomName();
  #socket: WebSocket | null = null;
  #admitted = false;
  #closed = false;
  #failures = 0;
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
    const { signal } = this.#listening;
    globalThis.addEventListener?.("online", this.wake, { signal });
    globalThis.addEventListener?.("offline", this.wake, { signal });
    globalThis.addEventListener?.("storage", this.#joinOtherTab, { signal });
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
    if (this.#retry !== undefined) this.#connect();
    else if (this.#admitted) {
      this.#expectAnswer(SILENCE_AFTER_WAKING_MS);
      this.#ping();
    }
  };

  close(): void {
    this.#closed = true;
    this.#listening.abort();
    this.#hangUp();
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
    const { url, identity, watch = false } = this.#options;
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    let token: string | null = null;
    this.#socket = socket;
    this.#expectAnswer(SILENCE_MAX_MS);
    this.#largestSent = null;
    socket.onclose = ({ code }) => {
      this.#down(null, true);
      if (code === CLOSE_TOO_BIG && this.#largestSent) this.#options.onTooLarge?.(this.#largestSent.message);
    };
    socket.onopen = () => {
      token = identity.token;
      socket.send(encode({ t: "hello", token, tab: this.#tab, watch, ...identity.profile }));
    };
    socket.onmessage = ({ data }) => {
      clearTimeout(this.#silence);
      this.#silence = undefined;
      try {
        const message = decode(data);
        if (message) this.#receive(message, token);
      } catch (error) {
        // The state can no longer be trusted; a new connection brings all of it again.
        console.error(error);
        this.#down(null, true);
      }
    };
  }

  #receive(message: ServerMessage, presented: string | null): void {
    const { identity, onMessage, onPong } = this.#options;
    if (message.t === "bye") {
      const { code, retry } = message;
      const unusable = presented !== null && (code === "bad_token" || code === "expired_token");
      if (unusable && identity.token === presented) identity.token = null;
      this.#down({ code, message: message.message }, retry || (unusable && code === "bad_token"));
    } else if (message.t === "pong") {
      this.#failures = 0;
      if (this.#pingedAt !== null) onPong?.(message.at, this.#pingedAt);
      this.#pingedAt = null;
    } else if (!this.#admitted && "token" in message) {
      identity.token = message.token;
      this.#newGuestToken = presented === null ? message.token : null;
      this.#admitted = true;
      this.#introduced();
      this.#ping(SECOND_PING_MS);
      onMessage(message, true);
    } else onMessage(message, false);
  }

  /** Without Web Locks (plain HTTP) two new tabs can both become guests; the token stored last wins. */
  #joinOtherTab = (): void => {
    const { token } = this.#options.identity;
    if (this.#newGuestToken && token && token !== this.#newGuestToken) this.#down(null, true);
  };

  #ping(nextInMs = PING_EVERY_MS): void {
    this.#pingedAt ??= monotonic();
    this.send({ t: "ping" });
    if (this.#silence === undefined) this.#expectAnswer(SILENCE_MAX_MS);
    clearTimeout(this.#nextPing);
    this.#nextPing = setTimeout(() => this.#ping(), nextInMs);
  }

  #expectAnswer(withinMs: number): void {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#down(null, true), withinMs);
  }

  #down(problem: Problem | null, retrying: boolean): void {
    if (retrying) {
      this.#hangUp();
      // Jitter keeps a restarted server from meeting all its players in the same instant.
      const ceiling = Math.min(RETRY_MAX_MS, RETRY_FIRST_MS * 2 ** this.#failures++);
      this.#retry = setTimeout(() => this.#connect(), ceiling * (0.5 + Math.random() / 2));
    } else this.close();
    this.#options.onDown(problem, retrying);
  }

  #hangUp(): void {
    for (const timer of [this.#retry, this.#nextPing, this.#silence]) clearTimeout(timer);
    this.#retry = this.#nextPing = this.#silence = undefined;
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
