/** A link that gives each visitor a room of their own, with the settings in its query. */
import { createRoom, type Problem, Spinner, t } from "playhall";
import { useEffect, useState } from "react";
import { Farewell, Header } from "./frame";
import { type GameCard, go, visit } from "./site";

function readValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function NewRoomPage({ game, given }: { game: GameCard; given: Record<string, string> }) {
  const [problem, setProblem] = useState<Problem | null>(null);
  useEffect(() => {
    const settings = Object.fromEntries(Object.entries(given).map(([name, text]) => [name, readValue(text)]));
    createRoom(visit, game.name, { settings }).then(
      (room) => go(`play/${game.name}/${room}`, { replace: true }),
      setProblem,
    );
  }, [game.name, given]);
  return (
    <>
      <Header title={t(game.title)} />
      <main>{problem ? <Farewell problem={problem} /> : <Spinner label={t("Setting the table")} />}</main>
    </>
  );
}
