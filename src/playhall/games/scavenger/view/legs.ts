/** One's own movement. It runs on the clock, not on frames or the network, and the server follows it. */
import type { Session } from "playhall";
import { distance, type Spot } from "./room";
import type { Game, Island, Item } from "./types";

const REPORT_EVERY_MS = 100;
const STRIDE_MAX = 20;
/** The server accepts a little more than this in one step, so a frozen page loses time rather than trust. */
const FREEZE_MAX_SECONDS = 0.5;
/** After standing this long, the server's word counts. It keeps two tabs from pulling one player apart. */
const SETTLE_SECONDS = 2;

const seconds = () => performance.now() / 1000;

export class Legs {
  /** Radians clockwise from north. */
  heading = Math.PI;
  #session: Session<Game>;
  #spot: Spot | undefined;
  #course: Spot = [0, 0];
  #advancedAt = seconds();
  #walkedAt = Number.NEGATIVE_INFINITY;
  #wasOnline = true;
  #listeners = new Set<() => void>();

  constructor(session: Session<Game>) {
    this.#session = session;
  }

  /** Reports to the server until the returned function is called. */
  start = (): (() => void) => {
    const timer = setInterval(() => this.#report(), REPORT_EVERY_MS);
    return () => clearInterval(timer);
  };

  get walking(): boolean {
    return this.#course[0] !== 0 || this.#course[1] !== 0;
  }

  /** Calls the listener at each change of course, until the returned function is called. */
  onSteer(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Sets the direction. A length of one or more is full speed. */
  steer = (east: number, south: number): void => {
    this.spot();
    const length = Math.max(1, Math.hypot(east, south));
    this.#course = [east / length, south / length];
    if (this.walking) this.heading = Math.atan2(east, -south);
    for (const listener of this.#listeners) listener();
  };

  /** Where the player is at this instant; nowhere, for a spectator. */
  spot(): Spot | undefined {
    const { confirmed, you, status } = this.#session.store.snapshot();
    const now = seconds();
    const elapsed = Math.min(FREEZE_MAX_SECONDS, now - this.#advancedAt);
    this.#advancedAt = now;
    const known = confirmed.crowd.at[you] ?? confirmed.footprints.at[you];
    const online = status === "online";
    const returned = online && !this.#wasOnline;
    this.#wasOnline = online;
    if (!known || !this.#spot || !this.#session.live) {
      this.#spot = known;
      return known;
    }
    const settled = online && !this.walking && now - this.#walkedAt > SETTLE_SECONDS;
    const strayed = returned && distance(known, this.#spot) > confirmed.island.speed * FREEZE_MAX_SECONDS;
    if (settled || strayed) this.#spot = known;
    if (this.walking) {
      this.#spot = walk(confirmed.island, this.#spot, this.#course, elapsed);
      this.#walkedAt = now;
    }
    return this.#spot;
  }

  drop(item: Item): void {
    this.#report();
    const heading = (Math.round((this.heading * 180) / Math.PI) + 360) % 360;
    void this.#session.send(
      "Drop",
      { item: item.id, heading },
      {
        predict: (state) => ({
          ...state,
          bag: { items: state.bag.items.filter(({ id }) => id !== item.id) },
        }),
      },
    );
  }

  /** Repeats itself until the server agrees, as the server may still be catching up. */
  #report(): void {
    const spot = this.spot();
    const { confirmed, you } = this.#session.store.snapshot();
    const known = confirmed.crowd.at[you] ?? confirmed.footprints.at[you];
    if (!spot || !known || distance(spot, known) < 3) return;
    void this.#session.send("Move", { x: Math.trunc(spot[0]), z: Math.trunc(spot[1]) });
  }
}

/** Short strides let a player slide along the shore and around trees. */
function walk(island: Island, start: Spot, [east, south]: Spot, elapsed: number): Spot {
  let [x, z] = start;
  for (let left = island.speed * elapsed; left > 0; left -= STRIDE_MAX) {
    const stride = Math.min(left, STRIDE_MAX);
    x += east * stride;
    z += south * stride;
    const inland = Math.min(1, island.radius / Math.hypot(x, z));
    x *= inland;
    z *= inland;
    for (const { spot, radius } of [island.chest, ...island.trees]) {
      if (distance([x, z], spot) >= radius) continue;
      // The slight turn tips someone who walks dead at a tree to one side of it.
      const angle = Math.atan2(z - spot[1], x - spot[0]);
      const side = Math.cos(angle) * south - Math.sin(angle) * east >= 0 ? 1 : -1;
      const turned = angle + (side * stride) / radius / 4;
      x = spot[0] + Math.cos(turned) * radius;
      z = spot[1] + Math.sin(turned) * radius;
    }
  }
  return [x, z];
}
