import { Avatar, Button, useYou } from "playhall";
import { type RefObject, useEffect, useState } from "react";
import { withEmoticons } from "./emoticons";
import type { ChatLine } from "./state";

/** While the chat is scrolled off the screen, floats the newest unread line, which leads to it. */
export function Unread({ lines, log }: { lines: readonly ChatLine[]; log: RefObject<HTMLElement | null> }) {
  const you = useYou();
  const newest = lines.at(-1)?.id ?? 0;
  const [inSight, setInSight] = useState(true);
  const [read, setRead] = useState(newest);
  if (inSight && read !== newest) setRead(newest);

  useEffect(() => {
    // New lines are at the log's end, so its top edge alone does not count.
    const watcher = new IntersectionObserver(
      (changes) => setInSight((changes.at(-1)?.intersectionRatio ?? 0) >= 0.5),
      {
        threshold: 0.5,
      },
    );
    if (log.current) watcher.observe(log.current);
    return () => watcher.disconnect();
  }, [log]);

  const unread = lines.filter((line) => line.id > read && line.player !== null && line.player !== you);
  const last = unread.at(-1);
  if (!last) return null;
  function show() {
    log.current?.scrollIntoView({ block: "center" });
    log.current?.focus({ preventScroll: true });
  }
  return (
    <Button key={last.id} small className="ph-chat-unread" onClick={show}>
      <Avatar person={last} size={20} />
      <bdi>
        {last.name}: {withEmoticons(last.text)}
      </bdi>
      <b>
        {unread.length}
        <span className="ph-hidden"> unread</span>
      </b>
    </Button>
  );
}
