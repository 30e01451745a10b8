/** Shapes, counters and dice. All are drawn, so they look the same whatever fonts a phone has. */
import { t } from "playhall";
import { Draw, Pressable, useColor } from "./draw";
import { isNode, type Node } from "./tree";

/** On a 24 by 24 grid. */
export const OUTLINES: Record<string, string> = {
  circle: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20z",
  ring: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zm0 4a6 6 0 1 1 0 12 6 6 0 0 1 0-12z",
  square: "M5 3h14a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2z",
  triangle: "M12 2.5 22.5 21h-21z",
  hexagon: "m12 1.5 9.1 5.25v10.5L12 22.5l-9.1-5.25V6.75z",
  cross: "M5.5 2.5 12 9l6.5-6.5 3 3L15 12l6.5 6.5-3 3L12 15l-6.5 6.5-3-3L9 12 2.5 5.5z",
  star: "m12 1.5 3.1 7 7.6.8-5.7 5.1 1.6 7.5-6.6-3.8-6.6 3.8L7 14.4 1.3 9.3l7.6-.8z",
  crown: "M1.5 6.5 7.5 11 12 3l4.5 8 6-4.5-2.5 11H4zM4 19h16v2.3H4z",
  diamonds: "M12 1q3.8 6 8.5 11Q15.8 17 12 23 8.2 17 3.5 12 8.2 7 12 1z",
  hearts: "M12 22.5C9.5 18 2 13.5 2 7.8a5.2 5.2 0 0 1 10-2 5.2 5.2 0 0 1 10 2c0 5.7-7.5 10.2-10 14.7z",
  spades:
    "M12 1c2.5 4.2 9.5 7.8 9.5 13a4.6 4.6 0 0 1-8.5 2.5q.2 4 2.7 6.3H8.3q2.5-2.3 2.7-6.3A4.6 4.6 0 0 1 2.5 14C2.5 8.8 9.5 5.2 12 1z",
  clubs:
    "M8.6 10a4.9 4.9 0 1 1 6.8 0 4.9 4.9 0 1 1-2.4 6.3q.2 4.2 2.7 6.5H8.3q2.5-2.3 2.7-6.5A4.9 4.9 0 1 1 8.6 10z",
};

const NAMES = new Map(
  Object.entries({
    circle: t("circle"),
    ring: t("ring"),
    square: t("square"),
    triangle: t("triangle"),
    hexagon: t("hexagon"),
    cross: t("cross"),
    star: t("star"),
    crown: t("crown"),
    diamonds: t("diamonds"),
    hearts: t("hearts"),
    spades: t("spades"),
    clubs: t("clubs"),
  }),
);

export const shapeName = (kind = ""): string => NAMES.get(kind) ?? kind;

export function Shape({ node }: { node: Node & { kind: string } }) {
  const isRed = node.kind === "hearts" || node.kind === "diamonds";
  const { style, name } = useColor(node.color);
  return (
    <svg
      className="ph-ui-shape"
      viewBox="0 0 24 24"
      style={style}
      data-red={isRed && !node.color ? "" : undefined}
      role="img"
      aria-label={node.label ?? t("{color} {shape}", { color: name, shape: shapeName(node.kind) }).trim()}
    >
      <path d={OUTLINES[node.kind]} />
    </svg>
  );
}

export function Piece({ node }: { node: Node }) {
  const { content, color = "red" } = node;
  const { style, name } = useColor(color);
  const sign = isNode(content) ? (content.label ?? shapeName((content as { kind?: string }).kind)) : content;
  return (
    <span
      className="ph-ui-piece"
      style={style}
      role="img"
      aria-label={node.label ?? t("{color} piece {sign}", { color: name, sign: String(sign ?? "") }).trim()}
      data-slides={JSON.stringify(node)}
      data-kin={color}
    >
      <span>
        <Draw content={content} />
      </span>
    </span>
  );
}

/** Places on a three by three grid. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function Die({ node }: { node: Node & { value?: number } }) {
  const { value } = node;
  const hidden = value === undefined;
  const pips = value ? PIPS[value] : undefined;
  return (
    <Pressable
      node={node}
      name={node.label ?? (hidden ? t("hidden die") : t("die {value}", { value }))}
      className="ph-ui-die"
      data-back={hidden ? "" : undefined}
      style={useColor(node.color).style}
    >
      <svg key={value} viewBox="0 0 12 12" aria-hidden="true">
        {pips?.map((at) => (
          <circle key={at} cx={3 + (at % 3) * 3} cy={3 + Math.floor(at / 3) * 3} r="1.15" />
        ))}
        {!pips && (
          <text x="6" y="8.3">
            {value}
          </text>
        )}
      </svg>
    </Pressable>
  );
}
