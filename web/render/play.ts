/** What can be pressed now, the picks made so far, and the commands that wait for an answer. */
import { useMembers, useSelect, useSession, useYou } from "playhall";
import { createContext, useContext, useEffect, useMemo, useState } from "react";
import { fits, narrow, routesOf, same } from "./picks";
import { type Args, isPick, type Node, type Pick, picksIn, translated, type ViewState } from "./tree";

interface Sent {
  command: string;
  args: Args;
  picks: readonly Pick[];
}

const NO_MOVES: Record<string, Args[]> = {};
const NO_PICKS: readonly Pick[] = [];

export function usePlayState() {
  const { send, live } = useSession();
  const view = useSelect((state: ViewState) => state.playhall_view);
  const legal = useSelect(
    (state: ViewState) => state.playhall_moves ?? state.playhall_tried?.moves ?? NO_MOVES,
  );
  const { phase, seats } = useMembers();
  const seated = seats.includes(useYou());
  const [begun, setBegun] = useState(NO_PICKS);
  const [sent, setSent] = useState<readonly Sent[]>([]);

  const root = useMemo(
    () => view && (Object.keys(view.phrases).length > 0 ? translated(view.root, view.phrases) : view.root),
    [view],
  );
  const offered = useMemo(() => picksIn(view?.root), [view]);
  const routes = useMemo(() => (live ? routesOf(legal, offered) : []), [live, legal, offered]);
  const listed = useMemo(
    () =>
      new Set(
        Object.entries(legal).flatMap(([name, all]) => all.map((args) => JSON.stringify([name, args]))),
      ),
    [legal],
  );
  const first = useMemo(() => narrow(routes, []), [routes]);
  const rest = narrow(routes, begun);
  // Someone else's move, or the clock, may take a half-made move away.
  const stale = begun.length > 0 && !rest.done && rest.next.length === 0;
  useEffect(() => {
    if (stale) setBegun(NO_PICKS);
  }, [stale]);
  const picked = stale ? NO_PICKS : begun;
  const { next, done } = stale ? first : rest;
  const moving = sent.find(({ picks }) => picks.length > 0)?.picks;

  /** Whether some command of this name may be sent. */
  function allows(command: string): boolean {
    if (!live || !view) return false;
    if (Object.hasOwn(legal, command)) return Boolean(legal[command]?.length);
    return (
      (seated || view.spectators.includes(command)) && (phase === "playing" || view.anytime.includes(command))
    );
  }

  async function submit(command: string, args: Args, picks = NO_PICKS) {
    const entry = { command, args, picks };
    setBegun(NO_PICKS);
    setSent((all) => [...all, entry]);
    const answer = await send(command, args);
    setSent((all) => all.filter((other) => other !== entry));
    return answer;
  }

  function advance(picks: readonly Pick[]) {
    const { done, next } = narrow(routes, picks);
    if (done && next.length === 0 && picks[0]) void submit(picks[0].command, done, picks);
    else setBegun(picks);
  }

  /** `lit` is a legal next step; an element is also `enabled` if it starts the move afresh, or drops it. */
  function standing({ on_click: press, disabled }: Node) {
    if (!press || disabled) return { enabled: false, lit: false, picked: false, pending: false };
    if (!isPick(press)) {
      const [command, args] = press;
      const pending = sent.some((entry) => entry.command === command && same(entry.args, args));
      const isLegal =
        allows(command) && (!Object.hasOwn(legal, command) || listed.has(JSON.stringify(press)));
      return { enabled: isLegal && !pending, lit: isLegal && picked.length === 0, picked: false, pending };
    }
    const among = (picks: readonly Pick[]) => picks.some((pick) => fits(press, pick));
    const lit = !moving && among(next);
    const enabled = lit || among(picked) || (!moving && among(first.next));
    return { enabled, lit, picked: among(picked), pending: among(moving ?? NO_PICKS) };
  }

  function press(node: Node): void {
    const { enabled, lit, picked: again } = standing(node);
    if (!enabled || !node.on_click) return;
    if (!isPick(node.on_click)) void submit(...node.on_click);
    else if (lit) advance([...picked, node.on_click]);
    else if (again) setBegun(NO_PICKS);
    else advance([node.on_click]);
  }

  return {
    root,
    picked,
    /** The picks of the move that is being made or sent. */
    path: moving ?? picked,
    /** Steps that may come next, and that no element stands for. */
    unoffered: picked.length > 0 ? next.filter((step) => !offered.some((pick) => fits(pick, step))) : [],
    /** Sends a move that is complete, although it could go on. */
    finish: done && (() => void submit(picked[0]?.command ?? "", done, picked)),
    cancel: () => setBegun(NO_PICKS),
    /** Whether a drag may start here: it is where the move stands, or it begins one and does not end it. */
    leadsOn({ on_click: press, disabled }: Node): boolean {
      if (!isPick(press) || disabled || moving) return false;
      return fits(press, picked.at(-1)) || narrow(routes, [press]).next.length > 0;
    },
    allows,
    standing,
    press,
    submit,
  };
}

export type Play = ReturnType<typeof usePlayState>;

export const PlayContext = createContext<Play | null>(null);

export const usePlay = (): Play => useContext(PlayContext) as Play;
