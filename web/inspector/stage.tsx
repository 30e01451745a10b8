/** The game's view has a frame of its own, so that its styles, keys and media queries are a real page's. */
import { type AnyGame, type Session, stillSession, type ViewAddress } from "playhall";
import { useEffect, useRef, useState } from "react";
import { unpack } from "../dev/packing";
import { Still, useView } from "../replay/still";

export interface Scene {
  room: string;
  state: AnyGame["state"];
  you: string;
  at: number;
  slices?: string;
}

export function StageFrame({ game, scene }: { game: string; scene: Scene }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const text = JSON.stringify(scene);
  useEffect(() => {
    const post = () => frame.current?.contentWindow?.postMessage({ scene: text }, location.origin);
    const answer = (event: MessageEvent) => event.data === "ready" && post();
    post();
    addEventListener("message", answer);
    return () => removeEventListener("message", answer);
  }, [text]);
  return (
    <iframe
      ref={frame}
      className="ph-inspector-stage"
      title="The game's view"
      src={`inspect-stage/${game}`}
    />
  );
}

export function Stage({ name, view: address }: { name: string; view: ViewAddress | null }) {
  const [session, setSession] = useState<Session>();
  const { view, fault } = useView(address);
  useEffect(() => {
    function draw(event: MessageEvent) {
      if (event.source !== parent || event.origin !== location.origin || !event.data?.scene) return;
      const scene: Scene = JSON.parse(event.data.scene);
      const still = stillSession({ game: name, ...scene });
      if (scene.slices) still.store.slices.startFrom(unpack(scene.slices));
      setSession(still);
    }
    addEventListener("message", draw);
    parent.postMessage("ready", location.origin);
    return () => removeEventListener("message", draw);
  }, [name]);
  return (
    <main className={view?.layout === "full" ? "ph-stage-full" : undefined} aria-label="The game's view">
      {session && <Still session={session} view={view} fault={fault} />}
    </main>
  );
}
