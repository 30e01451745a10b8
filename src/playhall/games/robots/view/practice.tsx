/** Hints in steps, and the choice of difficulty. */
import { Button, Icon, Panel, useAnnounce, useDispatch } from "playhall";
import { Figure, ICONS, Robot } from "./art";
import { type AttemptAction, useAction, useSelect, useSend } from "./state";
import type { Settings } from "./types";
import { capital, count } from "./words";

const DIFFICULTIES: Settings["difficulty"][] = ["any", "easy", "medium", "hard"];

export function Practice({ round, onMoved }: { round: number; onMoved(): void }) {
  const send = useSend();
  const dispatch = useDispatch<AttemptAction>();
  const {
    hint_length: length,
    hint_robots: robots,
    hint_moves: moves,
  } = useSelect((state) => state.notebook);
  const shown = moves.at(-1);
  const next = length === null ? "How many moves?" : robots.length ? "Next move?" : "Which robots?";

  useAction("Noted", (noted) => {
    const line = noted?.notebook.hint_moves ?? [];
    if (line.length === 0) return;
    // The last move is left for the player to read here, and to make.
    const made = line.slice(0, (length ?? 1) - 1);
    dispatch({ name: "MovesLoaded", args: made });
    if (made.length === line.length) onMoved();
  });
  useAnnounce(length !== null && `It takes ${count(length, "move")}.`);
  useAnnounce(robots.length > 0 && `Move ${robots.join(" and ")}.`);
  useAnnounce(shown && `Move ${moves.length}: ${shown.color} ${shown.direction}.`);

  return (
    <Panel title="Practice" className="rr-practice">
      {length !== null && (
        <ul>
          <li>
            It takes <b>{count(length, "move")}</b>.
          </li>
          {robots.length > 0 && (
            <li>
              Move{" "}
              {robots.map((color) => (
                <b key={color}>
                  <Figure>
                    <Robot color={color} />
                  </Figure>
                  {color}{" "}
                </b>
              ))}
            </li>
          )}
          {shown && (
            <li>
              Move {moves.length} is{" "}
              <b>
                {shown.color} {shown.direction}
              </b>
              .
            </li>
          )}
        </ul>
      )}
      <div className="ph-row">
        <Button small disabled={moves.length === length} onClick={() => send("Hint", { round })}>
          <Icon path={ICONS.bulb} />
          {next}
        </Button>
        <Button small kind="quiet" onClick={() => send("GiveUp", { round })}>
          Give up
        </Button>
      </div>
      <Difficulty />
    </Panel>
  );
}

function Difficulty() {
  const send = useSend();
  const difficulty = useSelect((state) => state.settings.difficulty);
  const owner = useSelect((state, you) => state.members.people[you]?.owner);
  if (!owner) return null;
  function choose(chosen: Settings["difficulty"]) {
    send("Say", { text: `/set difficulty ${chosen}` });
    send("Say", { text: "/set new_game" });
  }
  return (
    <fieldset className="rr-difficulty" aria-label="Difficulty">
      {DIFFICULTIES.map((each) => (
        <Button
          key={each}
          small
          aria-pressed={each === difficulty}
          onClick={() => each === difficulty || choose(each)}
        >
          {capital(each)}
        </Button>
      ))}
    </fieldset>
  );
}
