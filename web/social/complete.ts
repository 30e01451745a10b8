/** What to offer for a half-typed chat line. */
import { t, translate } from "../client/language";
import { EMOTICONS } from "./emoticons";
import type { ChatCommandInfo, OptionInfo, ParameterInfo } from "./generated/types";

export interface Vocabulary {
  commands: readonly ChatCommandInfo[];
  options: readonly OptionInfo[];
  people: readonly { name: string; uid: string }[];
}

export interface Suggestion {
  label: string;
  detail: string;
  /** The whole line, once this is taken. */
  line: string;
}

export interface Completion {
  suggestions: Suggestion[];
  /** The form of the command being typed. */
  hint?: string;
}

export const helpOf = ({ help, phrase }: OptionInfo): string => translate(help, phrase ?? { key: help });
export const expectedBy = ({ expects, phrase }: ParameterInfo): string =>
  translate(expects, phrase ?? { key: expects });

const starts = (word: string, typed: string) => word.toLowerCase().startsWith(typed.toLowerCase());

/** Which way a whole `/vote` line votes; null for any other line, which is the server's to read. */
export function typedVote(line: string): boolean | null {
  const vote = /^[/／]\s*vote[\s,:]+(?:(yes|y|on|true|1)|no|n|off|false|0)[\s.!,]*$/i.exec(line);
  return vote && vote[1] !== undefined;
}

export function complete(line: string, vocabulary: Vocabulary): Completion {
  const [, name, gap, rest = ""] = /^\s*\/(\w*)(\s*)(.*)$/.exec(line) ?? [];
  if (name === undefined) return { suggestions: emoticons(line) };
  if (!gap) {
    const suggestions = vocabulary.commands
      .filter((command) => !rest && starts(command.name, name))
      .map(({ name, usage, help }) => ({ label: usage, detail: t(help), line: `/${name} ` }));
    return { suggestions };
  }
  const command = vocabulary.commands.find((known) => known.name === name.toLowerCase());
  if (!command) return { suggestions: [] };
  const form = command.usage.split(" ")[1] ?? "";
  if (form === "<option>") return option(`/${command.name}`, rest, vocabulary);
  return { suggestions: form.includes("|") ? choices(`/${command.name}`, form.split("|"), rest) : [] };
}

function emoticons(line: string): Suggestion[] {
  const [, before, typed] = /^(|.*\s):([a-z]{2,})$/i.exec(line) ?? [];
  return [...EMOTICONS]
    .filter(([code]) => typed && starts(code, typed))
    .map(([code, face]) => ({ label: `${face} :${code}:`, detail: "", line: `${before}:${code}: ` }));
}

function choices(before: string, words: readonly string[], typed: string): Suggestion[] {
  return words
    .filter((word) => starts(word, typed))
    .map((word) => ({ label: word, detail: "", line: `${before} ${word} ` }));
}

function option(command: string, typed: string, { options, people }: Vocabulary): Completion {
  const [, word = "", gap, rest = ""] = /^([^\s,]*)([\s,]*)(.*)$/.exec(typed) ?? [];
  const key = word.toLowerCase().replaceAll("-", "_");
  const names = (info: OptionInfo) => [info.name, ...info.aliases];
  if (!gap) {
    const suggestions = options
      .filter((info) => names(info).some((name) => starts(name, key)))
      .map((info) => ({ label: info.usage, detail: helpOf(info), line: `${command} ${info.name} ` }));
    return { suggestions };
  }
  const chosen = options.find((info) => names(info).includes(key));
  if (!chosen) return { suggestions: [] };
  const hint = [`${command} ${chosen.usage}`, ...chosen.parameters.map(expectedBy)].join(" · ");
  // A name may hold spaces, so where one value ends is certain only at a comma.
  const given = rest.split(/\s*,\s*/);
  const partial = given.pop() ?? "";
  const parameter = chosen.parameters[given.length];
  const before = [`${command} ${chosen.name}`, ...given.map((value) => `${value},`)].join(" ");
  const after = given.length + 1 < chosen.parameters.length ? ", " : " ";
  if (parameter?.kind !== "player") {
    const offered = choices(before, parameter?.choices ?? [], partial);
    return { hint, suggestions: offered.map((one) => ({ ...one, line: one.line.trimEnd() + after })) };
  }
  const wanted = partial.replace(/^@/, "");
  const suggestions = people
    .filter(({ name, uid }) => [name, uid, ...name.split(" ")].some((part) => starts(part, wanted)))
    .map(({ name, uid }) => ({
      label: name,
      detail: uid,
      line: `${before} ${name.includes(",") ? uid : `@${name}`}${after}`,
    }));
  return { hint, suggestions };
}
