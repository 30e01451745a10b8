/** The buttons that do what the keys do, and the list of moves. */
import { Button, classes, Icon } from "playhall";
import { Figure, ICONS, Robot } from "./art";
import type { Intent } from "./gestures";
import { COLORS, type Color, robotsIn, type Step } from "./sliding";
import type { Move } from "./types";
import { capital, effort, place } from "./words";

interface ControlsProps {
  selected: Color;
  open: Step[];
  started: boolean;
  solved: boolean;
  onIntent(intent: Intent): void;
  onUndo(): void;
  onClear(): void;
}

export function Controls({ selected, open, started, solved, onIntent, onUndo, onClear }: ControlsProps) {
  return (
    <>
      <div className="rr-picker">
        {COLORS.map((color, index) => (
          <Button
            key={color}
            className={`rr-${color}`}
            aria-pressed={color === selected}
            title={`${capital(color)}: ${index + 1} or ${capital(color).charAt(0)}`}
            onClick={() => onIntent({ color })}
          >
            <Figure>
              <Robot color={color} />
            </Figure>
            <span className="ph-hidden">{capital(color)} robot</span>
            <small className="rr-by-keys" aria-hidden="true">
              {index + 1} {capital(color).charAt(0)}
            </small>
          </Button>
        ))}
      </div>
      {/* `disabled` would throw the focus away from a button whose move has just been made. */}
      <div className={`rr-pad rr-${selected}`}>
        <Button aria-label="Undo" title="Undo: Backspace" aria-disabled={!started} onClick={onUndo}>
          <Icon path={ICONS.undo} />
        </Button>
        {(["left", "up", "down", "right"] as const).map((direction) => {
          const step = open.find((each) => each.direction === direction);
          return (
            <Button
              key={direction}
              className={`rr-way rr-way-${direction}`}
              aria-label={`Move ${direction}${step ? `, to ${place(step.to)}` : ""}`}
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
          aria-label="Start over"
          title="Start over: Esc"
          aria-disabled={!started}
          onClick={onClear}
        />
      </div>
    </>
  );
}

/** Moves past `made` are shown as still to come. */
export function MoveList({ moves, made = moves.length }: { moves: readonly Move[]; made?: number }) {
  const numbered = moves.map((move, index) => ({ ...move, number: index + 1 }));
  return (
    <div className="rr-moves">
      <strong>{effort({ moves: moves.length, robots: robotsIn(moves) })}</strong>
      <ol>
        {numbered.map(({ color, direction, number }) => (
          <li key={number} className={classes(`rr-${color}`, number > made && "rr-later")}>
            <Figure>
              <Robot color={color} looks={direction} />
            </Figure>
            <Icon path={ICONS[direction]} />
            <span className="ph-hidden">{`${color} ${direction}`}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
