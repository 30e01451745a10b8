import {
  Button,
  classes,
  Icon,
  isolate,
  Panel,
  PlayerTag,
  Rewatch,
  useAnnounce,
  useCountdown,
  useMembers,
  useYou,
} from "playhall";
import type { KeyboardEvent } from "react";
import { plural, useSelect, useSession } from "../room";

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
    id === you ? "You" : isolate(people[id]?.name ?? "Someone who has left"),
  );
  const who =
    names.length > WINNERS_NAMED ? `${names.length} players` : new Intl.ListFormat("en").format(names);
  let title = `${who} won round ${number}`;
  if (!winners.length) title = `Nobody scored in round ${number}`;
  else if (seats.length === 1 && winners[0] === you)
    title = `${plural(score(you), "point")} in round ${number}`;
  if (!seats.length) title = "Nobody is on the island";
  useAnnounce(seats.includes(you) ? `${title}. You scored ${score(you)}.` : title);

  return (
    <Panel title={title} className="scav-results">
      {shown.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ol tabIndex={0} aria-label="Places" onKeyDown={scrollInsteadOfWalking}>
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
        {phase === "results" && <p className="ph-muted">Next round in {seconds} s</p>}
        {phase === "resting" && live && seats.includes(you) && (
          <Button kind="primary" icon="play" onClick={() => send("Hunt", {}, { quiet: true })}>
            Start a round
          </Button>
        )}
        {played && <Rewatch round={number} />}
      </div>
    </Panel>
  );
}
