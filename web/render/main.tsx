/** The view of every game that has `@game.render`: it draws the tree in the slice `playhall_view`. */
import { Notice, t, useAnnounce, useKeys } from "playhall";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useLatest } from "../react/latest";
import { Cell, Grid } from "./board";
import { Card, Hand } from "./cards";
import * as controls from "./controls";
import { followDrag } from "./drag";
import { Draw, Elements } from "./draw";
import { Badge, Column, Felt, Heading, Panel, Prompt, Question, Row, Sidebar, Text } from "./layout";
import * as people from "./people";
import { Die, Piece, Shape } from "./pieces";
import { PlayContext, usePlayState } from "./play";
import { Slider } from "./slide";
import "./layout.css";
import "./board.css";
import "./cards.css";

const ELEMENTS = {
  ...{ Badge, Column, Felt, Heading, Panel, Prompt, Row, Sidebar, Text },
  ...{ Card, Cell, Die, Grid, Hand, Piece, Shape },
  ...controls,
  ...people,
};

export const layout = "wide";

export default function View() {
  const play = usePlayState();
  const latest = useLatest(() => play);
  const root = useRef<HTMLDivElement>(null);
  const [slider] = useState(() => new Slider());
  const hadFocus = useRef(false);
  const { picked, unoffered, finish } = play;

  useKeys({ escape: picked.length > 0 ? play.cancel : undefined });
  useAnnounce(
    picked.length > 0 &&
      t("Pick {number} made. Choose the next, or press Escape.", { number: picked.length }),
  );
  useLayoutEffect(() => {
    const page = root.current;
    if (!page) return;
    slider.slide(page);
    // A card that is played takes the keyboard's focus with it.
    if (hadFocus.current && document.activeElement === document.body) page.focus({ preventScroll: true });
  });
  useEffect(() => {
    const page = root.current;
    if (!page) return;
    const observer = new ResizeObserver(() => slider.measure(page));
    observer.observe(page);
    return () => observer.disconnect();
  }, [slider]);

  return (
    <PlayContext value={play}>
      <Elements value={ELEMENTS}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only watches the controls inside it */}
        <div
          ref={root}
          className="ph-ui ph-ui-column"
          tabIndex={-1}
          onPointerDown={(event) => followDrag(event.nativeEvent, latest, slider.carried)}
          onFocus={(event) => {
            hadFocus.current = event.target.matches(":focus-visible");
          }}
        >
          {play.root ? (
            <Draw content={play.root} />
          ) : (
            <Notice
              title={t("This could not be drawn")}
              text={t("The game's view has a fault. The game is safe.")}
            />
          )}
          {(unoffered.length > 0 || finish) && (
            <Question
              key={picked.length}
              title={
                unoffered[0]?.field
                  ? t("Choose: {field}", { field: t(unoffered[0].field) })
                  : t("Go on, or stop here?")
              }
            >
              {unoffered.map((step) => {
                const text = typeof step.value === "string" ? step.value : JSON.stringify(step.value);
                return (
                  <controls.Button key={text} node={{ t: "Button", content: t(text), on_click: step }} />
                );
              })}
              {finish && (
                <button type="button" className="ph-button ph-primary" onClick={finish}>
                  {t("Done")}
                </button>
              )}
            </Question>
          )}
        </div>
      </Elements>
    </PlayContext>
  );
}
