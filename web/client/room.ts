import { monotonic, RoomClock } from "./clock";
import { fetchSchema, type Visit } from "./http";
import { t } from "./language";
import { Link } from "./link";
import type { Patch } from "./patch";
import { Checker, type GameSchema, loosened } from "./schema";
import type { Session } from "./session";
import { Signal } from "./signal";
import { Store } from "./store";
import type { Action, Answer, AnyGame, GameTypes, Problem, Send, SendOptions } from "./types";
import { keep, takeKept } from "./unanswered";
import { type ServerMessage, toJson } from "./wire";

/** The room remembers this many ids of each tab, so more could be applied twice. */
export const UNANSWERED_MAX = 64;
const STALLED_SECONDS = 1;

export interface RoomOptions extends Visit {
  game: string;
  room: string;
  watch?: boolean;
  /** Shows a party game's room as its shared display, which is no member. */
  display?: boolean;
  /** Commands that are unanswered when the page is reloaded go again from the new page. */
  surviveReload?: boolean;
}

interface Unanswered {
  name: string;
  args: Record<string, unknown>;
  sentAt: number;
  answer(answer: Answer): void;
}

/** Connects to a room. The store's status says when it is online. */
export async function joinRoom<G extends GameTypes = AnyGame>(options: RoomOptions): Promise<RoomClient<G>> {
  return new RoomClient<G>(options, await fetchSchema(options.base, options.game));
}

/** A live room: feeds a store from the socket, and sees each command through to its answer. */
export class RoomClient<G extends GameTypes = AnyGame> implements Session<G> {
  readonly game: string;
  readonly room: string;
  readonly live = true;
  readonly store = new Store<G>();
  schema: GameSchema;
  hasActed = false;
  #base: string;
  #link: Link;
  #clock = new RoomClock();
  #refusals = new Signal<Problem>();
  #checkers: { commands: Checker; actions: Checker } | null;
  #unanswered = new Map<number, Unanswered>();
  #lastId = 0;
  #stall: Problem | null = null;
  #stallTimer: ReturnType<typeof setTimeout> | undefined;
  /** Whose commands were carried over a reload, until the welcome says who this is. */
  #keptFor: string | null = null;
  #listening = new AbortController();

