/** Text in the reader's language. A page that has one to translate into gets its catalogue before any module runs. */
import type { Problem } from "./types";

/** Marked text from the server: `playhall.Phrase`. */
export interface Phrase {
  key: string;
  values?: Record<string, string | number | Phrase>;
  plural?: string;
}

type Plain = string | number;
type Translation = string | Partial<Record<Intl.LDMLPluralRule, string>>;

/** Set by the script from `server/http/languages.py`. */
const { playhallLanguage: loaded } = globalThis as {
  playhallLanguage?: { tag: string; entries: [string, Translation][] };
};
const catalogue = new Map(loaded?.entries);

/** The page's language, as a tag for `Intl`. */
export const language = loaded?.tag ?? "en";

const plurals = loaded && new Intl.PluralRules(language);
const numbers = loaded && new Intl.NumberFormat(language, { maximumFractionDigits: 15 });

/** A `context` among the values tells two meanings of the same English apart. */
const lookUp = (text: string, values?: Record<string, unknown>) =>
  catalogue.get(values?.context ? `${values.context}\x04${text}` : text);

function fill(text: string, values: Record<string, unknown> = {}): string | unknown[] {
  const parts = text.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    const value = Object.hasOwn(values, part) ? values[part] : `{${part}}`;
    return typeof value === "number" && numbers ? numbers.format(value) : value;
  });
  return parts.some((part) => part && typeof part === "object") ? parts : parts.join("");
}

/** Translates text, and fills it in: `t("{name} folds.", { name })`. With an element among the values, it gives children. */
export function t(text: string, values?: Record<string, Plain>): string;
export function t<Part>(text: string, values: Record<string, Part>): (Part | string)[];
export function t(text: string, values?: Record<string, unknown>) {
  const found = lookUp(text, values) ?? text;
  return fill(typeof found === "string" ? found : (found.one ?? found.other ?? text), values);
}

/** Translates text that depends on a number: `tn("{count} card", "{count} cards", { count })`. */
export function tn(one: string, other: string, values: { count: number } & Record<string, Plain>): string;
export function tn<Part>(
  one: string,
  other: string,
  values: { count: number } & Record<string, Part>,
): (Part | string)[];
export function tn(one: string, other: string, values: { count: number }) {
  const forms = lookUp(one, values);
  const found = plurals && typeof forms === "object" && (forms[plurals.select(values.count)] ?? forms.other);
  return fill(found || (values.count === 1 ? one : other), values);
}

function spoken({ key, values = {}, plural }: Phrase): string {
  const filled = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === "object" ? spoken(value) : value]),
  );
  return plural ? tn(key, plural, { ...filled, count: Number(filled.count) }) : t(key, filled);
}

/** Text from the server, such as a system line. Without a phrase it stays as it was written. */
export const translate = (english: string, phrase?: Phrase | null): string =>
  loaded && phrase ? spoken(phrase) : english;

/** A refusal without values needs no phrase, since its English is its key. */
export const problemOf = ({ code, message, phrase }: Problem & { phrase?: Phrase | null }): Problem => ({
  code,
  message: translate(message, phrase ?? { key: message }),
});
