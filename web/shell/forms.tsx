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
  t,
  useRoom,
  useSession,
} from "playhall";
import type { FormEvent } from "react";
import { argsFrom, Field, fieldsOf, resolve } from "./fields";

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
          <Panel title={t("Game over")}>
            <PlayAgain />
          </Panel>
        )}
        {commands.map(([name, command]) => (
          <CommandForm key={name} name={name} command={resolve(command, schema)} schema={schema} />
        ))}
      </div>
      <div className="ph-stack">
        <Panel title={t("Players")}>
          <div className="ph-row">
            {members.seats.map((id) => (
              <span key={id} className="ph-row">
                {members.people[id] && <PlayerTag person={members.people[id]} you={id === you} />}
                {members.winners.includes(id) && <Badge tone="good">{t("winner")}</Badge>}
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

function CommandForm({ name, command, schema }: { name: string; command: Schema; schema: GameSchema }) {
  const { send } = useSession();
  const fields = fieldsOf(command, schema);

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    send(name, argsFrom(event.currentTarget, fields));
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
          {t("Send {command}", { command: name })}
        </Button>
      </form>
    </Panel>
  );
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
