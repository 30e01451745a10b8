import { Badge, Button, classes, formatSeconds, Icon, language, Notice, request, t, tn } from "playhall";
import { useEffect, useState } from "react";
import { queuePage } from "../client/queue";
import { address, visit } from "../shell/site";
import { useStart } from "../shell/start";
import { type Board, NotYet, queueTitle, type ShownGame, usePages } from "./asking";
import { dateFormat } from "./dates";

interface Entry {
  rank: number | null;
  name: string;
  value: number | number[];
  games: number;
  you: boolean;
}

interface Standings {
  period: string;
  games_min: number;
  players: number;
  entries: Entry[];
  you: Entry | null;
  next: string | null;
}

const DAY_MS = 86_400_000;
const VALUE_HEADINGS = { rating: t("Rating"), best: t("Best"), total: t("Total") };

const count = (value: number) => value.toLocaleString(language);

/** A column with this heading holds seconds. */
const TIME_HEADING = "Time";

/** As a clock shows it, and with the fraction that may part two players. */
function time(seconds: number): string {
  if (seconds < 0) return count(seconds);
  const fraction = seconds < DAY_MS / 1000 ? count(seconds % 1).slice(1) : "";
  return formatSeconds(seconds) + fraction;
}

/** The first queue in which anyone is ranked, or else the default one. */
async function queueWithPlayers(game: ShownGame, board: Board): Promise<string> {
  const path = `v1/games/${game.name}/leaderboards/${board.name}`;
  const boards = await Promise.all(
    game.queues.map((queue) => request<Standings>(visit.base, `${path}?${new URLSearchParams({ queue })}`)),
  );
  return game.queues[boards.findIndex(({ players }) => players > 0)] ?? "";
}

export function LeaderboardPage({ game }: { game: ShownGame }) {
  const rated = game.queues.length > 1 && game.boards.find(({ by }) => by === "rating");
  const [queue, setQueue] = useState(
    () => new URLSearchParams(location.search).get("queue") ?? (rated ? null : ""),
  );
  useEffect(() => {
    // The table asks again, and tells of a failure.
    if (queue === null && rated) queueWithPlayers(game, rated).then(setQueue, () => setQueue(""));
  }, [game, rated, queue]);
  return queue === null ? <NotYet /> : <Boards game={game} firstQueue={queue} />;
}

function Boards({ game, firstQueue }: { game: ShownGame; firstQueue: string }) {
  const [chosen, setChosen] = useState(() => {
    const given = new URLSearchParams(location.search);
    return { board: given.get("board") ?? "", queue: firstQueue, day: given.get("day") ?? "" };
  });
  useEffect(() => {
    const query = new URLSearchParams(Object.entries(chosen).filter(([, value]) => value));
    history.replaceState(history.state, "", address(`leaderboard/${game.name}?${query}`).replace(/\?$/, ""));
  }, [chosen, game.name]);
  const board = game.boards.find(({ name }) => name === chosen.board.toLowerCase()) ?? game.boards[0];
  if (!board) {
    return (
      <Notice
        title={t("There is no leaderboard")}
        text={t("{game} does not rank its players.", { game: t(game.title) })}
      >
        <a className="ph-button ph-primary" href={address("")}>
          {t("Back to the lobby")}
        </a>
      </Notice>
    );
  }
  const queues = board.by === "rating" ? game.queues : [];
  return (
    <>
      <div className="ph-section-head">
        <h2>{game.boards.length > 1 || board.by === "rating" ? t("Leaderboard") : t(board.title)}</h2>
        <a href={address("me")}>{t("Your record")}</a>
      </div>
      <Choices
        label={t("Leaderboard")}
        choices={game.boards.map(({ name, title }) => [name, t(title)])}
        chosen={board.name}
        onChoose={(name) => setChosen({ ...chosen, board: name, day: "" })}
      />
      <Choices
        label={t("Queue")}
        choices={queues.map((queue) => [queue, queueTitle(queue)])}
        chosen={chosen.queue}
        onChoose={(queue) => setChosen({ ...chosen, queue })}
      />
      {board.period !== "all" && (
        <Periods period={board.period} day={chosen.day} onChoose={(day) => setChosen({ ...chosen, day })} />
      )}
      <Table key={JSON.stringify(chosen)} game={game} board={board} queue={chosen.queue} day={chosen.day} />
    </>
  );
}

