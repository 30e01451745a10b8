import { Icon, t, tn, useClock } from "playhall";
import type { Legs } from "../legs";
import { bearing, distance, type Spot } from "../room";

const WINDS = [
  t("north"),
  t("north-east"),
  t("east"),
  t("south-east"),
  t("south"),
  t("south-west"),
  t("west"),
  t("north-west"),
];

const wholeMetres = (from: Spot, to: Spot) => Math.max(1, Math.round(distance(from, to) / 100));
const wind = (from: Spot, to: Spot) => WINDS.at(Math.round(bearing(from, to) / (Math.PI / 4)));

/** The way in words, such as "12 metres north-east". */
export const describeWay = (from: Spot, to: Spot): string =>
  tn("{count} metre {wind}", "{count} metres {wind}", {
    count: wholeMetres(from, to),
    wind: wind(from, to) ?? "",
  });

/** An arrow and a distance, from the player to a spot. */
export function Way({ legs, to }: { legs: Legs; to: Spot }) {
  const from = () => legs.spot() ?? to;
  const degrees = useClock(() => Math.round((bearing(from(), to) * 36) / Math.PI) * 5);
  const metres = useClock(() => wholeMetres(from(), to));
  return (
    <span className="scav-way">
      <span className="scav-arrow" style={{ rotate: `${degrees}deg` }}>
        <Icon path="M12 20V5m-6 6 6-6 6 6" />
      </span>
      {metres} m<span className="ph-hidden"> {wind(from(), to)}</span>
    </span>
  );
}
