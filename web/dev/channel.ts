/** The page's side of `devtools/dev/channel.py`. */
import type { Recorded, RoomClient, ViewAddress } from "playhall";
import { Signal } from "../client/signal";
import { currentRoom, showView, watchRoom } from "../shell/current";
import { pageData, reload } from "../shell/site";
import { pack } from "./packing";

const RETRY_MS = 1000;

export interface Fault {
  /** New each time that it happens. */
  id: string;
  source: string;
  title: string;
  detail: string;
  afresh: boolean;
}

export interface Status {
  view: ViewAddress | null;
  faults: Fault[];
  news: { id: string; title: string; detail: string } | null;
  /** The rooms that the last reload started afresh. */
  restarted: string[];
}

type Incoming = ({ t: "status" } & Status) | { t: "ask"; question: number; at: number | null };

let socket: WebSocket | undefined;
let status: Status = { view: null, faults: [], news: null, restarted: [] };
let shown = "view" in pageData ? pageData.view : undefined; // Undefined on a page that draws no view.
let swaps = Promise.resolve();
let announced = "";
let heard = false;
let connectedBefore = false;
let failureReported = false;
let reported = new WeakSet<Recorded>();
const changed = new Signal();

export const currentStatus = (): Status => status;
export const watchStatus = changed.listen;

export function send(message: object): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

export function start(): void {
  let client: RoomClient | undefined;
  watchRoom(() => {
    const now = currentRoom();
    if (now.client !== client) now.client?.store.subscribe(report);
    client = now.client;
  });
  connect();
}

function connect(): void {
  socket = new WebSocket(new URL("v1/dev", document.baseURI).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const message: Incoming = JSON.parse(data);
    if (message.t === "ask") return answer(message.question, message.at);
    if (!heard) {
      heard = true;
      announced = "";
      if (connectedBefore) meetNewRules(message.restarted);
      connectedBefore = true;
      currentRoom().client?.retryNow();
      report();
    }
    status = message;
    changed.emit();
    // One at a time, so that a slow older view cannot land on top of a newer one.
    swaps = swaps.then(swapView);
  };
  // During a reload the port stays open, and the new server answers as soon as it can.
  socket.onclose = () => {
    setTimeout(connect, heard ? 0 : RETRY_MS);
    heard = false;
  };
}

function meetNewRules(restarted: string[]): void {
  const { client, problem: unopened } = currentRoom();
  const now = client?.store.snapshot();
  const turnedAway = now?.status === "closed" && !["left", "kicked"].includes(now.problem?.code ?? "");
  // The old rules shut this page out, and the new ones may not.
  if (turnedAway || (unopened && !client) || pageData.kind === "missing") reload();
  else if (client && now && restarted.includes(client.room.toLowerCase())) {
    client.store.slices.startFrom({});
    if (now.status === "online") client.store.welcome(now.confirmed, now.you, now.at);
  }
}

async function swapView(): Promise<void> {
  const { view } = status;
  if (shown === undefined || (view?.script === shown?.script && currentRoom().view)) return;
  try {
    await showView(view);
    shown = view;
  } catch (error) {
    if (view) send({ t: "viewfailed", script: view.script, text: await describe(error, view) });
  }
}

/** A failed import does not say where a syntax error is. The same module as a script element does. */
function describe(error: unknown, { script }: ViewAddress): Promise<string> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const element = Object.assign(document.createElement("script"), { type: "module", src: script });
    function finish(place = "") {
      listening.abort();
      element.remove();
      resolve(place + String(error));
    }
    function locate(event: ErrorEvent) {
      event.preventDefault();
      finish(`${event.filename.replace(/.*\/views\/[^/]+\/[^/]+\//, "")}, line ${event.lineno}\n`);
    }
    addEventListener("error", locate, { signal: listening.signal });
    element.onload = element.onerror = () => finish();
    document.head.append(element);
  });
}

/** Tells the server who this tab is, and its local actions, or that its room would not open. */
function report(): void {
  const { client } = currentRoom();
  if (!client || !heard) return;
  const { you, problem } = client.store.snapshot();
  if (problem?.code === "room_damaged" && !failureReported) {
    failureReported = true;
    send({ t: "roomfailed", room: client.room });
  }
  if (!you) return;
  if (announced !== you) {
    announced = you;
    reported = new WeakSet();
    send({ t: "here", room: client.room, you });
  }
  const { record } = client.store.slices;
  let first = record.length;
  while (first > 0 && !reported.has(record[first - 1] as Recorded)) first--;
  for (const entry of record.slice(first)) {
    reported.add(entry);
    const { name, ...rest } = entry.action;
    if (entry.origin === "local") send({ t: "local", at: entry.at, name, args: pack(rest) });
  }
}

/** The store now, or the client slices as they were at a time on the room's clock. */
function answer(question: number, at: number | null): void {
  const store = currentRoom().client?.store;
  if (!store) return;
  const { record } = store.slices;
  let count = record.length;
  while (at !== null && count > 0 && (record[count - 1] as Recorded).at > at) count--;
  const slices = pack(store.slices.values(count < record.length ? count : undefined));
  send({ t: "store", question, slices, state: at === null ? store.snapshot().state : null });
}
