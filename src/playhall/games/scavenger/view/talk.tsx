/** Scores and chat: a column beside a wide island, and a sheet over a narrow one. */
import { Button, classes, Icon, isTyping, t } from "playhall";
import { Chat, Poll, RoomSettings, Scoreboard } from "playhall/social";
import { useEffect, useRef, useState } from "react";
import { useAction, useSelect } from "./room";

export function TalkButton({ open, setOpen }: { open: boolean; setOpen(open: boolean): void }) {
  const [unread, setUnread] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const opened = useRef(false);
  useAction("Said", () => setUnread(!open));
  useEffect(() => {
    if (opened.current && !open) button.current?.focus();
    opened.current = open;
  }, [open]);
  return (
    <Button
      ref={button}
      small
      className={classes(unread && "scav-unread")}
      aria-label={unread ? t("Scores and chat, with new messages") : t("Scores and chat")}
      onClick={() => {
        setUnread(false);
        setOpen(true);
      }}
    >
      <Icon name="chat" />
    </Button>
  );
}

export function Talk({ onClose }: { onClose?: () => void }) {
  return (
    <div className={classes("scav-side", onClose && "scav-sheet")}>
      {onClose && <BackButton onClose={onClose} />}
      <Poll />
      <Scoreboard actions={<RoomSettings />} detail={(player) => <ThisRound player={player} />} />
      <Chat />
    </div>
  );
}

function BackButton({ onClose }: { onClose(): void }) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      // The chat box answers Esc by letting go of the focus, once it has no list left to close.
      const unclaimed = !isTyping(event) || document.activeElement === document.body;
      if (document.querySelector("dialog:modal")) return;
      if (event.key === "Escape" && unclaimed) onClose();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [onClose]);
  return (
    <div className="scav-back">
      <Button small autoFocus aria-keyshortcuts="Escape" onClick={onClose}>
        {t("Back to the island")}
      </Button>
    </div>
  );
}

function ThisRound({ player }: { player: string }) {
  const points = useSelect((state) => state.round.points[player]);
  return points ? <small className="ph-muted">{t("+{points} this round", { points })}</small> : null;
}
