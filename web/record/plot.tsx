const STEP = 50;

/** A rating after each game. Games are evenly spaced, since they come in bursts. */
export function Plot({ history }: { history: [unix: number, rating: number][] }) {
  const ratings = history.map(([, rating]) => rating);
  if (ratings.length < 2) return <p className="ph-muted">A plot appears after your second rated game.</p>;
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const bottom = Math.floor(lowest / STEP) * STEP;
  const top = Math.max(Math.ceil(highest / STEP) * STEP, bottom + STEP);
  const points = ratings
    .map(
      (rating, index) => `${(100 * index) / (ratings.length - 1)},${(100 * (top - rating)) / (top - bottom)}`,
    )
    .join(" ");
  const dates = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });
  const [from, to] = [history[0], history.at(-1)].map((point) => dates.format((point?.[0] ?? 0) * 1000));
  const label = `Your rating over ${ratings.length} games: from ${ratings[0]} to ${ratings.at(-1)}, lowest ${lowest}, highest ${highest}`;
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
