import { t } from "playhall";
import { type CSSProperties, type KeyboardEvent, useState } from "react";
import { Draw, useColor, usePress } from "./draw";
import { fits } from "./picks";
import { usePlay } from "./play";
import { isNode, isPick, labelOf, type Node, type Pick } from "./tree";

interface GridNode extends Node {
  children: readonly Node[];
  columns: number;
  style: "tiles" | "checkered" | "hex" | "rhombus";
}

const HEX_ROW_HEIGHT = Math.sqrt(3) / 2;

/** The piece that is being moved already stands on the last cell that was picked. */
function withMoveShown(cells: readonly Node[], path: readonly Pick[]): readonly Node[] {
  const stops = path.map((pick) => cells.find(({ on_click }) => isPick(on_click) && fits(on_click, pick)));
  const [from, to] = [stops[0], stops.findLast(Boolean)];
  if (!from || from === to || !isNode(from.content) || from.content.t !== "Piece") return cells;
  return cells.map((cell) =>
    cell === from ? { ...cell, content: null } : cell === to ? { ...cell, content: from.content } : cell,
  );
}

export function Grid({ node }: { node: GridNode }) {
  const { columns, style } = node;
  const { path, standing } = usePlay();
  const cells = withMoveShown(node.children, path);
  const [focused, setFocused] = useState<number | null>(null);
  const exists = (at: number) => cells[at]?.t === "Cell";
  // The board is one stop for Tab, and the arrow keys move within it.
  const firstLit = cells.findIndex((cell) => standing(cell).lit);
  const entry = firstLit >= 0 ? firstLit : cells.findIndex((_, at) => exists(at));
  const stop = focused !== null && exists(focused) ? focused : entry;

  const rows = Array.from({ length: Math.ceil(cells.length / columns) }, (_, row) => row);
  const shift = (row: number) => (style === "hex" ? (row % 2) / 2 : style === "rhombus" ? row / 2 : 0);
  const across = columns + Math.max(0, ...rows.map(shift));
  const isHex = style === "hex" || style === "rhombus";
  const down = isHex ? (rows.length + 1 / 3) * HEX_ROW_HEIGHT : rows.length;

  function step(event: KeyboardEvent<HTMLElement>) {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    let to = stop + by;
    while (cells[to] && !exists(to)) to += by;
    event.currentTarget.querySelector<HTMLElement>(`[data-at="${to}"]`)?.focus();
  }

  return (
    // biome-ignore-start lint/a11y: a table cannot lay out hexagons, and the focus goes to each cell's button
    <div
      className="ph-ui-grid"
      data-style={style}
      data-hex={isHex ? "" : undefined}
      style={{ "--across": across, "--down": Math.max(1, down) } as CSSProperties}
    >
      <div role="grid" aria-label={labelOf(node.label)} onKeyDown={step}>
        {rows.map((row) => (
          <div key={row} role="row" style={{ "--shift": shift(row) } as CSSProperties}>
            {cells.slice(row * columns, (row + 1) * columns).map((cell, column) => {
              const at = row * columns + column;
              return (
                <div key={at} role="gridcell" data-dark={(row + column) % 2 ? "" : undefined}>
                  {exists(at) && (
                    <Square
                      node={cell}
                      place={t("row {row}, column {column}", { row: row + 1, column: column + 1 })}
                      data-at={at}
                      tabIndex={at === stop ? 0 : -1}
                      onFocus={() => setFocused(at)}
                    />
                  )}
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
    // biome-ignore-end lint/a11y: see above
  );
}

function Square({
  node,
  place,
  ...rest
}: {
  node: Node;
  place: string;
  tabIndex?: number;
  onFocus?(): void;
}) {
  const { content } = node;
  const press = usePress(node);
  const color = useColor(node.color);
  const text = isNode(content) || typeof content === "boolean" ? "" : String(content ?? "");
  // 9 is drawn no larger than the 10 beside it.
  const longestWord = Math.max(
    typeof content === "number" ? 2 : 1,
    ...text.split(/\s+/).map((word) => [...word].length),
  );
  const said = [color.name, node.label ?? place, node.marked && t("marked")].filter(Boolean).join(", ");
  return (
    <button
      {...press}
      {...rest}
      className="ph-ui-cell"
      data-pickable={isPick(node.on_click) ? "" : undefined}
      data-colored={node.color ? "" : undefined}
      style={{ ...color.style, "--letters": Math.max(longestWord, text.length / 3) } as CSSProperties}
    >
      {/* A piece of another kind is another piece, which may have come from elsewhere. */}
      {isNode(content) ? (
        <Draw key={content.t === "Piece" ? JSON.stringify(content) : ""} content={content} />
      ) : (
        <span>{text}</span>
      )}
      <span className="ph-hidden">
        {content === undefined || content === null || content === "" ? said : `, ${said}`}
        {press["data-target"] !== undefined && `, ${t("legal target")}`}
      </span>
    </button>
  );
}

/** A cell that stands outside a grid. */
export const Cell = ({ node }: { node: Node }) => (
  <div className="ph-ui-lone-cell">
    <Square node={node} place="" />
  </div>
);
