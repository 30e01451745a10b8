/** What a result did to a rating. The shell finds that out, and `PlayAgain` shows it. */
import { createContext, useContext } from "react";
import { t } from "../client/language";
import { Badge } from "./basics";

export interface NewRating {
  rating: number;
  change: number;
  /** The address of the leaderboard. */
  board: string;
}

/** Null while a rated game's is on its way. */
export const RatingContext = createContext<NewRating | null | undefined>(undefined);

export const signed = (change: number): string => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

export function Change({ by }: { by: number }) {
  return <Badge tone={by === 0 ? undefined : by > 0 ? "good" : "bad"}>{signed(by)}</Badge>;
}

export function RatingChange() {
  const rated = useContext(RatingContext);
  if (rated === undefined) return null;
  return (
    <p className="ph-rating-change" aria-live="polite">
      {rated && (
        <>
          {t("Your rating: {rating}", { rating: <strong key="rating">{rated.rating}</strong> })}{" "}
          <Change by={rated.change} /> <a href={rated.board}>{t("Leaderboard")}</a>
        </>
      )}
    </p>
  );
}
