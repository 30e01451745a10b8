import { applyPatch, type Patch } from "./patch";
import { Signal } from "./signal";
import { Slices } from "./slices";
import type { Action, AnyGame, GameTypes, Problem, Status } from "./types";

export interface Snapshot<G extends GameTypes = AnyGame> {
  /** The confirmed state with this tab's predictions on top. */
  state: G["state"];
  confirmed: G["state"];
  /** The room's clock when `confirmed` was sent. */
  at: number;
  /** Empty until the first welcome, and the state with it. */
  you: string;
  status: Status;
  /** Why the server last said goodbye, while there is no connection. */
  problem: Problem | null;
  /** The names of this tab's unanswered commands. */
  pending: readonly string[];
  /** A command has waited for its answer for so long that the player should be told. */
  stalled: boolean;
  /** The room's clock when the connection was lost, until it is back. */
  pausedAt: number | null;
}

export interface Update {
  at: number;
  actions: readonly Action[];
  patch: Patch;
}

interface Expected<State> {
  name: string;
  predict?: (state: State) => State;
}

/** One viewer's state, predictions and client slices. It has no socket: a connection or a replay feeds it. */
export class Store<G extends GameTypes = AnyGame> {
  readonly slices = new Slices();
  #changed = new Signal();
  #actions = new Signal<Action>();
  #expected = new Map<number, Expected<G["state"]>>();
  #held: Update | null = null;
  #kept: { state: G["state"]; untilId: number } | null = null;
  #heard: Action[] = [];
  #snapshot: Snapshot<G> = {
    state: {},
    confirmed: {},
    at: 0,
    you: "",
    status: "connecting",
    problem: null,
    pending: [],
    stalled: false,
    pausedAt: null,
  };

  snapshot = (): Snapshot<G> => this.#snapshot;
  subscribe = this.#changed.listen;
  /** Calls the listener for each replicated action, once the state shows it. */
  onAction = this.#actions.listen;

  welcome(state: G["state"], you: string, at: number): void {
    this.#release();
    // The new state may or may not hold an unanswered command's effect, so no prediction can go on top.
    // What shows now stays until the answers come, or the move would be taken back for a moment.
    for (const [id, expected] of this.#expected) {
      if (expected.predict) this.#kept = { state: this.#snapshot.state, untilId: id };
      expected.predict = undefined;
    }
    if (you !== this.#snapshot.you) this.#kept = null;
    this.slices.apply({ origin: "server", action: { name: "Welcomed" }, state, you, at });
    this.#publish({ confirmed: state, you, at, status: "online", problem: null, pausedAt: null });
  }

  /**
   * An update does not say whose command it is, but an ack directly follows its own. So while a prediction
   * shows, the newest update waits for the next message, and the effect is never on screen twice.
   */
  update(update: Update): void {
    this.#release();
    this.#held = update;
    if (![...this.#expected.values()].some((expected) => expected.predict)) this.#release();
    this.#publish();
  }

  expect(id: number, name: string, predict?: (state: G["state"]) => G["state"]): void {
    this.#expected.set(id, { name, predict });
    this.#publish({ pending: this.#pending() });
  }

  settle(id: number): void {
    this.#release();
    this.#expected.delete(id);
    if (id === this.#kept?.untilId) this.#kept = null;
    this.#publish({ pending: this.#pending() });
  }

  /** Gives a local action to the client slices. */
  dispatch(action: Action, at: number): void {
    const { confirmed, you } = this.#snapshot;
    this.slices.apply({ origin: "local", action, state: confirmed, you, at });
    this.#changed.emit();
  }

  /** `now` is the room's clock, at which what is shown of it stops if the connection is lost. */
  setStatus(status: Status, problem: Problem | null, now = this.#snapshot.at): void {
    const pausedAt = status === "reconnecting" ? (this.#snapshot.pausedAt ?? now) : null;
    this.#publish({ status, problem, pausedAt });
  }

  setStalled(stalled: boolean): void {
    if (stalled !== this.#snapshot.stalled) this.#publish({ stalled });
  }

  #pending(): string[] {
    return [...this.#expected.values()].map((expected) => expected.name);
  }

  #release(): void {
    if (!this.#held) return;
    const { at, actions, patch } = this.#held;
    this.#held = null;
    const state = applyPatch(this.#snapshot.confirmed, patch);
    this.#snapshot = { ...this.#snapshot, confirmed: state, at };
    for (const action of actions) {
      this.slices.apply({ origin: "server", action, state, you: this.#snapshot.you, at });
      this.#heard.push(action);
    }
  }

  #publish(changes?: Partial<Snapshot<G>>): void {
    const next = { ...this.#snapshot, ...changes };
    next.state = this.#kept?.state ?? next.confirmed;
    for (const expected of this.#expected.values()) {
      try {
        next.state = expected.predict?.(next.state) ?? next.state;
      } catch (error) {
        expected.predict = undefined;
        console.error(`The prediction for ${expected.name} failed, and is dropped.`, error);
      }
    }
    this.#snapshot = next;
    this.#changed.emit();
    for (const action of this.#heard.splice(0)) this.#actions.emit(action);
  }
}
