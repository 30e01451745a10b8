/** The room as this view sees it: typed hooks, client slices, and where things are. */

import { clientSlice, hooksFor, t } from "playhall";
import type { Game, Item } from "./types";
import { itemName, pointCount } from "./words";

export type State = Game["state"];
/** Centimetres east and south of the chest. */
export type Spot = readonly [x: number, z: number];

export const { useSelect, useSession, useAction } = hooksFor<Game>();

export const CHEST: Spot = [0, 0];

export const distance = (a: Spot, b: Spot): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Radians clockwise from north. */
export const bearing = (from: Spot, to: Spot): number => Math.atan2(to[0] - from[0], from[1] - to[1]);

/** A footprint stands in for whoever has not walked yet, and for everyone in a log without samples. */
export const positions = (state: State): Record<string, Spot> => ({
  ...state.footprints.at,
  ...state.crowd.at,
});

export const holds = (items: readonly Item[], item: Item): boolean => items.some(({ id }) => id === item.id);

/** The wishes in the bag, which the chest is waiting for. */
export const treasures = (state: State): Item[] =>
  state.bag.items.filter((item) => holds(state.wishes.items, item));

export type LocalAction = { name: "BagToggled" } | { name: "BagClosed" };

export const inventory = clientSlice<{ open: boolean }, LocalAction, Game>(
  "inventory",
  { open: false },
  (value, action) => {
    if (action.name === "BagToggled") return { open: !value.open };
    if (action.name === "BagClosed" || action.name === "RoundEnded") return { open: false };
    return value;
  },
);

export interface News {
  text: string;
  good: boolean;
  at: number;
}

/** The last thing that happened to this player. */
export const news = clientSlice<News | null, LocalAction, Game>("news", null, (value, action, context) => {
  const { state, you, at } = context;
  if (action.name === "RoundEnded") return null;
  if (action.name === "PickedUp" && action.args) {
    const { item } = action.args;
    const good = holds(state.wishes.items, item);
    const named = { item: itemName(item) };
    return { text: good ? t("Found the {item}!", named) : t("Picked up the {item}", named), good, at };
  }
  if (action.name === "Dropped" && action.args) {
    return { text: t("Dropped the {item}", { item: itemName(action.args.item) }), good: false, at };
  }
  if (action.name === "Earned" && action.args?.player === you) {
    const { points } = action.args;
    const cheer = [t("Into the chest!"), t("Two at once!"), t("A full bag!")][
      state.island.points.indexOf(points)
    ];
    return { text: `${cheer} +${pointCount(points)}`, good: true, at };
  }
  return value;
});
