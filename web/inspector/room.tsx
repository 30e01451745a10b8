import { Button, Notice, Panel, Spinner } from "playhall";
import { useEffect, useState } from "react";
import { Transport } from "../replay/transport";
import { type Place, query, type Step, type Timeline, usePolled } from "./api";
import { StepPanel, StoresPanel } from "./details";
import { Fork } from "./fork";
import { StageFrame } from "./stage";
import { TimelinePanel } from "./timeline";

const SPECTATOR = "spectator";
/** The list moves on in strides, so that it holds still while one steps. */
const STRIDE = 20;
const SEARCH_AGAIN_MS = 5000;

interface Props {
  game: string;
  room: string;
  dev: boolean;
  onLocked(): void;
}

export function RoomInspector({ game, room, dev, onLocked }: Props) {
  const [place, setPlace] = useState<Place | null>(null); // Null follows the room.
  const [until, setUntil] = useState<Place | null>(null);
  const [search, setSearch] = useState("");
  const [viewer, setViewer] = useState<string>();
  const path = `/${game}/${encodeURIComponent(room)}`;
  const { value: timeline, problem } = usePolled<Timeline>(
    `${path}/timeline${query({ ...until, q: search })}`,
    search ? SEARCH_AGAIN_MS : undefined,
  );
  const { value: step } = usePolled<Step>(`${path}/step${query({ ...place, as: viewer })}`);

  const firstSeat = step?.server.members.seats[0];
  useEffect(() => setViewer((chosen) => chosen ?? firstSeat), [firstSeat]);
  useEffect(() => void (problem?.code === "bad_token" && onLocked()), [problem, onLocked]);
  if (!timeline || !step) {
    if (!problem) return <Spinner label="Reading the log" />;
    return (
      <Notice title="This room cannot be shown" text={problem.message}>
        <a className="ph-button ph-primary" href="inspect">
          See all rooms
        </a>
      </Notice>
    );
  }

  const { last, notes, rows } = timeline;
  const current = place ?? step.row;
  function travel(next: Place) {
    setPlace(next);
    const listed = rows.some((row) => row.seq === next.seq && row.index === next.index);
    const seq = Math.ceil(next.seq / STRIDE + 0.5) * STRIDE;
    if (!search && !listed) setUntil(seq > last ? null : { seq, index: 0 });
  }
  function stepBy(by: -1 | 1) {
    const { seq, index } = current;
    if (index + by >= 0 && index + by <= (notes[seq] ?? 0)) travel({ seq, index: index + by });
    else if (seq + by >= 1 && seq + by <= last)
      travel({ seq: seq + by, index: by < 0 ? (notes[seq - 1] ?? 0) : 0 });
  }
  function follow() {
    setPlace(place ? null : { seq: current.seq, index: current.index });
    setUntil(null);
  }

  const trouble =
    problem?.message ?? (timeline.failure && `The log stops replaying here. ${timeline.failure}`);
  return (
    <>
      <Transport
        value={current.seq}
        min={1}
        max={last}
        label={`Step ${current.seq} of ${last}`}
        onSeek={(seq) => travel({ seq, index: 0 })}
        onStep={stepBy}
      >
        <span>
          {current.seq}
          <span className="ph-muted"> / {last}</span>
        </span>
        <Button kind={place ? "plain" : "primary"} aria-pressed={!place} onClick={follow}>
          Live
        </Button>
        <Fork game={game} path={path} seq={current.seq} viewer={viewer} dev={dev} />
      </Transport>
      {trouble && (
        <p className="ph-inspector-trouble ph-warn" role="alert">
          {trouble}
        </p>
      )}
      <div className="ph-inspector-panels">
        <TimelinePanel
          timeline={timeline}
          current={current}
          search={search}
          onSearch={(text) => {
            setSearch(text);
            setUntil(null);
          }}
          onPick={setPlace}
          onPage={(end) => setUntil(end && { seq: end.seq, index: end.index })}
          paged={until !== null}
        />
        <ViewPanel game={game} room={room} step={step} viewer={viewer} onViewer={setViewer} />
        <div className="ph-inspector-side">
          <StepPanel game={game} row={step.row} />
          <StoresPanel step={step} />
        </div>
      </div>
    </>
  );
}

function ViewPanel(props: {
  game: string;
  room: string;
  step: Step;
  viewer?: string;
  onViewer(id: string): void;
}) {
  const { game, room, step, viewer = SPECTATOR, onViewer } = props;
  const { people } = step.server.members;
  const you = step.viewer ?? SPECTATOR;
  const slices = step.tabs.find((tab) => tab.you === you)?.slices;
  const choice = (
    <select aria-label="See it as" value={viewer} onChange={(event) => onViewer(event.target.value)}>
      {Object.entries(people).map(([id, person]) => (
        <option key={id} value={id}>
          {person.name}
        </option>
      ))}
      {viewer !== SPECTATOR && !people[viewer] && <option value={viewer}>A player who is not here</option>}
      <option value={SPECTATOR}>A spectator</option>
    </select>
  );
  return (
    <Panel title="Seen by" actions={choice} className="ph-inspector-view">
      <StageFrame game={game} scene={{ room, state: step.view, you, at: step.row.at, slices }} />
    </Panel>
  );
}
