/** Things and points in the player's language. */
import { t, tn } from "playhall";
import type { Item } from "./types";

const SHAPES: Record<Item["shape"], string> = {
  anchor: t("Anchor"),
  apple: t("Apple"),
  bell: t("Bell"),
  book: t("Book"),
  boot: t("Boot"),
  candle: t("Candle"),
  crown: t("Crown"),
  fish: t("Fish"),
  gem: t("Gem"),
  hat: t("Hat"),
  key: t("Key"),
  mushroom: t("Mushroom"),
  potion: t("Potion"),
  teapot: t("Teapot"),
  umbrella: t("Umbrella"),
};
const TINTS: Record<Item["tint"], string> = {
  ruby: t("Ruby", { context: "tint" }),
  golden: t("Golden", { context: "tint" }),
  jade: t("Jade", { context: "tint" }),
  cobalt: t("Cobalt", { context: "tint" }),
  violet: t("Violet", { context: "tint" }),
  rosy: t("Rosy", { context: "tint" }),
};

export const itemName = ({ tint, shape }: Item): string =>
  t("{tint} {shape}", { tint: TINTS[tint], shape: SHAPES[shape] });

export const pointCount = (count: number): string => tn("{count} point", "{count} points", { count });
