import { Button, Dialog, Notice, Panel, type RequestFailed, t, usePage } from "playhall";
import { useEffect, useState } from "react";
import { askAsVisitor, GameRows, type Games } from "../shell/games";
import { address, reload } from "../shell/site";
import { NotYet, queueTitle, type ShownGame, usePages } from "./asking";
import { OtherDevice } from "./devices";
import { Plot } from "./plot";

interface GameRecord {
  games: number;
  wins: number;
  draws: number;
  ratings: { queue: string; rating: number; games: number; history: [number, number][] }[];
}

export function RecordPage({ games }: { games: ShownGame[] }) {
  const { pages, problem, more } = usePages<Games>("v1/me/rooms", {});
  if (problem?.code === "bad_token") {
    return (
      <Notice
        title={t("No games yet")}
        text={t("If you have played on another device, open this page there and choose “Get a link”.")}
      >
        <a className="ph-button ph-primary" href={address("")}>
          {t("Find a game")}
        </a>
      </Notice>
    );
  }
  if (problem || pages.length === 0) return <NotYet problem={problem} />;
  const open = pages.flatMap((page) => page.open);
  const finished = pages.flatMap((page) => page.finished);
  return (
    <>
      {games.map((game) => (
        <Tally key={game.name} game={game} />
      ))}
      <section className="ph-public-rooms" aria-labelledby="your-games">
        <div className="ph-section-head">
          <h2 id="your-games">{t("Your games")}</h2>
          <a href={address("")}>{t("Find a game")}</a>
        </div>
        {open.length + finished.length > 0 ? (
          <GameRows open={open} finished={finished} titles={games} />
        ) : (
          <p className="ph-muted">{t("No games yet. Those that you play will be listed here.")}</p>
        )}
        {more}
      </section>
      {!pages[0]?.account && <OtherDevice />}
      <Erase />
    </>
  );
}

function Tally({ game }: { game: ShownGame }) {
  const [record, setRecord] = useState<GameRecord>();
  const { toast } = usePage();
  useEffect(() => {
    askAsVisitor<GameRecord>(`v1/me/record/${game.name}`).then(setRecord, (error) => toast(error.message));
  }, [game.name, toast]);
  if (!record?.games) return null;
  const figures = [
    [t("Games"), record.games],
    [t("Wins"), record.wins],
    [t("Draws"), record.draws],
  ];
  const usual = [...record.ratings].sort((one, other) => other.games - one.games)[0]?.queue;
  const board = address(`leaderboard/${game.name}${usual ? `?queue=${encodeURIComponent(usual)}` : ""}`);
  return (
    <Panel title={t(game.title)} actions={game.boards.length > 0 && <a href={board}>{t("Leaderboard")}</a>}>
      <dl className="ph-figures">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {record.ratings.map(({ queue, rating, history, games }) => (
        <div key={queue} className="ph-trend">
          <h3>
            {game.queues.length > 1 || queue
              ? t("Rating ({queue})", { queue: queueTitle(queue) })
              : t("Rating")}{" "}
            <b>{rating}</b>
          </h3>
          <Plot history={history} games={games} />
        </div>
      ))}
    </Panel>
  );
}

function Erase() {
  const [asking, setAsking] = useState(false);
  const [problem, setProblem] = useState<RequestFailed>();
  const erase = () => askAsVisitor("v1/me/record", undefined, "DELETE").then(reload, setProblem);
  return (
    <Panel title={t("Start afresh")} className="ph-errand">
      <p className="ph-muted">
        {t("Erase your finished games, your ratings and your places on leaderboards.")}
      </p>
      <Button onClick={() => setAsking(true)}>{t("Erase my record")}</Button>
      {asking && (
        <Dialog title={t("Erase your record?")} onClose={() => setAsking(false)}>
          <div className="ph-stack">
            <p>
              {t("This cannot be undone. Games that are still open go on, and replays keep their names.")}
            </p>
            {problem && (
              <p className="ph-form-error ph-bad" role="alert">
                {problem.message}
              </p>
            )}
            <div className="ph-row">
              <Button onClick={() => setAsking(false)}>{t("Keep it")}</Button>
              <Button kind="primary" once onClick={erase}>
                {t("Erase it")}
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </Panel>
  );
}
