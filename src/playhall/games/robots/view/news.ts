/** The round's news for screen readers, the speaker and the tab's title. */
import { chime, useAnnounce, useCountdown, usePage, useTitle } from "playhall";
import { useAction, useIntermission, useSelect, useSession } from "./state";
import { comparison, effort, NO_SCORE, positions, task, verdict } from "./words";

const WARNING_SECONDS = 10;
const COUNTDOWN_HERTZ = [523, 659, 784, 1047];

export function useRoundNews(): void {
  const { announce } = usePage();
  const { store } = useSession();
  const { number, puzzle, open, deadline, standings } = useSelect((state) => state.round);
  const leader = standings[0];
  const intermission = useIntermission();
  useAction("RoundEnded", (ended) => {
    const { state, you } = store.snapshot();
    if (ended) announce(`${verdict(ended.result, you, state.settings.practice)} ${comparison(ended.result)}`);
  });
  useAction("CountdownStarted", () => {
    chime(COUNTDOWN_HERTZ);
    announce(`The countdown has started: ${store.snapshot().state.settings.countdown_time} seconds.`);
  });
  useAnnounce(
    open && !intermission && puzzle && `Round ${number}. ${task(puzzle)} ${positions(puzzle.robots)}`,
  );
  useAnnounce(leader && (leader.scores ? `${leader.name} leads with ${effort(leader)}.` : `${NO_SCORE}.`));
  useAnnounce(useCountdown(deadline) === WARNING_SECONDS && `${WARNING_SECONDS} seconds left.`);
  useTitle(leader && (leader.scores ? `${leader.moves} to beat` : NO_SCORE));
}
