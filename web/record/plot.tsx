import { t } from "playhall";
import { dateFormat } from "./dates";

const STEP = 50;
const FIRST_RATING = 1500;

/** A rating after each game. Games are evenly spaced, since they come in bursts. */
export function Plot({ history, games }: { history: [unix: number, rating: number][]; games: number }) {
  // The server keeps only the latest games, so a long career's plot does not begin at its beginning.
  const ratings = [...(games > history.length ? [] : [FIRST_RATING]), ...history.map(([, rating]) => rating)];
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const bottom = Math.floor(lowest / STEP) * STEP;
  const top = Math.max(Math.ceil(highest / STEP) * STEP, bottom + STEP);
  const points = ratings
    .map(
      (rating, index) => `${(100 * index) / (ratings.length - 1)},${(100 * (top - rating)) / (top - bottom)}`,
    )
    .join(" ");
  const dates = dateFormat();
  const [from, to] = [history[0], history.at(-1)].map((point) => dates.format((point?.[0] ?? 0) * 1000));
  const label = t(
    "Your rating went from {first} to {last}. Its lowest was {lowest}, and its highest {highest}.",
    { first: ratings[0] ?? 0, last: ratings.at(-1) ?? 0, lowest, highest },
  );
  return (
    <div className="ph-plot" role="img" aria-label={label}>
      <div className="ph-plot-ratings">
        <span>{top}</span>
        <span>{(top + bottom) / 2}</span>
        <span>{bottom}</span>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path d="M0 0h100M0 50h100M0 100h100" />
        <polygon points={`0,100 ${points} 100,100`} />
        <polyline points={points} />
      </svg>
      <div className="ph-plot-dates">
        <span>{from}</span>
        <span>{to}</span>
      </div>
    </div>
  );
}
