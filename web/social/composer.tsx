/** The box that one types in: completion, the emoticon picker and sending. */
import { Button, Icon, t, tn, useMembers } from "playhall";
import { type FormEvent, type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { complete, typedVote } from "./complete";
import { EMOTICONS } from "./emoticons";
import { showAsPending } from "./pending";
import { useMuted, useSelect, useSend, useSession } from "./state";
import { shortUid } from "./uid";

const LINE_LENGTH_MAX = 500;
const SMILE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9 9.5v.5m6-.5v.5m-6.5 4a4 4 0 0 0 7 0";

/** Half a line outlasts its box, which is replaced when a game starts or a sheet closes. */
const drafts = new WeakMap<object, string>();

export function Composer({ onSend }: { onSend(): void }) {
  const send = useSend();
  const muted = useMuted();
  const { people } = useMembers();
  const commands = useSelect((state) => state.chat_commands?.commands) ?? [];
  const options = useSelect((state) => state.poll_options?.options) ?? [];
  const polling = useSelect((state) => state.polling);
  const session = useSession();
  const [line, setLine] = useState(drafts.get(session) ?? "");
  useEffect(() => void drafts.set(session, line), [session, line]);
  const [problem, setProblem] = useState("");
  const [popup, setPopup] = useState<"completion" | "emoticons" | null>(null);
  const [active, setActive] = useState(-1);
  const input = useRef<HTMLInputElement>(null);
  const lastSent = useRef("");
  const id = useId();

  const ids = Object.keys(people);
  const { suggestions, hint } =
    popup === "completion"
      ? complete(line, {
          commands,
          options,
          people: Object.entries(people).map(([who, { name }]) => ({ name, uid: shortUid(who, ids) })),
        })
      : { suggestions: [], hint: undefined };
  const left = LINE_LENGTH_MAX - [...line.trim()].length;

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function type(next: string) {
    setLine(next);
    setProblem("");
    setActive(-1);
    setPopup("completion");
  }

  async function submit(event: FormEvent) {
    event.preventDefault();
    const text = line.trim();
    if (!text || left < 0) return;
    lastSent.current = text;
    type("");
    onSend();
    // A vote goes with the number of the poll on the screen, since another may open before it arrives.
    const yes = typedVote(text);
    const sending =
      polling && yes !== null
        ? send("PlayhallVote", { poll: polling.last_number, yes }, { quiet: true })
        : send("Say", { text }, { quiet: true });
    const answer = await showAsPending(session, text, sending);
    if (answer.ok) return;
    setProblem(answer.message);
    setLine((typedSince) => typedSince || text);
  }

  function press(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const { key } = event;
    const count = suggestions.length;
    // Tab takes the first offer only in the middle of a word, so that it can always leave the box.
    const taken = suggestions[key === "Tab" && !line.endsWith(" ") ? Math.max(active, 0) : active];
    if (taken && (key === "Enter" || (key === "Tab" && !event.shiftKey))) type(taken.line);
    else if (count && key === "ArrowDown") setActive((active + 1) % count);
    else if (count && key === "ArrowUp") setActive((Math.max(active, 0) + count - 1) % count);
    else if (key === "ArrowUp" && !line) type(lastSent.current);
    else if (key === "Escape" && (count || popup === "emoticons")) setPopup(null);
    else if (key === "Escape")
      input.current?.blur(); // Hands the keyboard back to the game.
    else return;
    event.preventDefault();
  }

  function insert(code: string) {
    const box = input.current;
    if (!box) return;
    const space = /\S$/.test(line.slice(0, box.selectionStart ?? 0)) ? " " : "";
    box.setRangeText(`${space}:${code}: `, box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
    type(box.value);
    box.focus();
  }

  const note =
    problem ||
    (left < 0 &&
      t("{surplus} too many: a line has at most {most} characters.", {
        surplus: -left,
        most: LINE_LENGTH_MAX,
      }));
  return (
    <form
      className="ph-composer"
      onSubmit={submit}
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setPopup(null)}
    >
      <input
        ref={input}
        role="combobox"
        aria-label={t("Message")}
        aria-autocomplete="list"
        aria-expanded={suggestions.length > 0}
        aria-controls={suggestions.length ? id : undefined}
        aria-activedescendant={suggestions[active] && `${id}-${active}`}
        aria-invalid={left < 0}
        autoComplete="off"
        enterKeyHint="send"
        dir="auto"
        placeholder={muted ? t("You are muted") : options.length ? t("Chat, or /help") : t("Say something")}
        value={line}
        onChange={(event) => type(event.target.value)}
        onKeyDown={press}
      />
      <Button
        kind="quiet"
        aria-label={t("Emoticons")}
        aria-expanded={popup === "emoticons"}
        onClick={() => setPopup(popup === "emoticons" ? null : "emoticons")}
      >
        <Icon path={SMILE} />
      </Button>
      {popup === "emoticons" && (
        <EmoticonPicker
          onPick={insert}
          onClose={() => {
            setPopup(null);
            input.current?.focus();
          }}
        />
      )}
      <Button kind="primary" type="submit" icon="arrow" aria-label={t("Send")} onMouseDown={keepFocus} />
      {suggestions.length > 0 && (
        <div id={id} className="ph-chat-popup" role="listbox" aria-label={t("Completions")} tabIndex={-1}>
          {suggestions.map((suggestion, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the box keeps the focus and handles the keys
            <div
              key={suggestion.line}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={keepFocus}
              onClick={() => type(suggestion.line)}
            >
              <bdi>{suggestion.label}</bdi> <span className="ph-muted">{suggestion.detail}</span>
            </div>
          ))}
        </div>
      )}
      {note ? (
        <p className="ph-chat-note ph-bad" role="alert">
          {note}
        </p>
      ) : (
        (hint || left < 50) && (
          <p className="ph-chat-note ph-muted">
            {hint ?? tn("{count} character left", "{count} characters left", { count: left })}
          </p>
        )
      )}
    </form>
  );
}

/** On a phone, a box that loses the focus also loses its keyboard. */
const keepFocus = (event: { preventDefault(): void }) => event.preventDefault();

const PICKER_COLUMNS = 6;
const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -PICKER_COLUMNS,
  ArrowDown: PICKER_COLUMNS,
};

function EmoticonPicker({ onPick, onClose }: { onPick(code: string): void; onClose(): void }) {
  const grid = useRef<HTMLFieldSetElement>(null);
  useEffect(() => grid.current?.querySelector("button")?.focus(), []);

  function press(event: KeyboardEvent, index: number) {
    const step = STEPS[event.key];
    if (step) grid.current?.querySelectorAll("button")[index + step]?.focus();
    else if (event.key === "Escape") onClose();
    else return;
    event.preventDefault();
  }

  return (
    <fieldset ref={grid} className="ph-chat-popup ph-emoticons" aria-label={t("Emoticons")}>
      {[...EMOTICONS].map(([code, face], index) => (
        <button
          key={code}
          type="button"
          title={`:${code}:`}
          aria-label={code}
          tabIndex={index ? -1 : 0}
          onMouseDown={keepFocus}
          onClick={() => onPick(code)}
          onKeyDown={(event) => press(event, index)}
        >
          {face}
        </button>
      ))}
    </fieldset>
  );
}
