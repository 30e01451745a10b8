import { Avatar, Badge, Button, classes, Panel, t, useMembers, useRemembered, useSession } from "playhall";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { translate } from "../client/language";
import { Composer } from "./composer";
import { withEmoticons } from "./emoticons";
import { inOrder, isolateNames, keyOf, type SpokenLine } from "./lines";
import { usePendingLines } from "./pending";
import { type PrivateLine, useSelect } from "./state";
import { Unread } from "./unread";

const HIDE_SYSTEM_KEY = "playhall:hide-system-lines";

/** The room's recent lines and a box to type in. `--ph-chat-height` sets the height of the lines. */
export function Chat({ title = t("Chat"), className }: { title?: string; className?: string }) {
  const lines = useSelect((state) => state.chat_log?.lines);
  const privateLines = useSelect((state) => state.private_chat?.lines) ?? [];
  const teamLines = useSelect((state) => state.team_chat?.lines) ?? [];
  const { live } = useSession();
  const pending = usePendingLines();
  const [hideSystem, setHideSystem] = useRemembered(HIDE_SYSTEM_KEY);
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [missed, setMissed] = useState(false);

  function follow() {
    following.current = true;
    setMissed(false);
    log.current?.scrollTo(0, log.current.scrollHeight);
  }

  if (!lines) throw new Error("<Chat> needs `Chat(game)` in the game's rules.");
  const spoken = inOrder([...lines.filter((line) => line.player !== null), ...teamLines]);
  const shown = inOrder([...(hideSystem ? spoken : [...lines, ...teamLines]), ...privateLines]);
  const newest = `${shown.length} ${pending.length} ${shown.map(keyOf).at(-1)}`;

  useLayoutEffect(() => (following.current ? follow() : setMissed(true)), [newest]);
  useEffect(() => {
    // A chat behind a tab has no height to scroll in until it is shown.
    const box = log.current;
    const watcher = new ResizeObserver(() => following.current && box?.scrollTo(0, box.scrollHeight));
    if (box) watcher.observe(box);
    return () => watcher.disconnect();
  }, []);

  // A replay leaves the chat out for those who were not there.
  if (!live && lines.length === 0) return null;
  const toggle = (
    <label className="ph-chat-switch ph-muted">
      <input type="checkbox" checked={!hideSystem} onChange={() => setHideSystem(!hideSystem)} />
      {t("System lines")}
    </label>
  );
  return (
    <Panel title={title} actions={toggle} className={classes("ph-chat", className)}>
      <div
        ref={log}
        className="ph-chat-log"
        role="log"
        aria-label={t("Messages")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: box }) => {
          following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 24;
          if (following.current) setMissed(false);
        }}
      >
        {shown.length === 0 && <p className="ph-chat-system">{t("Nobody has said anything yet.")}</p>}
        {shown.map((line) =>
          "tone" in line ? <Private key={keyOf(line)} line={line} /> : <Line key={keyOf(line)} line={line} />,
        )}
        {pending.map(({ id, text }) => (
          <p key={id} className="ph-chat-pending">
            <bdi>{withEmoticons(text)}</bdi> <Badge tone="warn">{t("sending…")}</Badge>
          </p>
        ))}
      </div>
      {missed && (
        <Button small className="ph-chat-missed" onClick={follow}>
          {t("New messages ↓")}
        </Button>
      )}
      {live && <Unread lines={spoken} log={log} />}
      {live && <Composer onSend={follow} />}
    </Panel>
  );
}

function Line({ line }: { line: SpokenLine }) {
  const { people } = useMembers();
  if (!("after" in line) && line.player === null) {
    return (
      <p className="ph-chat-system">
        {isolateNames(translate(line.text, line.phrase), Object.values(people))}
      </p>
    );
  }
  const { name, color } = people[line.player ?? ""] ?? line;
  return (
    <p>
      <Avatar person={{ name, color }} size={18} /> <bdi className="ph-chat-name">{name}</bdi>{" "}
      {"after" in line && <Badge>{t("team")}</Badge>} <bdi>{withEmoticons(line.text)}</bdi>
    </p>
  );
}

/** It answers something that this player did, so the switch does not hide it. */
function Private({ line }: { line: PrivateLine }) {
  return (
    <div className={classes("ph-chat-private", line.tone === "problem" && "ph-warn")}>
      <small>{t("Only you see this")}</small>
      {translate(line.text, line.phrase)
        .split("\n")
        .map((row) => {
          const [, form, meaning] = /^(.+?)( – .*)$/.exec(row) ?? [];
          return (
            <p key={row}>
              {line.tone === "info" && form ? (
                <>
                  <b>{form}</b>
                  {meaning}
                </>
              ) : (
                row
              )}
            </p>
          );
        })}
    </div>
  );
}
