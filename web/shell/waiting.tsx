import {
  Avatar,
  Badge,
  Button,
  InviteButton,
  isolate,
  Panel,
  StartNow,
  t,
  tn,
  useAnnounce,
  useMembers,
  useSelect,
  useSend,
  useYou,
  type ViewModule,
} from "playhall";
import { lazy, type ReactNode, Suspense } from "react";
import { Chat } from "../social/chat";
import { Poll } from "../social/poll";
import { GameFelt } from "./art";
import { InviteLink } from "./frame";
import type { GameCard } from "./site";
import { BotButtons } from "./start";

const CodeAndDisplay = lazy(async () => ({ default: (await import("./code")).CodeAndDisplay }));

/** Before any game starts: who is here, and the ways to fill the other seats. */
export function WaitingRoom({
  game,
  view,
  children,
}: {
  game: GameCard;
  view: ViewModule;
  children: ReactNode;
}) {
  const { people, seats, matched, casual, creator, holds_seats } = useMembers();
  const you = useYou();
  const send = useSend();
  const hasChat = useSelect((state: object) => "chat_log" in state);
  const [least, most] = game.seats;
  const missing = Math.max(0, least - seats.length);
  const seated = seats.includes(you);
  const hasRoom = seats.length < most && !matched;
  const mayAddBot = hasRoom && people[you]?.owner;
  const needsReady = game.start === "ready" && !matched;
  const emptySeats = Array.from(
    { length: Math.max(missing, hasRoom ? 1 : 0) },
    (_, index) => seats.length + index,
  );

  let heading = people[you]?.ready ? t("Waiting for the others") : t("Ready when you are");
  if (!needsReady) heading = t("Waiting for everyone to arrive");
  if (missing > 0)
    heading = tn("Waiting for one more player", "Waiting for {count} more players", { count: missing });
  const host = casual && seats.includes(creator ?? "") ? people[creator ?? ""] : undefined;
  if (missing === 0 && host?.online === false && !needsReady)
    heading = t("Waiting for {name} to come back", { name: isolate(host.name) });
  useAnnounce(heading);

  return (
    <div className="ph-waiting">
      <GameFelt name={game.name} icon={game.icon} />
      <h2>{heading}</h2>
      <p className="ph-muted">{t(game.summary)}</p>
      {holds_seats && seated && (
        <p>{t("Your seat is kept if you close this page. Find the game again in the lobby.")}</p>
      )}
      {children}
      {view.Waiting && <view.Waiting />}
      <Panel className="ph-stack">
        <ul className="ph-seats" aria-label={t("Seats")}>
          {seats.map((id) => (
            <Seat key={id} id={id} />
          ))}
          {emptySeats.map((seat) => (
            <li key={seat} className="ph-muted">
              <Avatar size={56} />
              {t("Free seat")}
            </li>
          ))}
        </ul>
        {!seated && hasRoom && (
          <Button kind="primary" onClick={() => send("Sit")}>
            {t("Sit down")}
          </Button>
        )}
        {seated && needsReady && missing === 0 && (
          <Button kind="primary" icon="check" disabled={people[you]?.ready} onClick={() => send("Start")}>
            {t("I am ready")}
          </Button>
        )}
        <StartNow />
        {game.party && !matched && (
          <Suspense>
            <CodeAndDisplay />
          </Suspense>
        )}
        {!matched && (
          <>
            <InviteLink />
            <InviteButton kind={seated && missing > 0 ? "primary" : "plain"} />
          </>
        )}
      </Panel>
      {mayAddBot && game.bots.length > 0 && (
        <div className="ph-row">
          <span className="ph-muted">{t("Or add")}</span>
          <BotButtons small levels={game.bots} onPick={(level) => send("AddBot", { level })} />
        </div>
      )}
      {hasChat && (
        <>
          <Poll />
          <Chat />
        </>
      )}
    </div>
  );
}

function Seat({ id }: { id: string }) {
  const { people } = useMembers();
  const you = useYou();
  const send = useSend();
  const person = people[id];
  if (!person) return null;
  return (
    <li>
      <Avatar person={person} size={56} />
      <bdi translate="no">{person.name}</bdi>
      <span className="ph-row">
        {id === you && <Badge>{t("you")}</Badge>}
        {person.ready && <Badge tone="good">{t("ready")}</Badge>}
        {!person.online && !person.bot && <Badge tone="warn">{t("away")}</Badge>}
        {person.bot && people[you]?.owner && (
          <Button small kind="quiet" onClick={() => send("RemoveBot", { player: id })}>
            {t("Remove")}
            <span className="ph-hidden" translate="no">
              {" "}
              {person.name}
            </span>
          </Button>
        )}
      </span>
    </li>
  );
}
