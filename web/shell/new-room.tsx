/** A link that gives each visitor a room of their own, with the settings in its query. */
import { createRoom, type Problem, Spinner } from "playhall";
import { useEffect, useState } from "react";
import { Farewell, Header } from "./frame";
import { type GameCard, go, visit } from "./site";

/** The page's own parameter, and those that other sites add to the links that they carry. */
const NOT_A_SETTING = /^(as|fbclid|gclid|igshid|utm_.*)$/;

function readValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function NewRoomPage({ game }: { game: GameCard }) {
  const [problem, setProblem] = useState<Problem | null>(null);
  useEffect(() => {
    const given = [...new URLSearchParams(location.search)].filter(([name]) => !NOT_A_SETTING.test(name));
    const settings = Object.fromEntries(given.map(([name, text]) => [name, readValue(text)]));
    createRoom(visit, game.name, { settings }).then(
      (room) => go(`play/${game.name}/${room}`, { replace: true }),
      setProblem,
    );
  }, [game.name]);
  return (
    <>
      <Header title={game.title} />
      <main>{problem ? <Farewell problem={problem} /> : <Spinner label="Setting the table" />}</main>
    </>
  );
}
