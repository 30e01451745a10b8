import { request, t, useMembers, usePage, useSession, useYou } from "playhall";
import { type ReactNode, useEffect, useState } from "react";
import { type NewRating, RatingContext, signed } from "../ui/rating";
import type { FinishedGame } from "./games";
import { address, visit } from "./site";

const WAITS_MS = [0, 1000, 3000, 10_000];

/** Once a rated game has finished, tells the view below how the player's rating has changed. */
export function Rated({ rated, children }: { rated: boolean; children: ReactNode }) {
  const { game, room } = useSession();
  const { phase, matched, round, seats, queue } = useMembers();
  const { toast } = usePage();
  const seated = seats.includes(useYou());
  const due = rated && matched && seated && phase === "finished" && round > 0;
  const [found, setFound] = useState<NewRating | null>(null);

  useEffect(() => {
    if (!due) return;
    let wanted = true;
    async function look() {
      for (const wait of WAITS_MS) {
        await new Promise((done) => setTimeout(done, wait));
        if (!wanted) return;
        const path = `v1/me/results/${game}/${room}?limit=1`;
        const asked = request<{ finished: FinishedGame[] }>(
          visit.base,
          path,
          undefined,
          visit.identity.token,
        );
        const last = (await asked.catch(() => null))?.finished[0];
        // After a rematch, the last result that has been counted may still be the earlier game's.
        if (!wanted || !last?.replay?.endsWith(`/game/${round}`)) continue;
        const board = address(`leaderboard/${game}?queue=${encodeURIComponent(queue)}`);
        const { rating, change } = last;
        return setFound(rating === null || change === null ? null : { rating, change, board });
      }
    }
    look();
    return () => {
      wanted = false;
      setFound(null);
    };
  }, [due, game, room, round, queue]);

  useEffect(() => {
    // A view without `PlayAgain` has no place for it.
    if (found && !document.querySelector(".ph-rating-change"))
      toast(t("Your rating: {rating}", { rating: `${found.rating} (${signed(found.change)})` }));
  }, [found, toast]);

  return <RatingContext value={due ? found : undefined}>{children}</RatingContext>;
}
