import {
  Badge,
  Button,
  formatSeconds,
  joinQueue,
  type NewRoom,
  type QueueState,
  t,
  useAnnounce,
} from "playhall";
import { useEffect, useState } from "react";
import { GameFelt } from "./art";
import { ConnectionBanner, Farewell, Header } from "./frame";
import { address, type GameCard, go, visit } from "./site";
import { BotButtons, useStart } from "./start";

const BOT_OFFER_SECONDS = 10;
const STOOD_UP_IN = /^[\w-]{2,64}$/.exec(new URLSearchParams(location.search).get("after") ?? "")?.[0];

export function QueuePage({ game, preset }: { game: GameCard; preset: string }) {
  const [queue, setQueue] = useState<QueueState>({ status: "connecting" });
  const [seconds, setSeconds] = useState(0);
  const { start, starting } = useStart(game.name);

  // Choosing another way to play gives up the place at once, so no stranger is matched with an empty chair.
  useEffect(() => {
    if (starting) return;
    function follow(state: QueueState) {
      setQueue(state);
      if (state.status === "matched") go(`play/${game.name}/${state.room}`, { replace: true });
    }
    const leave = joinQueue(visit, game.name, follow, STOOD_UP_IN, preset);
    addEventListener("pagehide", leave);
    return () => {
      leave();
      removeEventListener("pagehide", leave);
    };
  }, [game.name, preset, starting]);

  useEffect(() => {
    const since = performance.now();
    const timer = setInterval(() => setSeconds(Math.floor((performance.now() - since) / 1000)), 250);
    return () => clearInterval(timer);
  }, []);

  const offersBot = seconds >= BOT_OFFER_SECONDS && game.bots.length > 0;
  useAnnounce(offersBot && t("Nobody else is here yet. You can play a bot instead."));
  const instead = (options?: NewRoom) => void start({ ...(preset && { preset }), ...options });

  return (
    <>
      <Header title={t(game.title)} />
      <main>
        <ConnectionBanner
          lost={queue.status === "reconnecting"}
          problem={"problem" in queue ? queue.problem : null}
        />
        {queue.status === "closed" ? (
          <Farewell problem={queue.problem} />
        ) : (
          <div className="ph-queue">
            <GameFelt name={game.name} icon={game.icon} className="ph-queue-beacon" />
            <h2>
              {queue.status === "matched"
                ? t("Found a game!")
                : game.seats[1] > 2
                  ? t("Looking for players…")
                  : t("Looking for a rival…")}
            </h2>
            {preset && <Badge>{t(preset)}</Badge>}
            {STOOD_UP_IN && <p>{t("Your last game never started, because someone did not come.")}</p>}
            <p className="ph-muted">
              <span role="status">{placeInWords(queue)}</span> ·{" "}
              <span role="timer">{formatSeconds(seconds)}</span>
            </p>
            {offersBot && (
              <div className="ph-queue-offer ph-panel">
                <p>{t("Nobody else is here yet. Play a bot instead?")}</p>
                <div className="ph-row">
                  <BotButtons levels={game.bots} disabled={starting} onPick={(bot) => instead({ bot })} />
                </div>
              </div>
            )}
            <div className="ph-row">
              <Button icon="link" disabled={starting} onClick={() => instead()}>
                {t("Invite a friend")}
              </Button>
              <a className="ph-button ph-quiet" href={address("")}>
                {t("Stop looking")}
              </a>
            </div>
          </div>
        )}
      </main>
    </>
  );
}

function placeInWords(queue: QueueState): string {
  if (queue.status === "matched") return t("Taking your seat");
  if (queue.status !== "waiting") return t("Joining the queue");
  return queue.position === 1
    ? t("You are first in line")
    : t("You are number {position} in line", { position: queue.position });
}
