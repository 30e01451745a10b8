import {
  Button,
  classes,
  Icon,
  isolate,
  language,
  Panel,
  PlayerTag,
  Rewatch,
  t,
  tn,
  useAnnounce,
  useCountdown,
  useMembers,
  useYou,
} from "playhall";
import type { KeyboardEvent } from "react";
import { useSelect, useSession } from "../room";
import { pointCount } from "../words";

const PLACES_SHOWN = 5;
const WINNERS_NAMED = 3;

function scrollInsteadOfWalking(event: KeyboardEvent) {
  if (event.key === "ArrowUp" || event.key === "ArrowDown") event.stopPropagation();
}

/** Between rounds: how the last one went, and when the next begins. */
export function Results() {
  const { send, live } = useSession();
  const { people, seats } = useMembers();
  const you = useYou();
  const { phase, number, points, winners, played, deadline } = useSelect((state) => state.round);
  const seconds = useCountdown(deadline);
  const score = (id: string) => points[id] ?? 0;
  const ranked = [...seats].sort((a, b) => score(b) - score(a));
  const shown = ranked.filter((id, place) => place < PLACES_SHOWN || id === you);

  const names = winners.map((id) =>
    id === you ? t("You") : isolate(people[id]?.name ?? t("Someone who has left")),
  );
  const count = names.length;
  const who =
    count > WINNERS_NAMED ? t("{count} players", { count }) : new Intl.ListFormat(language).format(names);
  let title = tn("{who} won round {number}", "{who} won round {number}", { count, who, number });
  if (count === 0) title = t("Nobody scored in round {number}", { number });
  else if (count === 1 && winners[0] === you)
    title =
      seats.length === 1
        ? t("{points} in round {number}", { points: pointCount(score(you)), number })
        : t("You won round {number}", { number });
  if (!seats.length) title = t("Nobody is on the island");
  useAnnounce(seats.includes(you) ? `${title}. ${t("You scored {points}.", { points: score(you) })}` : title);

  return (
    <Panel title={title} className="scav-results">
      {shown.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ol tabIndex={0} aria-label={t("Places")} onKeyDown={scrollInsteadOfWalking}>
          {shown.map((id) => (
            <li key={id} className={classes(winners.includes(id) && "scav-winner")}>
              <span>
                {winners.includes(id) ? (
                  <Icon name="crown" />
                ) : (
                  ranked.findIndex((other) => score(other) === score(id)) + 1
                )}
              </span>
              {people[id] && <PlayerTag person={people[id]} you={id === you} />}
              <b>{score(id)}</b>
            </li>
          ))}
        </ol>
      )}
      <div className="ph-row scav-next">
        {phase === "results" && (
          <p className="ph-muted">{t("Next round in {seconds} s", { seconds: seconds ?? 0 })}</p>
        )}
        {phase === "resting" && live && seats.includes(you) && (
          <Button kind="primary" icon="play" onClick={() => send("Hunt", {}, { quiet: true })}>
            {t("Start a round")}
          </Button>
        )}
        {played && <Rewatch round={number} />}
      </div>
    </Panel>
  );
}
