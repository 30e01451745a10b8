/** The shapes that views and the client share. */

import type { Members } from "./generated/protocol";

export type { Member as Person, Members } from "./generated/protocol";

/** What `playhall schema --typescript` generates as `Game`. */
export interface GameTypes {
  state: object;
  commands: object;
  actions: object;
}

/** For code that works with every game: only the built-in slice is known. */
export interface AnyGame {
  state: { members: Members } & Record<string, unknown>;
  commands: Record<string, object>;
  actions: Record<string, object>;
}

/** `args` is missing when the fields are withheld from this viewer. */
export interface Action {
  name: string;
  args?: unknown;
}

export type ActionOf<G extends GameTypes> = {
  [Name in keyof G["actions"] & string]: { name: Name; args?: G["actions"][Name] };
}[keyof G["actions"] & string];

export interface Problem {
  code: string;
  message: string;
}

export type Answer = { ok: true } | ({ ok: false } & Problem);

export interface SendOptions<G extends GameTypes> {
  /** What the command will do to the state. Shown at once, and dropped when the answer comes. */
  predict?: (state: G["state"]) => G["state"];
  /** The caller shows a refusal itself, so the page shows no toast. */
  quiet?: boolean;
}

export type Send<G extends GameTypes> = <Name extends keyof G["commands"] & string>(
  name: Name,
  ...rest: Record<never, never> extends G["commands"][Name]
    ? [args?: G["commands"][Name], options?: SendOptions<G>]
    : [args: G["commands"][Name], options?: SendOptions<G>]
) => Promise<Answer>;

/** "closed" is final; the other two without a connection mend by themselves. */
export type Status = "connecting" | "online" | "reconnecting" | "closed";
