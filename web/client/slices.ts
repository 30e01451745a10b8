import type { Action, ActionOf, AnyGame, GameTypes } from "./types";

export const RECORD_ENTRIES_MAX = 5000;

/** Seen by client slices when the whole state arrives, as actions may have been missed before it. */
export interface Welcomed {
  name: "Welcomed";
  args?: undefined;
}

export interface SliceContext<G extends GameTypes = AnyGame> {
  /** The confirmed state once the action had happened. */
  state: G["state"];
  you: string;
  at: number;
}

export interface Recorded extends SliceContext<GameTypes> {
  origin: "local" | "server";
  action: Action;
}

/** State private to one tab. */
export interface ClientSlice<Value> {
  name: string;
  initial: Value;
  reduce(value: Value, action: Action, context: SliceContext<GameTypes>): Value;
}

/** Declares a client slice. Call it at a module's top level, and keep the reducer pure: it is replayed. */
export function clientSlice<Value, Local extends Action = never, G extends GameTypes = AnyGame>(
  name: string,
  initial: Value,
  reduce: (value: Value, action: Local | ActionOf<G> | Welcomed, context: SliceContext<G>) => Value,
): ClientSlice<Value> {
  return { name, initial, reduce: reduce as ClientSlice<Value>["reduce"] };
}

interface Running {
  slice: ClientSlice<unknown>;
  value: unknown;
  /** The value before the record's first entry, once older entries have been dropped. */
  start?: { value: unknown };
}

/** Runs a tab's client slices, and records what they saw so that new reducers can replay it. */
export class Slices {
  #running = new Map<string, Running>();
  #record: Recorded[] = [];
  #given = new Map<string, { value: unknown }>();

  /** Local and replicated actions, in the order in which they happened here. */
  get record(): readonly Recorded[] {
    return this.#record;
  }

  /** A slice that is new, or whose module was swapped, is first rebuilt from the record. */
  read<Value>(slice: ClientSlice<Value>): Value {
    let running = this.#running.get(slice.name);
    if (running?.slice !== slice) {
      const start = running?.start ?? this.#given.get(slice.name);
      running = { slice, start, value: replay(slice, start ? start.value : slice.initial, this.#record) };
      this.#running.set(slice.name, running);
    }
    return running.value as Value;
  }

  /** Forgets what happened here, and goes on from these values, such as those of another tab. */
  startFrom(values: Record<string, unknown>): void {
    this.#given = new Map(Object.entries(values).map(([name, value]) => [name, { value }]));
    this.#running.clear();
    this.#record = [];
  }

  /** Every slice by name: now, or as it was after the record's first `count` entries. */
  values(count?: number): Record<string, unknown> {
    const value = ({ slice, start, value }: Running) =>
      count === undefined
        ? value
        : replay(slice, start ? start.value : slice.initial, this.#record.slice(0, count));
    return Object.fromEntries([...this.#running].map(([name, running]) => [name, value(running)]));
  }

  apply(entry: Recorded): void {
    this.#record.push(entry);
    const dropped = this.#record.length > RECORD_ENTRIES_MAX ? this.#record.splice(0, 1) : [];
    for (const running of this.#running.values()) {
      const { slice, start } = running;
      running.value = replay(slice, running.value, [entry]);
      if (dropped.length)
        running.start = { value: replay(slice, start ? start.value : slice.initial, dropped) };
    }
  }
}

function replay(slice: ClientSlice<unknown>, start: unknown, entries: readonly Recorded[]): unknown {
  let value = start;
  for (const entry of entries) {
    try {
      value = slice.reduce(value, entry.action, entry);
    } catch (error) {
      console.error(`The client slice "${slice.name}" failed on ${entry.action.name}, and skips it.`, error);
    }
  }
  return value;
}
