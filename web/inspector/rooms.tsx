import { Badge, Icon, Notice, Panel, Spinner } from "playhall";
import { useEffect, useState } from "react";
import { query, usePolled } from "./api";

interface Listing {
  rooms: { game: string; name: string; open: boolean; updated: number }[];
  more: boolean;
  titles: Record<string, string>;
}

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function RoomList({ onLocked }: { onLocked(): void }) {
  const [search, setSearch] = useState("");
  const { value, problem } = usePolled<Listing>(query({ q: search }), 3000);
  useEffect(() => void (problem?.code === "bad_token" && onLocked()), [problem, onLocked]);
  if (!value && problem) return <Notice title="That did not work" text={problem.message} />;
  if (!value) return <Spinner label="Finding the rooms" />;
  const { rooms, more, titles } = value;
  return (
    <Panel title="Rooms" className="ph-inspector-card">
      <input
        type="search"
        aria-label="Search the rooms"
        placeholder="Game or room name"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <ul className="ph-inspector-rooms">
        {rooms.map(({ game, name, open, updated }) => (
          <li key={`${game}/${name}`}>
            <a href={`inspect/${game}/${name}`}>
              <span>
                <strong>{name}</strong>
                <span className="ph-muted">
                  {titles[game]} · {when.format(updated * 1000)}
                </span>
              </span>
              {open && <Badge tone="good">open</Badge>}
              <Icon name="arrow" />
            </a>
          </li>
        ))}
      </ul>
      {rooms.length === 0 && (
        <p className="ph-muted">
          {search ? "No room matches." : "No rooms yet. Start a game, and it appears here."}
        </p>
      )}
      {more && <p className="ph-muted">Search to find older rooms.</p>}
    </Panel>
  );
}
