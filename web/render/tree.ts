/** The elements of `playhall.ui`, as they arrive in the slice `playhall_view`. */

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
  playhall_view?: { root: Content; anytime: string[]; spectators: string[] };
  playhall_moves?: Record<string, Args[]>;
  playhall_tried?: { moves: Record<string, Args[]> };
}

export const isNode = (content: Content): content is Node => typeof content === "object" && content !== null;

export const isPick = (press: Press | undefined): press is Pick => !!press && "command" in press;

export function picksIn(content: Content): Pick[] {
  if (!isNode(content)) return [];
  const inside = [content.content, ...(content.children ?? [])].flatMap(picksIn);
  return isPick(content.on_click) && !content.disabled ? [content.on_click, ...inside] : inside;
}
