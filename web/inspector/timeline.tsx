import { Badge, Button, Panel } from "playhall";
import { useLayoutEffect, useRef } from "react";
import { audience, clockOf, compare, type Place, type Row, type Timeline } from "./api";

const ACTIONS_SHOWN_MAX = 6;

interface Props {
  timeline: Timeline;
  current: Place;
  search: string;
  onSearch(text: string): void;
  onPick(place: Place): void;
  /** Shows the rows up to a place, or with null, the newest. */
  onPage(until: Place | null): void;
  paged: boolean;
}

export function TimelinePanel({ timeline, current, search, onSearch, onPick, onPage, paged }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const { rows, earlier } = timeline;
  const first = rows[0];
  // Scrolls the list alone: on a phone, scrollIntoView would drag the page along with every move.
  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.querySelector<HTMLElement>("[aria-current]");
    if (box && !row) box.scrollTop = box.scrollHeight;
    if (!box || !row) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight + 8;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - 8);
  }, [current.seq, current.index, first?.seq, rows.length]);
  return (
    <Panel title="Timeline" className="ph-inspector-timeline">
      <input
        type="search"
        aria-label="Search the timeline"
        placeholder="Action, player, slice, “refused”…"
        value={search}
        onChange={(event) => onSearch(event.target.value)}
      />
      <ol ref={list} aria-label="Steps">
        {earlier && first && (
          <li className="ph-timeline-page">
            <Button small onClick={() => onPage(first)}>
              Earlier
            </Button>
          </li>
        )}
        {rows.length === 0 && <li className="ph-timeline-page ph-muted">Nothing matches.</li>}
        {rows.map((row) => (
          <li key={`${row.seq}.${row.index}`}>
            <button
              type="button"
              className="ph-timeline-row"
              aria-current={compare(row, current) === 0 ? "step" : undefined}
              onClick={() => onPick({ seq: row.seq, index: row.index })}
            >
              <RowSummary row={row} />
            </button>
          </li>
        ))}
        {paged && (
          <li className="ph-timeline-page">
            <Button small onClick={() => onPage(null)}>
              Newest
            </Button>
          </li>
        )}
      </ol>
    </Panel>
  );
}

function RowSummary({ row }: { row: Row }) {
  const hidden = row.actions.length - ACTIONS_SHOWN_MAX + (row.more ?? 0);
  return (
    <>
      <span className="ph-timeline-head">
        <strong>{row.name}</strong>
        <KindBadge row={row} />
        <bdi className="ph-muted">{row.sender ?? "server"}</bdi>
        <span className="ph-timeline-time ph-muted">
          {row.index === 0 && `#${row.seq} · `}
          {clockOf(row.at)}
        </span>
      </span>
      {row.reason && <span className="ph-timeline-action ph-muted">{row.reason}</span>}
      {row.actions.slice(0, ACTIONS_SHOWN_MAX).map((action, order) => (
        <span key={order} className="ph-timeline-action">
          <code>{action.name}</code>{" "}
          <span className="ph-muted">
            {action.slices.join(", ") || "no change"} → {audience(action.told)}
            {action.readers?.length !== action.told?.length && ", fields withheld"}
          </span>
        </span>
      ))}
      {hidden > 0 && <span className="ph-timeline-action ph-muted">and {hidden} more</span>}
    </>
  );
}

export function KindBadge({ row }: { row: Row }) {
  if (row.kind === "command") return null;
  return row.kind === "refusal" ? <Badge tone="bad">refused</Badge> : <Badge tone="warn">local</Badge>;
}
