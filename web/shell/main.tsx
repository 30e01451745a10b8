import { ErrorBoundary, t } from "playhall";
import { createRoot } from "react-dom/client";
import { translate } from "../client/language";
import { DeadEnd, Frame } from "./frame";
import { LobbyPage } from "./lobby";
import { NewRoomPage } from "./new-room";
import { QueuePage } from "./queue";
import { RoomPage } from "./room";
import { adoptIdentity, pageData, reload } from "./site";
import "./shell.css";
import "./lobby.css";

function CurrentPage() {
  switch (pageData.kind) {
    case "lobby":
      return <LobbyPage {...pageData} />;
    case "queue":
      return <QueuePage game={pageData.game} preset={pageData.preset} />;
    case "new":
      return <NewRoomPage game={pageData.game} given={pageData.settings} />;
    case "room":
      return <RoomPage {...pageData} />;
    case "missing":
      return <DeadEnd title={t(pageData.title)} text={translate(pageData.text, pageData.phrase)} />;
  }
}

adoptIdentity();
// A page that comes back from the browser's history has left its queue. A room reconnects by itself.
addEventListener("pageshow", (event) => event.persisted && pageData.kind !== "room" && reload());

createRoot(document.getElementById("app") as HTMLElement).render(
  <Frame>
    <ErrorBoundary>
      <CurrentPage />
    </ErrorBoundary>
  </Frame>,
);
