/** Reloads a room's page when the server has a newer one. The client carries unanswered commands over. */
import { type RoomClient, request } from "playhall";
import { pageData, reload, visit } from "./site";

/** During a rolling upgrade, nodes disagree. So many equal answers in a row count as the end of one. */
const AGREEMENT = 5;
const SOON_MS = 300;
const LATER_MS = 2000;

interface Answer {
  release: string;
  cluster: boolean;
}

export function followDeploys(client: RoomClient): void {
  const shown = "release" in pageData && pageData.release;
  if (!shown) return;
  let round = 0;
  let online = false;
  let schema = client.schema;
  client.store.subscribe(() => {
    // A room that moves to another node welcomes its players again, and the client then renews the schema.
    const was = online && schema === client.schema;
    online = client.store.snapshot().status === "online";
    schema = client.schema;
    if (!online || was) return;
    const mine = ++round;
    void compare(client.game, shown, () => mine === round && online);
  });
}

async function compare(game: string, shown: string, wanted: () => boolean): Promise<void> {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  let last: string | undefined;
  let equal = 0;
  while (wanted()) {
    const answer = await request<Answer>(visit.base, `v1/games/${game}/release`).catch(() => null);
    const release = answer?.release ?? shown; // A node of an earlier version has no such route.
    equal = release === last ? equal + 1 : 1;
    last = release;
    const settled = answer?.cluster === false || equal >= AGREEMENT;
    if (release === shown && settled) return;
    // Only the first reload is made on one node's word, or a tab would go back and forth between two.
    const due = release !== shown && (settled || navigation?.type !== "reload");
    if (due && (await pageHas(release)) && wanted()) return reload();
    const pause = release === shown || due ? LATER_MS * 2 ** Math.min(equal - 1, 5) : SOON_MS;
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/** A cache on the way may still hold the old page, which would then reload itself for ever. */
const pageHas = (release: string): Promise<boolean> =>
  fetch(location.href, { cache: "no-cache" })
    .then(async (page) => (await page.text()).includes(release))
    .catch(() => false);
