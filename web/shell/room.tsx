import {
  Avatar,
  Badge,
  Button,
  classes,
  Dialog,
  GameView,
  Icon,
  Rewatch,
  type RoomClient,
  SessionContext,
  Spinner,
  t,
  tn,
  useMembers,
  usePage,
  useSend,
  useYou,
  type ViewAddress,
  type ViewModule,
} from "playhall";
import { lazy, type MouseEvent, Suspense, useEffect, useState, useSyncExternalStore } from "react";
import { NEW_ROOM, NoShow, useOpenedNewRoom } from "./arrival";
import { currentRoom, openRoom, watchRoom } from "./current";
import { ConnectionBanner, Farewell, Header } from "./frame";
import { ProfileDialog } from "./profile";
import { Rated } from "./rated";
import { displayed, type GameCard } from "./site";
import { WaitingRoom } from "./waiting";

const Display = lazy(() => import("./display"));

export function RoomPage({
  game,
  room,
  view: address,
}: {
  game: GameCard;
  room: string;
  view: ViewAddress | null;
}) {
  const { client, view, problem } = useSyncExternalStore(watchRoom, currentRoom);
  useEffect(() => void openRoom(game.name, room, address), [game.name, room, address]);
  if (client && view && displayed) {
    return (
      <Suspense>
        <Display game={game} client={client} view={view} />
      </Suspense>
    );
  }
  if (client && view) return <OpenRoom game={game} client={client} view={view} />;
  return (
    <>
      <Header title={t(game.title)} />
      <main>{problem ? <Farewell problem={problem} /> : <Spinner label={t("Opening the room")} />}</main>
    </>
  );
}

function OpenRoom({ game, client, view }: { game: GameCard; client: RoomClient; view: ViewModule }) {
  const { store } = client;
  const { go, toast } = usePage();
  const status = useSyncExternalStore(store.subscribe, () => store.snapshot().status);
  const problem = useSyncExternalStore(store.subscribe, () => store.snapshot().problem);
  const stalled = useSyncExternalStore(store.subscribe, () => store.snapshot().stalled);
  const [leaving, setLeaving] = useState(false);
  const [fault, setFault] = useState("");
  useEffect(
    () => client.onRefusal(({ code, message }) => (code === "game_stalled" ? setFault : toast)(message)),
    [client, toast],
  );
  const inside = status === "online" || status === "reconnecting";
  const lost = status === "reconnecting";

  function isPlaying() {
    const { state, you } = store.snapshot();
    return inside && state.members.phase === "playing" && state.members.seats.includes(you);
  }
  function warnOfLeaving(event: MouseEvent) {
    if (
      !isPlaying() ||
      store.snapshot().state.members.holds_seats ||
      event.ctrlKey ||
      event.metaKey ||
      event.shiftKey
    )
      return;
    event.preventDefault();
    setLeaving(true);
  }
  async function leave() {
    setLeaving(false);
    // Without a connection the answer may never come; the seat is then given up after the grace period.
    const answered = client.send("Leave", {}, { quiet: true });
    await Promise.race([answered, new Promise((done) => setTimeout(done, 1500))]);
    go("");
  }

  return (
    <SessionContext value={client}>
      <Header title={t(game.title)} onLogo={warnOfLeaving}>
        {inside && <RoomTools game={game} onLeave={() => (isPlaying() ? setLeaving(true) : leave())} />}
        {inside && leaving && <LeaveDialog onLeave={leave} onClose={() => setLeaving(false)} />}
      </Header>
      <main className={classes(inside && view.layout === "full" && "ph-fills-screen", lost && "ph-paused")}>
        <ConnectionBanner
          lost={lost}
          sending={inside && stalled}
          problem={problem}
          onRetry={client.retryNow}
        />
        {fault && status === "online" && <FaultBanner message={fault} onClose={() => setFault("")} />}
        {status === "closed" && <Farewell problem={problem} />}
        {status === "connecting" && <Spinner label={problem?.message ?? t("Opening the room")} />}
        {inside && <Table game={game} client={client} view={view} />}
      </main>
    </SessionContext>
  );
}

