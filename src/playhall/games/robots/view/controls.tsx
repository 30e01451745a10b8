/** The buttons that do what the keys do, and the list of moves. */
import { Button, classes, Icon, t } from "playhall";
import type { ReactNode } from "react";
import { Figure, ICONS, Robot } from "./art";
import type { Intent } from "./gestures";
import { COLORS, type Color, type Played, robotsIn, type Step } from "./sliding";
import type { Move } from "./types";
import { COLOR_NAMES, capital, colorTitle, effort, place, spell, TURN_OWED, WAYS } from "./words";

interface ControlsProps {
  selected: Color;
  open: Step[];
  started: boolean;
  solved: boolean;
  onIntent(intent: Intent): void;
  onUndo(): void;
  onClear(): void;
  /** A button to stand beside the robots. */
  children?: ReactNode;
}

export function Controls(props: ControlsProps) {
  const { selected, open, started, solved, onIntent, onUndo, onClear, children } = props;
  return (
    <>
      <div className="rr-picker">
        {COLORS.map((color, index) => (
          <Button
            key={color}
            className={`rr-${color}`}
            aria-pressed={color === selected}
            title={t("{color}: {digit} or {letter}", {
              color: colorTitle(color),
              digit: index + 1,
              letter: capital(color).charAt(0),
            })}
            onClick={() => onIntent({ color })}
          >
            <Figure>
              <Robot color={color} />
            </Figure>
            <span className="ph-hidden">{capital(t("{color} robot", { color: COLOR_NAMES[color] }))}</span>
            <small className="rr-by-keys" aria-hidden="true">
              {index + 1} {capital(color).charAt(0)}
            </small>
          </Button>
        ))}
        {children}
      </div>
      {/* `disabled` would throw the focus away from a button whose move has just been made. */}
      <div className={`rr-pad rr-${selected}`}>
        <Button aria-label={t("Undo")} title={t("Undo: Backspace")} aria-disabled={!started} onClick={onUndo}>
          <Icon path={ICONS.undo} />
        </Button>
        {(["left", "up", "down", "right"] as const).map((direction) => {
          const step = open.find((each) => each.direction === direction);
          const way = WAYS[direction];
          return (
            <Button
              key={direction}
              className={`rr-way rr-way-${direction}`}
              aria-label={
                step ? t("Move {way}, to {place}", { way, place: place(step.to) }) : t("Move {way}", { way })
              }
              aria-disabled={!step}
              onClick={() => onIntent({ direction })}
            >
              <Icon path={ICONS[direction]} />
            </Button>
          );
        })}
        <Button
          kind={solved ? "primary" : "plain"}
          icon="again"
          aria-label={t("Start over")}
          title={t("Start over: Esc")}
          aria-disabled={!started}
          onClick={onClear}
        />
      </div>
    </>
  );
}

export function TurnOwed({ played }: { played: Played }) {
  return played.arrived && !played.solved && <p className="rr-outlook ph-warn">{TURN_OWED}</p>;
}

interface MoveListProps {
  moves: readonly Move[];
  /** Moves past this many are shown as still to come. */
  made?: number;
  /** The number of the move that left every shortest way. */
  stray?: number;
}

export function MoveList({ moves, made = moves.length, stray }: MoveListProps) {
  const numbered = moves.map((move, index) => ({ ...move, number: index + 1 }));
  return (
    <div className="rr-moves">
      <strong>{effort({ moves: moves.length, robots: robotsIn(moves) })}</strong>
      <ol>
        {numbered.map(({ color, direction, number }) => (
          <li
            key={number}
            className={classes(`rr-${color}`, number > made && "rr-later", number === stray && "rr-stray")}
          >
            <Figure>
              <Robot color={color} looks={direction} />
            </Figure>
            <Icon path={ICONS[direction]} />
            <span className="ph-hidden">{spell({ color, direction })}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
