/** Starting a game, from the lobby or the queue. */
import { Button, createRoom, type NewRoom, t, usePage } from "playhall";
import { useState } from "react";
import { visit } from "./site";

/** `start` makes a room and goes there. While `starting`, buttons should not make another. */
export function useStart(game: string) {
  const { go, toast } = usePage();
  const [starting, setStarting] = useState(false);
  async function start(options?: NewRoom) {
    setStarting(true);
    try {
      const room = await createRoom(visit, game, { casual: true, ...options });
      go(`play/${game}/${room}${options?.display ? "?display" : ""}`);
    } catch (error) {
      toast((error as Error).message);
      setStarting(false);
    }
  }
  return { start, starting };
}

export function BotButtons(props: {
  levels: string[];
  small?: boolean;
  disabled?: boolean;
  onPick(level: string): void;
}) {
  return props.levels.map((level) => (
    <Button
      key={level}
      icon="bot"
      small={props.small}
      disabled={props.disabled}
      onClick={() => props.onPick(level)}
    >
      {t(`${level.charAt(0).toUpperCase()}${level.slice(1)} bot`)}
    </Button>
  ));
}