function Choices(props: {
  label: string;
  choices: [value: string, title: string][];
  chosen: string;
  onChoose(value: string): void;
}) {
  if (props.choices.length < 2) return null;
  return (
    <fieldset className="ph-choices ph-row" aria-label={props.label}>
      {props.choices.map(([value, title]) => (
        <Button key={value} small aria-pressed={value === props.chosen} onClick={() => props.onChoose(value)}>
          {title}
        </Button>
      ))}
    </fieldset>
  );
}

function Periods(props: { period: "day" | "week"; day: string; onChoose(day: string): void }) {
  const step = props.period === "week" ? 7 * DAY_MS : DAY_MS;
  const day = Date.parse(props.day) || Date.now();
  const sinceMonday = props.period === "week" ? (new Date(day).getUTCDay() + 6) % 7 : 0;
  const first = day - (day % DAY_MS) - sinceMonday * DAY_MS;
  const dates = dateFormat("UTC");
  const move = (by: number) => props.onChoose(new Date(first + by).toISOString().slice(0, 10));
  return (
    <div className="ph-periods">
      <Button small onClick={() => move(-step)}>
        {t("Earlier")}
      </Button>
      <strong aria-live="polite">{dates.formatRange(first, first + step - DAY_MS)}</strong>
      <Button small disabled={first + step > Date.now()} onClick={() => move(step)}>
        {t("Later")}
      </Button>
    </div>
  );
}

function Play({ game, preset }: { game: ShownGame; preset: string }) {
  const { start, starting } = useStart(game.name);
  if (preset && !game.queues.includes(preset)) {
    return (
      <Button kind="primary" icon="play" disabled={starting} onClick={() => start({ preset })}>
        {t("Play")}
      </Button>
    );
  }
  return (
    <a className="ph-button ph-primary" href={address(queuePage(game.name, preset))}>
      <Icon name="play" />
      {t("Play")}
    </a>
  );
}

function Table({ game, board, queue, day }: { game: ShownGame; board: Board; queue: string; day: string }) {
  const path = `v1/games/${game.name}/leaderboards/${board.name}`;
  const { pages, problem, more } = usePages<Standings>(path, { queue, day });
  const [first] = pages;
  if (!first || problem) return <NotYet problem={problem} />;
  const { you, players, games_min } = first;
  const entries = pages.flatMap((page) => page.entries);
  const rows = you && !entries.some((entry) => entry.you) ? [...entries, you] : entries;
  let place = players === 0 ? t("Nobody is on this board yet.") : t("You are not on this board yet.");
  if (you?.rank)
    place = t("You are number {rank} of {players}.", { rank: count(you.rank), players: count(players) });
  else if (you)
    place = tn("Play {count} more game to get a place.", "Play {count} more games to get a place.", {
      count: games_min - you.games,
    });
  const { columns } = board;
  const headings =
    columns.length > 0 ? columns.map((each) => t(each)) : [VALUE_HEADINGS[board.by], t("Games")];
  const cells = ({ value, games }: Entry) => {
    const plain = board.by === "rating" ? String : count;
    const numbers = [value].flat().map((each, at) => (columns[at] === TIME_HEADING ? time : plain)(each));
    return columns.length > 0 ? numbers : [numbers.join(" · "), count(games)];
  };
  return (
    <>
      <div className="ph-own-place ph-panel">
        <p role="status">{place}</p>
        <Play game={game} preset={(board.by === "rating" && queue) || board.preset} />
      </div>
      {rows.length > 0 && (
        <div className="ph-standings ph-panel">
          <table aria-label={t(board.title)}>
            <thead>
              <tr>
                <th scope="col">{t("Place")}</th>
                <th scope="col">{t("Player")}</th>
                {headings.map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((entry, index) => (
                <tr key={index} className={classes(entry.you && "ph-own-entry")}>
                  <td>
                    <span className={classes("ph-rank", entry.rank === 1 && "ph-first")}>
                      {entry.rank === null ? "–" : count(entry.rank)}
                    </span>
                  </td>
                  <th scope="row">
                    <bdi translate="no">{entry.name}</bdi> {entry.you && <Badge>{t("you")}</Badge>}
                  </th>
                  {headings.map((heading, column) => (
                    <td key={heading} className={classes(column > 0 && "ph-muted")}>
                      {cells(entry)[column]}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {more}
    </>
  );
}
