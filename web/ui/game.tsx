/** Components that most games need, which read the room themselves. */
import { useEffect, useState } from "react";
import { usePage } from "../react/page";
import { useCountdown, useMembers, useSend, useSession, useYou } from "../react/room";
import { Button, classes, formatSeconds } from "./basics";
import { Icon } from "./icons";

const REQUEUE_SECONDS = 8;

/** The time left until a deadline on the room's clock. It draws nothing without one. */
export function Countdown({ deadline, urgentBelow = 6 }: { deadline: number | null; urgentBelow?: number }) {
  const seconds = useCountdown(deadline);
  if (seconds === null) return null;
  return (
    <span className={classes("ph-countdown", seconds < urgentBelow && "ph-bad")} role="timer">
      <Icon name="clock" />
      {formatSeconds(seconds)}
    </span>
  );
}

export function InviteButton({ kind = "primary" }: { kind?: "primary" | "plain" }) {
  return (
    <Button kind={kind} icon="link" onClick={usePage().invite}>
      Invite a friend
    </Button>
  );
}

/** What comes after a game: back to the queue for those it matched, and a rematch for the rest. */
export function PlayAgain() {
  const { live } = useSession();
  const members = useMembers();
  const you = useYou();
  const { game, go } = usePage();
  if (!live || !game || members.phase !== "finished") return null;
  if (!members.seats.includes(you)) return null;
  if (members.matched) return <Requeue />;
  if (!game.rematch)
    return (
      <div className="ph-again">
        <Button kind="primary" onClick={() => go("")}>
          Back to the lobby
        </Button>
      </div>
    );
  if (members.seats.length >= game.seats[0]) return <Rematch />;
  return (
    <div className="ph-again">
      <InviteButton />
      <p className="ph-muted">A rematch needs another player.</p>
    </div>
  );
}

function Rematch() {
  const { people, seats } = useMembers();
  const you = useYou();
  const send = useSend();
  const voted = people[you]?.ready;
  const keen = seats.filter((id) => id !== you && people[id]?.ready && !people[id].bot);
  const names = keen.map((id) => people[id]?.name).join(", ");
  return (
    <div className="ph-again">
      <Button kind="primary" icon="again" disabled={voted} onClick={() => send("Start")}>
        Rematch
      </Button>
      <p className="ph-muted" role="status">
        {voted && "Waiting for the others to agree…"}
        {!voted && names && `${names} ${keen.length > 1 ? "want" : "wants"} a rematch.`}
      </p>
    </div>
  );
}

function Requeue() {
  const { game } = useSession();
  const { go } = usePage();
  const [seconds, setSeconds] = useState<number | null>(REQUEUE_SECONDS);
  useEffect(() => {
    if (seconds === null) return;
    if (seconds === 0) return go(`play/${game}`);
    // A hidden tab stays out of the queue: a stranger would be matched with nobody.
    const timer = setInterval(() => document.hidden || setSeconds(seconds - 1), 1000);
    return () => clearInterval(timer);
  }, [seconds, game, go]);
  useEffect(() => {
    // Someone who starts to write, in the chat for one, means to stay.
    const stop = () => setSeconds(null);
    addEventListener("input", stop);
    return () => removeEventListener("input", stop);
  }, []);
  return (
    <div className="ph-again">
      <div className="ph-row">
        <Button kind="primary" icon="play" onClick={() => go(`play/${game}`)}>
          New game
        </Button>
        {seconds !== null && <Button onClick={() => setSeconds(null)}>Stop</Button>}
      </div>
      <p className="ph-muted">{seconds !== null && `Back to the queue in ${seconds} s`}</p>
    </div>
  );
}
