/** The view of a game that has none: a form for each command, beside the state. */
import {
  Badge,
  Button,
  type GameSchema,
  Panel,
  type Person,
  PlayAgain,
  PlayerTag,
  type RoomClient,
  type Schema,
  useRoom,
  useSession,
} from "playhall";
import type { FormEvent } from "react";

export const layout = "wide";

/** The page around the view has controls for these. */
const BUILT_IN = /^(Leave|Sit|Start|Rename|AddBot|RemoveBot|Playhall.*)$/;

export default function Forms() {
  const { schema, live } = useSession() as RoomClient;
  const { state, members, you } = useRoom();
  const commands = Object.entries(live ? schema.commands : {}).filter(([name]) => !BUILT_IN.test(name));
  const slices = Object.entries(state).filter(([name]) => name !== "members" && name !== "playhall_moves");
  return (
    <div className="ph-forms">
      <div className="ph-stack">
        {live && members.phase === "finished" && (
          <Panel title="Game over">
            <PlayAgain />
          </Panel>
        )}
        {commands.map(([name, command]) => (
          <CommandForm key={name} name={name} command={resolve(command, schema)} schema={schema} />
        ))}
      </div>
      <div className="ph-stack">
        <Panel title="Players">
          <div className="ph-row">
            {members.seats.map((id) => (
              <span key={id} className="ph-row">
                {members.people[id] && <PlayerTag person={members.people[id]} you={id === you} />}
                {members.winners.includes(id) && <Badge tone="good">winner</Badge>}
              </span>
            ))}
          </div>
        </Panel>
        {slices.map(([name, value]) => (
          <Panel key={name} title={name}>
            <Value value={value} people={members.people} />
          </Panel>
        ))}
      </div>
    </div>
  );
}

function resolve(field: Schema, schema: GameSchema): Schema {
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

function CommandForm({ name, command, schema }: { name: string; command: Schema; schema: GameSchema }) {
  const { send } = useSession();
  const fields = Object.entries(command.properties ?? {}).map(([key, field]) => ({
    key,
    field: resolve(field as Schema, schema),
    required: command.required?.includes(key) ?? false,
  }));

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const entries = fields.flatMap(({ key, field, required }) => {
      const typed = form.get(key) as string | null;
      if (typed === "" && !required) return [];
      return [[key, typed === "" && field.nullable ? null : parse(field, typed)]];
    });
    send(name, Object.fromEntries(entries));
  }

  return (
    <Panel title={name}>
      <form className="ph-stack" onSubmit={submit}>
        {command.description && <p className="ph-muted">{command.description}</p>}
        {fields.map(({ key, field, required }) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: Field is the control
          <label key={key} className="ph-field">
            <span>{key}</span>
            <Field name={key} field={field} required={required && !field.nullable} />
          </label>
        ))}
        <Button kind="primary" type="submit">
          Send {name}
        </Button>
      </form>
    </Panel>
  );
}

function Field({ name, field, required }: { name: string; field: Schema; required: boolean }) {
  if (field.enum) {
    return (
      <select name={name}>
        {!required && <option value="">(default)</option>}
        {field.enum.map((choice) => (
          <option key={choice} value={JSON.stringify(choice)}>
            {String(choice)}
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
    field.type === "string" ? undefined : `JSON, such as ${field.type === "array" ? "[1, 2]" : '{"x": 1}'}`;
  return <input name={name} maxLength={field.maxLength} placeholder={hint} autoComplete="off" />;
}

function Value({ value, people }: { value: unknown; people: Record<string, Person> }) {
  const person = typeof value === "string" && Object.hasOwn(people, value) ? people[value] : undefined;
  if (person) return <PlayerTag person={person} />;
  const isFlat = (item: unknown) => typeof item !== "object" || item === null;
  const holdsPlayers =
    Array.isArray(value) && value.some((item) => typeof item === "string" && Object.hasOwn(people, item));
  if (isFlat(value) || (Array.isArray(value) && value.every(isFlat) && !holdsPlayers)) {
    return (
      <code>
        {Array.isArray(value)
          ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]`
          : JSON.stringify(value)}
      </code>
    );
  }
  const entries = Object.entries(value as object);
  if (entries.length === 0) return <code>{"{}"}</code>;
  return (
    <dl className="ph-state-tree">
      {entries.map(([key, item]) => (
        <div key={key}>
          <dt>{Object.hasOwn(people, key) ? <Value value={key} people={people} /> : key}</dt>
          <dd>
            <Value value={item} people={people} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
