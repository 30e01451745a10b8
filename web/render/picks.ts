/** Narrows the legal moves, pick by pick. `playhall/testing/screen.py` does the same for tests. */
import type { Args, Pick } from "./tree";

export const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

export const fits = (pick: Pick, step: Pick | undefined): boolean =>
  pick.command === step?.command &&
  (!pick.field || !step.field || pick.field === step.field) &&
  same(pick.value, step.value);

/** A move's fields in order. A list is a step for each item unless an element picks it whole; null is none. */
function stepsOf(command: string, args: Args, offered: readonly Pick[]): Pick[] {
  return Object.entries(args).flatMap(([field, whole]) => {
    const step = (value: unknown) => ({ command, field, value });
    if (whole === null) return [];
    const spread = Array.isArray(whole) && !offered.some((pick) => fits(pick, step(whole)));
    return spread ? whole.map(step) : [step(whole)];
  });
}

export interface Route {
  args: Args;
  steps: Pick[];
}

/** The legal moves of each command that some element picks for. */
export function routesOf(legal: Record<string, readonly Args[]>, offered: readonly Pick[]): Route[] {
  const lists = offered.filter((pick) => Array.isArray(pick.value));
  return [...new Set(offered.map((pick) => pick.command))].flatMap((command) => {
    const moves = legal[command];
    if (!moves) throw new Error(`ui.Pick needs the legal moves of ${command}. List them with @game.moves.`);
    return moves.map((args) => ({ args, steps: stepsOf(command, args, lists) }));
  });
}

/** The move that these picks complete, if any, and the picks that may follow them. */
export function narrow(routes: readonly Route[], picked: readonly Pick[]): { done?: Args; next: Pick[] } {
  const open = routes.filter(({ steps }) => picked.every((pick, at) => fits(pick, steps[at])));
  const next = new Map(
    open.flatMap(({ steps }) => steps[picked.length] ?? []).map((step) => [JSON.stringify(step), step]),
  );
  const done = picked.length > 0 ? open.find(({ steps }) => steps.length === picked.length) : undefined;
  return { done: done?.args, next: [...next.values()] };
}
