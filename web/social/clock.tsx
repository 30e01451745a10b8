/** The two faces of `TurnClock`. Each takes the game's own deadline for the turn. */
import { Button, Countdown, isolate, t, useAnnounce, useMembers, useYou } from "playhall";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useSelect, useSend, useSession } from "./state";

interface ClockProps {
  deadline: number | null;
}

function useOvertime(deadline: number | null) {
  const overtime = useSelect((state) => state.playhall_clock?.overtime);
  return overtime?.deadline === deadline ? overtime : null;
}

/** The time left in the turn, with any allowance. It also tells the server that this page is connected. */
export function TurnClock({ deadline }: ClockProps) {
  const overtime = useOvertime(deadline);
  const { live, store } = useSession();
  const send = useSend();
  const you = useYou();
  const { people, seats } = useMembers();
  const playing = live && seats.includes(you);
  useEffect(() => {
    if (playing) send("PlayhallPresent", {}, { quiet: true });
  }, [playing, send]);

  // After an outage in this turn, the roll call goes unanswered, which earns the allowance.
  const online = useSyncExternalStore(store.subscribe, () => store.snapshot().status === "online");
  const outage = useRef<"now" | number | null>(null);
  const called = playing && overtime?.stage === "roll_call" && overtime.player === you;
  useEffect(() => {
    if (!online) outage.current = "now";
    else if (outage.current === "now") outage.current = deadline;
    else if (called && outage.current !== deadline) send("PlayhallPresent", { deadline }, { quiet: true });
  }, [online, called, deadline, send]);

  if (overtime?.stage !== "allowance") return <Countdown deadline={deadline} />;
  const name = isolate(people[overtime.player]?.name ?? t("A player"));
  const note =
    overtime.player === you
      ? t("You lost the connection: extra time.")
      : t("{name} lost the connection: extra time.", { name });
  return (
    <>
      <Countdown deadline={overtime.until} />
      <p className="ph-muted" role="status">
        {note}
      </p>
    </>
  );
}

/** Among friends, once the time is up: the choice to claim the win or wait on. Otherwise it draws nothing. */
export function ClaimWin({ deadline }: ClockProps) {
  const overtime = useOvertime(deadline);
  const { live } = useSession();
  const send = useSend();
  const you = useYou();
  const { people, seats } = useMembers();
  const [waitingOut, setWaitingOut] = useState<number | null>(null);
  const late = live && overtime?.stage === "overdue" ? overtime : null;
  const mayClaim = late && late.player !== you && seats.includes(you);
  const name = isolate(people[late?.player ?? ""]?.name ?? t("A player"));
  const withPeople = seats.some((id) => id !== you && !people[id]?.bot);
  let note = t("{name} is out of time.", { name });
  if (waitingOut === deadline) note = t("You are waiting for {name}.", { name });
  if (late?.player === you)
    note = withPeople
      ? t("Your time is up, but you can still move, unless the win is claimed.")
      : t("Your time is up, but you can still move.");
  useAnnounce(late && note);
  if (!late) return null;
  return (
    <div className="ph-again">
      <p className="ph-muted">{note}</p>
      {mayClaim && (
        <div className="ph-row">
          <Button onClick={() => send("PlayhallClaim", { deadline: late.deadline })}>
            {t("Claim the win")}
          </Button>
          <Button disabled={waitingOut === deadline} onClick={() => setWaitingOut(deadline)}>
            {t("Wait on")}
          </Button>
        </div>
      )}
    </div>
  );
}
