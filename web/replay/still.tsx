import { GameView, Notice, type Session, Spinner, t, type ViewAddress, type ViewModule } from "playhall";
import { useEffect, useState, useSyncExternalStore } from "react";
import { currentRoom, showView, watchRoom } from "../shell/current";

/** The game's view once it has loaded, and again whenever `playhall dev` swaps it. */
export function useView(address: ViewAddress | null): { view?: ViewModule; fault: string | null } {
  const [fault, setFault] = useState<string | null>(null);
  useEffect(() => void showView(address).catch((error) => setFault(String(error))), [address]);
  return { view: useSyncExternalStore(watchRoom, currentRoom).view, fault };
}

/** A past moment through the game's real view. */
export function Still(props: { session: Session; view?: ViewModule; fault: string | null }) {
  const { session, view, fault } = props;
  const { store } = session;
  const waiting = useSyncExternalStore(
    store.subscribe,
    () => store.snapshot().state.members.phase === "waiting",
  );
  if (!view && fault) return <Notice title={t("The game's view could not be loaded")} text={fault} />;
  if (!view) return <Spinner label={t("Loading the game")} />;
  if (waiting && view.waitingRoom !== false) return <Notice title={t("Waiting for players")} />;
  return <GameView session={session} view={view} />;
}
