/** The rules in half a minute. */
import { Button, Dialog, t } from "playhall";
import { useState } from "react";
import { GoalPlate, Robot } from "./art";
import { useSelect } from "./state";

const KEYS = {
  digits: (
    <span key="digits">
      <kbd>1</kbd>–<kbd>5</kbd>
    </span>
  ),
  letters: (
    <span key="letters">
      <kbd>R</kbd> <kbd>G</kbd> <kbd>B</kbd> <kbd>Y</kbd> <kbd>S</kbd>
    </span>
  ),
  undo: <kbd key="undo">{t("Backspace")}</kbd>,
  clear: <kbd key="clear">Esc</kbd>,
};

export function Help() {
  const [open, setOpen] = useState(false);
  const puzzle = useSelect((state) => state.round.puzzle);
  const daily = useSelect((state) => state.settings.daily);
  const least = useSelect(({ settings }) => (settings.practice || settings.daily ? 0 : settings.min_moves));
  return (
    <>
      <Button small icon="help" onClick={() => setOpen(true)}>
        {t("Rules")}
      </Button>
      {open && (
        <Dialog title={t("How to play")} onClose={() => setOpen(false)}>
          <div className="rr-help ph-stack">
            <Example />
            <ol>
              {puzzle?.any_robot ? (
                <li>
                  <b>{t("Get any robot onto the lit goal.")}</b>{" "}
                  {t("In this round its colour does not matter.")}
                </li>
              ) : (
                <li>
                  {t("{rule} of its own colour and outline.", {
                    rule: <b key="rule">{t("Get the robot onto the lit goal")}</b>,
                  })}
                </li>
              )}
              {puzzle?.must_turn && (
                <li>
                  <b>{t("That robot must turn at least once.")}</b>{" "}
                  {t("It has to move along both a row and a column.")}
                </li>
              )}
              <li>
                <b>{t("Robots have no brakes.")}</b>{" "}
                {t(
                  "They slide until they hit a wall or another robot. Any of them can be moved into place as a blocker.",
                )}
              </li>
              {daily ? (
                <li>
                  <b>{t("Fewest moves wins.")}</b>{" "}
                  {t(
                    "You can improve until midnight UTC. A tie goes to the shorter time since you first saw the puzzle.",
                  )}
                </li>
              ) : (
                <li>
                  <b>{t("Fewest moves wins.")}</b>{" "}
                  {t(
                    "Nobody sees your tries. The first solution starts a countdown for everyone to beat it. A tie goes to more robots, then to the earlier.",
                  )}
                </li>
              )}
              {least > 2 && (
                <li>
                  {t("{rule} or more to score.", {
                    rule: <b key="rule">{t("One robot alone needs {least} moves", { least })}</b>,
                  })}
                </li>
              )}
            </ol>
            <p className="rr-by-touch ph-muted">
              {t("Swipe a robot, or tap it and then tap where it should go.")}
            </p>
            <p className="rr-by-keys ph-muted">
              {t(
                "{digits} or {letters} pick a robot, the arrows move it, {undo} undoes and {clear} starts over. You can also click or drag.",
                KEYS,
              )}
            </p>
            <p className="ph-hidden">
              {t(
                "W tells the walls near the selected robot, and T those near the goal. All are listed under the heading Walls.",
              )}
            </p>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Example() {
  return (
    <svg
      className="rr-example"
      viewBox="0 0 224 96"
      role="img"
      aria-label={t(
        "Blue slides down to a wall. Red slides right until blue stops it, and then up onto its goal.",
      )}
    >
      <rect className="rr-floor" width="224" height="96" />
      <path className="rr-grid" d="M0 32h224M0 64h224M32 0v96m32 0V0m32 0v96m32 0V0m32 0v96m32 0V0" />
      <g transform="translate(144 16)">
        <GoalPlate goal={{ color: "red", shape: "moon" }} active />
      </g>
      <path className="rr-trail rr-blue" d="M176 16v64" pathLength="1" />
      <path className="rr-trail rr-red" d="M16 80h128V30" pathLength="1" />
      <rect className="rr-rim" x="-1" y="-1" width="226" height="98" rx="8" style={{ strokeWidth: 6 }} />
      <g className="rr-example-blue">
        <Robot color="blue" looks="down" />
      </g>
      <g className="rr-example-red">
        <Robot color="red" looks="right" />
      </g>
    </svg>
  );
}
