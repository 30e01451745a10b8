/** A room on a screen that everyone looks at, from across a room, and nobody touches. */
import {
  Avatar,
  Badge,
  Button,
  classes,
  GameView,
  Icon,
  isolate,
  type RoomClient,
  SessionContext,
  Spinner,
  t,
  tn,
  useAnnounce,
  useMembers,
  type ViewModule,
} from "playhall";
import { useEffect, useLayoutEffect, useSyncExternalStore } from "react";
import { GameFelt } from "./art";
import { Letters, type RoomCode, useRoomCode } from "./code";
import { ConnectionBanner, Farewell } from "./frame";
import type { GameCard } from "./site";
import "./display.css";

const SCALE_MIN = 0.45;
const FULL_SCREEN = "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5";

interface Props {
  game: GameCard;
  client: RoomClient;
  view: ViewModule;
}

export default function Display({ game, client, view }: Props) {
  const { store } = client;
  const status = useSyncExternalStore(store.subscribe, () => store.snapshot().status);
  const problem = useSyncExternalStore(store.subscribe, () => store.snapshot().problem);
  const lost = status === "reconnecting";
  useStayAwake();
  return (
    <SessionContext value={client}>
      <main className={classes("ph-display", lost && "ph-paused")}>
        <ConnectionBanner lost={lost} problem={problem} />
        {status === "closed" && <Farewell problem={problem} />}
        {status === "connecting" && <Spinner label={problem?.message ?? t("Opening the room")} />}
        {(status === "online" || lost) && <Stage game={game} client={client} view={view} />}
      </main>
    </SessionContext>
  );
}

function Stage({ game, client, view }: Props) {
  const { phase } = useMembers();
  const code = useRoomCode(true);
  useFit(phase);
  const gathering = phase === "waiting" && view.waitingRoom !== false;
  return (
    <>
      <div className="ph-display-bar">
        <GameFelt name={game.name} icon={game.icon} />
        <h1>{t(game.title)}</h1>
        <FullScreen />
        {!gathering && <Invitation code={code} small />}
      </div>
      {gathering ? (
        <div className="ph-display-gathering">
          <Invitation code={code} />
          <Guests game={game} view={view} />
        </div>
      ) : (
        <GameView session={client} view={view} />
      )}
    </>
  );
}

function Invitation({ code, small }: { code: RoomCode | null; small?: boolean }) {
  const lobby = (code?.lobby ?? document.baseURI).replace(/^https?:\/\/|\/$/g, "");
  return (
    <section className={small ? "ph-display-corner" : "ph-display-invitation"} aria-label={t("How to join")}>
      {code?.qr ? (
        <img src={code.qr} alt={t("QR code of the room's link")} />
      ) : (
        <span className="ph-display-blank" />
      )}
      <div>
        {!small && <h2>{t("Scan to join")}</h2>}
        {!small && <p>{t("Or type the code at")}</p>}
        <p className="ph-display-address" translate="no">
          {lobby}
        </p>
        <Letters code={code?.code} />
      </div>
      {!small && code?.lobby === null && (
        <p className="ph-form-error ph-warn">
          {t("Phones cannot open this address. Start the server with --host 0.0.0.0.")}
        </p>
      )}
    </section>
  );
}

function Guests({ game, view }: Omit<Props, "client">) {
  const { people, seats } = useMembers();
  const missing = Math.max(0, game.seats[0] - seats.length);
  const owner = Object.values(people).find((person) => person.owner);
  let heading = game.start === "ready" ? t("Get ready on your phones") : t("Waiting for everyone to arrive");
  if (missing > 0)
    heading = tn("Waiting for one more player", "Waiting for {count} more players", { count: missing });
  useAnnounce(heading);
  return (
    <div className={classes("ph-display-guests", seats.length > 8 && "ph-display-crowd")}>
      <h2>{heading}</h2>
      <p className="ph-muted">
        {missing === 0 && owner && game.start === "ready"
          ? t("{name} can start without waiting.", { name: isolate(owner.name) })
          : t(game.summary)}
      </p>
      {view.Waiting && <view.Waiting />}
      <ul className="ph-seats" aria-label={t("Seats")}>
        {seats.map((id) => {
          const person = people[id];
          return (
            <li key={id}>
              <Avatar person={person} />
              <bdi translate="no">{person?.name}</bdi>
              {person?.ready && <Badge tone="good">{t("ready")}</Badge>}
              {person && !person.online && !person.bot && <Badge tone="warn">{t("away")}</Badge>}
            </li>
          );
        })}
        {Array.from({ length: missing }, (_, index) => seats.length + index).map((seat) => (
          <li key={seat} className="ph-muted">
            <Avatar />
            {t("Free seat")}
          </li>
        ))}
      </ul>
    </div>
  );
}

function FullScreen() {
  if (!document.fullscreenEnabled) return null;
  return (
    <Button
      small
      kind="quiet"
      className="ph-display-enlarge"
      aria-label={t("Full screen")}
      onClick={() => void document.documentElement.requestFullscreen().catch(() => {})}
    >
      <Icon path={FULL_SCREEN} />
    </Button>
  );
}

/** Nobody scrolls a display, so all shrinks until it fits. It grows again only with the screen or the phase. */
function useFit(phase: string): void {
  useLayoutEffect(() => {
    const main = document.querySelector(".ph-display");
    if (!main?.lastElementChild) return;
    let scale = 1;
    let frame = 0;
    function fit() {
      for (; ; scale *= 0.95) {
        document.documentElement.style.setProperty("--ph-display-scale", String(scale));
        if (!main || main.scrollHeight <= main.clientHeight || scale < SCALE_MIN) return;
      }
    }
    function refit() {
      scale = 1;
      fit();
    }
    // A frame later, since an observer must not resize what it observes.
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(fit);
    });
    observer.observe(main.lastElementChild);
    addEventListener("resize", refit);
    fit();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      removeEventListener("resize", refit);
    };
  }, [phase]);
}

/** Nobody touches a display, so it would go to sleep. A browser drops the lock whenever the tab is hidden. */
function useStayAwake(): void {
  useEffect(() => {
    const lock = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
    void lock();
    document.addEventListener("visibilitychange", lock);
    return () => document.removeEventListener("visibilitychange", lock);
  }, []);
}
