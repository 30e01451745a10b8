/** The chat's three kinds of line, as one list: public, a team's, and one player's. */
import type { ChatLine, PrivateLine, TeamLine } from "./generated/types";

export type SpokenLine = ChatLine | TeamLine;
type AnyLine = SpokenLine | PrivateLine;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

const position = (line: AnyLine) => ("after" in line ? line.after + 0.5 : line.id);

export const inOrder = <Line extends AnyLine>(lines: Line[]) =>
  lines.sort((a, b) => position(a) - position(b));

export function keyOf(line: AnyLine): string {
  if ("tone" in line) return `private ${line.id}`;
  return `${"after" in line ? "team" : "public"} ${line.id}`;
}

/** Keeps a right-to-left name from reordering the sentence around it. */
export function isolateNames(text: string, names: readonly string[]): string {
  return names
    .filter((name) => RIGHT_TO_LEFT.test(name))
    .sort((a, b) => b.length - a.length)
    .reduce((result, name) => result.split(name).join(`\u2068${name}\u2069`), text);
}
