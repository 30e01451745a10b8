/** Hints in steps, and the choice of difficulty. */
import { Button, Icon, Panel, t, useAnnounce } from "playhall";
import { Figure, ICONS, Robot } from "./art";
import { followsPlayer, useAction, useSelect, useSend } from "./state";
import type { Settings } from "./types";
import { COLOR_NAMES, moveCount, newestHint, spell } from "./words";

const DIFFICULTIES: [Settings["difficulty"], string][] = [
  ["any", t("Auto")],
  ["easy", t("Easy")],
  ["medium", t("Medium")],
  ["hard", t("Hard")],
];

/** It stands above all that grows, so it stays under the thumb from one hint to the next. */
export function HintButton({ round, onMoved }: { round: number; onMoved(): void }) {
  const send = useSend();
  const notebook = useSelect((state) => state.notebook);
  const { hint_length: length, hint_robots: robots, hint_moves: moves } = notebook;
  const next = length === null ? t("How many moves?") : robots.length ? t("Next move?") : t("Which robots?");
  const spent = moves.length === length;
  useAction("Noted", (noted) => noted?.notebook.hint_moves.length && onMoved());
  useAnnounce(newestHint(notebook));
  return (
    <Button
      className="rr-hint"
      aria-label={t("Hint: {question}", { question: next })}
      title={next}
      aria-disabled={spent}
      onClick={() => spent || send("Hint", { round })}
    >
      <Icon path={ICONS.bulb} />
      <small>{t("Hint")}</small>
    </Button>
  );
}

export function Practice({ round }: { round: number }) {
  const send = useSend();
  const {
    hint_length: length,
    hint_robots: robots,
    hint_moves: moves,
  } = useSelect((state) => state.notebook);
  const numbered = moves.map((move, index) => ({ move, number: index + 1 }));
  const movers = robots.map((color) => (
    <b key={color}>
      <Figure>
        <Robot color={color} />
      </Figure>
      {COLOR_NAMES[color]}{" "}
    </b>
  ));
  const giveUp = (
    <Button small once onClick={() => send("GiveUp", { round })}>
      {t("Give up")}
    </Button>
  );
  return (
    <Panel title={t("Practice")} actions={giveUp} className="rr-practice">
      <Difficulty round={round} />
      {length !== null && (
        <ul>
          <li>{t("It takes {moves}.", { moves: <b key="moves">{moveCount(length)}</b> })}</li>
          {robots.length > 0 && <li>{t("Move {robots}", { robots: movers })}</li>}
          {numbered.map(({ move, number }) => (
            <li key={number}>
              {t("Move {number} is {move}.", { number, move: <b key="move">{spell(move)}</b> })}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

function Difficulty({ round }: { round: number }) {
  const send = useSend();
  const settings = useSelect((state) => state.settings);
  const owner = useSelect((state, you) => state.members.people[you]?.owner);
  function choose(chosen: Settings["difficulty"]) {
    send("PlayhallSetOption", { option: "difficulty", values: [chosen] });
    send("PlayhallSetOption", { option: "new_game", about: round });
  }
  return (
    <>
      {owner && (
        <fieldset className="rr-difficulty" aria-label={t("Difficulty")}>
          {DIFFICULTIES.map(([each, label]) => (
            <Button
              key={each}
              small
              once
              aria-pressed={each === settings.difficulty}
              onClick={() => each === settings.difficulty || choose(each)}
            >
              {label}
            </Button>
          ))}
        </fieldset>
      )}
      {followsPlayer(settings) && (
        <p className="ph-muted">{t("Find a shortest way on your own, and the next puzzle is harder.")}</p>
      )}
    </>
  );
}
