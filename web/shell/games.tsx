/** A visitor's own games, as the lobby and their record list them. */
import { Badge, Button, Icon, isolate, language, request, t } from "playhall";
import { type ReactNode, useEffect, useState } from "react";
import { Change } from "../ui/rating";
import { address, visit } from "./site";

interface OpenGame {
  game: string;
  room: string;
  your_turn: boolean;
  phase: "waiting" | "playing";
  others: string[];
  at_unix: number;
  preset: string;
}

export interface FinishedGame {
  id: number;
  game: string;
  place: number;
  won: boolean;
  replay: string | null;
  at_unix: number;
  rating: number | null;
  change: number | null;
  players: { name: string; place: number; won: boolean; you: boolean }[];
}

export interface Games {
  open: OpenGame[];
  finished: FinishedGame[];
  next: string | null;
  account: boolean;
}

export type Titled = { name: string; title: string }[];

const REFRESH_MS = 15_000;
const FINISHED_IN_LOBBY = 3;
const OPEN_IN_LOBBY = 6;
const ROWS_ON_PHONE = 3; // More would push the games' tiles off the first screen.

export const askAsVisitor = <Answer,>(path: string, body?: object, method?: string) =>
  request<Answer>(visit.base, path, body, visit.identity.token, method);

function ago(unix: number): string {
  const minutes = Math.floor((Date.now() / 1000 - unix) / 60);
  const words = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  if (minutes < 1) return words.format(0, "second");
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.floor(minutes / 60), "hour");
  return words.format(-Math.floor(minutes / (24 * 60)), "day");
}

function outcome({ won, place, players }: FinishedGame): string {
  if (won) return t("Won");
  if (players.length === 1) return t("Finished");
  if (players.every((each) => !each.won && each.place === place)) return t("Draw");
  return players.length === 2
    ? t("Lost")
    : t("Place {place} of {players}", { place, players: players.length });
}

function Words(props: {
  title: string;
  preset?: string;
  others: string[];
  unix: number;
  children?: ReactNode;
}) {
  const { title, preset, others, unix, children } = props;
  return (
    <span className="ph-room-words">
      <strong>{title}</strong>
      <span className="ph-muted">
        {children} {preset && others.length === 0 && `${t(preset)} · `}
        {others.length > 0 && `${t("With {names}", { names: others.map(isolate).join(", ") })} · `}
        {ago(unix)}
      </span>
    </span>
  );
}

export function GameRows({ open, finished, titles }: Pick<Games, "open" | "finished"> & { titles: Titled }) {
  const titleOf = (game: string) => t(titles.find(({ name }) => name === game)?.title ?? game);
  return (
    <ul className="ph-own-games">
      {open.map((each) => (
        <li key={`${each.game}/${each.room}`}>
          <a className="ph-room-row ph-panel" href={address(`play/${each.game}/${each.room}`)}>
            <Words title={titleOf(each.game)} preset={each.preset} others={each.others} unix={each.at_unix} />
            {each.your_turn ? (
              <Badge tone="warn">{t("Your turn")}</Badge>
            ) : (
              <Badge>{each.phase === "waiting" ? t("Not started") : t("In play")}</Badge>
            )}
            <Icon name="arrow" />
          </a>
        </li>
      ))}
      {finished.map((each) => (
        <li key={each.id} className="ph-room-row ph-panel">
          <Words
            title={`${outcome(each)} · ${titleOf(each.game)}`}
            others={each.players.filter(({ you }) => !you).map(({ name }) => name)}
            unix={each.at_unix}
          >
            {each.change !== null && <Change by={each.change} />}
          </Words>
          {each.replay && (
            <a className="ph-button ph-small" href={address(each.replay)}>
              {t("Rewatch")}
            </a>
          )}
        </li>
      ))}
    </ul>
  );
}

const askForGames = () => askAsVisitor<Games>("v1/me/rooms");

/** The lobby's section, once it has something to draw. */
export async function loadYourGames() {
  const first = await askForGames().catch(() => undefined);
  return ({ titles }: { titles: Titled }) => <YourGames first={first} titles={titles} />;
}

/** Each tap on a preset for one player makes a room, and only the newest is worth a row in the lobby. */
const areAlike = (a: OpenGame, b: OpenGame) =>
  a.game === b.game &&
  a.preset === b.preset &&
  [a, b].every(({ phase, others }) => phase === "playing" && others.length === 0);

/** It draws nothing for someone who has not played, so that a first visit stays simple. */
function YourGames({ first, titles }: { first?: Games; titles: Titled }) {
  const [games, setGames] = useState(first);
  const [folded, setFolded] = useState(() => matchMedia("(max-width: 42rem)").matches);
  useEffect(() => {
    // The lobby's own banner tells of an outage.
    const refresh = () => document.hidden || askForGames().then(setGames, () => {});
    const timer = setInterval(refresh, REFRESH_MS);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, []);
  if (!games || games.open.length + games.finished.length === 0) return null;
  const open = games.open
    .filter((each) => each === games.open.find((other) => other === each || areAlike(other, each)))
    .filter((each, index) => each.your_turn || index < OPEN_IN_LOBBY);
  const finished = games.finished.slice(0, FINISHED_IN_LOBBY);
  const rows = folded ? ROWS_ON_PHONE : Infinity;
  return (
    <section className="ph-public-rooms" aria-labelledby="your-games">
      <div className="ph-section-head">
        <h2 id="your-games">{t("Your games")}</h2>
        <a href={address("me")}>{t("Your record")}</a>
      </div>
      <GameRows
        open={open.slice(0, rows)}
        finished={finished.slice(0, Math.max(0, rows - open.length))}
        titles={titles}
      />
      {open.length + finished.length > rows && (
        <Button small onClick={() => setFolded(false)}>
          {t("Show more")}
        </Button>
      )}
    </section>
  );
}
