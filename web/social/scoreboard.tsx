import { Avatar, Badge, classes, Icon, Panel, t, tn, useMembers, useYou } from "playhall";
import type { ReactNode } from "react";
import { useSelect } from "./state";
import { shortUid } from "./uid";

interface ScoreboardProps {
  title?: string;
  className?: string;
  /** Controls beside the title, such as `<RoomSettings />`. */
  actions?: ReactNode;
  /** More to show under a player's name. */
  detail?(player: string): ReactNode;
}

/** Everyone in the room, highest score first. Without `Scores(game)` it is a list of who is here. */
export function Scoreboard({ title = t("Players"), className, actions, detail }: ScoreboardProps) {
  const { people, seats } = useMembers();
  const you = useYou();
  const points = useSelect((state) => state.scoreboard?.points);
  const muted = useSelect((state) => state.chat_log?.muted);
  const scores = new Map(Object.entries(points ?? {}));
  const ids = Object.keys(people);
  const watching = (id: string) => !seats.includes(id);
  const ranked = Object.entries(people).sort(
    ([a], [b]) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0) || +watching(a) - +watching(b),
  );
  return (
    <Panel title={title} actions={actions} className={classes("ph-scores", className)}>
      <ol tabIndex={ids.length > 5 ? 0 : undefined}>
        {ranked.map(([id, person]) => (
          <li key={id} className={classes(id === you && "ph-scores-you")}>
            <Avatar person={person} size={30} />
            <div>
              <bdi>{person.name}</bdi>
              <div className="ph-scores-marks">
                <code title="UID">{shortUid(id, ids)}</code>
                {id === you && <Badge>{t("you")}</Badge>}
                {person.owner && (
                  <Badge tone="good">
                    <Icon name="crown" />
                    {t("owner")}
                  </Badge>
                )}
                {muted?.includes(id) && <Badge tone="bad">{t("muted")}</Badge>}
                {!person.online && !person.bot && <Badge tone="warn">{t("offline")}</Badge>}
                {watching(id) && <Badge>{t("watching")}</Badge>}
                {detail?.(id)}
              </div>
            </div>
            {points && (
              <b key={scores.get(id)} className="ph-scores-points">
                {scores.get(id) ?? 0}
                <span className="ph-hidden"> {tn("point", "points", { count: scores.get(id) ?? 0 })}</span>
              </b>
            )}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
