/** A form for each option, which an owner sets and anyone else proposes. */
import { Button, Dialog, Icon, t, useMembers, useYou } from "playhall";
import { type FormEvent, useState } from "react";
import { expectedBy, helpOf } from "./complete";
import { type OptionInfo, type ParameterInfo, useSelect, useSend, useSession } from "./state";

const SLIDERS = "M4 7h8m4 0h4M4 17h4m4 0h8M14 4.5v5m-4 5v5";

/** A button that opens the room's options in a dialog. */
export function RoomSettings({ label = t("Settings") }: { label?: string }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button small onClick={() => setOpen(true)}>
        <Icon path={SLIDERS} />
        {label}
      </Button>
      {open && (
        <Dialog title={t("Room settings")} onClose={close}>
          <SettingsForms onDone={close} />
        </Dialog>
      )}
    </>
  );
}

/** The forms alone. `onDone` is called when there is something to see in the room, such as a poll. */
export function SettingsForms({ onDone }: { onDone?(): void }) {
  const options = useSelect((state) => state.poll_options?.options);
  const { people } = useMembers();
  const owner = people[useYou()]?.owner ?? false;
  const [asking, setAsking] = useState(false);
  if (!options) throw new Error("The settings panel needs `Polls(chat)` in the game's rules.");
  const command = owner && !asking ? "set" : "poll";
  const aboutPlayers = (option: OptionInfo) => option.parameters.some(({ kind }) => kind === "player");
  const groups = {
    [t("Rules")]: options.filter((option) => option.slice),
    [t("Game")]: options.filter((option) => !option.slice && !aboutPlayers(option)),
    [t("Players")]: options.filter(aboutPlayers),
  };
  return (
    <div className="ph-options">
      {owner ? (
        <label className="ph-chat-switch">
          <input type="checkbox" checked={asking} onChange={() => setAsking(!asking)} />
          {t("Put my changes to a vote")}
        </label>
      ) : (
        // It takes the dialog's first focus, which in a field would open a phone's keyboard.
        <p className="ph-muted" tabIndex={-1}>
          {t("Propose a change, and everyone here votes on it.")}
        </p>
      )}
      {Object.entries(groups).map(
        ([heading, group]) =>
          group.length > 0 && (
            <section key={heading}>
              <h3>{heading}</h3>
              {group.map((option) => (
                <OptionForm key={option.name} option={option} command={command} onDone={onDone} />
              ))}
            </section>
          ),
      )}
    </div>
  );
}

function OptionForm(props: { option: OptionInfo; command: "set" | "poll"; onDone?(): void }) {
  const { option, command, onDone } = props;
  const send = useSend();
  const { live } = useSession();
  const current = useSelect((state) => {
    const slices = state as unknown as Record<string, Record<string, unknown>>;
    const value = option.slice ? slices[option.slice]?.[option.name] : "";
    return typeof value === "boolean" ? (value ? "on" : "off") : String(value);
  });
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [outcome, setOutcome] = useState<{ problem: string } | "saved" | null>(null);
  const [sending, setSending] = useState(false);
  const { people } = useMembers();
  const values = option.parameters.map(({ name, kind }) => {
    const value = edits[name] ?? current;
    // A list whose choice has gone would show its first entry, who is someone else.
    return kind === "player" && !Object.hasOwn(people, value) ? "" : value;
  });
  const unchanged = option.slice !== null && values[0] === current;
  const label = helpOf(option)
    .replace(/<player>/g, t("a player"))
    .replace(/<(\w+)>/g, "…");

  async function submit(event: FormEvent) {
    event.preventDefault();
    if (unchanged || sending) return;
    setSending(true);
    const typed = option.parameters.map(({ kind }, index) => asKind(kind, values[index] ?? ""));
    const name = command === "set" ? "PlayhallSetOption" : "PlayhallPropose";
    const answer = await send(name, { option: option.name, values: typed }, { quiet: true });
    setSending(false);
    if (!answer.ok) return setOutcome({ problem: answer.message });
    setEdits({});
    setOutcome("saved");
    if (command === "poll" || !option.slice) onDone?.();
  }

  const verb = command === "poll" ? t("Propose") : option.slice ? t("Save") : t("Do it");
  let caption = unchanged && command === "set" ? t("Saved") : verb;
  if (sending) caption = command === "set" && option.slice ? t("Saving…") : t("Sending…");
  return (
    <form className="ph-option" aria-label={label} onSubmit={submit}>
      <span>{label}</span>
      <div>
        {option.parameters.map((parameter, index) => (
          <Field
            key={parameter.name}
            parameter={parameter}
            label={option.parameters.length > 1 ? `${label}: ${t(parameter.name)}` : label}
            value={values[index] ?? ""}
            onChange={(value) => {
              setEdits({ ...edits, [parameter.name]: value });
              setOutcome(null);
            }}
          />
        ))}
        {(!unchanged || sending || outcome === "saved") && (
          <Button
            small
            once
            kind={option.slice && !unchanged ? "primary" : "plain"}
            type="submit"
            disabled={!live || sending}
          >
            {caption}
          </Button>
        )}
      </div>
      {outcome && outcome !== "saved" && (
        <p ref={reveal} className="ph-chat-note ph-bad" role="alert">
          {outcome.problem}
        </p>
      )}
    </form>
  );
}

/** A refusal appears under its form, which may be past the dialog's edge. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function asKind(kind: ParameterInfo["kind"], text: string) {
  if (kind === "int" || kind === "float") return Number(text);
  return kind === "bool" ? text === "on" : text;
}

function Field(props: {
  parameter: ParameterInfo;
  label: string;
  value: string;
  onChange(to: string): void;
}) {
  const { parameter, label, value, onChange } = props;
  const { people } = useMembers();
  const shared = {
    "aria-label": label,
    required: true,
    value,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (parameter.kind === "int" || parameter.kind === "float")
    return (
      <input
        type="number"
        title={expectedBy(parameter)}
        min={parameter.minimum ?? undefined}
        max={parameter.maximum ?? undefined}
        step={parameter.kind === "int" ? 1 : "any"}
        {...shared}
      />
    );
  const choices =
    parameter.kind === "player"
      ? Object.entries(people).map(([id, { name }]) => [id, name])
      : parameter.choices.map((choice) => [choice, t(choice)]);
  return (
    <select {...shared}>
      {value === "" && <option value="">{parameter.kind === "player" ? t("Who?") : t("Which?")}</option>}
      {choices.map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}
