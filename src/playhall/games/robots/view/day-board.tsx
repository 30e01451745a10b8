/** A day's leaderboard, under a plot of how many found each length. */
import { classes, Panel, t, tn, usePage } from "playhall";
import { useEffect, useState } from "react";
import { useSelect, useSession } from "./state";
import { dayName, duration } from "./words";

const REFRESH_MS = 20_000;
const ENTRIES = 10;
const BARS_MAX = 7;

interface Entry {
  rank: number;
  name: string;
  value: [moves: number, seconds: number];
  you: boolean;
}

export interface Ranking {
  period: string;
  players: number;
  entries: Entry[];
  you: Entry | null;
  counts: { value: number; players: number }[];
}

export const placeOf = (place: number, players: number): string =>
  t("Place {place} of {players}", { place, players });

/** Null until it has come, and from when the player's `best` improves until the board has that too. */
export function useRanking(day: string, best?: number | null): Ranking | null {
  const { read } = usePage();
  const { game } = useSession();
  const [found, setFound] = useState<{ ranking: Ranking; best: typeof best }>();
  useEffect(() => {
    if (!day) return;
    const stop = new AbortController();
    const refresh = () =>
      read<Ranking>(`v1/games/${game}/leaderboards/daily?day=${day}&counts=1&limit=${ENTRIES}`).then(
        (ranking) => stop.signal.aborted || setFound({ ranking, best }),
        () => {}, // The page says when the connection is lost, and the next refresh tries again.
      );
    const refreshIfSeen = () => document.hidden || refresh();
    const timer = setInterval(refreshIfSeen, REFRESH_MS);
    document.addEventListener("visibilitychange", refreshIfSeen, stop);
    refresh();
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [read, game, day, best]);
  return found?.ranking.period === day && found.best === best ? found.ranking : null;
}

export function DayBoard({ day, ranking }: { day: string; ranking: Ranking | null }) {
  if (!ranking) return null;
  const { entries, you, players } = ranking;
  const rows = you && !entries.some((entry) => entry.you) ? [...entries, you] : entries;
  const numbered = rows.map((entry, key) => ({ ...entry, key }));
  const solved = (
    <span className="ph-muted">{tn("{count} player", "{count} players", { count: players })}</span>
  );
  return (
    <Panel
      title={t("Best of {day}", { day: dayName(day) })}
      actions={players > 0 && solved}
      className="rr-day-board"
    >
      {players === 0 ? (
        <p className="ph-muted">{t("Nobody is on this board yet.")}</p>
      ) : (
        <>
          <Plot ranking={ranking} />
          <table>
            <thead>
              <tr>
                <th>{t("Place")}</th>
                <th>{t("Player")}</th>
                <th>{t("Moves")}</th>
                <th>{t("Time")}</th>
              </tr>
            </thead>
            <tbody>
              {numbered.map(({ key, rank, name, value: [moves, seconds], you }) => (
                <tr key={key} className={classes(you && "rr-yours")} aria-current={you}>
                  <td>
                    <span data-rank={rank}>{rank}</span>
                  </td>
                  <td>
                    <bdi translate="no">{name}</bdi>
                  </td>
                  <td>{moves}</td>
                  <td>{duration(seconds)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </Panel>
  );
}

/** It begins at the shortest that anyone has found, which says nothing of whether there is a shorter. */
function Plot({ ranking: { counts, players, you } }: { ranking: Ranking }) {
  const least = counts[0]?.value ?? 0;
  const bars = Array.from({ length: BARS_MAX }, (_, step) => {
    const moves = least + step;
    const andMore = step === BARS_MAX - 1;
    const found = andMore
      ? counts.reduce((rest, each) => rest - (each.value < moves ? each.players : 0), players)
      : (counts.find((each) => each.value === moves)?.players ?? 0);
    const yours = you && Math.min(you.value[0], least + BARS_MAX - 1) === moves;
    return { label: `${moves}${andMore ? "+" : ""}`, found, yours };
  });
  const most = Math.max(...bars.map((bar) => bar.found));
  return (
    <figure className="rr-plot">
      <ol>
        {bars.map(({ label, found, yours }) => (
          <li key={label} className={classes(yours && "rr-yours")}>
            <span className="ph-hidden">
              {tn("{moves} moves: {count} player", "{moves} moves: {count} players", {
                moves: label,
                count: found,
              })}
            </span>
            <small aria-hidden="true">{found || ""}</small>
            <i style={{ height: `${(4 * found) / most}rem` }} />
            <b aria-hidden="true">{label}</b>
          </li>
        ))}
      </ol>
      <figcaption className="ph-muted">{t("Players by number of moves")}</figcaption>
    </figure>
  );
}

/** In a room that began with an earlier day's puzzle, how that day went. */
export function DayOfRound() {
  const day = useSelect(({ settings, round }) => (round.number === 1 && !round.open ? settings.day : ""));
  return <DayBoard day={day} ranking={useRanking(day)} />;
}