/** It stays until it is closed, since a player who missed it would wait for ever. */
function FaultBanner({ message, onClose }: { message: string; onClose(): void }) {
  return (
    <div className="ph-banner-slot" role="alert">
      <div className="ph-banner ph-warn">
        <span>{message}</span>
        <Button small onClick={onClose}>
          {t("Close")}
        </Button>
      </div>
    </div>
  );
}

function Table({ game, client, view }: { game: GameCard; client: RoomClient; view: ViewModule }) {
  const { phase, matched, holds_seats } = useMembers();
  const { toast } = usePage();
  const isNew = useOpenedNewRoom();
  const waiting = phase === "waiting" && view.waitingRoom !== false;
  useEffect(() => {
    if (isNew && !waiting) toast(NEW_ROOM);
  }, [isNew, waiting, toast]);
  const noShow = matched && !holds_seats && phase === "waiting" && (
    <NoShow seatsMin={game.seats[0]} patient={!!view.Waiting} />
  );
  if (waiting) {
    return (
      <WaitingRoom game={game} view={view}>
        {isNew && <p className="ph-form-error ph-warn">{NEW_ROOM}</p>}
        {noShow}
      </WaitingRoom>
    );
  }
  return (
    <>
      {noShow}
      <Rated rated={game.rated}>
        <GameView session={client} view={view} />
      </Rated>
    </>
  );
}

function RoomTools({ game, onLeave }: { game: GameCard; onLeave(): void }) {
  const { people, seats, phase, matched } = useMembers();
  const you = useYou();
  const send = useSend();
  const { invite } = usePage();
  const [renaming, setRenaming] = useState(false);
  const me = people[you];
  const seated = seats.includes(you);
  const maySit =
    !seated &&
    !matched &&
    seats.length < game.seats[1] &&
    ((phase === "finished" && game.rematch) || (phase === "playing" && game.late_join));
  const watchers = Object.entries(people).filter(
    ([id, person]) => person.online && !seats.includes(id),
  ).length;

  return (
    <>
      {watchers > 0 && (
        <span className={classes("ph-watchers", (maySit || phase === "finished") && "ph-crowded")}>
          <Badge>
            <Icon name="eye" />
            {watchers}
            <span className="ph-roomy-only"> {tn("watching", "watching", { count: watchers })}</span>
          </Badge>
        </span>
      )}
      {maySit && (
        <Button small kind="primary" onClick={() => send("Sit")}>
          {t("Sit down")}
        </Button>
      )}
      <Rewatch>
        <span className="ph-roomy-only">{t("Rewatch")}</span>
      </Rewatch>
      <Button small kind="quiet" icon="link" onClick={invite}>
        <span className="ph-roomy-only">{t("Invite")}</span>
      </Button>
      {me && (
        <Button
          small
          kind="quiet"
          aria-label={t("{name}: change name and colour", { name: me.name })}
          onClick={() => setRenaming(true)}
        >
          <Avatar person={me} size={26} />
          <bdi className="ph-roomy-only" translate="no">
            {me.name}
          </bdi>
        </Button>
      )}
      <Button small kind="quiet" icon="leave" onClick={onLeave}>
        <span className="ph-roomy-only">{t("Leave")}</span>
      </Button>
      {renaming && me && <ProfileDialog me={me} onClose={() => setRenaming(false)} />}
    </>
  );
}

function LeaveDialog({ onLeave, onClose }: { onLeave(): void; onClose(): void }) {
  const { holds_seats } = useMembers();
  return (
    <Dialog title={t("Leave this game?")} onClose={onClose}>
      <div className="ph-stack">
        <p>{t("It is still going, and you will give up your seat.")}</p>
        {holds_seats && <p>{t("To carry on later, just close this page. The game will be in the lobby.")}</p>}
        <div className="ph-row">
          <Button onClick={onClose}>{t("Keep playing")}</Button>
          <Button kind="primary" onClick={onLeave}>
            {t("Leave the game")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
