/** Messages on the socket, checked in both directions against the schema that the server's types generate. */
import type { ClientMessage, ServerMessage } from "./generated/protocol";
import { $defs, client, server } from "./generated/protocol.schema.json";
import { Checker, type Schema } from "./schema";

export type { ClientMessage, ServerMessage };

const definitions = $defs as unknown as Record<string, Schema>;
const outgoing = new Checker(definitions, client);
const incoming = new Checker(definitions, server);

/** JSON in which half an emoji, as `slice()` can leave, is U+FFFD: it is not text, and no server can read it. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found.length > 2 ? "\ufffd" : found));

export function encode(message: ClientMessage): string {
  const text = toJson(message);
  const fault = outgoing.fault(message.t, JSON.parse(text));
  if (fault) throw new Error(`This message breaks the protocol, and is not sent. ${fault}`);
  return text;
}

/** Null for a kind of message that a later server has added. */
export function decode(text: string): ServerMessage | null {
  const message = JSON.parse(text);
  if (!incoming.knows(message.t)) return null;
  const fault = incoming.fault(message.t, message);
  if (fault) throw new Error(`The server sent a message that breaks the protocol. ${fault}`);
  return message;
}