  now = this.#clock.now;
  /** Hears every refusal whose sender did not ask for quiet. */
  onRefusal = (listener: (problem: Problem) => void): (() => void) => {
    if (this.#stall) listener(this.#stall); // It comes with the welcome, before a view has loaded.
    return this.#refusals.listen(listener);
  };

  constructor(
    { base, identity, game, room, watch, display, surviveReload }: RoomOptions,
    schema: GameSchema,
  ) {
    this.game = game;
    this.room = room;
    this.schema = schema;
    this.#base = base;
    this.#checkers = checkersFor(schema);
    const url = new URL(`v1/rooms/${game}/${encodeURIComponent(room)}`, base);
    this.#link = new Link({
      base,
      url,
      identity,
      watch,
      display,
      tab: surviveReload ? this.#carryOverReloads(url) : undefined,
      isUrgent: () => this.#isUrgent(),
      onMessage: (message, first) => this.#receive(message, first),
      onPong: (at, pingedAt) => this.#clock.sample(at, pingedAt),
      onTooLarge: (message) => {
        if (message.t === "command" && message.id) this.#settle(message.id, { ok: false, ...TOO_LARGE });
      },
      onDown: (problem, retrying) => this.#down(problem, retrying),
    });
  }

  /** Resolves with the answer, after any number of reconnects, and never rejects. */
  send = ((name: string, given: object = {}, { predict, quiet }: SendOptions<G> = {}) =>
    new Promise<Answer>((resolve) => {
      const answer = (result: Answer) => {
        if (!result.ok && !quiet) this.#refusals.emit(result);
        resolve(result);
      };
      this.hasActed ||= name !== "PlayhallPresent"; // The page sends that one by itself.
      const { args, fault } = this.#read(name, given);
      if (fault) answer({ ok: false, code: "invalid", message: fault });
      else if (this.store.snapshot().status === "closed") resolve({ ok: false, ...CLOSED });
      else if (this.schema.transient.includes(name)) {
        this.#link.send({ t: "command", name, args });
        resolve(this.#link.admitted ? { ok: true } : { ok: false, ...OFFLINE });
      } else if (this.#windowIsFull()) answer({ ok: false, ...BACKLOG });
      else {
        const id = ++this.#lastId;
        this.#unanswered.set(id, { name, args, answer, sentAt: monotonic() });
        this.#link.send({ t: "command", id, name, args });
        this.store.expect(id, name, predict);
        this.#watchForStall();
      }
    })) as Send<G>;

  /** One step's input, which gets no answer. `seen` is the room's time on screen. Throws if it is invalid. */
  sendInput(name: string, args: Record<string, unknown>, step: number, seen: number): void {
    const read = this.#read(name, args);
    if (read.fault) throw new Error(read.fault);
    this.#link.send({ t: "command", name, args: read.args, step, seen: Math.round(seen * 1000) / 1000 });
  }

  /** Skips the wait before the next attempt to connect. */
  retryNow = (): void => this.#link.wake();

  close(): void {
    this.#link.close();
    this.#down(null, false);
  }

  /** The arguments as the server will read them, and safe from changes by the caller before a resend. */
  #read(name: string, given: object): { args: Record<string, unknown>; fault?: string | null } {
    try {
      const args = JSON.parse(toJson(given));
      if (typeof args !== "object" || args === null || Array.isArray(args))
        return { args, fault: `${name}: Its arguments must be an object.` };
      return { args, fault: this.#checkers?.commands.fault(name, args) };
    } catch (error) {
      return { args: {}, fault: `${name}: Its arguments cannot be sent as JSON. ${error}` };
    }
  }

  /** Takes up what the page before a reload left unanswered, and returns the name that its tab had. */
  #carryOverReloads(url: URL): string | undefined {
    const save = () => {
      // Whoever reloads means to stay.
      const commands = [...this.#unanswered]
        .map(([id, { name, args }]) => ({ id, name, args }))
        .filter(({ name }) => name !== "Leave");
      const you = this.#keptFor ?? this.store.snapshot().you;
      keep(url, { tab: this.#link.tab, you, lastId: this.#lastId, commands });
    };
    addEventListener("pagehide", save, { signal: this.#listening.signal });
    const kept = takeKept(url);
    if (!kept) return undefined;
    this.#keptFor = kept.you;
    this.#lastId = kept.lastId;
    const answer = (result: Answer) => result.ok || this.#refusals.emit(result);
    for (const { id, name, args } of kept.commands) {
      this.#unanswered.set(id, { name, args, answer, sentAt: monotonic() });
      this.store.expect(id, name);
    }
    return kept.tab;
  }

  #isUrgent(): boolean {
    const { members } = this.store.snapshot().confirmed as Partial<AnyGame["state"]>;
    return this.#unanswered.size > 0 || members?.phase === "playing";
  }

  /** Once the oldest command is overdue, says so, and has the link find out whether it is still alive. */
  #watchForStall(): void {
    clearTimeout(this.#stallTimer);
    const [oldest] = this.#unanswered.values();
    const left = oldest ? oldest.sentAt + STALLED_SECONDS - monotonic() : Infinity;
    this.store.setStalled(left <= 0);
    if (!oldest || left <= 0) return;
    this.#stallTimer = setTimeout(() => {
      this.store.setStalled(true);
      this.#link.wake();
    }, left * 1000);
  }

  #windowIsFull(): boolean {
    const [oldest] = this.#unanswered.keys();
    return oldest !== undefined && this.#lastId - oldest + 1 >= UNANSWERED_MAX;
  }

  #receive(message: ServerMessage, first: boolean): void {
    if (message.t === "welcome") {
      this.#stall = null;
      if (this.store.snapshot().you) this.#refreshSchema();
      if (first) {
        this.#clock.reset(message.at);
        if (this.#keptFor && this.#keptFor !== message.you) this.#refuseAll();
        this.#keptFor = null;
        this.#watchForStall();
        for (const [id, { name, args }] of this.#unanswered)
          this.#link.send({ t: "command", id, name, args });
      }
      this.store.welcome(message.state, message.you, message.at);
    } else if (message.t === "update") {
      this.#clock.passed(message.at);
      const actions = message.actions.filter((action) => this.#isSound(action));
      this.store.update({ at: message.at, actions, patch: message.patch as Patch });
    } else if (message.t === "ack") this.#settle(message.id, { ok: true });
    else if (message.t === "refused") {
      const problem = { code: message.code, message: message.message };
      if (message.code === "game_stalled") this.#stall = problem;
      if (message.id === null) this.#refusals.emit(problem);
      else this.#settle(message.id, { ok: false, ...problem });
    }
  }

  #isSound({ name, args }: Action): boolean {
    const fault = args === undefined ? null : this.#checkers?.actions.fault(name, args);
    if (fault) console.error(`The server sent an action that breaks the game's schema. ${fault}`);
    return !fault;
  }

  /** A later welcome may come from newer rules. Until their schema is here, only the server checks. */
  #refreshSchema(): void {
    this.#checkers = null;
    fetchSchema(this.#base, this.game).then(
      (schema) => {
        this.schema = schema;
        this.#checkers = checkersFor(schema);
        // A command that has become transient will get no ack.
        for (const [id, { name }] of this.#unanswered)
          if (schema.transient.includes(name)) this.#settle(id, { ok: true });
        const { status, problem } = this.store.snapshot();
        this.store.setStatus(status, problem); // Redraws whatever is made from the schema.
      },
      () => {}, // The old schema might refuse what the server now accepts.
    );
  }

  #settle(id: number, answer: Answer): void {
    const command = this.#unanswered.get(id);
    if (!command) return;
    this.store.settle(id);
    this.#unanswered.delete(id);
    this.#watchForStall();
    command.answer(answer);
  }

  #refuseAll(): void {
    for (const id of this.#unanswered.keys()) this.#settle(id, { ok: false, ...CLOSED });
  }

  #down(problem: Problem | null, retrying: boolean): void {
    const waiting = this.store.snapshot().you ? "reconnecting" : "connecting";
    this.store.setStatus(retrying ? waiting : "closed", problem, this.now());
    if (retrying) return;
    this.#listening.abort();
    this.#refuseAll();
  }
}

const CLOSED = { code: "closed", message: t("You are no longer in this room.") };
const TOO_LARGE = { code: "too_large", message: t("That is too long to send.") };
const OFFLINE = { code: "offline", message: t("There is no connection.") };
const BACKLOG = {
  code: "backlog",
  message: t("Too many moves are waiting for the server. Give it a moment."),
};

function checkersFor(schema: GameSchema) {
  const { $defs, commands, actions } = loosened(schema);
  return { commands: new Checker($defs, commands), actions: new Checker($defs, actions) };
}
