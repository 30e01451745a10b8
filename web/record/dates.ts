import { language } from "playhall";

/** Our English is British: the day comes before the month. */
export const dateFormat = (timeZone?: string) =>
  new Intl.DateTimeFormat(language === "en" ? "en-GB" : language, { dateStyle: "medium", timeZone });
