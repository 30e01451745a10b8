import { t, tn } from "playhall";
import type { CSSProperties } from "react";
import { Pressable, useColor } from "./draw";
import { OUTLINES, shapeName } from "./pieces";
import { usePlay } from "./play";
import { labelOf, type Node } from "./tree";

interface CardNode extends Node {
  rank?: string | number;
  suit?: string;
  count?: number;
}

const RANKS = new Map(Object.entries({ A: t("ace"), J: t("jack"), Q: t("queen"), K: t("king") }));
const COURT = new Map(Object.entries({ J: "star", Q: "crown", K: "crown" }));

function nameOf({ rank, suit, count }: CardNode, color: string): string {
  const face = suit
    ? t("{rank} of {suit}", { rank: RANKS.get(String(rank)) ?? String(rank), suit: shapeName(suit) })
    : `${color} ${rank}`.trim();
  if (count === undefined) return rank === undefined ? t("face-down card") : face;
  return rank === undefined
    ? t("pile of {count}", { count })
    : t("{card}, on a pile of {count}", { card: face, count });
}

const Sign = ({ kind, x, y, size }: { kind: string; x: number; y: number; size: number }) => (
  <path d={OUTLINES[kind]} transform={`translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`} />
);

/** All that matters is in the left half, which is what shows of a card in a hand. */
function Face({ rank, suit }: { rank: string; suit: string }) {
  const court = COURT.get(rank);
  return (
    <svg viewBox="0 0 50 70" aria-hidden="true">
      <text x="12" y="18" {...(rank.length > 1 && { textLength: 18, lengthAdjust: "spacingAndGlyphs" })}>
        {rank}
      </text>
      <Sign kind={suit} x={12} y={28.5} size={13} />
      {court && (
        <g className="ph-ui-court">
          <Sign kind={court} x={33} y={29} size={rank === "K" ? 19 : 15} />
        </g>
      )}
      <Sign kind={suit} x={33} y={52} size={25} />
    </svg>
  );
}

export function Card({ node }: { node: CardNode }) {
  const { rank, suit, count } = node;
  const color = useColor(node.color);
  const word = String(rank ?? "");
  const look = rank === undefined ? "back" : suit === "hearts" || suit === "diamonds" ? "red" : "black";
  const letters = Math.max(...word.split(/\s+/).map((part) => part.length));
  return (
    <Pressable
      // A new card on a pile is drawn anew, so that it slides in.
      key={`${word} ${suit} ${node.color}`}
      node={node}
      name={node.label ?? nameOf(node, color.name)}
      className="ph-ui-card"
      style={{ ...color.style, "--letters": letters } as CSSProperties}
      data-look={count === 0 ? "empty" : look}
      data-pile={count && count > 1 ? "" : undefined}
      data-slides={`${word} ${suit} ${node.color}`}
      data-kin="card"
    >
      {rank !== undefined && suit && <Face rank={word} suit={suit} />}
      {rank !== undefined && !suit && (
        <span className="ph-ui-word" data-short={word.length <= 2 ? word : undefined}>
          {word}
        </span>
      )}
      {count !== undefined && <b aria-hidden="true">{count}</b>}
    </Pressable>
  );
}

interface HandNode extends Node {
  children: readonly CardNode[];
  small: boolean;
}

export function Hand({ node }: { node: HandNode }) {
  const { standing } = usePlay();
  const cards = node.children;
  const hidden = cards.every((card) => card.rank === undefined && !card.on_click);
  const seen = new Map<string, number>();
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a label
    <span
      className="ph-ui-hand"
      role={hidden ? "img" : "group"}
      aria-label={hidden ? tn("{count} card", "{count} cards", { count: cards.length }) : labelOf(node.label)}
      data-small={node.small ? "" : undefined}
      data-choosing={cards.some((card) => standing(card).enabled) ? "" : undefined}
      style={{ "--cards": cards.length } as CSSProperties}
    >
      {cards.map((card) => {
        // A card keeps its place on the page, and the focus, while others come and go.
        const face = `${card.rank} ${card.suit} ${card.color}`;
        seen.set(face, (seen.get(face) ?? 0) + 1);
        return <Card key={`${face} ${seen.get(face)}`} node={card} />;
      })}
    </span>
  );
}
