import type { Identity } from "./identity";
import { problemOf, t } from "./language";
import type { GameSchema } from "./schema";
import type { Members, Problem } from "./types";

/** Where a Playhall is served (with its path prefix and a final slash), and who visits it. */
export interface Visit {
  base: string;
  identity: Identity;
}

export interface RoomListing {
  name: string;
  phase: Members["phase"];
  players: { name: string; color: string }[];
  watchers: number;
  /** A visitor would get a seat. */
  open: boolean;
}

export interface GameListing {
  name: string;
  title: string;
  summary: string;
  seats: [least: number, most: number];
  queue: boolean;
  bots: string[];
  table: boolean;
  /** It has displays and short codes. */
  party: boolean;
  presets: string[];
  /** The presets that have a queue, and "" for the default one. */
  queues: string[];
  leaderboards: string[];
  rooms: RoomListing[];
}

export interface Lobby {
  games: GameListing[];
  guests: boolean;
  /** Where the host's site signs people in, with `{page}` to fill; empty if it has named no such place. */
  sign_in: string;
}

export interface NewRoom {
  listed?: boolean;
  /** As the lobby makes it: the creator's seat is held until the start, and clocks are lenient. */
  casual?: boolean;
  /** The visitor takes no seat, and the first to come owns the room. */
  display?: boolean;
  bot?: string;
  preset?: string;
  settings?: object;
}

export class RequestFailed extends Error implements Problem {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const REQUEST_MAX_MS = 15_000;

/** GETs JSON from the server, or POSTs `body`. Every failure is a `RequestFailed` fit to show a player. */
export async function request<Result>(
  base: string,
  path: string,
  body?: object,
  token?: string | null,
  method = body ? "POST" : "GET",
): Promise<Result> {
  const post = { method, body: body && JSON.stringify(body) };
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const options = {
    cache: "no-cache",
    headers,
    signal: AbortSignal.timeout(REQUEST_MAX_MS),
    ...post,
  } as const;
  const response = await fetch(new URL(path, base), options).catch(() => {
    throw new RequestFailed("unreachable", t("The server cannot be reached. Check your connection."));
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new RequestFailed(
    answer?.code ?? "server_error",
    answer?.message
      ? problemOf(answer).message
      : t("The server answered with status {status}. Try again in a moment.", { status: response.status }),
  );
}

export const fetchLobby = (base: string): Promise<Lobby> => request(base, "v1/games");

export const fetchSchema = (base: string, game: string): Promise<GameSchema> =>
  request(base, `v1/games/${game}/schema`);

/** Makes a room in which the visitor has a seat, and returns its name. */
export function createRoom({ base, identity }: Visit, game: string, options: NewRoom = {}): Promise<string> {
  const create = async () => {
    const body = { token: identity.token, ...identity.profile, ...options };
    const { room, token } = await request<{ room: string; token: string }>(base, `v1/rooms/${game}`, body);
    identity.token = token;
    return room;
  };
  return identity.alone(() =>
    create().catch((error: RequestFailed) => {
      if (error.code === "bad_token" || error.code === "expired_token") identity.token = null;
      if (error.code === "bad_token") return create();
      throw error;
    }),
  );
}
