/** Several players of one room side by side, so that an author can play alone. */
import { Button, Icon } from "playhall";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { adoptKey, forkAlias } from "../inspector/api";
import { Header } from "../shell/frame";
import { identityOf, pageData } from "../shell/site";
import "../shell/shell.css";
import "./players.css";

/** Written into the page by `devtools/dev/hosting.py`. */
const page = pageData as unknown as { name: string; title: string; room: string; seats: [number, number] };
const path = `${page.name}/${encodeURIComponent(page.room)}`;
const PLAYERS_MAX = Math.min(page.seats[1], 12);
adoptKey();
const asked = new URLSearchParams(location.search);

function frameOf(name: string, watch = false) {
  const alias = name.toLowerCase().replace(" ", "");
  const identity = identityOf(alias);
  if (!identity.profile.name) identity.profile = { name };
  return { name, address: `play/${path}?as=${alias}${watch ? "&watch" : ""}` };
}

/** In a fork, the inspector has left this browser a token for each seat. */
function frameOfSeat(seat: number) {
  const alias = forkAlias(page.room, seat);
  const { token, profile } = identityOf(alias);
  if (token && profile.name) return { name: profile.name, address: `play/${path}?as=${alias}` };
  return frameOf(`Player ${seat + 1}`);
}

/** Calls back when a frame's player is in the room, so that seats are taken from left to right. */
function whenInside(frame: HTMLIFrameElement, then: () => void): void {
  const started = performance.now();
  const timer = setInterval(() => {
    if (!frame.contentDocument?.querySelector(".ph-header-tools *") && performance.now() - started < 3000)
      return;
    clearInterval(timer);
    then();
  }, 20);
}

function Players() {
  const [count, setCount] = useState(
    Math.max(1, Math.min(Number(asked.get("players")) || Math.max(page.seats[0], 2), PLAYERS_MAX)),
  );
  const [watched, setWatched] = useState(asked.has("spectator"));
  const [entered, setEntered] = useState(0);
  const players = Array.from({ length: count }, (_, seat) => frameOfSeat(seat));
  const frames = watched ? [...players, frameOf("Spectator", true)] : players;
  const search = (players: number, spectator: boolean) =>
    `?players=${players}${spectator ? "&spectator" : ""}`;
  function arrange(players: number, spectator: boolean) {
    setCount(players);
    setWatched(spectator);
    history.replaceState(null, "", location.pathname + search(players, spectator));
  }
  return (
    <>
      <Header title={page.title}>
        <Button
          small
          kind="quiet"
          icon="plus"
          disabled={count >= PLAYERS_MAX}
          onClick={() => arrange(count + 1, watched)}
        >
          <span className="ph-roomy-only">Add a player</span>
        </Button>
        <Button small kind="quiet" icon="eye" aria-pressed={watched} onClick={() => arrange(count, !watched)}>
          <span className="ph-roomy-only">Spectator</span>
        </Button>
        <a className="ph-button ph-quiet ph-small" href={`dev/${page.name}${search(count, watched)}`}>
          <Icon name="again" />
          <span className="ph-roomy-only">New room</span>
        </a>
        <a className="ph-button ph-quiet ph-small" href={`inspect/${path}`} target="_blank" rel="noreferrer">
          <Icon name="clock" />
          <span className="ph-roomy-only">Inspect</span>
        </a>
      </Header>
      <main>
        <div className="ph-players">
          {frames.map(({ name, address }, order) => (
            <div key={address} className="ph-panel">
              <h2>{name}</h2>
              {order <= entered && (
                <iframe
                  title={name}
                  src={address}
                  allow="clipboard-write"
                  onLoad={({ currentTarget }) =>
                    whenInside(currentTarget, () => setEntered((so) => Math.max(so, order + 1)))
                  }
                />
              )}
            </div>
          ))}
        </div>
      </main>
    </>
  );
}

createRoot(document.getElementById("app") as HTMLElement).render(<Players />);
