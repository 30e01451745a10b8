import { useKeys, useSession } from "playhall";
import type { Intent } from "./gestures";
import { COLORS, DIRECTIONS } from "./sliding";
import type { AttemptAction } from "./state";
import type { Move } from "./types";

/** Turns keys, and what the board and its buttons report, into actions. Starting over goes to `start`. */
export function useSteering(dispatch: (action: AttemptAction) => void, start: readonly Move[] = []) {
  const { live } = useSession();
  function onIntent({ color, direction }: Intent) {
    if (color) dispatch({ name: "RobotSelected", args: color });
    if (direction) dispatch({ name: "MoveTried", args: direction });
  }
  const onUndo = () => dispatch({ name: "MoveUndone" });
  const onClear = () => dispatch({ name: "MovesLoaded", args: start });
  const keys = {
    ...Object.fromEntries([
      ...COLORS.flatMap((color, index) =>
        [index + 1, color[0]].map((key) => [key, () => onIntent({ color })]),
      ),
      ...DIRECTIONS.map((direction) => [`arrow${direction}`, () => onIntent({ direction })]),
    ]),
    backspace: onUndo,
    escape: onClear,
  };
  useKeys(live ? keys : {});
  return { onIntent, onUndo, onClear };
}
