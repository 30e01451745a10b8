/** What a player must be told on arriving in a room that is not as they expect. */
import { Countdown, t, useCountdown, useMembers, usePage, useSession, useYou } from "playhall";
import { useEffect, useState, useSyncExternalStore } from "react";
import { queuePage } from "../client/queue";

const NO_SHOW_SECONDS = 20;
const JUST_MADE_SECONDS = 2;
export const NEW_ROOM = t(
  "This link opened a new room. If you expected friends here, it may have been cut off.",
);

/** Whether it was this very visit that made the room, as happens with any name that no room has. */
export function useOpenedNewRoom(): boolean {
  const { store } = useSession();
  const { owned, creator, people } = useMembers();
  const alone = owned && creator === null && Object.keys(people).length === 1;
  const [justMade] = useState(() => alone && store.snapshot().at < JUST_MADE_SECONDS);
  return justMade && alone;
}

/**
 * Takes a matched player back to the front of the queue when a rival does not come.
 * If the game has a wait of its own, it is `patient`, and acts only once the rival's seat is gone.
 */
export function NoShow({ seatsMin, patient }: { seatsMin: number; patient: boolean }) {
  const { game, room, store } = useSession();
  const { people, seats, queue } = useMembers();
  const { go } = usePage();
  const seated = seats.includes(useYou());
  const absences = patient ? [] : seats.flatMap((id) => people[id]?.offline_at ?? []);
  const deadline = absences.length > 0 ? Math.min(...absences) + NO_SHOW_SECONDS : null;
  const over = useCountdown(deadline) === 0 || seats.length < seatsMin;
  const seen = useSyncExternalStore(watchVisibility, () => !document.hidden);
  const online = useSyncExternalStore(store.subscribe, () => store.snapshot().status === "online");
  // A hidden tab stays out of the queue: a stranger would be matched with nobody.
  const leaving = seated && over && seen && online;
  useEffect(() => {
    if (leaving) go(queuePage(game, queue, room), { replace: true });
  }, [leaving, game, queue, room, go]);
  if (!seated || deadline === null) return null;
  return (
    <p>
      {t("If not everyone is here in {time} you go to the front of the queue.", {
        time: <Countdown key="time" deadline={deadline} />,
      })}
    </p>
  );
}

function watchVisibility(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
