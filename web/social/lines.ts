/** The chat's three kinds of line, as one list: public, a team's, and one player's. */
import { isolate } from "playhall";
import type { ChatLine, PrivateLine, TeamLine } from "./generated/types";

export type SpokenLine = ChatLine | TeamLine;
type AnyLine = SpokenLine | PrivateLine;

const position = (line: AnyLine) => ("after" in line ? line.after + 0.5 : line.id);

export const inOrder = <Line extends AnyLine>(lines: Line[]) =>
  lines.sort((a, b) => position(a) - position(b));

export function keyOf(line: AnyLine): string {
  if ("tone" in line) return `private ${line.id}`;
  return `${"after" in line ? "team" : "public"} ${line.id}`;
}

/** Keeps a right-to-left name from reordering the sentence around it. */
export function isolateNames(text: string, people: readonly { name: string }[]): string {
  return people
    .map((person) => person.name)
    .sort((a, b) => b.length - a.length)
    .reduce((result, name) => result.split(name).join(isolate(name)), text);
}
