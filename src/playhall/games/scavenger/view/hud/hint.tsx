import { classes, t, useAnnounce, useClock, useSlice } from "playhall";
import type { Legs } from "../legs";
import { CHEST, news, treasures, useSelect } from "../room";
import { Way } from "./way";

const NEWS_SECONDS = 2.2;
const WARNING_SECONDS = 10;

/** One line: what has just happened, or else what to do next. */
export function Hint({ legs }: { legs: Legs }) {
  const latest = useSlice(news);
  const fresh = useClock((now) => latest !== null && now - latest.at < NEWS_SECONDS);
  const deadline = useSelect((state) => state.round.deadline ?? 0);
  const ending = useClock((now) => deadline - now < WARNING_SECONDS);
  const found = useSelect((state) => treasures(state).length);
  const full = useSelect((state) => state.bag.items.length >= state.island.bag_size);
  const novice = useSelect((state, you) => !state.scoreboard.points[you]);
  const worth = useSelect((state) => state.island.points[found - 1]);
  useAnnounce(
    fresh && latest && (full ? t("{news} (your bag is full)", { news: latest.text }) : latest.text),
  );
  useAnnounce(ending && t("Less than {seconds} seconds left.", { seconds: WARNING_SECONDS }));

  if (fresh && latest) {
    return (
      <p key={latest.text} className={classes("scav-hint", latest.good && "scav-cheer")}>
        {latest.text}
      </p>
    );
  }
  if (found) {
    return (
      <p className="scav-hint">
        {full && `${t("Bag full.")} `}
        {t("To the chest for +{points}", { points: worth ?? 0 })} <Way legs={legs} to={CHEST} />
      </p>
    );
  }
  if (full) return <p className="scav-hint">{t("Your bag is full. Open it and drop something.")}</p>;
  if (!novice) return null;
  return (
    <p className="scav-hint">
      <span className="scav-by-keys">{t("Walk to your wishes with WASD or the arrows")}</span>
      <span className="scav-by-touch">{t("Drag anywhere to walk to your wishes")}</span>
    </p>
  );
}
