/** Inputs made from a command's type, and its arguments read back from them. */

import type { GameSchema, Schema } from "playhall";
import { t } from "playhall";

export function resolve(field: Schema, schema: GameSchema): Schema {
  const { $ref, anyOf, ...own } = field;
  const choices = anyOf?.filter((choice) => choice.type !== "null");
  if ($ref) return { ...schema.$defs[$ref.replace("#/$defs/", "")], ...own };
  if (choices?.length === 1 && choices[0]) return { ...resolve(choices[0], schema), ...own, nullable: true };
  return field;
}

/** What was typed into a field, as its type wants it. Text that is not JSON stays text, for the check to name. */
function parse(field: Schema, typed: string | null): unknown {
  if (field.type === "boolean") return typed !== null;
  if (field.type === "string" && !field.enum) return typed;
  try {
    return JSON.parse(typed ?? "");
  } catch {
    return typed;
  }
}

export function fieldsOf(named: Schema, schema: GameSchema) {
  const command = resolve(named, schema);
  return Object.entries(command.properties ?? {}).map(([key, field]) => ({
    key,
    field: resolve(field as Schema, schema),
    required: command.required?.includes(key) ?? false,
  }));
}

export function argsFrom(
  form: HTMLFormElement,
  fields: ReturnType<typeof fieldsOf>,
): Record<string, unknown> {
  const data = new FormData(form);
  const entries = fields.flatMap(({ key, field, required }) => {
    const typed = data.get(key) as string | null;
    if (typed === "" && !required) return [];
    return [[key, typed === "" && field.nullable ? null : parse(field, typed)]];
  });
  return Object.fromEntries(entries);
}

export function Field({ name, field, required }: { name: string; field: Schema; required: boolean }) {
  if (field.enum) {
    return (
      <select name={name}>
        {!required && <option value="">{t("(default)")}</option>}
        {field.enum.map((choice) => (
          <option key={choice} value={JSON.stringify(choice)}>
            {t(String(choice))}
          </option>
        ))}
      </select>
    );
  }
  if (field.type === "boolean") return <input name={name} type="checkbox" defaultChecked={field.default} />;
  if (field.type === "integer" || field.type === "number") {
    const step = field.type === "integer" ? 1 : "any";
    return (
      <input
        name={name}
        type="number"
        required={required}
        min={field.minimum}
        max={field.maximum}
        step={step}
      />
    );
  }
  const hint =
    field.type === "string"
      ? undefined
      : t("JSON, such as {example}", { example: field.type === "array" ? "[1, 2]" : '{"x": 1}' });
  return <input name={name} maxLength={field.maxLength} placeholder={hint} autoComplete="off" />;
}
