/** The elements of `playhall.ui`, as they arrive in the slice `playhall_view`. */
import { type Phrase, t, translate } from "../client/language";

/** One step of a move. Without a field, it stands for that value in any. */
export interface Pick {
  command: string;
  value: unknown;
  field?: string;
}

export type Args = Record<string, unknown>;
export type Press = readonly [command: string, args: Args] | Pick;

/** A field that has its default is left out. */
export interface Node {
  t: string;
  children?: readonly Content[];
  content?: Content;
  on_click?: Press;
  disabled?: boolean;
  label?: string;
  color?: string;
  marked?: boolean;
}

export type Content = Node | string | number | boolean | null | undefined;

export interface ViewState {
  playhall_view?: { root: Content; anytime: string[]; spectators: string[]; phrases: Record<string, Phrase> };
  playhall_moves?: Record<string, Args[]>;
  playhall_tried?: { moves: Record<string, Args[]> };
}

export const isNode = (content: Content): content is Node => typeof content === "object" && content !== null;

export const isPick = (press: Press | undefined): press is Pick => !!press && "command" in press;

/** The fields that are shown. The others are for the page or the server, whatever they happen to spell. */
const SHOWN = [
  "children",
  "content",
  "text",
  "title",
  "label",
  "labels",
  "hint",
  "submit",
  "confirm",
  "rank",
  "props",
];

const DEFAULTS = new Map([
  ["Board", t("Board")],
  ["Send", t("Send")],
  ["Your hand", t("Your hand")],
]);

/** A label that may be an element's default, which no author has marked. */
export const labelOf = (text?: string): string | undefined => DEFAULTS.get(text ?? "") ?? text;

/** A tree in the reader's language. */
export function translated<Part>(part: Part, phrases: Record<string, Phrase>): Part {
  if (typeof part === "string")
    return Object.hasOwn(phrases, part) ? (translate(part, phrases[part]) as Part) : part;
  if (Array.isArray(part)) return part.map((each) => translated(each, phrases)) as Part;
  if (typeof part !== "object" || part === null) return part;
  const fields = Object.entries(part).map(([name, value]) => {
    return [name, !("t" in part) || SHOWN.includes(name) ? translated(value, phrases) : value];
  });
  return Object.fromEntries(fields);
}

export function picksIn(content: Content): Pick[] {
  if (!isNode(content)) return [];
  const inside = [content.content, ...(content.children ?? [])].flatMap(picksIn);
  return isPick(content.on_click) && !content.disabled ? [content.on_click, ...inside] : inside;
}
