import type { Patch } from "./patch";
import type { Action } from "./types";

export type ServerMessage =
  | { t: "welcome"; token: string; you: string; at: number; state: object }
  | { t: "update"; at: number; actions: Action[]; patch: Patch }
  | { t: "ack"; id: number }
  | { t: "refused"; id: number | null; code: string; message: string }
  | { t: "pong"; at: number }
  | { t: "bye"; code: string; message: string; retry: boolean }
  | { t: "waiting"; token: string; position: number }
  | { t: "matched"; room: string };

export type ClientMessage =
  | { t: "hello"; token: string | null; tab: string; watch: boolean; name?: string; color?: string }
  | { t: "command"; id?: number; name: string; args: object }
  | { t: "ping" };

export function encode(message: ClientMessage): string {
  return JSON.stringify(message);
}

export function decode(text: string): ServerMessage | null {
  return JSON.parse(text);
}
