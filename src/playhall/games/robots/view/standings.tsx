/** Who has solved this round, and how the last one went. */
import { Avatar, Badge, Button, Panel, t, useDispatch, useMembers } from "playhall";
import { type AttemptAction, type ShowingAction, useSelect, useSession } from "./state";
import type { Standing } from "./types";
import { comparison, detour, effort, verdict } from "./words";

export function Standings({ standings, onMoved }: { standings: readonly Standing[]; onMoved(): void }) {
  const { people } = useMembers();
  const { live } = useSession();
  const best = useSelect((state) => state.notebook.best);
  const dispatch = useDispatch<AttemptAction>();
  if (standings.length === 0) return null;
  function showMine() {
    dispatch({ name: "MovesLoaded", args: best });
    onMoved();
  }
  const recall = live && best.length > 0 && (
    <Button small onClick={showMine}>
      {t("Show mine")}
    </Button>
  );
  return (
    <Panel title={t("Solutions")} actions={recall} className="rr-standings">
      <ol>
        {standings.map((standing) => (
          <li key={standing.player}>
            <Avatar person={people[standing.player]} size={22} />
            <bdi>{people[standing.player]?.name ?? standing.name}</bdi>
            {!standing.scores && <Badge tone="warn">{t("no point")}</Badge>}
            <span>{effort(standing)}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function LastRound() {
  const last = useSelect((state) => state.review.last);
  const headline = useSelect(
    ({ review: { last }, settings }, you) => last?.best && verdict(last, you, settings.practice),
  );
  const dispatch = useDispatch<ShowingAction>();
  const line = useSelect((state) => state.line);
  if (!last) return null;
  // Their own line comes first, so that the answer does not spoil another try.
  const first = line.kept !== null && detour(line) ? "mine" : "optimal";
  const watch = (
    <Button small icon="play" onClick={() => dispatch({ name: "LineShown", args: first })}>
      {t("Review")}
    </Button>
  );
  return (
    <Panel title={t("Last round")} actions={watch} className="rr-last">
      <p className="ph-muted">
        {[headline, comparison(last), line.examined && detour(line)].filter(Boolean).join(" ")}
      </p>
    </Panel>
  );
}
