/** The round's news for screen readers, the speaker and the tab's title. */
import { chime, t, tn, useAnnounce, useCountdown, usePage, useTitle } from "playhall";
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
    announce(
      tn("The countdown has started: {count} second.", "The countdown has started: {count} seconds.", {
        count: store.snapshot().state.settings.countdown_time,
      }),
    );
  });
  useAnnounce(
    open &&
      !intermission &&
      puzzle &&
      `${t("Round {round}", { round: number })}. ${task(puzzle)} ${positions(puzzle.robots)}`,
  );
  useAnnounce(
    leader &&
      (leader.scores
        ? t("{name} leads with {effort}.", { name: leader.name, effort: effort(leader) })
        : `${NO_SCORE}.`),
  );
  useAnnounce(
    useCountdown(deadline) === WARNING_SECONDS && t("{seconds} seconds left.", { seconds: WARNING_SECONDS }),
  );
  useTitle(leader && (leader.scores ? t("{least} to beat", { least: leader.moves }) : NO_SCORE));
}
