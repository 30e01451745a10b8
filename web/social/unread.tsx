import { Button, Icon, t, useMembers, usePage, useYou } from "playhall";
import { type RefObject, useEffect, useState } from "react";
import { translate } from "../client/language";
import { withEmoticons } from "./emoticons";
import { isolateNames, keyOf, type SpokenLine } from "./lines";
import { useAction } from "./state";

const IN_SIGHT = 0.6;
const PREVIEW_MS = 6000;

/**
 * While the chat is scrolled off the screen, floats the newest unread line, which leads to it.
 * What an owner or a poll has decided shows as a toast.
 */
export function Unread({ lines, log }: { lines: readonly SpokenLine[]; log: RefObject<HTMLElement | null> }) {
  const you = useYou();
  const keys = lines.map(keyOf);
  const newest = keys.at(-1) ?? "";
  const [read, setRead] = useState(newest);
  const [outOfSight, setOutOfSight] = useState(false);
  const { people } = useMembers();
  const { toast } = usePage();
  useAction("Announced", (line) => {
    if (line?.notice && outOfSight)
      toast(isolateNames(translate(line.text, line.phrase), Object.values(people)));
  });

  useEffect(() => {
    // A line counts as read once it is on the screen, or most of a log that has been scrolled back is.
    const seen = new Set<Element>();
    const watcher = new IntersectionObserver(
      (changes) => {
        for (const { target, intersectionRatio } of changes) {
          if (intersectionRatio >= IN_SIGHT) seen.add(target);
          else seen.delete(target);
        }
        setOutOfSight(seen.size === 0);
        if (seen.size > 0) setRead(newest);
      },
      { threshold: IN_SIGHT },
    );
    for (const part of [log.current, log.current?.lastElementChild]) if (part) watcher.observe(part);
    return () => watcher.disconnect();
  }, [log, newest]);

  const unread = lines.slice(keys.indexOf(read) + 1).filter((line) => line.player !== you);
  const last = unread.at(-1);
  if (!last || !outOfSight) return null;
  function show() {
    log.current?.scrollIntoView({ block: "center" });
    log.current?.focus({ preventScroll: true });
  }
  return <Mark key={keyOf(last)} line={last} count={unread.length} onClick={show} />;
}

/** It shrinks to its count after a while, since it covers a corner of the game. */
function Mark({ line, count, onClick }: { line: SpokenLine; count: number; onClick(): void }) {
  const [fresh, setFresh] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setFresh(false), PREVIEW_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Button small className="ph-chat-unread" onClick={onClick}>
      <Icon name="chat" />
      <bdi className={fresh ? undefined : "ph-hidden"}>
        {line.name}: {withEmoticons(line.text)}
      </bdi>
      <b>
        {count}
        <span className="ph-hidden"> {t("unread")}</span>
      </b>
    </Button>
  );
}
