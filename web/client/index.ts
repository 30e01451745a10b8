/** The framework-free client: "playhall/client". */
export type { GameListing, Lobby, NewRoom, RoomListing, Visit } from "./http";
export { createRoom, fetchLobby, fetchSchema, RequestFailed, request } from "./http";
export { Identity, type Profile } from "./identity";
export { language, type Phrase, t, tn } from "./language";
export { Motion, type MotionOptions } from "./motion";
export { applyPatch, type Patch } from "./patch";
export { joinQueue, type QueueState } from "./queue";
export { joinRoom, RoomClient, type RoomOptions } from "./room";
export type { GameSchema, Schema } from "./schema";
export { type Session, stillSession } from "./session";
export { type ClientSlice, clientSlice, type Recorded, type SliceContext } from "./slices";
export { type Snapshot, Store, type Update } from "./store";
export type * from "./types";
