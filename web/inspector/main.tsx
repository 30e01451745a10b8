import { Button, ErrorBoundary, Panel, type ViewAddress } from "playhall";
import { type FormEvent, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Frame, Header } from "../shell/frame";
import { pageData } from "../shell/site";
import { adoptKey, setToken } from "./api";
import { RoomInspector } from "./room";
import { RoomList } from "./rooms";
import { Stage } from "./stage";
import "../shell/shell.css";
import "./inspector.css";
import "./tree.css";

/** Written into the page by `server/http/inspector.py`. */
const page = pageData as unknown as
  | { kind: "inspector"; dev: boolean; game?: string; room?: string }
  | { kind: "stage"; name: string; view: ViewAddress | null };

function Inspector({ game, room, dev }: { game?: string; room?: string; dev: boolean }) {
  const [door, setDoor] = useState<"open" | "shut" | "refused">(() => (adoptKey() ? "open" : "shut"));
  const lock = () => setDoor("refused");
  useEffect(() => {
    const adopt = () => adoptKey() && setDoor("open");
    addEventListener("hashchange", adopt);
    return () => removeEventListener("hashchange", adopt);
  }, []);
  return (
    <>
      <Header title={room ? `Inspector · ${room}` : "Inspector"}>
        {room && (
          <a className="ph-button ph-quiet ph-small" href="inspect">
            All rooms
          </a>
        )}
      </Header>
      <main className="ph-inspector">
        {door !== "open" && (
          <TokenForm refused={door === "refused"} dev={dev} onDone={() => setDoor("open")} />
        )}
        {door === "open" &&
          (game && room ? (
            <RoomInspector game={game.toLowerCase()} room={room} dev={dev} onLocked={lock} />
          ) : (
            <RoomList onLocked={lock} />
          ))}
      </main>
    </>
  );
}

function TokenForm({ refused, dev, onDone }: { refused: boolean; dev: boolean; onDone(): void }) {
  const [typed, setTyped] = useState("");
  function submit(event: FormEvent) {
    event.preventDefault();
    setToken(typed.replace(/^.*#key=/, ""));
    onDone();
  }
  return (
    <Panel title="The inspector shows every secret" className="ph-inspector-card">
      <form className="ph-stack" onSubmit={submit}>
        <p className="ph-muted">
          {dev
            ? "Open the link that playhall dev printed, or paste it here."
            : "Enter this server's inspector token."}
        </p>
        {refused && (
          <p className="ph-form-error ph-bad" role="alert">
            That is not this server's inspector token.
          </p>
        )}
        <label className="ph-field">
          <span>Token</span>
          <input type="password" required value={typed} onChange={(event) => setTyped(event.target.value)} />
        </label>
        <Button kind="primary" type="submit">
          Open the inspector
        </Button>
      </form>
    </Panel>
  );
}

createRoot(document.getElementById("app") as HTMLElement).render(
  page.kind === "stage" ? (
    <Stage {...page} />
  ) : (
    <Frame>
      <ErrorBoundary>
        <Inspector {...page} />
      </ErrorBoundary>
    </Frame>
  ),
);
