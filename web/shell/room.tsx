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
  useMembers,
  usePage,
  useSend,
  useYou,
  type ViewAddress,
  type ViewModule,
} from "playhall";
import { useEffect, useState, useSyncExternalStore } from "react";
import { currentRoom, openRoom, watchRoom } from "./current";
import { ConnectionBanner, Farewell, Header } from "./frame";
import { ProfileDialog } from "./profile";
import type { GameCard } from "./site";
import { WaitingRoom } from "./waiting";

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
  if (client && view) return <OpenRoom game={game} client={client} view={view} />;
  return (
    <>
      <Header title={game.title} />
      <main>{problem ? <Farewell problem={problem} /> : <Spinner label="Opening the room" />}</main>
    </>
  );
}

function OpenRoom({ game, client, view }: { game: GameCard; client: RoomClient; view: ViewModule }) {
  const { store } = client;
  const { toast } = usePage();
  const status = useSyncExternalStore(store.subscribe, () => store.snapshot().status);
  const problem = useSyncExternalStore(store.subscribe, () => store.snapshot().problem);
  useEffect(() => client.onRefusal((refusal) => toast(refusal.message)), [client, toast]);
  const inside = status === "online" || status === "reconnecting";
  return (
    <SessionContext value={client}>
      <Header title={game.title}>{inside && <RoomTools game={game} />}</Header>
      <main className={inside && view.layout === "full" ? "ph-fills-screen" : undefined}>
        <ConnectionBanner lost={status === "reconnecting"} problem={problem} onRetry={client.retryNow} />
        {status === "closed" && <Farewell problem={problem} />}
        {status === "connecting" && <Spinner label={problem?.message ?? "Opening the room"} />}
        {inside && <Table game={game} client={client} view={view} />}
      </main>
    </SessionContext>
  );
}

function Table({ game, client, view }: { game: GameCard; client: RoomClient; view: ViewModule }) {
  const { phase } = useMembers();
  if (phase === "waiting" && view.waitingRoom !== false) return <WaitingRoom game={game} view={view} />;
  return <GameView session={client} view={view} />;
}

function RoomTools({ game }: { game: GameCard }) {
  const { people, seats, phase, matched } = useMembers();
  const you = useYou();
  const send = useSend();
  const { go, invite } = usePage();
  const [dialog, setDialog] = useState<"profile" | "leave" | null>(null);
  const close = () => setDialog(null);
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

  async function leave() {
    // Without a connection the answer may never come; the seat is then given up after the grace period.
    await Promise.race([send("Leave", {}, { quiet: true }), new Promise((done) => setTimeout(done, 1500))]);
    go("");
  }

  return (
    <>
      {watchers > 0 && (
        <span className={classes("ph-watchers", (maySit || phase === "finished") && "ph-crowded")}>
          <Badge>
            <Icon name="eye" />
            {watchers}
            <span className="ph-roomy-only"> watching</span>
          </Badge>
        </span>
      )}
      {maySit && (
        <Button small kind="primary" onClick={() => send("Sit")}>
          Sit down
        </Button>
      )}
      <Rewatch>
        <span className="ph-roomy-only">Rewatch</span>
      </Rewatch>
      <Button small kind="quiet" icon="link" onClick={invite}>
        <span className="ph-roomy-only">Invite</span>
      </Button>
      {me && (
        <Button
          small
          kind="quiet"
          aria-label={`${me.name}: change name and colour`}
          onClick={() => setDialog("profile")}
        >
          <Avatar person={me} size={26} />
          <bdi className="ph-roomy-only">{me.name}</bdi>
        </Button>
      )}
      <Button
        small
        kind="quiet"
        icon="leave"
        onClick={seated && phase === "playing" ? () => setDialog("leave") : leave}
      >
        <span className="ph-roomy-only">Leave</span>
      </Button>
      {dialog === "profile" && me && <ProfileDialog me={me} onClose={close} />}
      {dialog === "leave" && (
        <Dialog title="Leave this game?" onClose={close}>
          <div className="ph-stack">
            <p>It is still going, and you will give up your seat.</p>
            <div className="ph-row">
              <Button onClick={close}>Keep playing</Button>
              <Button kind="primary" onClick={leave}>
                Leave the game
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
