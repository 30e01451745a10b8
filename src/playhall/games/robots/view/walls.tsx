/** The walls for screen readers: all of them as a list, and those that matter now at a key press. */
import { t, useKeys, usePage } from "playhall";
import { memo } from "react";
import { type Color, column, row, SIDE, type Squares, squareOf, targetOf } from "./sliding";
import type { Puzzle } from "./types";
import { colorTitle, place, wallsAcross, wallsAt } from "./words";

export function SpokenWalls(props: { puzzle: Puzzle; robots: Squares; selected: Color }) {
  const { announce } = usePage();
  const { walls } = props.puzzle.board;
  const tell = (name: string, square: number) =>
    announce(
      [
        t("{name} is at {place}, with {walls}.", {
          name,
          place: place(square),
          walls: wallsAt(walls, square),
        }),
        wallsAcross(walls, "row", row(square)),
        wallsAcross(walls, "column", column(square)),
      ].join(" "),
    );
  useKeys({
    w: () => tell(colorTitle(props.selected), squareOf(props.robots, props.selected)),
    t: () => tell(t("The goal"), targetOf(props.puzzle).square),
  });
  return <AllWalls walls={walls} />;
}

const AllWalls = memo(({ walls }: { walls: Squares }) => (
  <section className="ph-hidden" aria-label={t("Walls")}>
    <h2>{t("Walls")}</h2>
    <p>{t("W tells the walls near the selected robot, and T those near the goal.")}</p>
    <ul>
      {(["row", "column"] as const).flatMap((line) =>
        Array.from({ length: SIDE }, (_, index) => wallsAcross(walls, line, index)).map((text) => (
          <li key={text}>{text}</li>
        )),
      )}
    </ul>
  </section>
));
