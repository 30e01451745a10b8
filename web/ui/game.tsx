/** Components that most games need, which read the room themselves. */
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import { t, tn } from "../client/language";
import { queuePage } from "../client/queue";
import { usePage } from "../react/page";
import { useCountdown, useMembers, useSend, useSession, useYou } from "../react/room";
import { Button, classes, formatSeconds, isolate } from "./basics";
import { Icon } from "./icons";
import { RatingChange } from "./rating";

const REQUEUE_SECONDS = 8;
const LEAVE_WAIT_MS = 1500;

/** The time left until a deadline on the room's clock. It draws nothing without one. */
export function Countdown({ deadline, urgentBelow = 6 }: { deadline: number | null; urgentBelow?: number }) {
  const seconds = useCountdown(deadline);
  const { store } = useSession();
  // The room's clock runs on if only this connection is lost, and stands still if the server is down.
  const unknown = useSyncExternalStore(store.subscribe, () => store.snapshot().status === "reconnecting");
  if (seconds === null) return null;
  return (
    <span
      className={classes("ph-countdown", !unknown && seconds < urgentBelow && "ph-bad")}
      role="timer"
      translate="no"
    >
      <Icon name="clock" />
      {unknown ? "–:––" : formatSeconds(seconds)}
    </span>
  );
}

export function InviteButton({ kind = "primary" }: { kind?: "primary" | "plain" }) {
  return (
    <Button kind={kind} icon="link" onClick={usePage().invite}>
      {t("Invite a friend")}
    </Button>
  );
}

/** A link to the replay of that round, or without one, of the game once it has finished. */
export function Rewatch(props: { round?: number; className?: string; children?: ReactNode }) {
  const { game, room, live, store } = useSession();
  const { toast } = usePage();
  const members = useMembers();
  const number = props.round ?? (members.phase === "finished" ? members.round : 0);
  if (!live || number < 1) return null;
  const kind = props.round === undefined ? "game" : "round";
  const alias = new URLSearchParams(location.search).get("as");
  return (
    // In a new tab, so that the player keeps their seat.
    <a
      className={classes("ph-button ph-quiet ph-small", props.className)}
      href={`replay/${game}/${room}/${kind}/${number}${alias ? `?as=${encodeURIComponent(alias)}` : ""}`}
      target="_blank"
      rel="noreferrer"
      onClick={(event) => {
        if (store.snapshot().status === "online") return;
        event.preventDefault();
        toast(t("The replay needs a connection. Try again when it is back."));
      }}
    >
      <Icon name="rewatch" />
      {props.children ?? (kind === "game" ? t("Rewatch the game") : t("Rewatch the round"))}
    </a>
  );
}

/** In a party game, lets an owner start although some are not ready. It draws nothing for anyone else. */
export function StartNow() {
  const { phase, people, seats } = useMembers();
  const you = useYou();
  const send = useSend();
  const { game } = usePage();
  if (!game?.party || !people[you]?.owner) return null;
  const open = phase === "waiting" || (phase === "finished" && game.rematch);
  const enough = seats.filter((id) => people[id]?.online).length >= game.seats[0];
  const others = seats.filter((id) => id !== you).map((id) => people[id]);
  if (!open || !enough || others.every((who) => who?.bot || (who?.ready && who.online))) return null;
  return (
    <Button icon="play" once onClick={() => send("PlayhallStartNow")}>
      {t("Start without waiting")}
    </Button>
  );
}

/** What comes after a game: back to the queue for those it matched, and a rematch for the rest. */
export function PlayAgain() {
  const { live } = useSession();
  const { phase, people, seats, matched } = useMembers();
  const you = useYou();
  const send = useSend();
  const { game, go } = usePage();
  if (!live || !game || phase !== "finished" || !seats.includes(you)) return null;
  if (matched) return <Requeue />;

  const complete = seats.length >= game.seats[0];
  const withFriends = seats.some((id) => id !== you && !people[id]?.bot);
  const voted = people[you]?.ready;
  const keen = seats.filter((id) => people[id]?.ready).map((id) => isolate(people[id]?.name ?? ""));
  let note =
    keen.length > 0
      ? tn("{names} wants a rematch.", "{names} want a rematch.", {
          names: keen.join(", "),
          count: keen.length,
        })
      : "";
  if (voted) note = t("Waiting for the others to agree…");
  if (game.rematch && !complete) note = t("A rematch needs another player.");

  /** The others are told at once, rather than left waiting for a rematch. */
  async function leaveFor(path: string) {
    const answered = send("Leave", {}, { quiet: true });
    await Promise.race([answered, new Promise((done) => setTimeout(done, LEAVE_WAIT_MS))]);
    go(path);
  }
  return (
    <WaysOn note={note} announced>
      {game.rematch && complete && (
        <Button kind="primary" icon="again" disabled={voted} onClick={() => send("Start")}>
          {t("Rematch")}
        </Button>
      )}
      <StartNow />
      {game.rematch && !complete && <InviteButton />}
      <Button onClick={() => leaveFor(game.queue ? `play/${game.name}` : "")}>
        {game.queue ? (withFriends ? t("Leave for a new game") : t("New game")) : t("Back to the lobby")}
      </Button>
    </WaysOn>
  );
}

/** The note comes first, so that it is on any screen that shows the buttons. */
function WaysOn({ note, announced, children }: { note: string; announced?: boolean; children: ReactNode }) {
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const buttons = row.current;
    // The buttons go when the next game starts, and leave the focus to its view.
    return () => {
      const view = buttons?.closest<HTMLElement>(".ph-view");
      if (!view || !buttons?.contains(document.activeElement)) return;
      view.tabIndex = -1;
      view.focus({ preventScroll: true });
    };
  }, []);
  return (
    <div className="ph-again">
      <RatingChange />
      <p className="ph-muted" role={announced ? "status" : undefined}>
        {note}
      </p>
      <div ref={row} className="ph-row">
        {children}
        <Rewatch />
      </div>
    </div>
  );
}

function Requeue() {
  const { game, room, store, hasActed } = useSession();
  const { go } = usePage();
  const { winners, round, queue: preset, holds_seats } = useMembers();
  const won = winners.includes(useYou());
  // A tab that lost without a move has nobody at it, and would waste one stranger's time after another.
  const [seconds, setSeconds] = useState<number | null>(
    !holds_seats && (hasActed || won) ? REQUEUE_SECONDS : null,
  );
  // If a rival never came, the place in the queue is kept.
  const queue = queuePage(game, preset, round === 0 ? room : undefined);
  useEffect(() => {
    if (seconds === null) return;
    if (seconds === 0) return go(queue, { replace: true });
    // A hidden tab stays out of the queue: a stranger would be matched with nobody.
    const paused = () => document.hidden || store.snapshot().status !== "online";
    const timer = setInterval(() => paused() || setSeconds(seconds - 1), 1000);
    return () => clearInterval(timer);
  }, [seconds, queue, store, go]);
  useEffect(() => {
    // Someone who starts to write, in the chat for one, means to stay.
    const stop = () => setSeconds(null);
    addEventListener("input", stop);
    return () => removeEventListener("input", stop);
  }, []);
  return (
    <WaysOn
      note={
        seconds === null
          ? t("You are staying in this room.")
          : t("Back to the queue in {seconds} s", { seconds })
      }
    >
      <Button kind="primary" icon="play" onClick={() => go(queue)}>
        {t("New game")}
      </Button>
      <Button disabled={seconds === null} onClick={() => setSeconds(null)}>
        {t("Stop")}
      </Button>
    </WaysOn>
  );
}
