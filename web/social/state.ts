import { hooksFor } from "playhall";
import type { Game } from "./generated/types";

export type * from "./generated/types";

type Slices = Game["state"];

/** A game may take the chat without scores or polls, so every slice but `members` may be missing. */
export interface SocialGame extends Omit<Game, "state"> {
  state: Pick<Slices, "members"> & Partial<Slices>;
}

export const { useSelect, useSend, useAction, useSession } = hooksFor<SocialGame>();

export const useMuted = () => useSelect((state, you) => state.chat_log?.muted.includes(you) ?? false);
