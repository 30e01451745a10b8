/** The player's own days: today's best, the streak, and the week before. */
import { Button, classes, Icon, Panel, useClock, usePage } from "playhall";
import { ICONS } from "./art";
import type { Ranking } from "./day-board";
import { takeIdleFocus } from "./focus";
import type { Daily } from "./types";
import { count, dayName, duration } from "./words";

const DAY_MS = 86_400_000;
const WEEK = [7, 6, 5, 4, 3, 2, 1];

export function Streak({ days }: { days: number }) {
  return (
    <b className="rr-streak">
      <Icon path={ICONS.flame} />
      {`${days}-day streak`}
    </b>
  );
}

export function YourDay(props: { daily: Daily; ranking: Ranking | null; onAgain?(): void }) {
  const { daily, ranking, onAgain } = props;
  const { share } = usePage();
  const { day, streak, ends_at } = daily;
  const minutes = useClock((now) => Math.max(1, Math.ceil((ends_at - now) / 60)));
  const effort = daily.days[day];
  if (!effort?.moves) return null;
  const time = duration(effort.seconds);
  // No length is in it, since that is the first hint that practice gives.
  const line = [
    `🤖 Rickety Robots, ${dayName(day)}: solved in ${time}`,
    ranking?.you && `place ${ranking.you.rank} of ${ranking.players}`,
    streak > 1 && `🔥 ${streak} days`,
  ];
  return (
    <div className="rr-your-day">
      <dl>
        <div>
          <dt>Your best</dt>
          <dd>{count(effort.moves, "move")}</dd>
        </div>
        <div>
          <dt>Time</dt>
          <dd>{time}</dd>
        </div>
        <div>
          <dt>Streak</dt>
          <dd className="rr-streak">
            <Icon path={ICONS.flame} />
            {streak}
          </dd>
        </div>
      </dl>
      <div className="rr-pair-of-buttons">
        {onAgain && (
          <Button icon="again" onClick={onAgain} ref={takeIdleFocus}>
            Try for fewer
          </Button>
        )}
        <Button
          kind="primary"
          icon="link"
          onClick={() => share("new/robots?daily=true", line.filter(Boolean).join(" · "))}
        >
          Share
        </Button>
      </div>
      <p className="ph-muted">
        {`Answer and next puzzle in ${Math.floor(minutes / 60)} h ${minutes % 60} min`}
      </p>
    </div>
  );
}

export function EarlierDays({ daily: { day, days, solved, longest } }: { daily: Daily }) {
  const { go } = usePage();
  const week = WEEK.map((back) => new Date(Date.parse(day) - back * DAY_MS).toISOString().slice(0, 10));
  return (
    <Panel title="Practise an earlier day" className="rr-week">
      <ol>
        {week.map((each) => {
          const moves = days[each]?.moves;
          return (
            <li key={each}>
              <Button
                small
                className={classes(Boolean(moves) && "rr-done")}
                title={`${dayName(each)}${moves ? `: solved in ${moves}` : ""}`}
                onClick={() => go(`new/robots?practice=true&day=${each}`)}
              >
                <small>{dayName(each, { weekday: "short" })}</small> {dayName(each, { day: "numeric" })}
                {moves && <Icon name="check" />}
              </Button>
            </li>
          );
        })}
      </ol>
      <p className="ph-muted">
        {solved > 0
          ? `You have solved ${count(solved, "day")}. Your longest streak is ${longest}.`
          : "Monday is the easiest, and Sunday the hardest."}
      </p>
    </Panel>
  );
}
