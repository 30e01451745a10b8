/** The pages beyond the room: leaderboards, a player's record, and carrying on from another device. */
import { ErrorBoundary, t } from "playhall";
import { createRoot } from "react-dom/client";
import { Frame, Header } from "../shell/frame";
import { adoptIdentity, pageData } from "../shell/site";
import type { ShownGame } from "./asking";
import { CarryOnPage } from "./devices";
import { LeaderboardPage } from "./leaderboard";
import { RecordPage } from "./record";
import "../shell/shell.css";
import "../shell/lobby.css";
import "./record.css";

/** Written into the page by `server/http/records.py`. */
const page = pageData as unknown as
  | { kind: "leaderboard"; shown: ShownGame }
  | { kind: "record"; games: ShownGame[] }
  | { kind: "carry-on" };

adoptIdentity();

createRoot(document.getElementById("app") as HTMLElement).render(
  <Frame>
    <Header title={page.kind === "leaderboard" ? t(page.shown.title) : t("Your record")} />
    <main className="ph-record">
      <ErrorBoundary>
        {page.kind === "leaderboard" && <LeaderboardPage game={page.shown} />}
        {page.kind === "record" && <RecordPage games={page.games} />}
        {page.kind === "carry-on" && <CarryOnPage />}
      </ErrorBoundary>
    </main>
  </Frame>,
);
