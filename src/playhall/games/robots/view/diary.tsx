/** The player's own days: today's best, the streak, and the week before. */
import { Button, classes, Icon, Panel, t, tn, useClock, usePage } from "playhall";
import { ICONS } from "./art";
import { placeOf, type Ranking } from "./day-board";
import { takeIdleFocus } from "./focus";
import type { Daily } from "./types";
import { dayName, duration } from "./words";

const DAY_MS = 86_400_000;
const WEEK = [7, 6, 5, 4, 3, 2, 1];

const streakOf = (count: number) => tn("{count}-day streak", "{count}-day streak", { count });

export function Streak({ days }: { days: number }) {
  return (
    <b className="rr-streak">
      <Icon path={ICONS.flame} />
      {streakOf(days)}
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
    `🤖 ${t("Rickety Robots, {day}: solved in {time}", { day: dayName(day), time })}`,
    ranking?.you && placeOf(ranking.you.rank, ranking.players),
    streak > 1 && `🔥 ${streakOf(streak)}`,
  ];
  return (
    <div className="rr-your-day">
      <dl>
        <div>
          <dt>{t("Your best")}</dt>
          <dd>{tn("{count} move", "{count} moves", { count: effort.moves })}</dd>
        </div>
        <div>
          <dt>{t("Time")}</dt>
          <dd>{time}</dd>
        </div>
        <div>
          <dt>{t("Streak")}</dt>
          <dd className="rr-streak">
            <Icon path={ICONS.flame} />
            {streak}
          </dd>
        </div>
      </dl>
      <div className="rr-pair-of-buttons">
        {onAgain && (
          <Button icon="again" onClick={onAgain} ref={takeIdleFocus}>
            {t("Try for fewer")}
          </Button>
        )}
        <Button
          kind="primary"
          icon="link"
          onClick={() => share("new/robots?daily=true", line.filter(Boolean).join(" · "))}
        >
          {t("Share")}
        </Button>
      </div>
      <p className="ph-muted">
        {t("Answer and next puzzle in {hours} h {minutes} min", {
          hours: Math.floor(minutes / 60),
          minutes: minutes % 60,
        })}
      </p>
    </div>
  );
}

export function EarlierDays({ daily: { day, days, solved, longest } }: { daily: Daily }) {
  const { go } = usePage();
  const week = WEEK.map((back) => new Date(Date.parse(day) - back * DAY_MS).toISOString().slice(0, 10));
  return (
    <Panel title={t("Practise an earlier day")} className="rr-week">
      <ol>
        {week.map((each) => {
          const moves = days[each]?.moves;
          return (
            <li key={each}>
              <Button
                small
                className={classes(Boolean(moves) && "rr-done")}
                title={
                  moves
                    ? tn("{day}: solved in {count} move", "{day}: solved in {count} moves", {
                        day: dayName(each),
                        count: moves,
                      })
                    : dayName(each)
                }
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
          ? tn(
              "You have solved {count} day. Your longest streak is {longest}.",
              "You have solved {count} days. Your longest streak is {longest}.",
              { count: solved, longest },
            )
          : t("Monday is the easiest, and Sunday the hardest.")}
      </p>
    </Panel>
  );
}
